"""Events reach people: by webhook, by command, and as gauges."""
import contextlib
import hmac
import http.server
import json
import re
import threading
import time

import pytest
import yaml

from builds import night, nights
from harness import SOURCE, wait_for
from serving import serving

METHOD = "[method]\nreplicates = 100\n"
AWKWARD = 'a <!channel> & "b" \\ $(touch x)'


def regression(**fields):
    return nights(0.9, 0.9, 0.1, tasks=20, **fields)


@contextlib.contextmanager
def webhook(statuses=(), pause=0):
    """Answers with these statuses, and then with 200. `posts` holds (status, headers, body)."""
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            status = server.statuses.pop(0) if server.statuses else 200
            server.posts.append((status, self.headers, body))
            time.sleep(pause)
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(b"some words")

        def log_message(self, *arguments):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.statuses, server.posts = list(statuses), []
        server.url = f"http://127.0.0.1:{server.server_port}/T0/hunter2"
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.mark.threads
def test_one_of_two_daemons_sends_a_signed_event_that_slack_can_show(relix):
    relix.ingest(regression(agent="before the section was added"))
    relix.index("--config", relix.write("method.conf", METHOD))
    with webhook(pause=0.3) as hook:
        config = (f"{METHOD}[benchmark secret]\nhidden = yes\n"
                  f"[alert team]\nwebhook = {hook.url}\nsecret = s3cret\n")
        with serving(relix, config=config) as one, serving(relix, config=config) as other:
            one.post(regression(agent=AWKWARD, benchmark="secret"))
            wait_for(lambda: relix.sql("SELECT 1 FROM relix_store.alert_deliveries"))
            assert b"secret" not in one.get("/feed.xml").body + one.get("/metrics").body
    [(_, headers, body)] = hook.posts
    assert headers["X-Relix-Signature"] == "sha256=" + hmac.digest(b"s3cret", body, "sha256").hex()
    assert headers["Content-Type"] == "application/json"
    event = json.loads(body)
    assert event["id"] == headers["X-Relix-Event"] == relix.value(
        "SELECT id::text FROM relix.events WHERE benchmark = 'secret' AND kind <> 'new'")
    assert (event["agent"], event["build"], event["change"]) == (AWKWARD, "night-3", "worse")
    assert "a &lt;!channel&gt; &amp;" in event["text"] and "accuracy fell" in event["text"]
    assert len(one.events("alert") + other.events("alert")) == 1


def test_an_event_is_sent_again_until_it_is_taken_also_after_a_kill(relix):
    with webhook([500, 307] + [503] * 50) as hook:
        with serving(relix, config=f"{METHOD}[alert team]\nwebhook = {hook.url}\n") as daemon:
            daemon.post(regression())
            wait_for(lambda: len(daemon.events("alert_failed")) >= 2)
            assert daemon.metric("relix_alerts_waiting") == 1
            daemon.kill()
            hook.statuses.clear()
            daemon.start()
            wait_for(lambda: daemon.metric("relix_alerts_delivered_total") == 1)
            wait_for(lambda: daemon.metric("relix_alerts_waiting") == 0)
    statuses = [status for status, _, _ in hook.posts]
    assert statuses[:2] == [500, 307] and statuses.index(200) == len(statuses) - 1
    assert len({body for _, _, body in hook.posts}) == 1
    assert "X-Relix-Signature" not in hook.posts[0][1]
    assert daemon.events("alert_failed")[0]["message"] == "the webhook answered 500: some words"
    assert "hunter2" not in daemon.log_path.read_text()


def test_a_command_gets_the_events_that_its_section_asks_for_though_another_hangs(relix):
    config = METHOD + """[alert stuck]\ncommand = sleep 60\ntimeout = 0.1
        [alert all]\ncommand = cat >>all.jsonl
        [alert some]\nbenchmark = b\nonly_worse = yes
        command = printf '%s\\n' "$RELIX_EVENT_TITLE" >>some.txt\n"""
    with serving(relix, config=config) as daemon:
        daemon.post(regression(agent=AWKWARD) + regression(benchmark="other")
                    + nights(0.1, 0.1, 0.9, tasks=20, agent="better"))
        wait_for(lambda: len(daemon.events("alert")) == 4)
        assert "killed after 0.1 s" in daemon.events("alert_failed")[0]["message"]
    events = map(json.loads, (relix.directory / "all.jsonl").read_text().splitlines())
    assert sorted((event["agent"], event["change"]) for event in events) == [
        ("a", "worse"), (AWKWARD, "worse"), ("better", "better")]
    [title] = (relix.directory / "some.txt").read_text().splitlines()
    assert title.startswith(f"{AWKWARD} on b") and not (relix.directory / "x").exists()


@pytest.mark.parametrize("keys, words", [
    ("", "give either webhook or command"),
    ("webhook = http://localhost/\ncommand = true", "use two sections"),
    ("webhook = localhost/hunter2", "starts with https:// or http://"),
    ("command = true\nsecret = hunter2", "a secret signs a webhook"),
])
def test_a_bad_section_stops_the_start(private_relix, keys, words):
    config = private_relix.write("relix.conf", f"[alert team]\n{keys}\n")
    said = " ".join(private_relix.run("serve", "--config", config, status=2).stderr.split())
    assert "[alert team]" in said and words in said and "hunter2" not in said


def test_gauges_show_the_current_figures_and_the_example_rules_name_real_series(relix):
    relix.ingest(regression(agent=AWKWARD) + regression(benchmark="secret"))
    config = f"{METHOD}[benchmark secret]\nhidden = yes\n"
    result = f'benchmark="b",agent={json.dumps(AWKWARD)}'
    with serving(relix, config=config) as daemon:
        def accuracy(gauge):
            return daemon.metric(f'{gauge}{{{result},metric="accuracy"}}')

        published = daemon.index()["results"][0]["metrics"]["accuracy"]
        assert [accuracy(f"relix_figure{end}") for end in ("", "_low", "_high")] == pytest.approx(
            [published[key] for key in ("value", "low", "high")], abs=1e-6)
        assert accuracy("relix_latest_build_figure") < 0.25 < accuracy("relix_figure_low")
        assert daemon.metric(f"relix_latest_build_worse{{{result}}}") == 1

        fourth = night(4, 0.9, tasks=20, agent=AWKWARD)
        daemon.post(fourth[:2])
        daemon.wait_for_runs(182)
        assert daemon.metric(f"relix_latest_build_worse{{{result}}}") == 1
        daemon.post(fourth)
        wait_for(lambda: daemon.metric(f"relix_latest_build_worse{{{result}}}") == 0)

        assert b"secret" not in daemon.get("/metrics").body
        daemon.reload(config, hidden_gauges="yes")
        wait_for(lambda: daemon.metric('relix_latest_build_worse{benchmark="secret",agent="a"}'))
        text = daemon.get("/metrics").body.decode()
    groups = yaml.safe_load((SOURCE / "examples/prometheus-rules.yml").read_text())["groups"]
    for rule in (rule for group in groups for rule in group["rules"]):
        assert f"# TYPE {re.search(r'relix_[a-z_]+', rule['expr'])[0]} " in text
