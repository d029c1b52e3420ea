"""`relix proxy` as HTTP: what passes through it, and what it makes fail."""
import collections
import http.client
import json
import socket
import ssl
import subprocess
import threading

import pytest

from harness import Relix
from proxying import Proxy, result, user
from upstream import (INPUT_TOKENS, OUTPUT_TOKENS, PATHS, Response, Upstream, as_events, as_reply,
                      as_request, calling, said)

KEY = "an-unusual-key-0123456789"
MESSAGE = calling(("c1", "find", '{"order_id": "é1"}'), text="Looking…")


@pytest.fixture
def upstream():
    with Upstream() as made:
        yield made


def test_at_baseline_each_side_gets_the_bytes_that_the_other_sent(upstream):
    upstream.model = lambda body: MESSAGE
    with Proxy(upstream) as proxy:
        for api, path in PATHS.items():
            for stream in False, True:
                sent = json.dumps(as_request(api, [user("hi")], stream=stream), indent=3).encode()
                headers = {"authorization": "Bearer " + KEY, "content-type": "application/json",
                           "accept": "text/plain", "anthropic-beta": "a,b"}
                with proxy.open("POST", path + "?beta=a%20b", sent, headers) as response:
                    assert response.headers["X-Request-Id"] == "request-1"
                    assert response.read().decode() == (
                        "".join(as_events(api, MESSAGE)) if stream
                        else json.dumps(as_reply(api, MESSAGE)))
                got = upstream.requests[-1]
                assert (got.path, got.body) == (path + "?beta=a%20b", sent)
                assert got.headers == {**headers, "content-length": str(len(sent)),
                                       "host": f"127.0.0.1:{upstream.server_port}"}
    assert proxy.summary["model_calls"] == 6 and proxy.summary["injected"] == {}
    assert proxy.summary["tokens"] == 6 * (INPUT_TOKENS + OUTPUT_TOKENS)
    assert KEY not in proxy.stderr + json.dumps(proxy.summary)


@pytest.mark.parametrize("condition", ["baseline", "environment"])
def test_a_stream_is_passed_on_before_it_ends(upstream, condition):
    was_read = threading.Event()
    first, *rest = as_events("chat", said("hello"))

    def chunks():
        yield first
        yield "".join(rest) if was_read.wait(20) else None

    upstream.model = lambda body: Response(chunks(), content_type="text/event-stream")
    request = as_request("chat", [user("hi")], {"find": {"properties": {"id": {}}}}, stream=True)
    with Proxy(upstream, "--condition", condition) as proxy:
        with proxy.open("POST", PATHS["chat"], json.dumps(request)) as response:
            assert response.read(len(first)).decode() == first
            was_read.set()
            assert response.read().decode() == "".join(rest)


def test_other_paths_pass_through_unperturbed_however_long(upstream):
    long = bytes(range(256)) * 20000
    upstream.respond = lambda request: Response([long], 307)
    with Proxy(upstream, "--condition", "fault", "--fault-rate", 1) as proxy:
        for method, path, body in [("GET", "/v1/models?after=x", None),
                                   ("POST", "/v1/embeddings", long),
                                   ("POST", "/v1/messages/count_tokens", b"{}"),
                                   ("DELETE", "/v1/responses/resp_1", None)]:
            assert proxy.send(method, path, body) == (307, long)
            [got] = upstream.requests
            assert (got.method, got.path, got.body) == (method, path, body or b"")
            upstream.requests.clear()
    assert "WARNING: nothing was injected, as no model call went through" in proxy.stderr


@pytest.mark.parametrize("base, forwarded", [
    ("", "/v1/messages"), ("/api/v1/", "/api/v1/messages"),
    ("/v1beta/openai", "/v1beta/openai/messages"), ("/anthropic", "/anthropic/v1/messages")])
def test_the_upstream_is_a_base_url_with_or_without_its_version(upstream, base, forwarded):
    upstream.respond = lambda request: Response([request.path])
    with Proxy(upstream, url=upstream.url.removesuffix("/v1") + base) as proxy:
        assert proxy.send("POST", "/v1/messages", "{}") == (200, forwarded.encode())


def test_nothing_in_a_request_leads_to_another_server(upstream):
    upstream.respond = lambda request: Response(["ours"])
    with Upstream() as other, Proxy(upstream, url=upstream.url.removesuffix("/v1")) as proxy:
        host = f"127.0.0.1:{other.server_port}"
        assert proxy.address.startswith("127.0.0.1:")
        assert proxy.send("GET", other.url + "/models")[0] == 400
        assert proxy.send("GET", f"@{host}/v1/models")[0] == 400
        assert proxy.send("GET", f"//{host}/v1/models", headers={"Host": host}) == (200, b"ours")
        assert other.requests == []


def test_tls_needs_a_certificate_that_is_trusted(tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with Upstream(tls=tls) as upstream:
        with Proxy(upstream) as proxy:
            status, body = proxy.call("chat", [user("hi")])
        assert status == 502 and b"certificate" in body and upstream.requests == []
        with Proxy(upstream, env={"SSL_CERT_FILE": certificate}) as proxy:
            assert proxy.call("chat", [user("hi")])[0] == 200


def test_real_failures_reach_the_client_and_are_counted(upstream):
    with Proxy(upstream) as proxy:
        for status in 400, 429, 503:
            upstream.model = lambda body: Response(["no"], status)
            assert proxy.call("chat", [user("hi")]) == (status, b"no")
        for content_type in "application/json", "text/event-stream":
            upstream.model = lambda body: Response(["{", None], content_type=content_type)
            with pytest.raises(http.client.IncompleteRead):
                proxy.call("chat", [user("hi")])
        upstream.model = lambda body: Response(['data: {"type": "error"}\n\n'], 200,
                                               "text/event-stream")
        assert proxy.call("messages", [user("hi")])[0] == 200
    assert proxy.summary["upstream_failures"] == 5
    assert "the upstream really failed 5 calls (first: HTTP status 429)" in proxy.stderr


def test_a_request_that_cannot_be_read_is_passed_on_and_counted(upstream):
    upstream.respond = lambda request: Response([b"got " + request.body])
    bodies = [b"", b"[]", b"{", b'{"a": 1, "a": 2}', b'{"a": "\\ud800"}', b'{"a": 1.}', b"\xff"]
    with Proxy(upstream, "--condition", "fault", "--fault-rate", 1) as proxy:
        for body in bodies:
            assert proxy.send("POST", PATHS["chat"], body) == (200, b"got " + body)
    assert proxy.summary["unreadable"] == len(bodies)
    assert "nothing was injected, as the proxy could not read the requests" in proxy.stderr


def test_a_request_past_the_limit_is_refused_before_it_is_sent(upstream):
    with Proxy(upstream) as proxy:
        status, body = proxy.send("POST", PATHS["chat"], headers={"Content-Length": 65 << 20})
    assert status == 413 and b"up to 64 MiB" in body


def test_it_stops_with_calls_under_way(upstream):
    arrived, over = threading.Event(), threading.Event()
    upstream.model = lambda body: arrived.set() or over.wait(20) and said("late")
    with socket.socket() as client:
        with Proxy(upstream) as proxy:
            client.connect(("127.0.0.1", int(proxy.address.split(":")[1])))
            client.sendall(b"POST /v1/responses HTTP/1.1\r\nContent-Length: 2\r\n\r\n{}")
            assert arrived.wait(20)
        over.set()
    assert (proxy.summary["model_calls"], proxy.summary["upstream_failures"]) == (1, 0)


def what_happens(proxy, stream=False):
    try:
        status, body = proxy.call("chat", [user("hi")], stream=stream)
    except http.client.IncompleteRead:
        return "partial"
    except ConnectionError:
        return "dropped"
    if status == 200:
        return "empty" if not body else "invalid" if b"<html>" in body else "sound"
    assert json.loads(body)["error"]["message"]
    return {504: "timeout", 500: "error", 429: "rate_limit"}[status]


def test_model_calls_fail_in_the_papers_mix(upstream):
    with Proxy(upstream, "--condition", "fault", "--fault-rate", 1, "--fault-stall", 0) as proxy:
        counts = collections.Counter(what_happens(proxy, n % 2 == 0) for n in range(1000))
    assert {kind: count / 1000 for kind, count in counts.items()} == pytest.approx(
        {"timeout": .30, "error": .25, "rate_limit": .20, "dropped": .15, "partial": .05,
         "invalid": .03, "empty": .02}, abs=0.035)
    assert proxy.summary["injected"] == {"model_" + kind: n for kind, n in counts.items()}
    assert (upstream.requests, proxy.summary["upstream_failures"]) == ([], 0)


def test_a_retry_draws_afresh_and_the_seed_decides_the_draws(upstream):
    def draws(seed, count):
        with Proxy(upstream, "--condition", "fault", "--fault-stall", 0, "--seed", seed) as proxy:
            drawn = [what_happens(proxy) for _ in range(count)]
        assert "--condition fault --variant rate=0.2,stall=0" in proxy.stderr
        return drawn

    drawn = draws(1, 250)
    assert drawn.count("sound") == pytest.approx(200, abs=20)
    assert draws(1, 30) == drawn[:30] != draws(2, 30)


def test_a_spoiled_result_is_marked_as_an_error_where_the_api_can(upstream):
    turns = [turn for n in range(30) for turn in (calling((f"c{n}", "find", "{}")),
                                                  result(f"c{n}", '{"price": 5}'))]
    with Proxy(upstream, "--condition", "fault", "--fault-rate", .5, "--fault-stall", 0) as proxy:
        proxy.seen("messages", [user("hi"), *turns])
    blocks = [turn["content"][0] for turn in upstream.requests[0].json["messages"][2::2]]
    spoiled = [block for block in blocks if isinstance(block["content"], str)]
    assert 8 < len(spoiled) < 22
    assert len(spoiled) == sum(count for kind, count in proxy.summary["injected"].items()
                               if kind.startswith("tool_"))
    for block in blocks:
        assert block.get("is_error", False) == str(block["content"]).startswith("Error: ")


def test_only_model_spares_the_others(upstream):
    with Proxy(upstream, "--condition", "prompt", "--only-model", "agent-*") as proxy:
        for model in "customer", "agent-2":
            proxy.call("chat", [user("Hello.")], model=model)
    spared, perturbed = [got.json["messages"][0]["content"] for got in upstream.requests]
    assert spared == "Hello." != perturbed
    assert (proxy.summary["spared"], proxy.summary["model_calls"]) == (1, 1)


def test_a_command_is_pointed_at_the_proxy_and_its_failure_shows(upstream, tmp_path):
    script = """curl -s "$OPENAI_BASE_URL/responses" -d '{"input": "Hello."}'; exit $0"""
    for status in 0, 7:
        done = Relix(tmp_path).run("proxy", "--upstream", upstream.url, "--condition", "prompt",
                                   "--", "sh", "-c", script, status, status=min(status, 1))
        assert json.loads(done.stdout)["status"] == "completed"
        assert "1 injected: reworded_prompt 1" in done.stderr


@pytest.mark.parametrize("options, message", [
    ([], "proxy needs --upstream URL"),
    (["--upstream", "127.0.0.1:1"], "--upstream: expected a URL such as"),
    (["--upstream", f"http://127.0.0.1:1/v1?key={KEY}"], "no password and no query"),
    (["--upstream", "http://127.0.0.1:1", "--condition", "faults"], "--condition: "),
    (["--upstream", "http://127.0.0.1:1", "--fault-rate", "20"], "expected a number from 0 to 1")])
def test_bad_options_are_named(tmp_path, options, message):
    stderr = Relix(tmp_path).run("proxy", *options, status=2).stderr
    assert message in stderr and KEY not in stderr
