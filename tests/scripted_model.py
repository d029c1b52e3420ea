"""A model's API on loopback, which answers, fails or hangs as a test's script says."""
import contextlib
import http.server
import json
import threading
import time
from dataclasses import dataclass, field


@dataclass
class Raw:
    """An HTTP reply as it is. A status of 0 closes the connection."""
    status: int
    body: object = ""
    headers: dict = field(default_factory=dict)


def openai_reply(text, finish="stop", **message):
    return {"choices": [{"index": 0, "finish_reason": finish,
                         "message": {"role": "assistant", "content": text, **message}}],
            "usage": {"prompt_tokens": 1000, "completion_tokens": 10}}


def anthropic_reply(text, stop="end_turn"):
    return {"type": "message", "role": "assistant", "stop_reason": stop,
            "content": [{"type": "thinking", "thinking": "..."}, {"type": "text", "text": text}],
            "usage": {"input_tokens": 1000, "output_tokens": 10}}


@dataclass
class Request:
    path: str
    headers: dict
    body: dict
    time: float

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        request = Request(self.path, {name.lower(): text for name, text in self.headers.items()},
                          json.loads(self.rfile.read(int(self.headers["Content-Length"]))),
                          time.monotonic())
        self.server.requests.append(request)
        reply = self.server.script(request)
        if not isinstance(reply, Raw):
            shape = anthropic_reply if self.path.endswith("/messages") else openai_reply
            reply = Raw(200, shape(reply if isinstance(reply, str) else json.dumps(reply)))
        self.close_connection = not reply.status
        if reply.status:
            body = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
            self.send_response(reply.status)
            for name, value in {**reply.headers, "Content-Length": len(body)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, address):
        """A client that gave up, or was killed, is part of the tests."""

    def hang(self):
        self.ending.wait()
        return Raw(0)


@contextlib.contextmanager
def scripted_model(script):
    """script(request) gives the model's text, a value to send as its JSON, or a Raw reply."""
    with Server(("127.0.0.1", 0), Handler) as server:
        server.script, server.requests, server.ending = script, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.ending.set()
            server.shutdown()
