"""Benchmarks of the daemon: small posts, the delay to the site, and two daemons on one database."""
import contextlib
import http.client
import json
import socket
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

import harness
from measure import RELIX, Bench, Cost, Row, number_after

HERE = Path(__file__).parent
LOAD_SECONDS = 15


@dataclass(frozen=True)
class Daemon:
    process: "subprocess.Popen[bytes]"
    port: int
    site: Path

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port)

    def megabytes(self) -> float:
        return number_after("VmHWM:", Path(f"/proc/{self.process.pid}/status").read_text()) / 1024

    def load(self, connections: int) -> "subprocess.Popen[str]":
        return subprocess.Popen(
            ["wrk", "-t1", f"-c{connections}", f"-d{LOAD_SECONDS}s", "-s", HERE / "post.lua",
             f"http://127.0.0.1:{self.port}", "--", str(self.port)],
            stdout=subprocess.PIPE, text=True)


@contextlib.contextmanager
def serving(bench: Bench, db: str, *options: str) -> Iterator[Daemon]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = bench.new_site()
    process = subprocess.Popen([RELIX, "serve", "--quiet", "--db", db, "--site", site, "--listen",
                                f"127.0.0.1:{port}", *options])
    try:
        harness.wait_for((site / "index.json").exists, 600)
        yield Daemon(process, port, site)
    finally:
        process.terminate()
        process.wait()


def accepted_rate(db: str, loads: list["subprocess.Popen[str]"]) -> float:
    reports = [load.communicate()[0] for load in loads]
    rate = sum(number_after("Requests/sec:", report) for report in reports)
    [stored] = harness.query(db, "SELECT count(*) FROM relix.runs")
    refused = any("Non-2xx" in report for report in reports)
    if refused or stored["count"] < 0.98 * rate * LOAD_SECONDS:
        raise RuntimeError(f"some posts were not stored: {reports}")
    return rate


def health_milliseconds(daemon: Daemon, load: "subprocess.Popen[str]") -> float:
    """The 99th percentile, asking every 10 ms while the load lasts."""
    connection, delays = daemon.connect(), []
    while load.poll() is None:
        started = time.monotonic()
        connection.request("GET", "/healthz")
        connection.getresponse().read()
        delays.append(1000 * (time.monotonic() - started))
        time.sleep(0.01)
    return statistics.quantiles(delays, n=100)[98]


def pgbench_rate(bench: Bench) -> float:
    with bench.database() as db:
        harness.query(db, """CREATE TABLE plain_runs (id bigserial PRIMARY KEY, agent text,
            benchmark text, task text, success boolean, confidence float8, actions text[])""")
        return number_after("tps =", subprocess.check_output(
            [harness.postgres_program("pgbench"), "-n", "-c32", f"-T{LOAD_SECONDS}", "-f",
             HERE / "insert.sql", db], text=True))


def post_load(bench: Bench) -> tuple[float, float, float]:
    with bench.database() as db, serving(bench, db) as daemon:
        load = daemon.load(32)
        health = health_milliseconds(daemon, load)
        return accepted_rate(db, [load]), health, daemon.megabytes()


def posts(bench: Bench) -> Iterator[Row]:
    rounds = [(*post_load(bench), pgbench_rate(bench)) for _ in range(bench.repeats)]
    rate, health, megabytes, floor = (statistics.median(figures) for figures in zip(*rounds))
    yield Row("Single-run POSTs from 32 connections, durable", f"{rate:,.0f}/s, {megabytes:.0f} MB",
              f"`pgbench`: {floor:,.0f}/s", f"{rate / floor:.2f} of its rate (target 0.7)",
              rate >= 0.7 * floor)
    yield Row("`/healthz` meanwhile, 99th percentile", f"{health:.1f} ms", "", "target 20 ms",
              health < 20)


def seconds_to_site(daemon: Daemon, number: int) -> float:
    index = daemon.site / "index.json"
    result = json.loads(index.read_text())["results"][0]
    before = index.stat().st_ino
    connection = daemon.connect()
    started = time.monotonic()
    connection.request("POST", "/v1/runs", json.dumps(
        harness.record("new", number, agent=result["agent"], benchmark=result["benchmark"])))
    if connection.getresponse().status != 200:
        raise RuntimeError("a post was refused")
    harness.wait_for(lambda: index.stat().st_ino != before)
    return time.monotonic() - started


def delay(bench: Bench, benchmarks: int) -> Cost:
    """The mean over posts that are spread evenly over the interval."""
    with bench.database() as db:
        bench.fill(db, bench.simulate(agents=20, benchmarks=benchmarks, tasks=250, trials=5))
        with serving(bench, db, "--interval", "1") as daemon:
            delays = []
            for number in range(10):
                time.sleep(1 + number / 10)
                delays.append(seconds_to_site(daemon, number))
            return Cost(statistics.mean(delays), daemon.megabytes())


def freshness(bench: Bench) -> Iterator[Row]:
    small, large = delay(bench, 1), delay(bench, 10)
    ratio = large.seconds / small.seconds
    yield Row("One new run to the site, among 1,000,000 in 200 results", large,
              f"among 100,000 in 20: {small}", f"{ratio:.2f} times its time (target 2, and 1 s)",
              ratio <= 2 and large.seconds < 1)


def two_daemons(bench: Bench) -> Iterator[Row]:
    rates = []
    for count in (1, 2):
        with bench.database() as db, contextlib.ExitStack() as stack:
            daemons = [stack.enter_context(serving(bench, db)) for _ in range(count)]
            rates.append(accepted_rate(db, [daemon.load(32 // count) for daemon in daemons]))
    yield Row("The same POSTs, split between two daemons on one database", f"{rates[1]:,.0f}/s",
              f"one daemon: {rates[0]:,.0f}/s", f"{rates[1] / rates[0]:.2f} of its rate")
