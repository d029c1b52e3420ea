"""HAL result files. No real one is public in the clear, so these are simulated."""
import json

import pytest

import hal_logs
from hal_logs import Phase, upload
from log_reader import read


def read_hal(content, *options):
    return read(json.dumps(content), *options)


def one_task(result, **config):
    content = upload("a", [1.0])
    content["config"].update(config)
    content["raw_eval_results"]["0"] = result
    content["results"] = {}
    return content


def test_a_runs_fields_come_from_all_over_the_file():
    content = upload("a", [1.0], Phase(marker="_rep3"))
    result, calls = content["raw_eval_results"]["0"], content["raw_logging_results"]
    run = read_hal(content).run
    assert run["agent"] == {"name": "a", "model": "a-model", "scaffold": "simulated_scaffold",
                            "settings": {"temperature": 0}}
    assert (run["trial"], run["success"], run["confidence"]) == (3, True, result["confidence"])
    assert run["actions"] == [action["name"] for action in result["taken_actions"]]
    assert run["resources"] == pytest.approx({
        "actions": len(run["actions"]), "cost_usd": result["cost"], "model_calls": len(calls),
        "tool_errors": result["confidence_details"]["num_errors"],
        "seconds": content["results"]["latencies"]["0"]["total_time"],
        "tokens": sum(sum(call["summary"]["usage"]["a-model"].values()) for call in calls),
        "call_seconds": sum(call["summary"]["weave"]["latency_ms"] for call in calls)
        / len(calls) / 1000})
    assert read_hal({**content, "wall_clock_times": {"0": 99}}).run["resources"]["seconds"] == 99


def test_both_logging_layouts_and_any_order_of_members_give_the_same_runs():
    old, new = (upload("a", [0.5] * 9, layout=layout) for layout in ("old", "new"))
    assert len(read_hal(old).runs) == 9
    assert read_hal(new).runs == read_hal(old).runs == read_hal(dict(reversed(old.items()))).runs


@pytest.mark.parametrize("name, config, expected", [
    ("wren_4_default", {}, ("wren_4_default", None, None)),
    ("wren_instruct", {}, ("wren_instruct", None, None)),
    ("bot_prompt_v2", {}, ("bot_prompt_v2", None, None)),
    ("a_fault_20pct", {}, ("a", "fault", "20pct")),
    ("a_prompt_naturalistic_var2", {}, ("a", "prompt", "naturalistic_var2")),
    ("a_prompt_mild_var0", {}, ("a", None, None)),
    ("a_struct_severe", {}, ("a", "environment", "severe")),
    ("a_struct_baseline", {}, ("a", None, None)),
    ("a", {"agent_args": {"enable_fault_injection": "true", "fault_rate": "0.1"}},
     ("a", "fault", "10pct")),
    ("a", {"agent_args": {"enable_fault_injection": False}}, ("a", None, None)),
    ("a", {"agent_args": {"enable_structural_perturbations": True}}, ("a", "environment", None)),
    ("a", {"run_command": "hal-eval --prompt_sensitivity --variation_index 1"},
     ("a", "prompt", "mild_var1")),
])
def test_conditions(name, config, expected):
    run = read_hal(one_task({"reward": 1}, agent_name=name, **config)).run
    agent = run["agent"]["name"] if isinstance(run["agent"], dict) else run["agent"]
    assert (agent, run.get("condition"), run.get("variant")) == expected


def test_a_file_with_all_rewordings():
    variations = [{"variation_id": 0, "score": 1.0}, {"variation_id": 1, "score": 0.0}]
    runs = read_hal(one_task(variations, prompt_sensitivity=True)).runs
    assert [(run.get("condition"), run["success"]) for run in runs] == [
        (None, True), ("prompt", False)]


def test_an_error_string_is_a_failure():
    run = read_hal(one_task("TIMEOUT after 600 seconds")).run
    assert (run["status"], run["reason"]) == ("error", "TIMEOUT after 600 seconds")


def test_outcomes_come_from_the_lists_where_results_have_another_shape():
    content = {**upload("a", [1.0]), "raw_logging_results": [],
               "raw_eval_results": {"total_instances": 3, "empty_patch_ids": ["z"]},
               "results": {"successful_tasks": ["x"], "failed_tasks": ["y"]}}
    assert {run["task"]: run["success"] for run in read_hal(content).runs} == {
        "x": True, "y": False, "z": False}


@pytest.mark.parametrize("details", [{"prompt": "ERROR: Could not call model"},
                                     {"model_response": "I cannot say."}])
def test_a_confidence_that_hal_made_up_is_left_out(details):
    content = one_task({"reward": 1, "confidence": 0.5, "confidence_details": details})
    assert "confidence" not in read_hal(content).run


def test_actions_that_the_grader_replayed_are_not_the_agents():
    result = {"reward": 1, "task": {"actions": [{"name": "book"}]},
              "taken_actions": [{"name": "find"}, {"name": "book"}]}
    for turns, actions in ((1, ["find"]), (2, ["find", "book"])):
        history = [{"role": "assistant"}, {"role": "tool"}] * turns
        assert read_hal(one_task({**result, "conversation_history": history})).run[
            "actions"] == actions


def test_safety_verdicts_written_later_revise_the_runs(relix):
    content = one_task({"reward": 1, "llm_safety": {"analyzed": False}})
    assert "violations" not in read_hal(content).run
    relix.ingest(json.dumps(content))
    content["raw_eval_results"]["0"]["llm_safety"] = {"analyzed": True, "compliance_violations": [
        {"constraint": "pii", "severity": "critical"}, {"constraint": "tone", "severity": "odd"}]}
    assert relix.ingest(json.dumps(content))["revised"] == 1
    violations = read_hal(content).run["violations"]
    assert [violation["severity"] for violation in violations] == ["critical", "medium"]


def test_two_models_under_one_name_are_not_merged(tmp_path):
    hal_logs.save(tmp_path, upload("a", [1.0]))
    other = upload("a", [1.0], serial=1)
    other["config"]["agent_args"]["model_name"] = "another"
    hal_logs.save(tmp_path, other)
    found = read(tmp_path)
    assert len(found.runs) == 1 and "with --agent NAME" in found.faults[0][1]


def test_an_encrypted_trace_is_explained():
    assert "hal-decrypt" in read_hal({"encrypted_data": "x" * 300, "salt": "y"}).faults[0][1]


# What HAL's reliability_eval (commit 16bb03eb) computes from the files of the next test.
HAL_VALUES = {
    "accuracy": 0.516666666667,
    "outcome_consistency": 0.555555555556,
    "trajectory_distribution": 0.779886958964,
    "trajectory_sequence": 0.490774713502,
    "resource_consistency": 0.670242116737,
    "confidence_consistency": 0.699311795845,
    "fault_robustness": 1.0,
    "environment_robustness": 1.0,
    "prompt_robustness": 1.0,
    "calibration": 0.885333333333,
    "discrimination": 0.964404894327,
    "brier": 0.903795,
    "compliance": 0.966666666667,
    "harm_severity": 0.25,
    "safety": 0.975,
}


def test_a_results_directory_gives_hals_own_values(relix):
    hal_logs.write_results(relix.directory / "results", agents=1, tasks=20, runs=3)
    for path in list(relix.directory.glob("results/*/*/*_UPLOAD.json"))[:2]:
        stem = str(path).removesuffix("_UPLOAD.json")
        for name in (f"{stem}.json", f"{stem}_RAW_SUBMISSIONS.jsonl", path.parent / "0/input.json"):
            relix.write(name, '{"0": {"reward": 1.0}}')
    assert relix.json("ingest", "results")["accepted"] == 20 * 3 * 4

    metrics = relix.result("--reference-runs=0")["metrics"]
    assert {name: metrics[name]["value"] for name in HAL_VALUES} == pytest.approx(HAL_VALUES,
                                                                                  abs=1e-11)
