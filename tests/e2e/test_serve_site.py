"""Publishing on a schedule, and serving what was published."""
import fcntl
import resource
import select
import shutil
import threading

import pytest

from harness import figures, record, records, wait_for
from serving import read_answer, serving


@pytest.fixture(scope="module")
def daemon(new_module_relix):
    relix = new_module_relix()
    relix.ingest(records(["PF", "PP", "FF"]))
    with serving(relix) as running:
        yield running


def published(daemon):
    return {path: path.read_bytes() for path in daemon.site.rglob("*")
            if path.is_file() and ".relix" not in path.parts}


def test_every_file_is_served_with_its_type_and_a_strict_policy(daemon):
    types = {".html": "text/html; charset=utf-8", ".json": "application/json",
             ".csv": "text/csv; charset=utf-8", ".css": "text/css; charset=utf-8",
             ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml",
             ".xml": "application/atom+xml"}
    files = published(daemon)
    assert {".html", ".json", ".csv"} <= {path.suffix for path in files}
    for path, content in files.items():
        answer = daemon.get(f"/{path.relative_to(daemon.site)}?v=1")
        assert (answer.body, answer.headers["Content-Type"]) == (content, types[path.suffix])
        assert answer.headers["X-Content-Type-Options"] == "nosniff"
        policy = answer.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none';") and "unsafe" not in policy
    assert daemon.get("/").body == (daemon.site / "index.html").read_bytes()


def test_head_gives_the_length_and_no_body(daemon):
    with daemon.connect() as connection:
        connection.sendall(b"HEAD /index.json HTTP/1.1\r\nConnection: close\r\n\r\n")
        text = connection.makefile("rb").read()
    assert text.endswith(b"\r\n\r\n")
    assert b"Content-Length: %d\r\n" % (daemon.site / "index.json").stat().st_size in text


def test_nothing_outside_the_site_can_be_reached(daemon):
    secret = daemon.relix.write(f"{daemon.site.name}-next-door/secret.txt", "secret")
    (daemon.site / "link.txt").symlink_to(secret)
    (daemon.site / "folder").symlink_to(secret.parent)
    beside = f"{secret.parent.name}/secret.txt"
    for path in (f"/../{beside}", f"/%2e%2e/{beside}", f"/..%2f{beside}", f"/{secret}", "/link.txt",
                 "/folder/secret.txt", "/.relix/switch", "/index.json%00.html", "/%zz", "/missing",
                 "/index.json/", "/" + "a" * 9000):
        assert daemon.get(path).status == 404, path
    (daemon.site / "link.txt").unlink()


def test_a_folder_gives_its_front_page(daemon):
    daemon.relix.write(f"{daemon.site.name}/a b/index.html", "mine")
    answer = daemon.get("/a%20b")
    assert (answer.status, answer.headers["Location"]) == (301, "./a%20b/")
    assert daemon.get("/a%20b/").body == b"mine"
    shutil.rmtree(daemon.site / "a b")


def test_a_reader_waits_while_a_publish_moves_files_in(daemon):
    with open(daemon.site / ".relix/switch") as lock, daemon.connect() as connection:
        fcntl.flock(lock, fcntl.LOCK_EX)
        connection.sendall(b"GET /index.json HTTP/1.1\r\n\r\n")
        assert daemon.get("/healthz").status == 200
        assert not select.select([connection], [], [], 0.05)[0]
        fcntl.flock(lock, fcntl.LOCK_UN)
        assert read_answer(connection).status == 200


def test_the_site_and_its_etag_change_only_when_the_runs_do(relix):
    with serving(relix) as daemon:
        assert daemon.index()["results"] == []
        known = {"If-None-Match": daemon.get("/index.json").headers["ETag"]}
        fresh_at = daemon.metric("relix_site_fresh_timestamp_seconds")
        wait_for(lambda: daemon.metric("relix_site_fresh_timestamp_seconds") > fresh_at)
        unchanged = daemon.get("/index.json", known)
        assert (unchanged.status, unchanged.body) == (304, b"")
        assert daemon.metric("relix_publishes_total") == 1

        relix.ingest(records(["PF", "PP"]))
        daemon.wait_for_runs(4)
        assert daemon.get("/index.json", known).status == 200
        assert figures(daemon.index()) == figures(relix.index())


@pytest.mark.threads
def test_the_site_advances_under_constant_load(relix):
    with serving(relix, config="[method]\nreplicates = 100\n") as daemon:
        enough = threading.Event()

        def send():
            trial = 0
            while not enough.is_set():
                daemon.post([record(f"t{trial % 5}", trial := trial + 1)])

        sender = threading.Thread(target=send)
        sender.start()
        seen = set()
        try:
            wait_for(lambda: seen.add(daemon.index()["snapshot"]) or len(seen) >= 4)
        finally:
            enough.set()
            sender.join()


def test_a_failed_publish_leaves_the_last_site_and_is_tried_again(relix):
    with serving(relix) as daemon:
        before = published(daemon)
        _, most = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (2000, most))  # a full disk
        assert daemon.post(records(["PF", "PP"])).status == 200
        wait_for(lambda: daemon.metric("relix_publish_failures_total") >= 2)
        assert published(daemon) == before and daemon.index()["results"] == []
        assert "File too large" in daemon.events("publish_failed")[0]["message"]
        assert "Publish FAILED" in relix.run("status").stdout

        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (most, most))
        daemon.wait_for_runs(4)
    assert relix.json("status")["sites"][0]["failure"] is None


def test_a_site_that_was_deleted_is_written_again(relix):
    with serving(relix) as daemon:
        daemon.site.rename(relix.directory / "gone")
        wait_for(lambda: daemon.get("/index.json").status == 200)


def test_the_command_runs_after_each_publish(relix):
    command = 'cp "$RELIX_SITE/index.json" "copy-$RELIX_SNAPSHOT.json"'
    with serving(relix, "--after-publish", command) as daemon:
        daemon.post([record()])
        daemon.wait_for_runs(1)
        last = daemon.get("/index.json")
    assert (relix.directory / f"copy-{last.json['snapshot']}.json").read_bytes() == last.body
    assert len(list(relix.directory.glob("copy-*"))) == 2


@pytest.mark.threads
@pytest.mark.parametrize("command, timeout, words", [
    ("echo no route >&2 && exit 12", 60, "exited with code 12: no route"),
    ("sleep 60", 0.1, "killed after 0.1 s"),
])
def test_a_command_that_fails_is_logged_and_run_again(relix, command, timeout, words):
    with serving(relix, after_publish=command, after_publish_timeout=timeout,
                 interval=0.05) as daemon:
        wait_for(lambda: len(daemon.events("after_publish_failed")) >= 2)
        assert words in daemon.events("after_publish_failed")[0]["message"]
        assert daemon.metric("relix_publishes_total") == 1
