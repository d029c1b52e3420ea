"""The same work on one server and on Citus with two workers, for docs/scaling.md."""
import contextlib
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator

import citus
import harness
from measure import RELIX, Bench, Row, run
from serving import Daemon, serving

TRANSCRIPTS = 4000
QUERIES = {"One task's runs, in SQL": "SELECT * FROM relix.runs WHERE benchmark = 'sim-support' "
                                      "AND agent = 'sim-aspen' AND task = 'task-050'",
           "Counting all runs, in SQL": "SELECT count(*) FROM relix.runs",
           "Counting all messages, in SQL": "SELECT count(*) FROM relix.messages"}


def talkative_runs(bench: Bench) -> Path:
    path = bench.directory / "talk.jsonl"
    path.write_text(harness.jsonl(
        harness.record(f"t{number % 100}", number // 100, number % 3 > 0, agent=f"a{number % 4}",
                       messages=[{"role": "user", "content": f"{number} {turn} " * 100}
                                 for turn in range(10)])
        for number in range(TRANSCRIPTS)))
    return path


def seconds_of_posts(daemon: Daemon) -> float:
    def post(number: int) -> int:
        with contextlib.closing(daemon.connect()) as connection:
            connection.request("POST", "/v1/runs", harness.jsonl([harness.record(trial=number)]))
            return connection.getresponse().status

    started = time.monotonic()
    with ThreadPoolExecutor(32) as pool:
        assert set(pool.map(post, range(1000))) == {200}
    return time.monotonic() - started


def seconds_of_work(bench: Bench, db: str) -> dict[str, float]:
    logs = bench.simulate(agents=5, benchmarks=2, tasks=250, trials=5)
    copy = bench.directory / "copy.jsonl"
    copy.write_text(logs.read_text() + "\n")
    talk = talkative_runs(bench)
    notes = bench.directory / "notes.jsonl"
    notes.write_text(harness.jsonl(
        {"agent": "a0", "benchmark": "b", "task": f"t{number % 100}", "trial": number // 100,
         "confidence": 0.5} for number in range(0, TRANSCRIPTS, 4)))
    commands: dict[str, list[object]] = {
        "Ingesting 50,000 runs": ["ingest", logs],
        "Ingesting them again, from another file": ["ingest", copy],
        "Computing their index": ["report"],
        "Ingesting 4,000 runs with transcripts": ["ingest", talk, "--transcripts"],
        "Computing the index with those": ["report"],
        "Annotating 1,000 runs": ["annotate", notes, "--annotator", "someone"],
        "Retracting 4,000 runs": ["retract", "--source", talk],
        "Taking that back": ["retract", "--undo", 1],
        "A backup": ["backup", bench.directory / "relix.dump"]}
    seconds = {work: run([RELIX, *command, "--db", db]).seconds
               for work, command in commands.items()}
    for work, sql in QUERIES.items():
        started = time.monotonic()
        harness.query(db, "SET jit = off; " + sql)
        seconds[work] = time.monotonic() - started
    with serving(bench, db) as daemon:
        seconds["1,000 single-run POSTs, 32 side by side"] = seconds_of_posts(daemon)
    return seconds


def on_citus(bench: Bench) -> Iterator[Row]:
    with bench.database() as db:
        alone = seconds_of_work(bench, db)
    coordinator = citus.Coordinator.create(durable=True)
    try:
        db = coordinator.new_database()
        run([RELIX, "distribute", "--db", db])
        for work, seconds in seconds_of_work(bench, db).items():
            yield Row(work, f"{seconds:.2f} s on Citus", f"{alone[work]:.2f} s on one server",
                      f"{seconds / alone[work]:.1f} times the time")
    finally:
        coordinator.remove()
