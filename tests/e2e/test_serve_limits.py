"""Past each stated limit the daemon refuses quickly and clearly, and goes on serving."""
import gzip
import pathlib
import re
import select
import socket

import pytest

from harness import jsonl, record, wait_for
from serving import holding, read_answer, serving

MIB = 1 << 20


def padded(size, **fields):
    """A log of one run and exactly that many bytes."""
    text = jsonl([record(**fields)]).encode()
    return text + b" " * (size - len(text))


@pytest.fixture(scope="module")
def daemon(new_module_relix):
    with serving(new_module_relix(), max_body_mib=1, max_expanded_mib=2,
                 max_queued_mib=1.5) as running:
        yield running


def test_a_body_at_the_limit_is_taken(daemon):
    assert daemon.post(padded(MIB, task="exact")).counts() == (200, 1, 0, 0)
    assert daemon.post(padded(MIB + 1)).status == 413


@pytest.mark.parametrize("make", [lambda: padded(20 * MIB), lambda: iter([b" " * 65536] * 320)])
def test_a_client_that_sends_on_still_gets_its_413(daemon, make):
    answer = daemon.post(make())
    assert answer.status == 413
    assert answer.json["error"] == "the body is over 1 MiB (max_body_mib); compress or split it"


@pytest.mark.parametrize("expect", [b"", b"Expect: 100-continue\r\n"])
def test_a_declared_size_is_refused_before_the_body(daemon, expect):
    with daemon.connect() as connection:
        connection.sendall(b"POST /v1/runs HTTP/1.1\r\n%sContent-Length: 9999999\r\n\r\n{" % expect)
        assert read_answer(connection).status == 413


def test_a_client_that_asks_first_is_told_to_go_on(daemon):
    body = padded(200, task="expect")
    with daemon.connect() as connection:
        connection.sendall(b"POST /v1/runs HTTP/1.1\r\nExpect: 100-continue\r\n"
                           b"Content-Length: 200\r\n\r\n")
        assert connection.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        connection.sendall(body)
        assert read_answer(connection).counts() == (200, 1, 0, 0)


def test_an_endless_chunk_header_is_refused(daemon):
    with daemon.connect() as connection:
        connection.sendall(b"POST /v1/runs HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
                           + b"0" * 2 * MIB)
        assert read_answer(connection).status == 413


def test_a_chunk_may_have_an_extension_and_the_client_may_shut_its_side(daemon):
    body = jsonl([record(task="extension")]).encode()
    with daemon.connect() as connection:
        connection.sendall(b"POST /v1/runs HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n"
                           b"%x;part=1\r\n%s\r\n0\r\n\r\n" % (len(body), body))
        connection.shutdown(socket.SHUT_WR)
        assert read_answer(connection).counts() == (200, 1, 0, 0)
        assert connection.recv(1) == b""


def test_a_body_that_expands_too_far_gets_413(daemon):
    answer = daemon.post(gzip.compress(padded(30 * MIB, task="bomb"), 1))
    assert answer.status == 413 and "expands" in answer.json["rejected"][0]["message"]


def test_long_headers_are_refused(daemon):
    answer = daemon.get("/healthz", {"X-Padding": "x" * 40000})
    assert (answer.status, answer.json["error"]) == (413, "the headers are over 32 KiB")


def test_a_full_queue_gives_429_until_it_empties(daemon):
    with holding(daemon.relix, "LOCK relix_store.results IN EXCLUSIVE MODE"):
        first = daemon.begin_post(MIB, padded(MIB, task="first"))
        wait_for(lambda: daemon.metric("relix_queued_bytes") > MIB)
        answer = daemon.post(padded(MIB, task="second"))
        assert (answer.status, answer.headers["Retry-After"]) == (429, "1")
        assert daemon.get("/healthz").status == 200
    with first:
        assert read_answer(first).counts() == (200, 1, 0, 0)
    assert daemon.post(padded(MIB, task="second")).counts() == (200, 1, 0, 0)


def test_connections_past_the_limit_get_503(relix):
    with serving(relix, max_connections=3) as daemon:
        wait_for(lambda: daemon.metric("relix_connections") == 1)
        held = [daemon.connect() for _ in range(3)]
        answer = daemon.post([record()])
        assert (answer.status, answer.headers["Retry-After"]) == (503, "1")
        assert "max_connections" in answer.json["error"]
        for connection in held:
            connection.close()
        wait_for(lambda: daemon.post([record()]).status == 200)


def test_slow_and_idle_clients_are_dropped_but_not_one_that_waits_for_its_commit(relix):
    with serving(relix, client_timeout=0.3) as daemon:
        with holding(relix, "LOCK relix_store.results IN EXCLUSIVE MODE"):
            waiting = daemon.begin_post(200, padded(200))
            with daemon.connect() as idle, daemon.begin_post(9999) as dripping:
                while not select.select([dripping], [], [], 0.05)[0]:
                    dripping.send(b" ")
                assert read_answer(dripping).status == 408
                assert idle.recv(1) == b""
        with waiting:
            assert read_answer(waiting).status == 200


def test_a_client_that_does_not_read_is_dropped(relix):
    with serving(relix, client_timeout=0.3) as daemon, socket.socket() as connection:
        with open(daemon.site / "large.bin", "wb") as large:
            large.truncate(200 * MIB)
        connection.connect(("127.0.0.1", daemon.port))
        connection.sendall(b"GET /large.bin HTTP/1.1\r\n\r\n")
        assert connection.recv(12) == b"HTTP/1.1 200"
        wait_for(lambda: daemon.metric("relix_connections") == 1)


def peak_memory(daemon):
    status = open(f"/proc/{daemon.process.pid}/status").read()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024


@pytest.mark.unsanitized
def test_a_large_body_is_never_whole_in_memory_and_leaves_no_file(relix):
    relix.env["TMPDIR"] = str(scratch := relix.directory / "scratch")
    with serving(relix) as daemon:
        answer = daemon.post(padded(MIB))
        assert answer.status == 503 and "no room" in answer.json["error"]
        assert str(scratch) in daemon.events("refused")[0]["message"]
        scratch.mkdir()
        before = peak_memory(daemon)
        assert daemon.post(padded(60 * MIB)).counts() == (200, 1, 0, 0)
        assert peak_memory(daemon) - before < 20 * MIB
        held = pathlib.Path(f"/proc/{daemon.process.pid}/fd").iterdir()
        assert not [fd for fd in held if scratch in fd.resolve().parents]
        assert not list(scratch.iterdir())


@pytest.mark.unsanitized
def test_memory_follows_the_queue_limit_and_not_the_clients(relix):
    with serving(relix, max_body_mib=4, max_queued_mib=8) as daemon:
        before = peak_memory(daemon)
        unfinished = [daemon.begin_post(4 * MIB, b" " * 3 * MIB) for _ in range(40)]
        wait_for(lambda: daemon.metric('relix_http_responses_total{code="429"}') >= 30)
        assert peak_memory(daemon) - before < 24 * MIB
        for connection in unfinished:
            connection.close()


@pytest.mark.threads
def test_uploads_that_swell_cannot_pile_up_behind_a_slow_database(relix):
    bodies = [gzip.compress(jsonl(record(task, trial) for trial in range(500)).encode())
              for task in "xyz"]
    with serving(relix, workers=1) as daemon:
        with holding(relix, "LOCK relix_store.results IN EXCLUSIVE MODE"):
            posts = [daemon.begin_post(len(body), body) for body in bodies]
            wait_for(lambda: daemon.metric("relix_queued_bytes") > sum(map(len, bodies)))
        for post in posts:
            with post:
                assert read_answer(post).status == 200
    assert relix.value("SELECT count(DISTINCT xmin::text) FROM relix_store.sources") == 3


def test_an_upload_that_is_refused_while_its_token_is_looked_up_is_not_stored(relix):
    with serving(relix, max_queued_mib=0.001) as daemon, daemon.begin_post(9000, b" " * 2000):
        wait_for(lambda: daemon.metric("relix_queued_bytes") > 2000)
        token = relix.run("token", "create", "farm").stdout.strip()
        with holding(relix, "LOCK relix_store.tokens"):
            assert daemon.post([record()], token).status == 429
    assert relix.value("SELECT count(*) FROM relix.runs") == 0
