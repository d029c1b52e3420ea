"""Whose config governs a store, and that nothing hidden or withdrawn reaches the site."""
import pytest

import sites
from harness import record, records, wait_for
from serving import serving

HIDE = "[benchmark secret]\nhidden = yes\nalias = secret-old\n"
ALONE = "apply to this command's output alone"


@pytest.fixture
def store(relix):
    relix.ingest([record(benchmark=name) for name in ("b", "secret", "secret-old")])
    return relix


def public_benchmarks(site):
    return [entry["name"] for entry in sites.load(site / "index.json")["benchmarks"]]


@pytest.mark.parametrize("text", [
    "[method]\nseed = 2\n", "[benchmark secret]\nhidden = no\n", "[benchmark secret]\nhidden = 1\n",
    "[benchmark b]\nalias = secret\nalias = secret-old\n"])
def test_only_publish_can_make_a_hidden_benchmark_public(store, text):
    store.run("status", "--config", store.write("hiding", HIDE))
    mine = "--config", store.write("mine", text)
    for command in ("status",), ("report", "--site", "own"):
        notice = store.run(*command, *mine).stderr
        assert ALONE in notice and "hidden benchmark 'secret'" in notice
        assert ("aliases do not apply" in notice) == ("alias" in text)
    store.run("publish", "--site", "site")
    assert public_benchmarks(store.directory / "own") == ["b"]
    assert public_benchmarks(store.directory / "site") == ["b"]
    assert ALONE not in store.run("publish", "--site", "site", *mine).stderr
    assert store.value("SELECT sum(runs) FROM relix.leaderboard JOIN relix.benchmarks USING "
                       "(benchmark) WHERE NOT hidden") > 1


def test_a_daemons_config_governs_the_store_while_it_runs(store):
    mine = "--config", store.write("mine", "[method]\nseed = 2\n[benchmark b]\nexclude_task = x\n")
    with serving(store, config=HIDE + "[site]\ntitle = Ours\n") as daemon:
        for command in "status", "gate a --benchmark b --require accuracy>=0", "publish --site own":
            notice = store.run(*command.split(), *mine, status=None).stderr
            assert ALONE in notice and f"governs this store by {daemon.config_path}" in notice
        own = sites.load(store.directory / "own/index.json")
        assert (own["method"]["seed"], own["results"][0]["adjustments"]) == (
            2, ["Excluded task: x."])
        assert public_benchmarks(store.directory / "own") == ["b"]
        assert store.run("status", "--config", daemon.config_path).stderr == ""
        assert store.index()["method"]["seed"] == 1

        with serving(store):  # a daemon with no shared section clears none of another's
            assert [entry["hidden"] for entry in store.index()["benchmarks"]] == [False, True]
        daemon.reload("")
        wait_for(lambda: public_benchmarks(daemon.site) == ["b", "secret", "secret-old"])
        daemon.reload("[method]\nseed = 3\n")
        wait_for(lambda: daemon.index()["method"]["seed"] == 3)
    assert ALONE not in store.run("status", *mine).stderr
    assert store.index()["method"]["seed"] == 2


def test_the_term_of_a_killed_daemon_runs_out(store):
    mine = "--config", store.write("mine", "[method]\nseed = 2\n")
    with serving(store, config="[method]\nseed = 3\n") as daemon:
        store.sql("UPDATE relix_store.settings SET governed_until = now() + interval '30 seconds'")
        wait_for(lambda: store.value("SELECT governed_until > now() + interval '1 minute' "
                                     "FROM relix_store.settings"))
        daemon.kill()
    assert ALONE in store.run("status", *mine).stderr
    store.sql("UPDATE relix_store.settings SET governed_until = now()")
    assert ALONE not in store.run("status", *mine).stderr


def test_a_section_that_misses_its_benchmark_draws_a_warning(relix):
    text = "[benchmark Pub]\n[benchmark internal]\nhidden = yes\n[benchmark b]\n[benchmark b@2]\n"
    relix.write("log", [record(benchmark=name) for name in ("pub", "internal@2", "b", "b@2")])
    wanted = ["[benchmark Pub] matches no stored benchmark; did you mean 'pub'?",
              "[benchmark internal] does not apply to 'internal@2', which stays public; give that "
              "a section of its own, or make it an alias"]
    done = relix.run("ingest", "log", "--quiet", "--config", relix.write("c", text))
    assert done.stderr.splitlines() == [f"relix: warning: {warning}" for warning in wanted]
    with serving(relix, config=text) as daemon:
        daemon.post([record(trial=1)])
        daemon.wait_for_runs(5)
        assert [event["message"] for event in daemon.events("config_warning")] == wanted


def test_a_daemon_mends_its_site_and_a_command_keeps_its_title(relix):
    relix.ingest(records(["PF"]))
    with serving(relix, config="[site]\ntitle = Ours\nurl = https://example.org/\n") as daemon:
        whole = sites.contents(daemon.site)
        for path in "benchmarks/b/agents/a.svg", "method.html":
            (daemon.site / path).unlink()
            wait_for((daemon.site / path).exists)
        relix.run("publish", "--site", daemon.site, "--config", relix.write("c", "[site]\ntitle=X"))
        wait_for(lambda: "Ours" in (daemon.site / "index.html").read_text())
    for _ in range(2):
        relix.run("publish", "--site", daemon.site)
        assert sites.contents(daemon.site) == whole
