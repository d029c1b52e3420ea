"""Builds: how they are told apart, named in commands, marked, and shown through a window."""
import json
import random
import re
import shlex

import pytest

import harness
import sites
from builds import changes, night, nights
from harness import records
from manual import code_blocks
from terminal import words

NIGHTLY = harness.SOURCE / "tests/fixtures/verdicts/nightly.jsonl"


def names(relix, *arguments):
    return [(build["build"], build["kind"], build["runs"])
            for build in relix.json("history", *arguments)["builds"]]


def refusal(relix, *arguments):
    return relix.run(*arguments, status=2).stderr


@pytest.fixture(scope="module")
def store(new_module_relix):
    relix = new_module_relix()
    relix.run("ingest", NIGHTLY)
    relix.ingest(
        night(1, 0.9, agent={"name": "model+272fe5", "version": "1"}, benchmark="c")
        + night(2, 0.9, agent={"name": "model+272fe5", "version": "1"}, benchmark="c")
        + night(3, 0.3, agent={"name": "model+272fe5", "version": "2"}, benchmark="c")
        + [run for name in ("model-mini+0a1b2c", "model+272fe5@latest", "other-1", "other-2")
           for run in records(["PP"] * 12, agent=name, benchmark="c")])
    return relix


def test_history_marks_the_bad_night_alone(store):
    builds = store.json("history", "bot")["builds"]
    assert [(build["build"], build["change"]) for build in builds] == [
        *((f"night-{number}", None) for number in range(1, 8)), ("night-8", "worse")]
    last = builds[-1]
    assert last["ended_at"] == "2026-03-08T02:00:00Z" and last["compared_builds"] == 7
    assert last["metrics"]["accuracy"] == store.result(
        "--only-batch", "night-8", "--benchmark", "b")["metrics"]["accuracy"]

    runs = [json.loads(line) for line in NIGHTLY.read_text().splitlines()]

    def accuracy(is_last, task=None):
        outcomes = [run["success"] for run in runs if (run["batch"] == "night-8") == is_last
                    and task in (None, str(run["task"]))]
        return pytest.approx(sum(outcomes) / len(outcomes))

    move = last["moves"][0]
    assert (move["metric"], move["before"], move["after"]) == (
        "accuracy", accuracy(False), accuracy(True))
    assert move["low"] < move["after"] - move["before"] < move["high"] < 0
    moved = [task for task in last["moved_tasks"] if task["metric"] == "accuracy"]
    assert len(moved) >= 5
    for task in moved:
        assert (task["before"], task["after"]) == (
            accuracy(False, task["task"]), accuracy(True, task["task"]))
        assert task["after"] < task["before"] - 0.5

    text = words(store.run("history", "bot", "--limit", "2"))
    assert "night-8 is worse than the 7 builds before it" in text and "night-6" not in text


def test_sql_and_the_card_show_the_same_builds(store):
    builds = store.json("history", "bot")["builds"]
    rows = store.sql("SELECT * FROM relix.builds WHERE agent = 'bot' ORDER BY place")
    assert [(row["build"], row["runs"], row["change"], row["accuracy"]) for row in rows] == [
        (build["build"], build["runs"], build["change"], build["metrics"]["accuracy"]["value"])
        for build in builds]
    assert [row["is_latest"] for row in rows] == [False] * 7 + [True]
    assert store.value("SELECT value FROM relix.build_metrics WHERE agent = 'bot' AND place = 8 "
                       "AND metric = 'valid_rate'") == 1

    store.run("publish", "--site", "site")
    card = (store.directory / "site/benchmarks/b/agents/bot.html").read_text()
    section = card[card.index('<section id="builds">'):].split("</section>")[0]
    assert "night-8 is worse than the 7 builds before it" in section
    assert re.search(r">2026-03-0\d</text>", section) and 'class="marks change"' in section


def test_a_gate_on_pooled_builds_does_not_pass_a_bad_latest_one(store):
    pooled = store.json("gate", "bot", "--require", "accuracy>=0.6", status=3)
    [check] = pooled["checks"]
    assert check["low"] > 0.6 and pooled["builds"] == 8 and "night-8" in check["reason"]
    assert "pools 8 builds" in pooled["notes"][0]
    latest = store.json("gate", "bot@latest", "--require", "accuracy>=0.6", status=1)
    assert (latest["agent"], latest["builds"]) == ("bot@night-8", 1)
    store.run("gate", "bot@previous", "--require", "accuracy>=0.55")
    assert store.json("gate", "bot", "--require", "accuracy>=0.6", "--until", "2026-03-07")[
        "builds"] == 7
    store.run("gate", "bot@latest", "--no-worse-than", "@previous", "--margin", "0.05", status=1)


def test_every_command_takes_a_build(store):
    alone = store.result("--only-batch", "night-8", "--benchmark", "b")
    accuracy = alone["metrics"]["accuracy"]
    compared = store.json("compare", "bot@night-1", "bo@latest", "--metric", "accuracy")
    assert (compared["a"], compared["b"], compared["verdict"]) == (
        "bot@night-1", "bot@night-8", "worse")
    assert [(each["agent"], each["build"]) for each in compared["results"]] == [
        ("bot", "night-1"), ("bot", "night-8")]
    assert store.json("plan", "bot@latest")["estimate"] == accuracy
    assert {run["batch"] for task in store.json("explain", "bot@previous")["tasks"]
            for run in task["runs"]} == {"night-7"}
    exported = store.run("export", "--format", "runs", "--agent", "bot@latest").stdout.splitlines()
    assert [json.loads(line)["batch"] for line in exported] == ["night-8"] * alone["runs"]["total"]
    figures = store.run("export", "--format", "eee", "--agent", "bot@latest", "--metric=accuracy")
    [result] = json.loads(figures.stdout)["evaluation_results"]
    assert result["score_details"]["score"] == accuracy["value"]
    assert "Only runs of bot@night-8." in figures.stdout


def test_a_version_takes_in_its_batches_and_a_whole_name_wins(store):
    def subject(typed):
        [result] = store.json("plan", typed, "--benchmark", "c")["results"]
        return result["agent"], result.get("build"), result["runs"]["total"]

    assert subject("model@1") == ("model+272fe5", "1", 240)
    assert subject("model@latest") == ("model+272fe5", "night-3", 120)
    assert subject("model+272fe5@latest") == ("model+272fe5@latest", None, 24)
    assert subject("model-") == ("model-mini+0a1b2c", None, 24)
    assert names(store, "model@1") == [("night-1", "batch", 120), ("night-2", "batch", 120)]


@pytest.mark.parametrize("typed, message", [
    ("other", "'other' is the start of more than one agent: other-1 and other-2"),
    ("bot@nigth-3", "bot: no build named 'nigth-3'; did you mean 'night-3'?"),
    ("bto@latest", "no agent named 'bto'; did you mean 'bot'?"),
    ("other-1@previous", "'other-1' has no previous build on 'c'"),
    ("bot@", "no build named ''"),
])
def test_a_name_that_fits_nothing_or_too_much_is_refused(store, typed, message):
    assert message in refusal(store, "plan", typed)


def test_a_build_is_a_batch_or_else_a_version_or_else_a_day(relix):
    relix.ingest(night(4) + night(1, batch=None, agent={"name": "a", "version": "v9"})
                 + night(2, batch=None, finished_at="2026-03-02T23:30:00-02:00", variant="x")
                 + records(["P"], id="untimed"))
    today = relix.value("SELECT to_char(max(received_at) AT TIME ZONE 'UTC', 'YYYY-MM-DD') "
                        "FROM relix.sources")
    assert set(names(relix, "a")) == {
        ("v9", "version", 120), ("2026-03-03", "day", 120), ("night-4", "batch", 120),
        (today, "day", 1)}
    for name, _, runs in names(relix, "a"):
        assert relix.json("explain", f"a@{name}")["results"][0]["runs"]["total"] == runs


@pytest.mark.parametrize("seed", range(2))
def test_builds_do_not_depend_on_the_order_in_which_they_came(store, relix, seed):
    lines = NIGHTLY.read_text().splitlines(keepends=True)
    pieces = ["".join(lines[start:start + 130]) for start in range(0, len(lines), 130)]
    random.Random(seed).shuffle(pieces)
    for part in range(3):
        relix.ingest("".join(pieces[part::3]))
        history = relix.json("history", "bot")
    assert history == store.json("history", "bot")


def test_a_finished_build_is_computed_once(relix):
    versions = "SELECT name, xmin::text FROM relix_store.builds ORDER BY place LIMIT 3"
    relix.ingest(nights(0.8, 0.8, 0.8))
    relix.run("history", "a")
    before = relix.sql(versions)
    relix.ingest(night(4)[:1])
    assert [build["complete"] for build in relix.json("history", "a")["builds"]] == [
        True, True, True, False]
    assert relix.sql(versions) == before


def test_a_window_narrows_the_tracker_and_says_so(relix):
    relix.ingest(nights(0.9, 0.9, 0.9, 0.3, tasks=20))
    pooled = relix.result()

    def under(window, *arguments):
        config = relix.write("relix.conf", f"[benchmark b]\nwindow = {window}\n")
        return relix.run(*arguments, "--config", config, status=None)

    for window, since, sentence in [("1 build", "2026-03-04", "latest build"),
                                    ("2 Days", "2026-03-03", "latest 2 days")]:
        under(window, "publish", "--site", "site")
        [result] = sites.load(relix.directory / "site/index.json")["results"]
        assert result["metrics"] == relix.result("--since", since)["metrics"]
        assert result["adjustments"] == [f"Window: only each agent's {sentence}."]
    for page in ("index.html", "index.csv", "benchmarks/b/index.html",
                 "benchmarks/b/agents/a.html"):
        assert "latest 2 days" in (relix.directory / "site" / page).read_text()
    assert relix.value("SELECT adjustments FROM relix.benchmarks") == result["adjustments"]

    explained = json.loads(under("2 days", "explain", "a", "--json").stdout)
    assert explained["adjustments"] == result["adjustments"]
    assert {run["batch"] for task in explained["tasks"] for run in task["runs"]} == {
        "night-3", "night-4"}
    assert json.loads(under("2 days", "plan", "a@night-1", "--json").stdout)["adjustments"] == []
    assert len(names(relix, "a")) == 4

    assert "window: expected" in under("3 weeks", "report").stderr
    under("all", "publish", "--site", "site")
    assert relix.result() == pooled


@pytest.mark.unsanitized
def test_the_manual_finds_the_planted_regression(relix):
    relix.ingest(relix.simulate(agents=2, builds=8, trials=3, tasks=40, regression=20))
    assert changes(relix, "sim-aspen") == {"build-07": "worse"}
    assert changes(relix, "sim-birch") == {}
    for script in code_blocks("builds.md", "sh"):
        for line in script.replace("candidate", "sim-aspen").splitlines():
            assert relix.run(*shlex.split(line)[1:], status=None).returncode != 2, line
    for query in code_blocks("builds.md", "sql"):
        assert relix.sql(query)
