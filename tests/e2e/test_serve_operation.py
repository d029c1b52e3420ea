"""Starting, reloading and stopping the daemon, and `relix status`."""
import json
import os
import re
import signal
import socket

import pytest

from harness import SOURCE, jsonl, record, records, wait_for
from serving import holding, read_answer, serving


@pytest.mark.parametrize("arguments, words", [
    (["--listen", "http://localhost:80/"], "expected HOST:PORT"),
    (["--listen", "127.0.0.1:99999"], "expected HOST:PORT"),
    (["--interval", "soon"], "--interval: expected a number"),
    (["--watch", "missing"], "missing: No such file or directory"),
    (["--watch", ".", "--watch", "./"], "is watched twice"),
    (["--watch", ".", "--site", "."], "cannot both be watched and hold the site"),
    (["--agent", "a"], "reading options apply to --watch directories"),
])
def test_a_bad_option_stops_the_start(private_relix, arguments, words):
    assert words in " ".join(private_relix.run("serve", *arguments, status=2).stderr.split())


def test_a_port_in_use_stops_the_start(private_relix):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = "127.0.0.1:%d" % taken.getsockname()[1]
        done = private_relix.run("serve", "--listen", address, status=2)
    assert f"cannot listen on {address}: Address already in use" in done.stderr


@pytest.mark.threads
def test_sighup_applies_a_new_config_and_keeps_the_old_one_if_it_is_bad(relix):
    relix.write("logs/a.jsonl", records(["PF", "PP"]))
    with serving(relix) as daemon:
        config = "[site]\ntitle = Retitled\n[method]\nreplicates = 150\n[watch logs]\nagent = z\n"
        assert daemon.reload(config, max_body_mib=0.001, workers=2)["event"] == "reloaded"
        daemon.wait_for_runs(4)
        assert daemon.index()["method"]["replicates"] == 150
        assert daemon.index()["results"][0]["agent"] == "z"
        assert b"Retitled" in daemon.get("/").body
        assert daemon.post(b" " * 2000).status == 413
        assert [event["setting"] for event in daemon.events("restart_needed")] == ["workers"]

        failure = daemon.reload("[watch logs]\nthreshold = high\n", max_body_mib=1)
        assert failure["message"] == "[watch logs]: threshold: 'high' is not a number"
        assert daemon.post(b" " * 2000).status == 413


def is_closed(daemon):
    try:
        daemon.connect().close()
    except ConnectionError:
        return True


@pytest.mark.threads
def test_sigterm_finishes_what_has_begun_and_publishes_it(relix):
    one, other = (jsonl([record(trial=trial)]).encode() for trial in (0, 1))
    with serving(relix, interval=3600) as daemon, daemon.connect() as idle:
        with holding(relix, "LOCK relix_store.results IN EXCLUSIVE MODE"):
            waiting = daemon.begin_post(len(one), one)
            sending = daemon.begin_post(len(other), other[:9])
            wait_for(lambda: daemon.metric("relix_queued_bytes") > 250)
            daemon.process.terminate()
            assert idle.recv(1) == b""
            assert is_closed(daemon)
        sending.sendall(other[9:])
        for connection in (waiting, sending):
            with connection:
                answer = read_answer(connection)
            assert (answer.counts(), answer.headers["Connection"]) == ((200, 1, 0, 0), "close")
        daemon.wait()
    assert json.loads((daemon.site / "index.json").read_text())["results"][0]["runs"]["total"] == 2


@pytest.mark.parametrize("impatient", [False, True])
def test_a_drain_ends_at_its_time_limit_or_a_second_signal(relix, impatient):
    with serving(relix, drain_timeout=3600 if impatient else 1) as daemon, daemon.begin_post(99):
        wait_for(lambda: daemon.metric("relix_queued_bytes") > 100)
        daemon.process.send_signal(signal.SIGINT)
        wait_for(lambda: daemon.events("draining"))
        if impatient:
            daemon.process.terminate()
        daemon.wait(status=2)


@pytest.mark.threads
def test_a_private_cluster_that_dies_is_started_again(private_relix):
    pid_file = private_relix.directory / "state/cluster/data/postmaster.pid"
    with serving(private_relix) as daemon:
        assert daemon.post([record()]).status == 200
        os.kill(int(pid_file.read_text().split()[0]), signal.SIGQUIT)
        wait_for(lambda: daemon.events("database_up"))
        assert daemon.post([record(), record(trial=1)]).counts() == (200, 1, 1, 0)
        daemon.wait_for_runs(2)
    assert not pid_file.exists()


def test_status_tells_what_is_stored_stale_and_published(relix):
    assert re.search(r"Last publish +never", relix.run("status").stdout)
    relix.ingest(records(["PF"]) + records(["PP"], agent="other") + [{"agent": "a"}], status=1)
    status = relix.json("status")
    expected = {"runs": 4, "results": 2, "agents": 2, "benchmarks": 1, "sources": 1, "rejects": 1,
                "stale_results": 2, "last_published_at": None}
    assert {key: status[key] for key in expected} == expected
    with serving(relix) as daemon:
        snapshot = daemon.index()["snapshot"]
    status = relix.json("status")
    [site] = status["sites"]
    assert (status["stale_results"], status["snapshot"]) == (0, snapshot)
    assert (site["directory"], site["snapshot"]) == (str(daemon.site), snapshot)
    assert re.search(rf"Last publish +{site['published_at']}", relix.run("status").stdout)


def settings_in_the_program():
    table = (SOURCE / "daemon/base/settings.c").read_text()
    return set(re.findall(r'\{"(\w+)", "(\w+)", SETTING_', table))


def keys_by_section(text, heading, key):
    parts = re.split(heading, text, flags=re.M)
    return {(section, name) for section, body in zip(parts[1::2], parts[2::2])
            for name in re.findall(key, body, re.M)}


def test_the_man_page_has_every_setting():
    page = (SOURCE / "man/relix.conf.5").read_text()
    assert keys_by_section(page, r"^\.Ss \[(\w+)", r"^\.It Ic (\w+)") == settings_in_the_program()


def test_the_example_config_shows_every_setting_and_loads_with_all_of_them(relix):
    example = (SOURCE / "relix.conf.example").read_text()
    everything = re.sub(r"^#(?=\S)", "", example, flags=re.M)
    assert keys_by_section(everything, r"^\[(\w+)", r"^(\w+) =") == settings_in_the_program()
    for text in (example, everything):
        relix.run("status", "--config", relix.write("relix.conf", text))
