"""Daemons and PostgreSQL die at random moments; no run is lost and none is counted twice."""
import pytest

from harness import Relix, Server, record, wait_for
from serving import serving
from soak.kills import METHOD, soak

pytestmark = pytest.mark.threads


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


@pytest.mark.unsanitized
def test_after_many_kills_exactly_what_was_acknowledged_counts(own_server, tmp_path):
    done = soak(own_server, tmp_path, kills=20, seed=3)
    assert done["unanswered"] > 0 and done["runs that count"] > 0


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
