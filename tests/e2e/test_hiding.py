"""Whose config governs a store, and that nothing hidden or withdrawn reaches the site."""
import csv
import re

import pytest

import sites
from harness import record, records, wait_for
from serving import serving

pytestmark = pytest.mark.unsanitized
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


def test_only_publish_can_take_back_an_alias_that_covers_a_name_on_the_site(store):
    store.run("publish", "--site", "site", "--config", store.write("c", "[agent A1]\nalias = a\n"))
    plain = "--config", store.write("plain", "[method]\n")
    assert "would publish the logged name 'a'" in store.run("status", *plain).stderr
    assert {result["agent"] for result in store.index()["results"]} == {"A1"}
    store.run("publish", "--site", "site", *plain)
    assert {result["agent"] for result in store.index()["results"]} == {"a"}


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


def test_history_marks_what_was_withdrawn_and_drops_agents_that_are_gone(relix):
    site = relix.directory / "site/benchmarks/b"

    def marks():
        relix.run("publish", "--site", "site")
        history = sites.load(site / "history.json")["history"]
        return {agent: [point["withdrawn"] for point in history[agent]] for agent in history}

    relix.ingest(records(["PP"], batch="1") + records(["PF"], agent="other"))
    marks()
    relix.ingest(records(["FF"], batch="bad") + records(["FF"], batch="bad", agent="gone"))
    marks()
    relix.ingest(records(["PF"], batch="2"))
    assert marks() == {"a": [False] * 3, "gone": [False], "other": [False]}

    relix.run("retract", "--batch", "bad")
    assert marks() == {"a": [False, True, True, False], "other": [False]}
    assert (site / "agents/a.html").read_text().count(">withdrawn<") == 2
    with open(site / "history.csv") as table:
        marked = {row["snapshot"] for row in csv.DictReader(table) if row["withdrawn"] == "true"}
    assert marked == {"2", "3"}
    assert relix.value("SELECT array_agg(DISTINCT agent || snapshot) FROM relix.metric_history "
                       "WHERE withdrawn") == ["a2", "a3", "gone2"]

    relix.run("retract", "--undo", 1)
    assert marks() == {"a": [False] * 5, "gone": [False] * 2, "other": [False]}
    relix.run("retract", "--batch", "bad", "--purge")
    assert marks() == {"a": [False, True, True, False, True, False], "other": [False]}


def marked_runs(marker, agent, **fields):
    """Runs with the marker in every field of text but the agent's name."""
    details = {"name": agent, "released": "2031-07-19", "settings": {marker: marker},
               **dict.fromkeys(("model", "provider", "scaffold", "version"), marker)}
    violation = {"constraint": marker, "severity": "critical", "evidence": marker}
    return [record(f"{marker}{task}", trial, trial == 0, agent=details, group=marker,
                   id=f"{marker}{task}.{trial}", actions=[marker], tags={marker: marker},
                   resources={marker: 1}, violations=[violation], confidence=0.5,
                   condition="fault" if trial == 2 else "baseline",
                   variant=marker if trial == 2 else None, **{"batch": marker, **fields})
            for task in range(2) for trial in range(3)]


def test_no_file_of_the_site_holds_anything_hidden_or_withdrawn(relix):
    relix.run("ingest", relix.write(r"C:\Users\markfolder\runs.jsonl", records(["PF"] * 2)))
    for marker, fields in (("markhidden", {"benchmark": "markhidden"}),
                           ("markbatch", {}), ("markpurged", {}), ("marksource", {}),
                           ("markwhole", {"benchmark": "markwhole"})):
        runs = marked_runs(marker, "a", **fields) + marked_runs(marker, marker, **fields)
        relix.run("ingest", relix.write(f"{marker}.jsonl", runs))
    site = relix.directory / "site"

    def markers():
        found = set()
        for path in site.rglob("*"):
            text = str(path.relative_to(site)) + (path.read_text() if path.is_file() else "")
            found.update(re.findall(r"mark(?:hidden|batch|purged|source|whole|folder)|2031-07-19",
                                    text))
        return found

    relix.run("publish", "--site", site)
    assert len(markers()) == 6 and "markfolder" not in markers()
    for card in "markhidden/agents/a.html", "b/agents/markpurged.html":
        with open(site / "benchmarks" / card, "a") as edited:
            edited.write("<!-- edited -->")

    relix.run("retract", "--batch", "markbatch")
    relix.run("retract", "--batch", "markpurged", "--purge")
    relix.run("retract", "--source", "marksource.jsonl", "--purge")
    relix.run("retract", "--source", "markwhole.jsonl")
    hide = "--config", relix.write("c", "[benchmark markhidden]\nhidden = yes\n")
    relix.run("publish", "--site", site, *hide)
    assert markers() == set()
    assert "runs.jsonl" in (site / "benchmarks/b/agents/a.html").read_text()
    relix.run("report", "--site", site, "--until", "2040-01-01")
    assert markers() == set()
