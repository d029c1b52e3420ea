"""A running `relix serve`, and HTTP as its clients speak it."""
import contextlib
import http.client
import itertools
import json
import signal
import socket
import urllib.parse

import psycopg2

from harness import SANITIZER_WORDS, jsonl, wait_for

_numbers = itertools.count()


class Answer:
    def __init__(self, response):
        self.status, self.headers, self.body = response.status, response.headers, response.read()

    @property
    def json(self):
        return json.loads(self.body)

    def counts(self):
        return self.status, *(self.json[key] for key in ("accepted", "duplicates", "revised"))


def read_answer(connection, method="GET"):
    response = http.client.HTTPResponse(connection, method=method)
    response.begin()
    return Answer(response)


class Daemon:
    """`settings` are keys of [serve], and `config` is the text of further sections."""

    def __init__(self, relix, *arguments, config="", **settings):
        self.relix, self.arguments = relix, arguments
        self.name = f"daemon{next(_numbers)}"
        self.site = relix.directory / f"{self.name}-site"
        self.log_path = relix.directory / f"{self.name}.log"
        self.settings = {"listen": "127.0.0.1:0", "interval": 0.1, "watch_settle": 0.05}
        self.configure(config, **settings)

    def configure(self, config="", **settings):
        self.settings.update(settings)
        keys = "".join(f"{key} = {value}\n" for key, value in self.settings.items())
        self.config_path = self.relix.write(
            f"{self.name}.conf", f"[site]\ndirectory = {self.site}\n[serve]\n{keys}{config}")

    def start(self, ready=True):
        before = len(self.events("listening"))
        with open(self.log_path, "ab") as log:
            self.process = self.relix.start("serve", "--json", "--config", self.config_path,
                                            *self.arguments, stderr=log)
        wait_for(lambda: self.events("listening")[before:] or self.process.poll() is not None)
        assert self.process.poll() is None, self.log_path.read_text()
        self.port = urllib.parse.urlsplit(self.events("listening")[-1]["url"]).port
        self.url = f"http://127.0.0.1:{self.port}"
        if ready:
            wait_for(lambda: self.get("/readyz").status == 200)
        return self

    def stop(self, status=0):
        self.process.terminate()
        self.wait(status)

    def wait(self, status=0):
        try:
            assert self.process.wait(60) == status, self.log_path.read_text()[-3000:]
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()
        log = self.log_path.read_text()
        assert not any(word in log for word in SANITIZER_WORDS), log

    def reload(self, config="", **settings):
        """Returns the event that tells how it went."""
        before = len(self.events("reloaded", "reload_failed"))
        self.configure(config, **settings)
        self.process.send_signal(signal.SIGHUP)
        return wait_for(lambda: self.events("reloaded", "reload_failed")[before:])[0]

    def events(self, *names):
        lines = self.log_path.read_text().split("\n")[:-1] if self.log_path.exists() else []
        entries = (json.loads(line) for line in lines if line.startswith('{"time"'))
        return [entry for entry in entries if entry["event"] in names]

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), timeout=60)

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        with contextlib.closing(connection):
            connection.request(method, path, body, headers or {})
            return Answer(connection.getresponse())

    def get(self, path, headers=None):
        return self.request("GET", path, headers=headers)

    def post(self, body, token=None, headers=None, **query):
        """`body` is a list of run records, text or bytes."""
        body = jsonl(body) if isinstance(body, list) else body
        authorization = {"Authorization": f"Bearer {token}"} if token else {}
        return self.request("POST", "/v1/runs?" + urllib.parse.urlencode(query, doseq=True),
                            body.encode() if isinstance(body, str) else body,
                            {**authorization, **(headers or {})})

    def begin_post(self, length, start=b""):
        """A socket on which a POST has been begun."""
        connection = self.connect()
        connection.sendall(b"POST /v1/runs HTTP/1.1\r\nHost: localhost\r\n"
                           b"Content-Length: %d\r\n\r\n%s" % (length, start))
        return connection

    def metric(self, name):
        lines = self.get("/metrics").body.decode().splitlines()
        return float(dict(line.rsplit(" ", 1) for line in lines if line[0] != "#").get(name, 0))

    def index(self):
        return self.get("/index.json").json

    def wait_for_runs(self, count):
        """Until the site shows that many runs."""
        wait_for(lambda: sum(r["runs"]["total"] for r in self.index()["results"]) == count)


@contextlib.contextmanager
def serving(relix, *arguments, ready=True, **settings):
    """A daemon that must still be able to stop cleanly at the end."""
    daemon = Daemon(relix, *arguments, **settings)
    try:
        yield daemon.start(ready)
        if daemon.process.returncode is None:
            daemon.stop()
    finally:
        daemon.kill()


@contextlib.contextmanager
def holding(relix, sql):
    """Keeps a transaction open, with the locks that the statement took."""
    with contextlib.closing(psycopg2.connect(relix.db)) as connection:
        connection.cursor().execute(sql)
        yield
