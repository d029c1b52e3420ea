"""The config file's method, benchmark and agent sections."""
import json

import pytest
from pytest import approx

from harness import figures, record, records


def configured(relix, text, *arguments):
    return relix.index("--config", relix.write("relix.conf", text), *arguments)


def value(result, metric):
    return result["metrics"][metric]["value"]


def test_the_method_is_kept_in_the_database_until_a_config_changes_it(relix):
    relix.ingest(records(["PF", "PP"]))
    usual = relix.index()
    plain = configured(relix, "[method]\nreference_runs = 0\n")
    assert value(plain["results"][0], "outcome_consistency") == 0.5
    assert relix.index() == plain == configured(relix, "[site]\ntitle = Other\n")
    assert figures(configured(relix, "[method]\n")) == figures(usual)


def test_weights_change_the_index_and_are_shown(relix):
    relix.ingest(records(["PF", "PP"] * 6, confidence=0.8))
    index = configured(relix, "[benchmark b]\nweight = consistency 0\n")
    [result] = index["results"]
    assert value(result, "reliability") == value(result, "brier")
    assert result["adjustments"] == ["Weights other than 1: consistency 0."]
    assert index["overall"][0]["adjustments"] == ["b: Weights other than 1: consistency 0."]
    assert "consistency 0." in relix.run("report").stdout


def test_excluded_tasks_leave_every_metric_and_are_shown(relix):
    relix.ingest(records(["PP", "FF"]))
    [result] = configured(relix, "[benchmark b]\nexclude_task = t1\n")["results"]
    assert value(result, "accuracy") == 1
    assert (result["tasks"], result["runs_of_excluded_tasks"]) == (1, 2)
    assert "Excluded task: t1." in relix.run("report").stdout


def test_a_pinned_list_of_resources(relix):
    relix.ingest([record(trial=n, resources={"seconds": 1 + 9 * n, "cost_usd": 1}) for n in (0, 1)])
    assert value(relix.result(), "resource_consistency") < 0.6
    index = configured(relix, "[benchmark b]\nresource = cost_usd\n")
    assert value(index["results"][0], "resource_consistency") == 1
    assert index["benchmarks"][0]["resources_pinned"]


def test_normalized_score_uses_the_worst_score_of_any_agent(relix):
    relix.ingest([record("task one", score=0.9), record("task one", score=0, agent="worst")])
    results = configured(relix, "[benchmark b]\ntask_reference = task one 1 0.942\n")["results"]
    assert value(results[0], "normalized_score") == approx(0.808687, abs=1e-6)


def test_aliases_merge_and_can_be_taken_back(relix):
    relix.ingest(records(["PP"], agent="old", benchmark="b1") + records(["FF"], agent="new"))
    apart = relix.index()
    [merged] = configured(relix, "[agent new]\nalias = old\n[benchmark b]\nalias = b1\n")["results"]
    assert (merged["agent"], merged["runs"]["total"], value(merged, "accuracy")) == ("new", 4, 0.5)
    assert relix.sql("SELECT DISTINCT agent FROM relix.runs") == [{"agent": "new"}]
    assert figures(configured(relix, "[method]\n")) == figures(apart)


@pytest.mark.parametrize("identity", [{}, {"id": "r"}])
def test_a_log_stored_under_two_merged_names_counts_once(relix, identity):
    for name in ("old", "new"):
        relix.ingest([record(**identity)], "--agent", name)
    [merged] = configured(relix, "[agent new]\nalias = old\n")["results"]
    assert merged["runs"]["total"] == 1


def test_a_hidden_benchmark_is_off_the_site_and_out_of_overall(relix):
    relix.ingest([record(), record(benchmark="secret")])
    index = configured(relix, "[benchmark secret]\nhidden = yes\n", "--site", "out")
    assert len(index["results"]) == 2 and index["overall"][0]["benchmarks"] == ["b"]
    assert len(json.loads((relix.directory / "out/index.json").read_text())["results"]) == 1
    files = [path for path in (relix.directory / "out").rglob("*") if path.is_file()]
    assert not [path for path in files if b"secret" in path.read_bytes() or "secret" in path.name]


def test_a_config_as_editors_save_it(relix):
    text = "\ufeff; note\r\n\r\n[Method]\r\n  Reference-Runs = 3\r\n\tseed: 7\r\n"
    method = configured(relix, text)["method"]
    assert (method["reference_runs"], method["seed"]) == (3, 7)


@pytest.mark.parametrize("text, message", [
    ("[method]\nreplicate = 5\n",
     "relix.conf:2: [method] has no setting 'replicate'; did you mean"),
    ("[methods]\n", "relix.conf:1: unknown section [methods]; did you mean 'method'?"),
    ("[method]\nseed = x\n", "relix.conf:2: seed: expected a whole number"),
    ("[method]\nreference_runs = 1\n", "reference runs must be 0, or from 2"),
    ("[policy p]\nmargin = 1\n[policy p]\nmargin = 2\n", "relix.conf:4: margin is already set"),
    ("[benchmark]\n", "write this heading as [benchmark NAME]"),
    ("[benchmark b]\nweight = safety 2\n", "[benchmark b]: weight: 'safety' is not one of"),
    ("[benchmark b]\nweight = consistency 0,5\n", "expected a part and a number"),
    ("[benchmark b]\ntask_reference = t 1\n", "expected a task, its optimum and its reference"),
    ("[agent a]\nalias = x\n[agent b]\nalias = x\n", "'x' is already an alias of 'a'"),
    ("[agent a]\nalias = b\n[agent b]\nalias = c\n", "'b' cannot be an alias and have a section")])
def test_a_faulty_config_is_refused_with_its_place(private_relix, text, message):
    private_relix.write("relix.conf", text)
    assert message in private_relix.run("report", "--config", "relix.conf", status=2).stderr
