"""`relix proxy` as a process, and a client for it."""
import contextlib
import http.client
import json
import re
import subprocess

import harness
from upstream import PATHS, as_request, from_request


class Proxy:
    """On leaving its block it is stopped, and then has `summary` and `stderr`."""

    def __init__(self, upstream, *options, url=None, env=None):
        self.upstream = upstream
        self.process = harness.Relix(".").start(
            "proxy", "--json", "--listen", "0", "--upstream", url or upstream.url, *options,
            env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.address = re.search(r"on http://(\S+);", self.process.stderr.readline())[1]

    def __enter__(self):
        return self

    def __exit__(self, *ignored):
        self.process.terminate()
        stdout, self.stderr = self.process.communicate()
        assert self.process.returncode == 0, self.stderr
        self.summary = json.loads(stdout)

    @contextlib.contextmanager
    def open(self, method, path, body=None, headers=None):
        with contextlib.closing(http.client.HTTPConnection(self.address, timeout=20)) as connection:
            connection.request(method, path, body, headers or {})
            yield connection.getresponse()

    def send(self, method, path, body=None, headers=None):
        """The status and the body."""
        with self.open(method, path, body, headers) as response:
            return response.status, response.read()

    def call(self, api, messages, tools=None, **members):
        body = json.dumps(as_request(api, messages, tools, **members)).encode()
        return self.send("POST", PATHS[api], body)

    def seen(self, api, messages, tools=None):
        """The messages and tools that reach the model, after as many tries as faults take."""
        self.upstream.requests.clear()
        while not self.upstream.requests:
            with contextlib.suppress(http.client.HTTPException, ConnectionError):
                self.call(api, messages, tools)
        return from_request(self.upstream.requests[0].json)


def user(text):
    return {"role": "user", "content": text}


def result(key, text):
    return {"role": "tool", "tool_call_id": key, "content": text}
