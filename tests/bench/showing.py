"""Benchmarks of diagnosis: reading single runs back, and finding causes."""
import json
import random
import statistics
import subprocess
import time
from typing import Iterator

import harness
from judging import conversation
from measure import RELIX, Bench, Command, Row, run as measured

RUNS, CALLS = 1_000_000, 30


def store_runs(db: str, results: int) -> None:
    """Simulated conversations of five messages, ten for each task."""
    chance = random.Random(1)
    talks = [json.dumps(conversation(chance, 1))[1:] for _ in range(1000)]
    with subprocess.Popen([RELIX, "ingest", "--db", db, "--quiet", "--transcripts", "-"],
                          stdin=subprocess.PIPE, text=True) as ingest:
        assert ingest.stdin
        for n in range(RUNS):
            ingest.stdin.write(
                f'{{"agent": "sim-{n * results // RUNS:03}", "benchmark": "sim", "trial": {n % 10},'
                f'"task": "t{n % (RUNS // results) // 10}", "success": {n % 3 // 2},'
                f'{talks[n % len(talks)]}\n')
    assert ingest.returncode == 0


def median_milliseconds(commands: list[Command]) -> float:
    """From the start of the process to its end."""
    times = []
    for command in commands:
        started = time.monotonic()
        subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
        times.append(time.monotonic() - started)
    return 1000 * statistics.median(times)


def failures(bench: Bench, db: str, count: int = 10_000) -> Iterator[Row]:
    """Adds a result of conversations of 33 messages, a third of them with a tool error."""
    chance, logs = random.Random(1), bench.directory / "failing.jsonl"
    with logs.open("w") as out:
        for n in range(count):
            talk = conversation(chance, 8)
            if n % 3 == 0:
                talk["messages"][3].update(content=f"Error: no booking {n}", error=True)
            print(json.dumps({"agent": "sim-failing", "benchmark": "failing", "task": f"t{n // 10}",
                              "trial": n, "success": chance.random() < 0.5, **talk}), file=out)
    measured([RELIX, "ingest", "--db", db, "--transcripts", logs])
    for when in "before", "after":
        cost = bench.median(lambda: measured([RELIX, "failures", "sim-failing", "--db", db]))
        yield Row(f"`failures` of {count:,} runs with {logs.stat().st_size / 1e6:.0f} MB of "
                  f"transcripts, {when} their first refresh", cost, met=cost.seconds < 2)
        measured([RELIX, "audit", "failing", "--db", db])


def show(bench: Bench, results: int = 100) -> Iterator[Row]:
    with bench.database() as db:
        store_runs(db, results)
        harness.query(db, "ANALYZE")
        runs = harness.query(db, "SELECT agent, task, trial, run_key FROM relix.runs "
                                 "WHERE trial = 3 ORDER BY md5(run_key) LIMIT %s", [CALLS])
        ways: dict[str, list[Command]] = {
            "by run_key": [[run["run_key"]] for run in runs],
            "by agent, task and trial": [
                [run["agent"], "--task", run["task"], "--trial", run["trial"]] for run in runs],
            "with --diff": [[a["run_key"], "--diff", b["run_key"]] for a, b in zip(runs, runs[1:])]}
        for way, arguments in ways.items():
            took = median_milliseconds([[RELIX, "show", "--db", db, *each] for each in arguments])
            yield Row(f"`show` {way}, among {RUNS:,} runs with transcripts in {results} results",
                      f"{took:.0f} ms", "", f"median of {len(arguments)} runs", took < 50)
        yield from failures(bench, db)
