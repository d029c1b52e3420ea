"""POST /v1/runs, and the daemon's other routes."""
import concurrent.futures
import gzip
import json
import pathlib
import re
import subprocess

import pytest

from harness import jsonl, record, records, wait_for
from serving import holding, read_answer, serving


@pytest.fixture(scope="module")
def daemon(new_module_relix):
    with serving(new_module_relix()) as running:
        yield running


def stored(daemon, benchmark):
    return daemon.relix.value("SELECT count(*) FROM relix.runs WHERE benchmark = %s", [benchmark])


def test_a_receipt_means_stored_and_sending_again_changes_nothing(daemon):
    runs = records(["PF", "PP"], benchmark="receipt")
    assert daemon.post(runs).counts() == (200, 4, 0, 0)
    assert stored(daemon, "receipt") == 4
    assert daemon.post(runs).counts() == (200, 0, 4, 0)
    assert daemon.post([{**runs[0], "success": False}]).counts() == (200, 0, 0, 1)
    assert stored(daemon, "receipt") == 4


def test_a_bad_record_gives_422_and_its_neighbours_are_stored(daemon):
    good = records(["PF"], benchmark="mixed")
    answer = daemon.post([good[0], record(confidence=90), good[1]], source="node 7/ü.jsonl")
    assert answer.counts() == (422, 2, 0, 0)
    [reject] = answer.json["rejected"]
    assert (reject["source"], reject["line"]) == ("node 7/ü.jsonl", 2)
    assert "confidence" in reject["message"]
    assert stored(daemon, "mixed") == 2
    [source] = daemon.relix.sql("SELECT sender, digest FROM relix_store.sources WHERE name ~ 'ü'")
    assert source == {"sender": "127.0.0.1", "digest": answer.json["digest"]}


def zstd(data):
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


@pytest.mark.parametrize("name, compress, headers", [
    ("gzip", gzip.compress, {"Content-Encoding": "gzip"}),
    ("zstd", zstd, {"Content-Encoding": "zstd"}),
    ("undeclared", gzip.compress, {}),
    ("chunked", lambda data: iter([data[:30], data[30:]]), {}),
])
def test_bodies_may_be_compressed_or_chunked(daemon, name, compress, headers):
    body = compress(jsonl(records(["PFP"], benchmark=name)).encode())
    assert daemon.post(body, headers=headers).counts() == (200, 3, 0, 0)


def test_reading_options_go_in_the_query(daemon):
    answer = daemon.post("item,n,points\nx,0,0.6\nx,1,0.4\n", agent="模型 A+B&C", benchmark="query",
                         threshold="0.5", field=["task=item", "trial=n", "score=points"])
    assert answer.counts() == (200, 2, 0, 0)
    assert daemon.relix.sql("SELECT agent, success FROM relix.runs WHERE benchmark = 'query' "
                            "ORDER BY trial") == [{"agent": "模型 A+B&C", "success": True},
                                                  {"agent": "模型 A+B&C", "success": False}]


@pytest.mark.parametrize("path, body, headers, status, words", [
    ("/v1/runs?agnet=a", "{}", {}, 400, "did you mean 'agent'?"),
    ("/v1/runs?threshold=high", "{}", {}, 400, "threshold: 'high' is not a number"),
    ("/v1/runs?agent=a%00b", "{}", {}, 400, "percent-encoded UTF-8"),
    ("/v1/runs?source=%ff", "{}", {}, 400, "percent-encoded UTF-8"),
    ("/v1/runs?agent", "{}", {}, 400, "NAME=VALUE"),
    ("/v1/runs", "", {}, 400, "the body is empty"),
    ("/v1/runs", "{}", {"Content-Encoding": "br"}, 415, "gzip or zstd"),
    ("/v1/runs", "{}", {"Content-Type": "multipart/form-data"}, 415, "--data-binary"),
    ("/runs", "{}", {}, 405, "POST /v1/runs"),
])
def test_a_request_that_cannot_be_read_says_why(daemon, path, body, headers, status, words):
    answer = daemon.request("POST", path, body, headers)
    assert answer.status == status and words in answer.json["error"]


def test_other_methods_and_broken_requests_are_refused(daemon):
    for method in ("GET", "PUT", "OPTIONS", "BREW"):
        answer = daemon.request(method, "/v1/runs")
        assert (answer.status, answer.headers["Allow"]) == (405, "POST")
        assert "Access-Control-Allow-Origin" not in answer.headers
    for text in (b"hello\r\n\r\n", b"GET / HTTP/1.1\r\nno colon\r\n\r\n",
                 b"POST /v1/runs HTTP/1.1\r\nContent-Length: -1\r\n\r\n"):
        with daemon.connect() as connection:
            connection.sendall(text)
            assert read_answer(connection).status == 400


def test_pipelined_requests_are_answered_in_order(daemon):
    body = jsonl([record(benchmark="pipelined")]).encode()
    post = b"POST /v1/runs HTTP/1.1\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
    with daemon.connect() as connection:
        connection.sendall(post + b"GET /healthz HTTP/1.1\r\n\r\n" + post
                           + b"GET /healthz HTTP/1.1\r\nConnection: close\r\n\r\n")
        text = connection.makefile("rb").read().decode()
    assert re.findall(r'"accepted": ?\d|ok\n', text.replace(" ", "")) == [
        '"accepted":1', "ok\n", '"accepted":0', "ok\n"]


def test_a_client_that_leaves_early_harms_nothing(daemon):
    body = jsonl([record(benchmark="left")]).encode()
    daemon.begin_post(len(body), body[:10]).close()
    daemon.begin_post(len(body), body).close()
    wait_for(lambda: stored(daemon, "left") == 1)
    wait_for(lambda: daemon.metric("relix_connections") == 1)
    assert daemon.metric("relix_queued_bytes") < 200


@pytest.mark.threads
def test_posts_that_wait_together_share_a_commit(relix):
    with serving(relix) as daemon, concurrent.futures.ThreadPoolExecutor(24) as pool:
        with holding(relix, "LOCK relix_store.results IN EXCLUSIVE MODE"):
            answers = [pool.submit(daemon.post, [record(trial=n)]) for n in range(24)]
            wait_for(lambda: daemon.metric("relix_queued_bytes") > 24 * 150)
            assert not any(answer.done() for answer in answers)
        assert {answer.result().counts() for answer in answers} == {(200, 1, 0, 0)}
    assert relix.value("SELECT count(DISTINCT xmin::text) FROM relix_store.sources") <= 12


def test_metrics_count_what_happened(relix):
    with serving(relix) as daemon:
        daemon.post(records(["PF"]))
        daemon.post(records(["PP"]) + [record(success="maybe")])
        daemon.wait_for_runs(2)
        for outcome, count in {"accepted": 2, "duplicate": 1, "revised": 1, "rejected": 1}.items():
            assert daemon.metric(f'relix_runs_total{{outcome="{outcome}"}}') == count
        assert daemon.metric('relix_http_responses_total{code="422"}') == 1
        assert daemon.metric('relix_upload_seconds_bucket{le="+Inf"}') == 2
        assert daemon.metric("relix_database_up") == 1
        wait_for(lambda: daemon.metric("relix_snapshot") == daemon.index()["snapshot"])
        text = daemon.get("/metrics").body.decode()
    for line in text.splitlines():
        assert re.fullmatch(r'# (HELP|TYPE) \w+ .+|\w+(\{(\w+="[^"]+",?)+\})? [\d.]+', line)


def test_each_event_is_one_line_of_the_log(relix):
    log = relix.directory / "log"
    with open(log, "w") as stream:
        process = relix.start("serve", "--listen", "localhost:0", stderr=stream)
    try:
        url = wait_for(lambda: re.search(r"event=listening url=(\S+)", log.read_text()))[1]
        subprocess.run(["curl", "-sf", "--noproxy", "*", "--json", json.dumps(record()),
                        f"{url}/v1/runs?source=a%0Alevel=error%22%1B%C2%9B"], check=True)
    finally:
        process.terminate()
        assert process.wait(60) == 0
    pair = r'\w+=(?:[^\s"]+|"(?:[^"\\]|\\.)*")'
    for line in log.read_text().splitlines():
        assert re.fullmatch(rf"time=\S+Z level=\w+ event=\w+( {pair})*", line)
    assert r'source="a\nlevel=error\"\u001B\u009b"' in log.read_text()
    [site] = pathlib.Path(relix.env["RELIX_DATA_DIR"]).glob("site-*")
    assert json.loads((site / "index.json").read_text())["results"][0]["runs"]["total"] == 1
