#!/usr/bin/python3
"""Times the queries that must take under 50 ms with a million runs stored.

Usage: sql_latency.py CONNINFO [--fill RELIX]

It connects as any other client would, with the server's own JIT settings. --fill first stores a
million simulated runs, over 20 snapshots, with that relix binary. It exits with 1 on a miss.
"""
import argparse
import contextlib
import statistics
import subprocess
import sys
import time

import psycopg2

TARGET_MS = 50
REPEATS = 20
RESULT = "agent = %(agent)s AND benchmark = %(benchmark)s"
QUERIES = {
    "the leaderboard": "SELECT * FROM relix.leaderboard",
    "one result's metrics": f"SELECT * FROM relix.metrics WHERE {RESULT}",
    "one result's history": f"SELECT * FROM relix.metric_history WHERE {RESULT}",
    "one task's runs": f"SELECT * FROM relix.runs WHERE {RESULT} AND task = %(task)s",
    "one task's revisions": f"SELECT * FROM relix.revisions WHERE {RESULT} AND task = %(task)s",
    "one task's runs, all agents":
        "SELECT * FROM relix.runs WHERE benchmark = %(benchmark)s AND task = %(task)s",
    "one result's tasks": f"SELECT * FROM relix.task_stats WHERE {RESULT}",
}


def store(relix: str, conninfo: str, sizes: str, *options: str) -> None:
    with subprocess.Popen([relix, "simulate", *sizes.split()], stdout=subprocess.PIPE) as source:
        subprocess.run([relix, "ingest", "-", "--quiet", "--db", conninfo, *options],
                       stdin=source.stdout, stdout=subprocess.DEVNULL, check=True)
    subprocess.run([relix, "report", "--db", conninfo], stdout=subprocess.DEVNULL, check=True)


def fill(relix: str, conninfo: str) -> None:
    store(relix, conninfo, "--agents 20 --benchmarks 10 --tasks 250 --trials 5")
    for batch in range(19):
        store(relix, conninfo, "--agents 1 --tasks 1 --trials 1", "--batch", str(batch))


def measure(conninfo: str, sql: str, names: dict[str, str]) -> tuple[int, list[float]]:
    """The number of rows, and each repeat's milliseconds, on a new connection."""
    times = []
    with contextlib.closing(psycopg2.connect(conninfo)) as connection:
        cursor = connection.cursor()
        for _ in range(REPEATS):
            start = time.perf_counter()
            cursor.execute(sql, names)
            times.append(1000 * (time.perf_counter() - start))
        return cursor.rowcount, times


def most_changed_result(conninfo: str) -> dict[str, str]:
    with contextlib.closing(psycopg2.connect(conninfo)) as connection:
        cursor = connection.cursor()
        cursor.execute("SELECT sum(runs), count(*) FROM relix.leaderboard")
        print("{} runs in {} results".format(*cursor.fetchone()))
        cursor.execute("""
            SELECT agent, benchmark, (SELECT max(task) FROM relix.task_stats t
                                      WHERE (t.agent, t.benchmark) = (h.agent, h.benchmark))
            FROM relix.metric_history h GROUP BY 1, 2 ORDER BY count(*) DESC LIMIT 1""")
        return dict(zip(("agent", "benchmark", "task"), cursor.fetchone()))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("conninfo")
    parser.add_argument("--fill", metavar="RELIX")
    arguments = parser.parse_args()
    if arguments.fill:
        fill(arguments.fill, arguments.conninfo)

    names, missed = most_changed_result(arguments.conninfo), False
    print(f"{'query':28} {'rows':>6} {'first ms':>9} {'median ms':>10}")
    for title, sql in QUERIES.items():
        rows, times = measure(arguments.conninfo, sql, names)
        median = statistics.median(times)
        miss = max(times[0], median) >= TARGET_MS
        missed |= miss
        print(f"{title:28} {rows:6} {times[0]:9.1f} {median:10.1f}", "MISS" * miss)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
