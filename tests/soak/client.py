"""One node of a farm. It does one random thing after another, each until it is acknowledged."""
import collections
import concurrent.futures
import contextlib
import gzip
import http.client
import itertools
import random
import subprocess

import psycopg2

from harness import SANITIZER_WORDS, jsonl, record, wait_for
from soak.model import Model, Source

COMPARED = ("agent", "task", "batch", "success", "confidence")
ITS_BACKEND = "SELECT 1 FROM pg_stat_activity WHERE application_name = %s"


def persist(relix, sql, values=None):
    """The rows of a query, once the database is up."""
    def attempt():
        try:
            return [relix.sql(sql, values)]
        except psycopg2.Error as error:
            # Citus reports a lost worker as an internal error.
            if error.pgcode not in (None, "XX000") and not isinstance(
                    error, psycopg2.OperationalError):
                raise
    return wait_for(attempt)[0]


def assert_counted(relix, expected, id_pattern):
    rows = persist(relix, f"SELECT run_id, {', '.join(COMPARED)} FROM relix.runs "
                          "WHERE run_id LIKE %s", [id_pattern])
    found = collections.Counter(tuple(row.values()) for row in rows)
    wanted = collections.Counter((name, *(run[key] for key in COMPARED))
                                 for name, run in expected.items())
    assert found == wanted, {"must not count": found - wanted, "missing": wanted - found}


class Client:
    def __init__(self, number, seed, relix, daemons, logs):
        self.name, self.relix, self.daemons = f"node{number}", relix, daemons
        self.log = logs / f"{self.name}.jsonl"
        self.dice, self.numbers = random.Random(f"{seed} {number}"), itertools.count()
        self.model, self.done = Model(), collections.Counter()
        self.retractions = {}  # the number of each that stands, and how the model undoes it
        self.revised = set()
        self.senders = concurrent.futures.ThreadPoolExecutor(len(daemons))

    def work(self, enough):
        steps = {self.post: 30, self.write: 15, self.annotate: 15, self.resend: 8, self.revise: 5,
                 self.rotate: 1, self.retract_source: 2, self.retract_batch: 1, self.purge: 1,
                 self.undo: 2}
        with self.senders:
            while not enough.wait(self.dice.uniform(0, 0.3)):
                [step] = self.dice.choices(list(steps), steps.values())
                self.done[step.__name__] += step() is not False

    def new_runs(self, way, **fields):
        dice = self.dice
        return [record(f"t{dice.randrange(12)}", number, dice.random() < 0.6,
                       id=f"{self.name}-{way}-{number}", agent=f"agent {dice.randrange(3)}",
                       batch=self.some_batch(), actions=dice.choices("abc", k=3), **fields)
                for number in itertools.islice(self.numbers, dice.choice([1, 1, 2, 6]))]

    def some_batch(self):
        return f"{self.name}-{self.dice.randrange(2)}"

    def some_source(self, *states):
        sources = [source for source in self.model.sources if source.state in states]
        return sources and self.dice.choice(sources[-20:])

    def send(self, path, records, compress=False):
        """To every daemon at once, until one acknowledges it. Returns how many were new."""
        body = jsonl(records).encode()

        def attempt(daemon):
            with contextlib.suppress(OSError, http.client.HTTPException):
                answer = daemon.request("POST", path, gzip.compress(body) if compress else body)
                assert answer.status in (200, 503), (answer.body, daemon.events("refused")[-3:])
                return answer.status == 200 and answer.json

        def attempt_all():
            answers = list(self.senders.map(attempt, self.daemons))
            self.done["unanswered"] += sum(not answer for answer in answers)
            return list(filter(None, answers))

        receipts = wait_for(attempt_all)
        for receipt in receipts:
            assert sum(receipt.get(count, 0) for count in ("accepted", "duplicates", "revised")
                       ) == len(records), receipt
        return sum(receipt["accepted"] + receipt.get("revised", 0) for receipt in receipts)

    def post(self, runs=None):
        source = Source(f"{self.name}-{next(self.numbers)}", runs or self.new_runs("post"))
        assert self.send(f"/v1/runs?source={source.name}", source.runs) <= len(source.runs)
        self.model.sources.append(source)

    def resend(self):
        if not (source := self.some_source("standing", "retracted")):
            return False
        assert self.send(f"/v1/runs?source={source.name}", source.runs,
                         compress=self.dice.random() < 0.5) == 0

    def some_counted_run(self):
        counted = self.model.count(self.model.posted("standing")[-30:])
        return counted and self.dice.choice(list(counted.values()))

    def revise(self):
        run = self.some_counted_run()
        if not run or run["id"] in self.revised:
            return False
        self.revised.add(run["id"])
        del run["confidence"]
        self.post([{**run, "success": not run["success"]}])

    def annotate(self):
        if not (run := self.some_counted_run()):
            return False
        confidence = self.dice.choice([0.25, 0.5, 0.75])
        names = {key: run[key] for key in ("agent", "benchmark", "task", "id")}
        assert self.send(f"/v1/annotations?annotator={self.name}",
                         [{**names, "confidence": confidence}]) <= 1
        self.model.confidences[run["id"]] = confidence

    def write(self):
        """In two pieces, so that a daemon can meet half a line."""
        runs = self.new_runs("file", confidence=0.5)
        text = jsonl(runs)
        cut = self.dice.randrange(len(text))
        for piece in (text[:cut], text[cut:]):
            with open(self.log, "a") as file:
                file.write(piece)
        self.model.watched += runs

    def rotate(self):
        if not self.log.exists():
            return False
        self.log.rename(self.log.with_stem(f"{self.name}-{next(self.numbers)}"))

    def command(self, arguments, effect, values):
        """Runs relix retract, and sometimes kills it, until the query `effect` finds its row."""
        def attempt():
            process = self.relix.start("retract", *arguments, env={"PGAPPNAME": self.name},
                                       stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(self.dice.uniform(0, 0.05) if self.dice.random() < 0.3 else 60)
            process.kill()
            said = process.communicate()[1]
            assert not any(word in said for word in SANITIZER_WORDS), said
            assert process.returncode <= 0 or "PostgreSQL" in said, said
            self.done["killed commands"] += process.returncode < 0
            wait_for(lambda: not persist(self.relix, ITS_BACKEND, [self.name]))
            rows = persist(self.relix, f"SELECT * FROM relix.retractions WHERE {effect}", values)
            assert rows or process.returncode != 0, "it was acknowledged, and then lost"
            return rows

        [row] = wait_for(attempt)
        return row["retraction_id"]

    def retract(self, *arguments):
        reason = f"{self.name}-{next(self.numbers)}"
        number = self.command([*arguments, "--reason", reason], "reason = %s", [reason])
        self.check_posts()
        return number

    def retract_source(self):
        if not (source := self.some_source("standing")):
            return False
        source.state = "retracted"
        self.retractions[self.retract("--source", source.name)] = (
            lambda: setattr(source, "state", "standing"))

    def purge(self):
        if not (source := self.some_source("standing")):
            return False
        source.state = "purged"
        self.retract("--source", source.name, "--purge")

    def retract_batch(self):
        if self.model.retracted_batches or not (run := self.some_counted_run()):
            return False
        self.model.retracted_batches.add(run["batch"])
        self.retractions[self.retract("--batch", run["batch"])] = self.model.retracted_batches.clear

    def undo(self):
        if not self.retractions:
            return False
        number = self.dice.choice(list(self.retractions))
        self.command(["--undo", number], "retraction_id = %s AND restored_at IS NOT NULL", [number])
        self.retractions.pop(number)()
        self.check_posts()

    def check_posts(self):
        assert_counted(self.relix, self.model.counted_posts(), f"{self.name}-post-%")
