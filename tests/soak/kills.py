"""Kills two daemons and their database at random moments while a farm works, and then holds the
store and the site to the model. `make soak` runs it; a seed fixes the choices, but not the timing.
"""
import argparse
import collections
import concurrent.futures
import contextlib
import os
import random
import signal
import tempfile
import threading
import time

import citus
from harness import Relix, Server, wait_for
from serving import serving
from soak.client import Client, assert_counted, persist

CLIENTS = 8
METHOD = "[method]\nreplicates = 100\n"


def kill_daemon(dice, server, daemons):
    victim = dice.choice(daemons)
    assert victim.process.poll() is None, victim.log_path.read_text()
    victim.kill()
    victim.log_path.unlink()
    victim.start(ready=False)


def kill_database(dice, server, daemons):
    server.crash()
    server.start()


def kill_worker(dice, server, daemons):
    kill_database(dice, dice.choice(server.workers), daemons)


def kill_backend(dice, server, daemons):
    """PostgreSQL then ends all its other processes, and recovers."""
    backends = wait_for(lambda: persist(
        Relix(".", server.conninfo()),
        "SELECT pid FROM pg_stat_activity WHERE application_name = 'relix' ORDER BY pid"))
    with contextlib.suppress(ProcessLookupError):
        os.kill(dice.choice(backends)["pid"], signal.SIGKILL)
        return
    kill_backend(dice, server, daemons)


def inflict(kills, dice, server, clients, working):
    """Between two kills, at least one upload is acknowledged."""
    def uploads():
        return sum(client.done["post"] + client.done["annotate"] for client in clients)

    usual = [kill_worker] * 6 if isinstance(server, citus.Coordinator) else [kill_daemon] * 6
    order = [*usual, kill_daemon, kill_daemon, kill_database, kill_backend] * (kills // 10)
    dice.shuffle(order)
    for kill in order:
        before = uploads()
        wait_for(lambda: uploads() > before or any(work.done() for work in working))
        if any(work.done() for work in working):
            break
        time.sleep(dice.uniform(0, 0.15))
        kill(dice, server, clients[0].daemons)
    return collections.Counter(kill.__name__ for kill in order)


def metrics(index):
    return {result["agent"]: result["metrics"] for result in index["results"]}


def check(relix, clean, daemon, clients):
    """Returns how many runs count."""
    counted = {name: run for client in clients for name, run in client.model.counted().items()}
    stored = sorted(name for client in clients for name in client.model.stored_ids())
    wait_for(lambda: len(persist(relix, "SELECT 1 FROM relix.revisions")) >= len(stored))
    versions = relix.sql("SELECT run_id FROM relix.revisions")
    assert sorted(row["run_id"] for row in versions) == stored
    assert_counted(relix, counted, "%")
    assert relix.value("SELECT count(*) FROM relix.rejects") == 0

    clean.ingest(list(counted.values()), "--config", clean.write("relix.conf", METHOD))
    expected = metrics(clean.index())
    wait_for(lambda: metrics(daemon.index()) == expected)
    return len(counted)


def soak(server, directory, kills, seed):
    """Returns how often each thing was done."""
    relix, clean = (Relix(directory, server.new_store()) for _ in range(2))
    logs = relix.directory / "logs"
    logs.mkdir()
    enough = threading.Event()
    with (serving(relix, "--watch", logs, config=METHOD, interval=0.3) as one,
          serving(relix, "--watch", logs, config=METHOD, interval=0.3) as other,
          concurrent.futures.ThreadPoolExecutor(CLIENTS) as pool):
        clients = [Client(number, seed, relix, [one, other], logs) for number in range(CLIENTS)]
        working = [pool.submit(client.work, enough) for client in clients]
        try:
            done = inflict(kills, random.Random(seed), server, clients, working)
        finally:
            enough.set()
        for work in working:
            work.result()
        one.kill()
        done["runs that count"] = check(relix, clean, other, clients)
    return sum((client.done for client in clients), done)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000, help="a multiple of 10")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--citus", action="store_true", help="on Citus, whose workers die too")
    options = parser.parse_args()
    server, started = (citus.Coordinator if options.citus else Server).create(), time.monotonic()
    try:
        with tempfile.TemporaryDirectory() as directory:
            done = soak(server, directory, options.kills, options.seed)
    finally:
        server.remove()
    for what, times in done.items():
        print(f"{times:8,}  {what.replace('_', ' ')}")
    print(f"The store and the site agree with the model, after {time.monotonic() - started:.0f} s.")


if __name__ == "__main__":
    main()
