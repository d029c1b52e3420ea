"""Benchmarks of `relix proxy` and `relix run`. LITELLM may name LiteLLM's program, as a peer."""
import asyncio
import contextlib
import http.client
import json
import multiprocessing
import os
import resource
import secrets
import socket
import statistics
import subprocess
import time
from pathlib import Path
from typing import Iterator

import harness
import upstream
from measure import RELIX, Bench, Row, number_after, run

CALLS, STREAMS, RUNS = 300, 1000, 500
KEY = "sk-" + secrets.token_hex(32)  # LiteLLM does not start without one
RESULT = json.dumps([{"order_id": n, "placed_on": "2025-03-05", "price": 19.99} for n in range(10)])
TURNS = [{"role": "user", "content": "Where are my orders?"}, *(turn for key in "abcd" for turn in (
    upstream.calling((key, "find", '{"user_id": 7}')),
    {"role": "tool", "tool_call_id": key, "content": RESULT}))]
TOOLS = {"find": {"type": "object", "properties": {"user_id": {"type": "integer"}}}}
ANSWER = upstream.said("They are on their way, and should be with you on Friday.")
NGINX = """daemon off; pid nginx.pid; error_log /dev/null; events {} http {
    access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .; upstream model { server 127.0.0.1:%d; keepalive 8; }
    server { listen 127.0.0.1:%d; location / { proxy_pass http://model; proxy_buffering off;
        proxy_http_version 1.1; proxy_set_header Connection ""; } } }"""


def request(stream: bool, **members: object) -> bytes:
    return json.dumps(upstream.as_request("chat", TURNS, TOOLS, stream=stream, **members)).encode()


def chunk(text: str) -> bytes:
    return b"%x\r\n%s\r\n" % (len(text), text.encode())


def serve_model(listener: socket.socket) -> None:
    """Answers at once. A stream pauses after its first token, for good if it is to be held."""
    reply = json.dumps(upstream.as_reply("chat", ANSWER))
    events = upstream.as_events("chat", ANSWER)
    head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nContent-Type: %s\r\n\r\n"

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError):
            while headers := (await reader.readuntil(b"\r\n\r\n")).decode().lower():
                body = json.loads(await reader.readexactly(
                    int(number_after("content-length:", headers))))
                if not body.get("stream"):
                    writer.write(head % b"application/json" + chunk(reply) + chunk(""))
                    continue
                writer.write(head % b"text/event-stream" + chunk("".join(events[:2])))
                await asyncio.sleep(3600 if body.get("user") == "held" else 0.002)
                writer.write(chunk("".join(events[2:])) + chunk(""))

    async def serve() -> None:
        await (await asyncio.start_server(answer, sock=listener, backlog=STREAMS)).serve_forever()

    asyncio.run(serve())


@contextlib.contextmanager
def model() -> Iterator[int]:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        process = multiprocessing.Process(target=serve_model, args=[listener], daemon=True)
        process.start()
        yield listener.getsockname()[1]
    process.kill()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def proxy(bench: Bench, name: str, model_port: int) -> Iterator[tuple[int, int]]:
    """The port and the process of a peer, or of relix under the condition of this name."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url, directory = f"http://127.0.0.1:{model_port}/v1", bench.new_site()
    (directory / "nginx.conf").write_text(NGINX % (model_port, port))
    commands: dict[str, list[object]] = {
        "nginx": ["/usr/sbin/nginx", "-p", directory, "-c", "nginx.conf"],
        "LiteLLM": [os.environ.get("LITELLM"), "--model", "openai/scripted", "--api_base", url,
                    "--host", "127.0.0.1", "--port", port]}
    command = commands.get(
        name, [RELIX, "proxy", "--upstream", url, "--listen", port, "--condition", name])
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        env={**os.environ, "OPENAI_API_KEY": "unused", "LITELLM_MASTER_KEY": KEY,
             "LITELLM_LOCAL_MODEL_COST_MAP": "True"})
    try:
        harness.wait_for(lambda: is_listening(port) or process.poll() is not None, 300)
        yield port, process.pid
    finally:
        process.terminate()
        process.wait()


def first_token(connection: http.client.HTTPConnection, body: bytes) -> http.client.HTTPResponse:
    connection.request("POST", upstream.PATHS["chat"], body,
                       {"Content-Type": "application/json", "Authorization": "Bearer " + KEY})
    response = connection.getresponse()
    while b"They" not in (line := response.readline()):
        if not line:
            raise RuntimeError(f"no answer came, and the status is {response.status}")
    return response


def median_milliseconds(port: int, body: bytes) -> float:
    connection, times = http.client.HTTPConnection("127.0.0.1", port), []
    for _ in range(CALLS):
        started = time.perf_counter()
        response = first_token(connection, body)
        times.append(1000 * (time.perf_counter() - started))
        response.read()
    return statistics.median(times)


def proxy_delay(bench: Bench) -> Iterator[Row]:
    peers = ["nginx", "LiteLLM"] if "LITELLM" in os.environ else ["nginx"]
    with model() as direct, contextlib.ExitStack() as started:
        ports = {name: started.enter_context(proxy(bench, name, direct))[0]
                 for name in ["baseline", "environment", *peers]}
        for work, stream in ("a call", False), ("a stream's first token", True):
            body = request(stream)
            added = {name: median_milliseconds(port, body) - median_milliseconds(direct, body)
                     for name, port in ports.items()}
            yield Row(f"Median delay that the proxy adds to {work} ({len(body) // 1000} kB)",
                      f"{added['baseline']:.2f} ms; {added['environment']:.2f} ms rewriting",
                      "; ".join(f"{name}: {added[name]:.2f} ms" for name in peers),
                      "target: under 1 ms", max(added["baseline"], added["environment"]) < 1)


def proxy_streams(bench: Bench) -> Iterator[Row]:
    with model() as direct, proxy(bench, "environment", direct) as (port, pid):
        body = request(True, user="held")
        held = [first_token(http.client.HTTPConnection("127.0.0.1", port), body)
                for _ in range(STREAMS)]
        megabytes = number_after("VmHWM:", Path(f"/proc/{pid}/status").read_text()) / 1024
    yield Row(f"{len(held):,} open streams in the proxy", f"{megabytes:.0f} MB",
              outcome="target: under 200 MB", met=megabytes < 200)


def runner(bench: Bench) -> Iterator[Row]:
    """The whole command, with its proxies, its commits and its report, for an agent that only
    echoes."""
    tasks = bench.directory / "tasks.jsonl"
    tasks.write_text(harness.jsonl({"task": n, "prompt": "p", "target": "p"}
                                   for n in range(RUNS // 5)))
    with model() as port, bench.database() as db:
        run([RELIX, "status", "--db", db])
        cost = run([RELIX, "run", "--db", db, "--tasks", tasks, "--agent", "a", "--benchmark", "b",
                    "--upstream", f"http://127.0.0.1:{port}", "--conditions", "baseline",
                    "--", "cat"])
    each = 1000 * cost.seconds / RUNS
    yield Row(f"`relix run`: {RUNS} runs of `cat`, one at a time, to the report",
              f"{each:.1f} ms a run", outcome="target: under 20 ms", met=each < 20)
