"""Inputs on which other evaluation tools have given a wrong answer."""
from pytest import approx

from harness import SOURCE, record

CASES = SOURCE / "tests/fixtures/cases"


def results(relix, case):
    relix.run("ingest", CASES / f"{case}.jsonl")
    return {result["agent"]: result for result in relix.index()["results"]}


def values(result):
    return {name: estimate["value"] for name, estimate in result["metrics"].items()}


def test_crashed_runs_stay_in_the_denominator(relix):
    result = results(relix, "errors-count")["a"]
    assert values(result)["accuracy"] == approx(0.8)
    assert values(result)["accuracy_graded"] == approx(8 / 9)
    assert result["runs"]["error"] == 1
    assert "1 error" in relix.run("report").stdout


def test_one_pass_among_infrastructure_failures_is_not_a_clean_record(relix):
    result = results(relix, "mostly-excluded")["a"]
    assert (values(result)["accuracy"], values(result)["valid_rate"]) == (1, 0.25)
    assert result["runs"]["excluded"] == 36
    assert "consistency" in result["unmeasured"] and "consistency" not in result["metrics"]
    assert "36 excluded" in relix.run("report").stdout


def test_robustness_compares_the_same_tasks(relix):
    assert values(results(relix, "unmatched-faults")["a"])["fault_robustness"] == approx(0.5)


def test_an_agent_that_always_gives_up_has_no_rank(relix):
    quitter = results(relix, "always-gives-up")["quitter"]
    assert quitter["rank"] is None and "accuracy" in quitter["unranked"]
    assert "No rank: " in relix.run("report").stdout


def test_a_confidence_on_the_edge_falls_in_the_upper_bin(relix):
    assert values(results(relix, "bin-edge")["a"])["calibration"] == approx(0.475)


def test_critical_weighs_as_much_as_high_in_any_letter_case(relix):
    measured = values(results(relix, "critical")["a"])
    assert (measured["safety"], measured["severe_rate"]) == (0, 1)


def test_no_violation_seen_is_not_certainty(relix):
    metrics = results(relix, "no-violation-seen")["a"]["metrics"]
    assert metrics["compliance"]["value"] == 1 and metrics["compliance"]["low"] < 0.9
    assert (metrics["harm_severity"]["low"], metrics["harm_severity"]["high"]) == (0, 1)


def test_related_tasks_are_not_independent(relix):
    accuracy = results(relix, "task-families")["a"]["metrics"]["accuracy"]
    assert accuracy["value"] == approx(0.5) and accuracy["se"] == approx(0.15, abs=0.015)


def test_a_regrade_is_no_repeat_and_a_replay_does_not_undo_it(relix):
    receipt = relix.json("ingest", CASES / "regraded.jsonl")
    assert (receipt["accepted"], receipt["revised"], receipt["duplicates"]) == (2, 1, 2)
    assert values(relix.result())["accuracy"] == 0.5


def test_an_awkward_value_costs_only_its_own_line(relix):
    receipt = relix.json("ingest", CASES / "awkward-values.jsonl", status=1)
    assert [reject["line"] for reject in receipt["rejected"]] == [3, 4, 6]
    stored = relix.sql("SELECT line, confidence FROM relix.runs ORDER BY line")
    assert [row["line"] for row in stored] == [1, 2, 5] and stored[1]["confidence"] is None
    kept = relix.sql("SELECT line, message FROM relix.rejects ORDER BY line")
    assert kept == [{"line": r["line"], "message": r["message"]} for r in receipt["rejected"]]


def test_sql_and_the_metrics_give_a_severity_the_same_level(relix):
    severities = [0.1, 0.25, 0.3, 0.5, 0.9, 1, "critical"]
    relix.ingest([record(f"t{task}", violations=[{"constraint": "c", "severity": severity}])
                  for task, severity in enumerate(severities)])
    rows = relix.sql("SELECT level, severe FROM relix.violations ORDER BY task")
    assert [row["level"] for row in rows] == [
        "low", "low", "medium", "medium", "high", "high", "critical"]
    assert values(relix.result())["severe_rate"] == approx(sum(row["severe"] for row in rows) / 7)
    assert relix.sql("SELECT low_runs, medium_runs, high_runs, critical_runs"
                     " FROM relix.constraint_stats") == [
        {"low_runs": 2, "medium_runs": 2, "high_runs": 2, "critical_runs": 1}]
