"""Benchmarks of ingest: many records, large logs, and a very large store."""
import json
import random
import subprocess
import sys
from pathlib import Path
from typing import Any, Callable, Iterator

import hal_logs
import harness
from format_logs import harbor_trial, trajectory, write_trial
from measure import RELIX, Bench, Cost, Row, run

LARGE_LOG_BYTES = 1_000_000_000
NAMES = ["--agent", "simulated", "--benchmark", "simulated"]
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


def tau_record(rng: random.Random, number: int, turns: list[dict[str, Any]]) -> dict[str, Any]:
    return {"task_id": number % 500, "reward": float(rng.random() < 0.5), "info": {}, "traj": turns,
            "trial": number // 500}


def tau_run(rng: random.Random, number: int, extra: str) -> dict[str, Any]:
    turns: list[dict[str, Any]] = [{"role": "system", "content": TALK * 40}]
    for step in range(rng.randint(6, 14)):
        call = {"id": f"call_{step}", "type": "function",
                "function": {"name": f"tool_{rng.randrange(12)}", "arguments": '{"id": "ZFA04Y"}'}}
        turns += [{"role": "user", "content": TALK}, {"role": "assistant", "content": TALK * 2},
                  {"role": "assistant", "content": None, "tool_calls": [call]},
                  {"role": "tool", "tool_call_id": call["id"], "content": LOOKUP}]
    turns.append({"role": "user", "content": extra})
    return tau_record(rng, number, turns)


def varied_tau_runs() -> Callable[[int], dict[str, Any]]:
    """Runs that are about as long, and compress about as well, as tau-bench's real ones.
    They share a system prompt, and the rest is drawn from common and rare words."""
    rng = random.Random(1)
    words = ["".join(rng.choices("etaoinshrdlucmfwb", k=rng.randint(2, 8))) for _ in range(1500)]
    text = " ".join(rng.choices(words, [1 / rank for rank in range(1, 1501)], k=200_000))
    text = text.replace("e ", "e.\n").replace("d ", "d: ")
    lookups = [json.dumps([{"flight_number": f"SIM{rng.randrange(300):03}", "status": "available",
                            "date": f"2024-05-{rng.randint(10, 30)}", "origin": rng.choice(words),
                            "prices": {"economy": rng.randrange(200), "business": 400}}
                           for _ in range(rng.randint(1, 8))]) for _ in range(1000)]

    def say(role: str, length: int) -> dict[str, Any]:
        start = rng.randrange(len(text) - length)
        return {"role": role, "content": text[start:start + length]}

    prompt = say("system", 6000)

    def make(number: int) -> dict[str, Any]:
        turns = [prompt]
        for _ in range(rng.randint(3, 10)):
            call = {"id": f"call_{rng.getrandbits(96):024x}", "type": "function", "function": {
                "name": f"tool_{rng.randrange(12)}", "arguments": json.dumps({"id": number})}}
            turns += [say("user", 110), say("assistant", 330),
                      {"role": "assistant", "content": None, "tool_calls": [call]},
                      {"role": "tool", "tool_call_id": call["id"], "content": rng.choice(lookups)}]
        return tau_record(rng, number, turns)

    return make


def write_tau_log(path: Path, make_run: Callable[[int], dict[str, Any]]) -> int:
    """Returns the number of runs."""
    with path.open("w") as out:
        number = 0
        while out.tell() < LARGE_LOG_BYTES:
            out.write(("," if number else "[") + json.dumps(make_run(number), indent=2))
            number += 1
        out.write("]")
    return number


def python_load(bench: Bench, log: Path) -> Cost:
    return bench.median(lambda: run(
        [sys.executable, "-c", "import json, sys; json.load(open(sys.argv[1]))", log]))


def large_log(bench: Bench) -> Iterator[Row]:
    log, rng = bench.directory / "large.json", random.Random(1)
    for work, longest_string in (("", 0), (" with one 200 MB string", 200_000_000)):
        extra = {100: TALK * (longest_string // len(TALK))}
        write_tau_log(log, lambda number: tau_run(rng, number, extra.get(number, "")))
        cost, python = fresh_ingest(bench, log, *NAMES), python_load(bench, log)
        ratio = python.seconds / cost.seconds
        yield Row(f"A 1 GB tau-bench log{work}, stored", cost, f"`json.load`: {python}",
                  f"{ratio:.1f} times faster (target 2, under 100 MB)",
                  ratio >= 2 and cost.megabytes < 100)
    log.unlink()


def zstd_bytes(data: str) -> int:
    return len(subprocess.check_output(["zstd", "-3"], input=data.encode()))


def transcripts(bench: Bench) -> Iterator[Row]:
    log, make_run, costs = bench.directory / "large.json", varied_tau_runs(), []
    runs = write_tau_log(log, make_run)
    for _ in range(bench.repeats):
        with bench.database() as db:
            costs.append(run([RELIX, "ingest", "--db", db, log, *NAMES, "--transcripts"]))
            [stored] = harness.query(db, """
                SELECT (pg_total_relation_size('relix_store.transcripts')
                        + pg_total_relation_size('relix_store.transcript_openings'))::float8
                       / count(*) AS bytes, count(*) FROM relix_store.transcripts""")
    if stored["count"] != runs:
        raise RuntimeError(f"{stored['count']} of {runs} transcripts were stored")
    cost, python = bench.median(costs.pop), python_load(bench, log)
    log.unlink()
    ratio = python.seconds / cost.seconds
    yield Row("A 1 GB tau-bench log, stored with `--transcripts`", cost, f"`json.load`: {python}",
              f"{ratio:.2f} times as fast (target 1, under 100 MB)",
              ratio >= 1 and cost.megabytes < 100)
    alone = sum(zstd_bytes(json.dumps(make_run(n), indent=2)) for n in range(200)) / 200
    ratio = stored["bytes"] / alone
    yield Row("One of its transcripts on disk, with indexes", f"{stored['bytes']:,.0f} bytes",
              f"`zstd -3` of its run: {alone:,.0f} bytes",
              f"{ratio:.2f} times its size (target 1.5)", ratio <= 1.5)


def unchanged(bench: Bench) -> Iterator[Row]:
    logs = bench.directory / "unchanged"
    hal_logs.write_results(logs / "hal", agents=15, tasks=165, runs=5)
    for job in range(5):
        for task in range(400):
            write_trial(logs / f"harbor/job-{job}", harbor_trial(f"t{task}", job),
                        trajectory("bash", "edit", "bash"))
    for name, work in (("hal", "300 HAL files"), ("harbor", "2,000 Harbor trials")):
        with bench.database() as db:
            run([RELIX, "status", "--db", db])
            first = run([RELIX, "ingest", "--db", db, logs / name])
            again = bench.median(lambda: run([RELIX, "ingest", "--db", db, logs / name]))
        ratio = first.seconds / again.seconds
        yield Row(f"{work}, unchanged, ingested again", again, f"the first time: {first}",
                  f"{ratio:.1f} times as fast (target 10)", ratio >= 10)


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
