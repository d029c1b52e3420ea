"""SWE-bench reports, and the tasks that a report leaves out."""
import json

import pytest
from hypothesis import given, settings, strategies as st

from format_checks import ingest, refusals, runs, values
from format_logs import write
from harness import corpus, record

NAMES = ["--agent", "a", "--task-count"]


def leaderboard_report(solved):
    return {"no_generation": [], "no_logs": [], "resolved": [f"lab__tool-{n}" for n in solved]}


def test_three_real_runs_give_their_published_figures(relix):
    for number in (1, 2, 3):
        ingest(relix, corpus(f"swe-bench/auto-code-rover-run-{number}"), *NAMES, 300)
    result = relix.result("--replicates", 100)
    assert (result["tasks"], result["runs"]["total"]) == (300, 900)
    assert values(result, "accuracy", "pass_at_3", "pass_hat_3") == pytest.approx(
        [(54 + 57 + 57) / 900, 78 / 300, 37 / 300])


def test_a_report_that_leaves_tasks_out_needs_the_size_of_the_set(relix):
    path = write(relix.directory / "results.json", leaderboard_report([1]))
    [message] = refusals(relix, path, "--agent", "a")
    assert "--task-count 300 for Lite" in message


def test_each_layout_gives_a_whole_record(relix):
    write(relix.directory / "logs/old.json",
          {"no_generation": [], "generated": ["a-1", "a-2"], "test_timeout": ["a-2"],
           "resolved": ["a-1"]})
    write(relix.directory / "logs/run_evaluation/night/wren/b-1/report.json",
          {"b-1": {"patch_exists": True, "resolved": False, "tests_status": {}}})
    write(relix.directory / "logs/run_evaluation/night/wren/b-1/stray.json", record())
    assert ingest(relix, "logs", *NAMES, 5) == (3, 0, 0)
    assert runs(relix, "benchmark, task, task_group, status, success, reason, batch = 'night'") == [
        ("swe-bench", "a-1", "a", "graded", True, None, False),
        ("swe-bench", "a-2", "a", "error", False, "the tests timed out", False),
        ("swe-bench", "b-1", "b", "graded", False, None, True)]


@pytest.mark.unsanitized
@settings(max_examples=5)
@given(st.lists(st.frozensets(st.integers(0, 11), min_size=1), min_size=1, max_size=3, unique=True))
def test_listings_give_the_figures_of_whole_logs(new_relix, listings):
    relix = new_relix()
    whole = [record(f"lab__tool-{task}", trial, task in solved, agent="whole")
             for trial, solved in enumerate(listings) for task in range(12)]
    relix.ingest(whole)
    for solved in listings:
        relix.ingest(json.dumps(leaderboard_report(solved)), *NAMES, 12)
    listed, whole = sorted(relix.index("--replicates", 100)["results"], key=lambda r: r["agent"])
    names = ["accuracy", f"pass_hat_{len(listings)}", f"pass_at_{len(listings)}"]
    assert listed["runs"] == whole["runs"]
    assert values(listed, *names) == pytest.approx(values(whole, *names))


def test_agents_line_up_on_the_tasks_that_only_one_of_them_lists(relix):
    options = ["--task-count", 20, "--field", "group="]
    relix.ingest(json.dumps(leaderboard_report(range(2))), "--agent", "weak", *options)
    relix.index()
    relix.ingest(json.dumps(leaderboard_report(range(12))), "--agent", "strong", *options)
    comparison = relix.json("compare", "weak", "strong", "--metric", "accuracy")
    assert comparison["metrics"]["accuracy"]["tasks"] == 20
    assert comparison["metrics"]["accuracy"]["difference"] == pytest.approx(0.5)


def test_each_build_counts_the_tasks_that_it_leaves_out(relix):
    for batch, solved in ("first", range(12)), ("second", range(6)):
        relix.ingest(json.dumps(leaderboard_report(solved)), *NAMES, 24, "--batch", batch)
    builds = relix.json("history", "a")["builds"]
    assert [(build["build"], *values(build, "accuracy")) for build in builds] == [
        ("first", 0.5), ("second", 0.25)]


def test_an_export_keeps_the_size_of_the_set(relix, new_relix):
    relix.ingest([record("t1"), record("t2", success=False)], "--task-count", 4)
    exported = relix.run("export", "--format", "runs").stdout
    assert [json.loads(line)["task_count"] for line in exported.splitlines()] == [4, 4]
    copy = new_relix()
    copy.ingest(exported)
    assert values(copy.result(), "accuracy") == values(relix.result(), "accuracy") == [0.25]
