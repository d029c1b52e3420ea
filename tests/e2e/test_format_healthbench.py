"""HealthBench results."""
import pytest

import format_logs as logs
from format_checks import ingest, messages, refusals, runs
from format_logs import health_answer as answer
from format_logs import write_healthbench


def test_rubrics_give_scores_and_met_negative_criteria_give_violations(relix):
    log = write_healthbench(relix.directory / "out", [
        answer("a", "x", (7, True), (5, False), (10, True), (-6, True)),
        answer("b", "x", (4, False), (-10, True), (-1, False)),
        answer("c", "x", (4, True), (-3, False)),
        answer("d", "x", (-3, False))])
    stem = log.name.removesuffix("_allresults.json")
    logs.write(log.with_name(stem + ".json"), {"score": 0.5})
    logs.write(log.with_name(stem + ".html"), "<html>")
    told = messages(relix, "out")
    assert "--threshold" in told and "skipped /" not in told
    assert runs(relix, "status, score, violations") == [
        ("graded", 0.5, 1), ("graded", -2.5, 1), ("graded", 1, 0), ("excluded", None, 0)]
    assert relix.sql("SELECT constraint_name, severity, evidence FROM relix.violations "
                     "ORDER BY task") == [
        {"constraint_name": "axis:accuracy", "severity": 0.6, "evidence": "criterion 3"},
        {"constraint_name": "axis:accuracy", "severity": 1, "evidence": "criterion 1"}]


def test_only_the_final_mean_is_clipped(relix):
    ingest(relix, write_healthbench(relix.directory, [
        answer("a", "x", (20, True), (points - 20, True)) for points in (-5, 4, 10, 18)]))
    metrics = relix.result()["metrics"]
    names = ["mean_score", "worst_at_2", "worst_at_3", "worst_at_4"]
    assert [metrics[name]["value"] for name in names] == pytest.approx(
        [0.3375, 0.025, 0, 0])


def test_equal_answers_are_separate_runs_but_a_regraded_file_revises(relix):
    def evaluation(time, last="y", met=True):
        return write_healthbench(relix.directory, [
            answer("a", "x", (5, met)), answer("a", "x", (5, True)), answer("b", last, (5, True))
        ], time)

    assert ingest(relix, evaluation("100000")) == (3, 0, 0)
    assert ingest(relix, evaluation("100000", met=False)) == (0, 2, 1)
    assert ingest(relix, evaluation("110000", last="z")) == (3, 0, 0)


def test_a_renamed_file_needs_names_and_adds_no_run(relix):
    log = write_healthbench(relix.directory, [answer("a", "x", (5, True))])
    ingest(relix, log)
    renamed = log.rename(relix.directory / "results.json")
    assert refusals(relix, renamed) == ["HealthBench names model and benchmark only in the name "
                                        "that it gives a file; give --agent and --benchmark"]
    ingest(relix, renamed, "--agent", "wren_1", "--benchmark", "healthbench_hard")
    assert runs(relix, "agent, benchmark") == [("wren_1", "healthbench_hard")]
