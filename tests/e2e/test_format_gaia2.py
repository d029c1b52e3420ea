"""Gaia2 and ARE output, and that of the gaia2-cli runner."""
import shutil

import pytest

import format_logs as logs
from format_checks import ingest, messages, refusals, runs
from format_logs import gaia2_row, write_gaia2


@pytest.fixture
def out(relix):
    return relix.directory / "out"


def test_phases_are_conditions_of_one_agent(relix, out):
    for phase, success in [("standard", True), ("noise", False), ("agent2agent", True)]:
        write_gaia2(out, phase, [("a", 1, success), ("bb", 2, True)])
    logs.write(out / "benchmark_stats.json", {"run_configurations": [], "statistics": {}})
    assert ingest(relix, out) == (6, 0, 0)
    assert set(runs(relix, "agent, benchmark, tags ->> 'capability'")) == {
        ("default/wren-1", "gaia2", "search")}
    assert set(runs(relix, "task, condition, variant, success")[:3]) == {
        ("a", "baseline", None, True), ("a", "fault", "noise", False),
        ("a", "environment", "agent2agent", True)}


def test_the_row_and_both_traces_are_one_run(relix, out):
    place = write_gaia2(out, "standard", [("a", 3, True)])
    assert ingest(relix, place / "lite", place / "hf", place / "output.jsonl", out) == (1, 3, 0)
    assert runs(relix, "trial, actions, resources") == [(3, ["Mail__search", "Mail__send"], {
        "actions": 2, "tool_errors": 1, "tokens": 33, "seconds": 12, "model_calls": 2,
        "call_seconds": 2})]
    (place / "output.jsonl").unlink()
    assert ingest(relix, out) == (0, 1, 0)


def test_a_renamed_trace_is_the_same_run(relix, out):
    place = write_gaia2(out, "noise", [("a", 1, True)])
    ingest(relix, out)
    renamed = shutil.copy(next((place / "hf").iterdir()), relix.directory / "renamed.json")
    assert ingest(relix, renamed)[0] == 0
    assert runs(relix, "condition") == [("fault",)]


def test_runs_without_a_trace_are_counted_for_the_same_agent(relix, out):
    write_gaia2(out, "noise", [("a", 1, True)], [
        gaia2_row("b", 1, 0.0, has_exception=True, exception_type="TimeoutError"),
        gaia2_row("c", 1, None, status="exception", has_exception=True),
        gaia2_row("d", 1, None, status="no_validation")])
    assert ingest(relix, out) == (4, 0, 0)
    assert runs(relix, "agent, condition, status") == [
        ("default/wren-1", "fault", status) for status in ("graded", "error", "error", "excluded")]
    ingest(relix, write_gaia2(out, "noise", [("b", 1, True)]))
    assert runs(relix, "task, status")[1:3] == [("b", "graded"), ("c", "error")]


def test_without_full_traces_the_directories_tell_the_condition(relix, out):
    place = write_gaia2(out, "noise", [("a", 1, True)])
    shutil.rmtree(place / "hf")
    ingest(relix, out)
    assert runs(relix, "agent, benchmark, condition") == [("default/wren-1", "gaia2", "fault")]

    bare = logs.write_lines(relix.directory / "output.jsonl", [gaia2_row("b", 1, 1.0)])
    assert refusals(relix, bare) == ["agent: the log does not name it; pass --agent NAME"]
    assert "--condition" in messages(relix, bare, "--agent", "a", "--benchmark", "b")


def test_a_scenario_that_was_never_run_is_skipped(relix, out):
    _, scenario, _ = logs.gaia2_traces("a", 1, True, "standard")
    scenario["metadata"] |= {"simulation": None, "annotation": None}
    logs.write(out / "scenario.json", scenario)
    assert ingest(relix, out) == (0, 0, 0)


def test_the_container_runners_passes_are_trials_and_a_retry_revises(relix, out):
    logs.write_gaia2_cli(out / "run_1", {"a": True, "b": None})
    logs.write_gaia2_cli(out / "run_2", {"a": False})
    assert ingest(relix, out) == (3, 0, 0)
    assert runs(relix, "task, trial, status, success") == [
        ("a", 1, "graded", True), ("a", 2, "graded", False), ("b", 1, "error", False)]
    assert runs(relix, "agent, actions, tags")[0] == (
        "tiller/wren-1", ["Mail__search", "Mail__send"], {"capability": "time"})
    logs.write_gaia2_cli(out / "run_1", {"a": True, "b": True})
    assert ingest(relix, out) == (0, 2, 1)
