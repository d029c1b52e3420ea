"""Benchmarks of the metrics: the paper's scale, growth, and very large results."""
import json
import random
import shlex
from pathlib import Path
from typing import Iterator

import hal_logs
import harness
from measure import RELIX, Bench, Cost, Row, run


def tiny_report(bench: Bench) -> Row:
    command = [RELIX, "report", bench.simulate(agents=1, tasks=3, trials=2)]
    run(command)  # fills the cache
    cost = bench.median(lambda: run(command))
    return Row("`relix report` on 24 runs, after its first use", cost, "", "target 0.3 s",
               cost.seconds <= 0.3)


def paper(bench: Bench) -> Iterator[Row]:
    logs = bench.directory / "hal"
    hal_logs.write_results(logs, agents=15, tasks=165, runs=5)
    peer = bench.median(lambda: run([*shlex.split(bench.peer or ""), logs])) if bench.peer else None

    def on_the_server() -> Cost:
        with bench.database() as db:
            stored = run([RELIX, "ingest", "--db", db, logs])
            published = run([RELIX, "publish", "--db", db, "--site", bench.new_site()])
        return Cost(stored.seconds + published.seconds, max(stored.megabytes, published.megabytes))

    def on_a_throwaway_cluster() -> Cost:
        return run([RELIX, "report", logs, "--site", bench.new_site()])

    yield tiny_report(bench)
    for work, cost, target in (
            ("stored runs to index.json", bench.first_report(logs), 60),
            ("log files to the whole site, durable", bench.median(on_the_server), 10),
            ("the same by `relix report`", bench.median(on_a_throwaway_cluster), 25)):
        if peer is None:
            yield Row(f"49,500 runs: {work}", cost, "no --peer given")
        else:
            ratio = peer.seconds / cost.seconds
            yield Row(f"49,500 runs: {work}", cost, f"peer: {peer}",
                      f"{ratio:.1f} times faster (target {target})", ratio >= target)


def growth(bench: Bench) -> Iterator[Row]:
    sizes = {"agents": 10, "tasks": 100, "trials": 5}
    base = bench.first_report(bench.simulate(**sizes))
    for name, size in sizes.items():
        cost = bench.first_report(bench.simulate(**{**sizes, name: 10 * size}))
        ratio = cost.seconds / base.seconds
        yield Row(f"200,000 runs, by 10 times the {name}", cost, f"20,000 runs: {base}",
                  f"{ratio:.1f} times the time (target 12)", ratio <= 12)


def database_seconds(db: str) -> float:
    """The time that the server has spent on statements, once the other sessions have ended."""
    others = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() OFFSET 1"
    harness.wait_for(lambda: not harness.query(db, others))
    [row] = harness.query(
        db, "SELECT active_time FROM pg_stat_database WHERE datname = current_database()")
    return float(row["active_time"]) / 1000


def publish_benchmarks(bench: Bench, count: int) -> tuple[Cost, float, Cost]:
    """The first publish, the database's part in it, and the publish after one more run."""
    one_more = bench.directory / "one-more.jsonl"
    logs = bench.simulate(agents=5, benchmarks=count, tasks=10, trials=2)
    with logs.open() as lines:
        one_more.write_text(harness.jsonl([json.loads(next(lines)) | {"trial": 99}]))
    with bench.database() as db:
        publish = [RELIX, "publish", "--db", db, "--site", bench.new_site()]
        bench.fill(db, logs)
        before = database_seconds(db)
        first = run(publish)
        spent = database_seconds(db) - before
        run([RELIX, "ingest", "--db", db, one_more])
        return first, spent, run(publish)


def many_benchmarks(bench: Bench) -> Iterator[Row]:
    few, few_seconds, _ = publish_benchmarks(bench, 50)
    many, many_seconds, again = publish_benchmarks(bench, 500)
    ratio = many_seconds / few_seconds
    yield Row("First publish of 500 benchmarks of 5 agents", many, f"50 benchmarks: {few}",
              f"{ratio:.1f} times the database's time (target 12)", ratio <= 12)
    yield Row("One more run among them, to the site", again, "", "target 100 MB",
              again.megabytes < 100)


def long_trajectories(path: Path, tasks: int, runs: int, actions: int) -> Path:
    """No two runs act alike, and nine in ten succeed, so that hardly any pair is spared."""
    rng = random.Random(1)
    tools = [f"tool_{number}" for number in range(30)]
    with path.open("w") as out:
        for task in range(tasks):
            out.write(harness.jsonl(
                harness.record(f"t{task}", trial, rng.random() < 0.9,
                               actions=rng.choices(tools, k=actions)) for trial in range(runs)))
    return path


def large(bench: Bench) -> Iterator[Row]:
    cases = {
        "One result of 100,000 tasks (1,200,000 runs)":
            bench.simulate(agents=1, tasks=100_000, trials=3),
        "One result of 50 tasks, 1,000 runs each, 500 actions a run":
            long_trajectories(bench.directory / "long.jsonl", 50, 1000, 500),
    }
    for work, logs in cases.items():
        with bench.database() as db:
            bench.fill(db, logs)
            cost = run([RELIX, "publish", "--db", db, "--site", bench.new_site()])
        yield Row(f"{work}: stored runs to the site", cost, "", "target 60 s, 1,000 MB",
                  cost.seconds < 60 and cost.megabytes < 1000)
