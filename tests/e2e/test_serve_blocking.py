"""A lock, a frozen database or a full disk holds up only what it must, and never for ever."""
import concurrent.futures
import contextlib
import os
import signal
import subprocess

import pytest

from harness import jsonl, record, wait_for
from serving import holding, read_answer, serving

pytestmark = pytest.mark.unsanitized
LOCK_X = "SELECT FROM relix_store.results WHERE agent = 'x' FOR UPDATE"


def begin(daemon, runs):
    body = jsonl(runs).encode()
    return daemon.begin_post(len(body), body)


def waiting_for_locks(relix):
    return relix.value("SELECT count(*) FROM pg_stat_activity "
                       "WHERE datname = current_database() AND wait_event_type = 'Lock'")


@pytest.mark.threads
def test_a_locked_result_holds_up_only_its_own_uploads_and_they_keep_their_order(relix):
    relix.ingest([record(agent="x")])
    with serving(relix, store_timeout=600, workers=2) as daemon:
        with holding(relix, LOCK_X):
            held = [begin(daemon, [record(trial=1, agent="x"), record(agent="z")])]
            for success in (True, False):
                wait_for(lambda: waiting_for_locks(relix))
                held.append(begin(daemon, [record(trial=2, agent="x", success=success)]))
                assert daemon.post([record(trial=len(held), agent="y")]).status == 200
            assert daemon.post([record(trial=1, agent="z")]).counts() == (200, 1, 0, 0)
        assert [read_answer(post).counts() for post in held] == [
            (200, 2, 0, 0), (200, 1, 0, 0), (200, 0, 0, 1)]
        for post in held:
            post.close()
    assert relix.value("SELECT success FROM relix.runs WHERE agent = 'x' AND trial = 2") is False


@pytest.mark.threads
def test_uploads_for_a_result_that_stays_locked_get_503_and_leave_the_workers_free(relix):
    large = [record(trial=trial, agent="x") for trial in range(1, 2000)]
    relix.ingest([record(agent="x")])
    with serving(relix, store_timeout=2.5, workers=1) as daemon:
        with holding(relix, LOCK_X):
            for runs in (large[:1], large, large):
                answer = daemon.post(runs)
                assert (answer.status, answer.headers["Retry-After"]) == (503, "1")
                assert "too busy" in answer.json["error"]
            label = jsonl([record(agent="x", confidence=0.5)])
            assert daemon.request("POST", "/v1/annotations?annotator=me", label).status == 503
            assert daemon.post([record(agent="y")]).status == 200
            assert daemon.get("/readyz").status == 200
        wait_for(lambda: daemon.post(large).status == 200)
    assert relix.value("SELECT count(*) FROM relix.runs WHERE agent = 'x'") == 2000


def test_a_dry_run_on_an_open_pipe_holds_no_lock(relix):
    with serving(relix) as daemon:
        dry = relix.start("ingest", "-", "--dry-run", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        dry.stdin.write(jsonl(record(trial=n, agent="x") for n in range(30_000)).encode())
        dry.stdin.flush()
        assert daemon.post([record(agent="x")]).counts() == (200, 1, 0, 0)
        assert b"29999 accepted, 1 duplicate" in dry.communicate()[0]


@contextlib.contextmanager
def frozen(relix):
    """Stops the server processes that serve this database."""
    backends = relix.value("SELECT array_agg(pid) FROM pg_stat_activity WHERE state = 'idle' "
                           "AND datname = current_database() AND application_name = 'relix'")
    try:
        for pid in backends:
            os.kill(pid, signal.SIGSTOP)
        yield
    finally:
        for pid in backends:
            os.kill(pid, signal.SIGCONT)


@pytest.mark.threads
def test_with_the_database_frozen_every_upload_gets_503(relix):
    with (serving(relix, store_timeout=0.5, interval=3600) as daemon,
          concurrent.futures.ThreadPoolExecutor(6) as pool):
        wait_for(lambda: daemon.post([record()]).status == 200)
        with frozen(relix):
            for _ in ("while the tokens are known", "and once they are not"):
                for answer in pool.map(daemon.post, [[record(trial=n)] for n in range(6)]):
                    assert (answer.status, answer.headers["Retry-After"]) == (503, "1")
            assert daemon.get("/healthz").status == 200
        wait_for(lambda: daemon.post([record(trial=n) for n in range(6)]).status == 200)
    assert relix.value("SELECT count(*) FROM relix.runs") == 6


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_a_command_that_is_ended_takes_its_query_with_it(relix, ending):
    relix.ingest([record(agent="x")])
    with holding(relix, LOCK_X):
        command = relix.start("ingest", relix.write("more.jsonl", [record(trial=1, agent="x")]))
        wait_for(lambda: waiting_for_locks(relix))
        command.send_signal(ending)
        command.wait()
        wait_for(lambda: not waiting_for_locks(relix))


@pytest.mark.fresh_database
@pytest.mark.threads
@pytest.mark.parametrize("failure, status, logged", [
    ("disk_full USING MESSAGE = 'No space left on device'", 503, "No space left"),
    ("'plpgsql.so: undefined symbol: x'", 500, "upgraded while it ran, so restart it"),
])
def test_a_daemon_is_not_ready_while_runs_cannot_be_stored(relix, failure, status, logged):
    with serving(relix) as daemon:
        relix.sql(f"""CREATE FUNCTION relix_store.fail() RETURNS trigger LANGUAGE plpgsql
                          AS $$ BEGIN RAISE {failure}; END $$;
                      CREATE TRIGGER fail BEFORE INSERT ON relix_store.runs
                          EXECUTE FUNCTION relix_store.fail()""")
        assert daemon.post([record()]).status == status
        wait_for(lambda: daemon.get("/readyz").body == b"runs cannot be stored\n")
        assert (daemon.get("/readyz").status, daemon.metric("relix_database_writable")) == (503, 0)
        assert logged in daemon.events("database_unwritable")[0]["message"]
        relix.sql("DROP TRIGGER fail ON relix_store.runs")
        wait_for(lambda: daemon.get("/readyz").status == 200)
    assert relix.value("SELECT count(*) FROM relix_store.results") == 0
