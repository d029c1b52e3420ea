"""Benchmarks of reading single runs back."""
import json
import random
import statistics
import subprocess
import time
from typing import Iterator

import harness
from judging import conversation
from measure import RELIX, Bench, Command, Row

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


def show(bench: Bench, results: int = 100) -> Iterator[Row]:
    with bench.database() as db:
        store_runs(db, results)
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
