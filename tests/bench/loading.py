"""Benchmarks of ingest: many records, large logs, and a very large store."""
import json
import random
import sys
from pathlib import Path
from typing import Any, Iterator

import harness
from measure import RELIX, Bench, Cost, Row, run

TALK = ('Certainly. I looked up reservation "ZFA04Y" and found two passengers on it.\n'
        "Before I change the flight, please confirm the date and how you would like to pay. ")
LOOKUP = json.dumps({"flights": [{"flight_number": f"SIM{n:03}", "origin": "AAA",
                                  "date": "2024-05-16",
                                  "prices": {"economy": 100 + n, "business": 400 + n}}
                                 for n in range(8)]})


def copy_floor(bench: Bench, stored: str, form: str) -> Cost:
    rows = bench.directory / f"rows.{form}"
    run(["psql", "-X", stored, "-c", f"\\copy relix_store.runs TO '{rows}' (FORMAT {form})"])

    def attempt() -> Cost:
        with bench.database() as db:
            run([RELIX, "status", "--db", db])
            return run(["psql", "-X", db, "-c",
                        f"\\copy relix_store.runs FROM '{rows}' (FORMAT {form})"])

    cost = bench.median(attempt)
    rows.unlink()
    return cost


def fresh_ingest(bench: Bench, *arguments: object) -> Cost:
    def attempt() -> Cost:
        with bench.database() as db:
            return run([RELIX, "ingest", "--db", db, *arguments])

    return bench.median(attempt)


def million(bench: Bench) -> Iterator[Row]:
    logs = bench.simulate(agents=20, benchmarks=10, tasks=250, trials=5)
    cost = fresh_ingest(bench, logs)
    with bench.database() as stored:
        run([RELIX, "ingest", "--db", stored, logs])
        floors = {form: copy_floor(bench, stored, form) for form in ("text", "binary")}
    for form, floor in floors.items():
        ratio = cost.seconds / floor.seconds
        yield Row("1,000,000 run records, durable", cost,
                  f"`\\copy`, {form}: {floor.seconds:.2f} s",
                  f"{ratio:.2f} times its time (target 2)", ratio <= 2)


def tau_run(rng: random.Random, number: int, extra: str) -> dict[str, Any]:
    turns: list[dict[str, Any]] = [{"role": "system", "content": TALK * 40}]
    for step in range(rng.randint(6, 14)):
        call = {"id": f"call_{step}", "type": "function",
                "function": {"name": f"tool_{rng.randrange(12)}", "arguments": '{"id": "ZFA04Y"}'}}
        turns += [{"role": "user", "content": TALK}, {"role": "assistant", "content": TALK * 2},
                  {"role": "assistant", "content": None, "tool_calls": [call]},
                  {"role": "tool", "tool_call_id": call["id"], "content": LOOKUP}]
    turns.append({"role": "user", "content": extra})
    return {"task_id": number % 500, "reward": float(rng.random() < 0.5), "info": {}, "traj": turns,
            "trial": number // 500}


def write_tau_log(path: Path, size: int, longest_string: int) -> None:
    rng = random.Random(1)
    with path.open("w") as out:
        number = 0
        while out.tell() < size:
            extra = TALK * (longest_string // len(TALK)) if number == 100 else ""
            out.write(("," if number else "[") + json.dumps(tau_run(rng, number, extra), indent=2))
            number += 1
        out.write("]")


def transcripts(bench: Bench) -> Iterator[Row]:
    log = bench.directory / "transcripts.json"
    for work, longest_string in (("", 0), (" with one 200 MB string", 200_000_000)):
        write_tau_log(log, 1_000_000_000, longest_string)
        cost = fresh_ingest(bench, log, "--agent", "simulated", "--benchmark", "simulated")
        python = bench.median(lambda: run(
            [sys.executable, "-c", "import json, sys; json.load(open(sys.argv[1]))", log]))
        ratio = python.seconds / cost.seconds
        yield Row(f"A 1 GB tau-bench log{work}, stored", cost, f"`json.load`: {python}",
                  f"{ratio:.1f} times faster (target 2, under 100 MB)",
                  ratio >= 2 and cost.megabytes < 100)
    log.unlink()


def ten_million(bench: Bench) -> Iterator[Row]:
    logs = bench.simulate(agents=25, benchmarks=20, tasks=1000, trials=5)
    with bench.database() as db:
        yield Row("10,000,000 runs in 500 results: ingest",
                  run([RELIX, "ingest", "--db", db, logs]))
        logs.unlink()
        publish = [RELIX, "publish", "--db", db, "--site", bench.directory / "ten-million"]
        yield Row("The same: everything computed and published", run(publish))
        one_more = bench.directory / "one-more.jsonl"
        one_more.write_text(harness.jsonl(harness.query(db, """
            SELECT agent, benchmark, task, 'one-more' AS id, true AS success
            FROM relix.task_stats LIMIT 1""")))
        run([RELIX, "ingest", "--db", db, one_more])
        yield Row("The same: published again after one new run", run(publish))
        [size] = harness.query(db, "SELECT pg_database_size(current_database()) / 1e9 AS gb")
        yield Row("The same: the database", f"{size['gb']:.1f} GB")
