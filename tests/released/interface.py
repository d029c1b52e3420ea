"""Lists what a program can rely on in a relix: one line for each command, option, route, file,
JSON member, CSV column and SQL column that a fixed tour of it meets.

To record a release: RELIX_BUILD=BUILD PYTHONPATH=tests python3 tests/released/interface.py
"""
import csv
import json
import random
import re
import tempfile

import harness
from serving import serving

AGENTS = {"one": "2025-01-10", "two": "2025-05-10", "three": "2025-09-10"}
CONFIG = """[method]
replicates = 100
[benchmark b]
exclude_task = t0
[policy release]
description = The bar for a release.
require = accuracy>=0.1
"""
PAIR = "one two --benchmark b"
DOCUMENTS = [
    "report", "report --since 2025-01-01", "status", f"compare {PAIR}",
    "gate one --benchmark b --policy release --no-worse-than two --metric reliability",
    "plan one --benchmark b", "plan one --benchmark b --detect 0.1 --against two",
    "explain one --benchmark b", "explain one --benchmark b --task t3",
    "agent set one provider=Other", "agent list", "agent show one",
    "retract --batch late --reason why", "retract --list", "retract --undo 1",
    "ingest runs.jsonl --dry-run", "publish --site site", "sql --url",
    "export --format eee --organization Lab --output eee",
    "token create farm --benchmark b", "token list", "token revoke farm", "backup relix.dump",
]
ROUTES = [("GET", "/"), ("HEAD", "/"), ("GET", "/index.json"), ("GET", "/feed.xml"),
          ("GET", "/healthz"), ("GET", "/readyz"), ("GET", "/metrics"), ("GET", "/absent"),
          ("GET", "/benchmarks/b"), ("GET", "/v1/runs"), ("POST", "/"),
          ("POST", "/v1/runs?absent=1")]
COLUMNS = """SELECT table_name, ordinal_position, column_name, udt_name
             FROM information_schema.columns WHERE table_schema = 'relix'"""
FUNCTIONS = """SELECT proname, pg_get_function_arguments(oid), pg_get_function_result(oid)
               FROM pg_proc WHERE pronamespace = 'relix'::regnamespace"""
JSON_TYPES = {dict: "object", list: "array", str: "text", bool: "boolean", int: "number",
              float: "number"}


def simulated_run(draw, agent, benchmark, task, condition, trial):
    success = task > 3 and draw.random() < 0.7 or task == 3 and trial > 0
    return harness.record(
        f"t{task}", trial, success, benchmark=benchmark, condition=condition,
        agent={"name": agent, "model": "m", "provider": "Lab", "scaffold": "simulated",
               "version": "1", "released": AGENTS[agent]},
        variant=None if condition == "baseline" else "v", batch="early",
        id=f"{task}-{condition}-{trial}", finished_at="2025-10-01T12:00:00Z", group=f"g{task}",
        confidence=draw.choice([0.3, 0.6, 0.9]), abstained=draw.random() < 0.1,
        score=float(success), tags={"domain": f"d{task % 2}"},
        actions=["find", "change" if success else "guess"],
        resources={"cost_usd": 1 + draw.random(), "seconds": 1 + draw.random(), "tokens": 9},
        violations=[{"constraint": "c", "severity": "high", "evidence": "e"}] * (task % 5 == 1))


def simulated_runs():
    draw = random.Random(1)
    return [simulated_run(draw, agent, benchmark, task, condition, trial)
            for agent in AGENTS for benchmark in "bc" for task in range(14)
            for condition in ("baseline", "fault", "environment", "prompt") for trial in range(3)]


class Tour:
    def __init__(self, relix):
        self.relix, self.lines, self.metrics = relix, set(), set()

    def note(self, *words):
        self.lines.add(" ".join(map(str, words)))

    def note_json(self, what, value, path=""):
        """A null says nothing of a member's type, so only the member is noted."""
        if value is not None:
            self.note("json", what, path or ".", JSON_TYPES[type(value)])
        if isinstance(value, list):
            for element in value:
                self.note_json(what, element, path + "[]")
        for key, member in value.items() if isinstance(value, dict) else ():
            is_name = key in AGENTS or re.fullmatch(r"t\d+", key)
            is_metric = key in self.metrics and path.endswith(("metrics", "unmeasured"))
            member_path = f"{path}.{'*' if is_name or is_metric else key}"
            self.note("json", what, member_path)
            self.note_json(what, member, member_path)

    def visit_help(self):
        for command in harness.commands():
            for option in harness.options_of(command):
                self.note("option", command, option)

    def visit_sql(self):
        self.metrics = {row["metric"] for row in self.relix.sql("SELECT * FROM relix.metrics")}
        for name in self.metrics:
            self.note("metric", name)
        for row in self.relix.sql(COLUMNS) + self.relix.sql(FUNCTIONS):
            self.note("sql", *row.values())

    def visit_commands(self):
        for command in DOCUMENTS:
            done = self.relix.run(*command.split(), "--json", status=None)
            assert done.returncode != 2, done.stderr
            self.note_json(f"[{command}]", json.loads(done.stdout))
        records = self.relix.run("export", "--format", "runs").stdout.splitlines()
        self.note_json("[export --format runs]", [json.loads(line) for line in records])

    def visit_site(self):
        site = self.relix.directory / "site"
        for path in site.rglob("*.*"):
            name = path.relative_to(site).as_posix()
            if name.startswith((".", "assets/", "benchmarks/c/")) or re.search("/two|three", name):
                continue
            self.note("file", name)
            if path.suffix == ".json":
                self.note_json(name, json.loads(path.read_text()))
            if path.suffix == ".csv":
                for column in enumerate(next(csv.reader(path.read_text().splitlines())), 1):
                    self.note("csv", name, *column)

    def visit_daemon(self):
        with serving(self.relix) as daemon:
            self.note_json("POST /v1/runs", daemon.post(harness.jsonl([{}]), batch="x").json)
            for method, path in ROUTES:
                answer = daemon.request(method, path)
                self.note("route", method, path, answer.status,
                          answer.status == 200 and answer.headers["Content-Type"])
            for kind in re.findall(r"^# TYPE (.*)", daemon.get("/metrics").body.decode(), re.M):
                self.note("prometheus", kind)


def interface_of(relix):
    tour = Tour(relix)
    relix.env["RELIX_CONFIG"] = str(relix.write("relix.conf", CONFIG))
    log = relix.write("runs.jsonl", simulated_runs() + [{"task": "rejected"}])
    tour.note_json("[ingest]", relix.json("ingest", log, status=1))
    relix.ingest([harness.record("t1", 9, agent="one", batch="late")])
    relix.index()
    tour.visit_help()
    tour.visit_sql()
    tour.visit_daemon()
    tour.visit_commands()
    tour.visit_site()
    return tour.lines


def without_implied(lines):
    """A member's line is implied by that of its type."""
    return lines - {line.rsplit(" ", 1)[0] for line in lines if line.startswith("json")}


if __name__ == "__main__":
    server = harness.Server.create()
    try:
        with tempfile.TemporaryDirectory() as directory:
            found = interface_of(harness.Relix(directory, server.new_database()))
        print("\n".join(sorted(without_implied(found))))
    finally:
        server.remove()
