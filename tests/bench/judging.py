"""Benchmarks of annotations and judges."""
import json
import random
import time
from pathlib import Path
from typing import Any, Iterator

import harness
from loading import LOOKUP, TALK
from measure import RELIX, Bench, Cost, Row, run
from scripted_model import scripted_model

TOOLS = ["get_user_details", "search_flights", "cancel_reservation", "book_reservation"]


def conversation(chance: random.Random, turns: int) -> dict[str, Any]:
    actions = chance.choices(TOOLS, [10, 10, 1, 1], k=turns)
    messages: list[dict[str, Any]] = [{"role": "system", "content": TALK * 4}]
    for name in actions:
        function = {"name": name, "arguments": json.dumps({"id": chance.randrange(10**6)})}
        messages += [{"role": "user", "content": f"Yes, booking {chance.randrange(10**6)}."},
                     {"role": "assistant", "tool_calls": [{"id": "c", "function": function}]},
                     {"role": "tool", "tool_call_id": "c", "content": LOOKUP},
                     {"role": "assistant", "content": TALK}]
    return {"actions": actions, "messages": messages, "tools": TOOLS}


def write_runs(bench: Bench, count: int) -> Path:
    """Simulated support conversations of 21 messages, in ten results."""
    path, chance = bench.directory / f"conversations-{count}.jsonl", random.Random(1)
    with path.open("w") as out:
        for n in range(count):
            print(json.dumps({"agent": f"sim-{n % 10}", "benchmark": "sim", "task": f"t{n // 50}",
                              "trial": n, "success": n % 3 > 0, **conversation(chance, 5)}),
                  file=out)
    return path


def rules(bench: Bench) -> Iterator[Row]:
    count = 100_000
    logs = write_runs(bench, count)
    with bench.database() as stored:
        run([RELIX, "ingest", "--db", stored, "--transcripts", logs])
        size = logs.stat().st_size / count / 1000
        logs.unlink()

        def attempt() -> Cost:
            with bench.database(stored) as db:
                cost = run([RELIX, "judge", "--db", db, "--config",
                            harness.SOURCE / "examples/support-agent.conf"])
                [judged] = harness.query(db, "SELECT count(violations) FROM relix.runs")
                assert judged["count"] == count
                return cost

        cost = bench.median(attempt)
    yield Row(f"7 rules over {count:,} transcripts of {size:.0f} kB, durable", cost, "",
              f"{count / cost.seconds:,.0f} a second",
              count / cost.seconds >= 5000 and cost.megabytes < 200)


def labels(bench: Bench) -> Iterator[Row]:
    count, drawn, chance = 100_000, 1000, random.Random(1)
    logs = bench.directory / "judged.jsonl"
    logs.write_text(harness.jsonl(harness.record(f"t{n // 10}", n, chance.random() < 0.6)
                                  for n in range(count)))
    with bench.database() as db:
        relix = harness.Relix(bench.directory, db)
        relix.run("ingest", logs)
        plain = run([RELIX, "report", "--db", db])
        rows = [{**row, "success": chance.random() < 0.5}
                for row in relix.json("agreement", "--sample", drawn)]
        relix.run("annotate", "-", "--annotator", "simulated", input=harness.jsonl(rows))
        cost = run([RELIX, "report", "--db", db])
        assert "accuracy_corrected" in relix.result()["metrics"]
    yield Row(f"report on {count:,} runs, of which people labelled {drawn:,}", cost,
              f"{plain.seconds:.1f} s without labels", "", None)


def model_judge(bench: Bench) -> Iterator[Row]:
    count, concurrency, latency = 640, 16, 0.5

    def answer(request: object) -> dict[str, int]:
        time.sleep(latency)
        return {"confidence": 50}

    with bench.database() as db, scripted_model(answer) as server:
        run([RELIX, "ingest", "--db", db, "--transcripts", write_runs(bench, count)])
        cost = run([RELIX, "judge", "--db", db, "--ask", "confidence", "--endpoint", server.url,
                    "--model", "scripted", "--concurrency", concurrency])
        assert len(server.requests) == count
    least = count * latency / concurrency
    yield Row(f"{count} calls of {latency} s to a model, {concurrency} side by side", cost,
              f"the endpoint allows {least:.0f} s", f"{least / cost.seconds:.0%} of that rate",
              least / cost.seconds >= 0.9)
