"""Daemons and PostgreSQL die at random moments; no run is lost and none is counted twice."""
import concurrent.futures
import contextlib
import http.client
import itertools
import random
import threading
import time

import pytest

from harness import Relix, Server, figures, jsonl, record, wait_for
from serving import serving

pytestmark = pytest.mark.threads

CLIENTS, KILLS, CRASHES_AFTER = 8, 20, (6, 14)
METHOD = "[method]\nreplicates = 100\n"


@pytest.fixture(scope="module")
def own_server():
    server = Server.create()
    yield server
    server.remove()


@pytest.fixture
def relix(own_server, tmp_path):
    return Relix(tmp_path, own_server.new_database())


def test_while_postgresql_is_down_posts_get_503_and_the_site_stays_up(relix, own_server):
    (relix.directory / "logs").mkdir()
    with serving(relix, "--watch", "logs") as daemon:
        daemon.post([record()])
        daemon.wait_for_runs(1)
        own_server.crash()
        try:
            relix.write("logs/meanwhile.jsonl", [record(trial=1)])
            for restart in (False, True):
                if restart:
                    daemon.stop()
                    daemon.start(ready=False)
                answer = daemon.post([record(trial=2)])
                assert (answer.status, answer.headers["Retry-After"]) == (503, "1")
                wait_for(lambda: daemon.get("/readyz").status == 503)
                assert daemon.get("/healthz").status == 200
                assert daemon.metric("relix_database_up") == 0
                daemon.wait_for_runs(1)
        finally:
            own_server.start()
        wait_for(lambda: daemon.get("/readyz").status == 200)
        assert daemon.post([record(trial=2)]).counts() == (200, 1, 0, 0)
        daemon.wait_for_runs(3)


class Farm:
    """Clients that send until told to stop. Each upload goes to both daemons at once, and is tried
    until one of them acknowledges it. The same runs also go, now and then, to a watched file."""

    def __init__(self, daemons, directory):
        self.daemons, self.directory = daemons, directory
        self.enough = threading.Event()
        self.acknowledged, self.written, self.accepted, self.failures = [], [], [], []
        self.posts = concurrent.futures.ThreadPoolExecutor(CLIENTS * len(daemons))

    def post(self, daemon, runs):
        with contextlib.suppress(OSError, http.client.HTTPException):
            answer = daemon.post(runs)
            assert answer.status in (200, 503), answer.body
            if answer.status == 200:
                receipt = answer.json
                assert receipt["accepted"] + receipt["duplicates"] == len(runs)
                self.accepted.append(receipt["accepted"])
                return True
        self.failures.append(daemon)

    def deliver(self, runs):
        wait_for(lambda: any(list(self.posts.map(self.post, self.daemons, [runs] * 2))))
        self.acknowledged += runs

    def work(self, client):
        dice, trials = random.Random(client), itertools.count()
        while not self.enough.wait(dice.uniform(0, 0.05)):
            runs = [record(f"t{dice.randrange(12)}", next(trials), dice.random() < 0.6,
                           agent=f"agent {dice.randrange(3)}", batch=f"client {client}",
                           confidence=dice.random(), actions=dice.choices("abc", k=3))
                    for _ in range(dice.choice([1, 1, 2, 6]))]
            self.deliver(runs[1:] or runs)
            with open(self.directory / f"{client}.jsonl", "a") as file:
                file.write(jsonl(runs[:2]))
            self.written += runs[:2]


def identities(runs):
    return sorted((run["batch"], run["trial"]) for run in runs)


def test_every_acknowledged_run_is_stored_exactly_once(relix, own_server, new_relix):
    logs = relix.directory / "logs"
    logs.mkdir()
    dice = random.Random(3)
    with (serving(relix, "--watch", logs, config=METHOD, interval=0.3) as one,
          serving(relix, "--watch", logs, config=METHOD, interval=0.3) as other,
          concurrent.futures.ThreadPoolExecutor(CLIENTS) as pool):
        farm = Farm([one, other], logs)
        clients = [pool.submit(farm.work, client) for client in range(CLIENTS)]
        try:
            for kill in range(KILLS):
                before = len(farm.acknowledged)
                wait_for(lambda: len(farm.acknowledged) > before)
                time.sleep(dice.uniform(0, 0.15))
                victim = dice.choice(farm.daemons)
                victim.kill()
                victim.start(ready=False)
                if kill in CRASHES_AFTER:
                    own_server.crash()
                    own_server.start()
        finally:
            farm.enough.set()
        for client in clients:
            client.result()

        sent = list({(run["batch"], run["trial"]): run
                     for run in farm.acknowledged + farm.written}.values())
        one.kill()
        other.wait_for_runs(len(sent))
        published = other.index()

    assert len(farm.failures) >= KILLS and sum(farm.accepted) <= len(farm.acknowledged)
    assert identities(relix.sql("SELECT batch, trial FROM relix_store.runs")) == identities(sent)
    assert relix.value("SELECT sum(accepted) FROM relix_store.sources") == len(sent)
    clean = new_relix()
    clean.ingest(sent, "--config", clean.write("relix.conf", METHOD))
    assert figures(published) == figures(clean.index())


def test_two_daemons_compute_each_result_once(relix):
    with serving(relix, config=METHOD) as one, serving(relix, config=METHOD) as other:
        relix.ingest([record(f"t{task}", agent=f"agent {agent}")
                      for task in range(5) for agent in range(12)])
        for daemon in (one, other):
            daemon.wait_for_runs(60)
        assert one.index() == other.index()
        computed = "relix_results_computed_total"
        wait_for(lambda: one.metric(computed) + other.metric(computed) >= 12)
        assert one.metric(computed) + other.metric(computed) == 12
