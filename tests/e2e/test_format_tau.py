"""tau-bench and tau2-bench."""
import json

import pytest

import harness
from log_reader import read
from tau_logs import (react_turn, standard_name, tau2_header, tau2_simulation, tau_crash, tau_run,
                      text_turn, tool_turn)


def read_tau(*runs, options=("--agent=a",)):
    return read(json.dumps(runs, indent=2), *options)


def test_tool_calling_counts_a_turns_first_call_and_its_replies():
    run = read_tau(tau_run(text_turn("Hello"), tool_turn("find", "never_run"),
                           tool_turn("book", result="Error: no seats"), reward=0.9999999)).run
    assert run["actions"] == ["respond", "find", {"name": "book", "error": True}]
    assert run["resources"] == {"actions": 3, "tool_errors": 1}
    assert (run["benchmark"], run["success"]) == ("tau-airline", True)


def test_react_takes_the_last_action_of_the_text():
    run = read_tau(tau_run(react_turn("find", thought='Action: {"name": "not_this"}' + "é" * 40000),
                           react_turn("fly", "Unknown action fly"), text_turn("Action: {oops"))).run
    assert run["actions"] == ["find", {"name": "fly", "error": True}, "respond"]


def test_a_crash_is_an_error_of_the_domain_that_later_runs_show():
    crash, _ = read_tau(tau_crash(), tau_run(task=1)).runs
    assert (crash["benchmark"], crash["status"], crash["reason"]) == (
        "tau-airline", "error", "rate limit")
    assert "actions" not in crash


def test_a_file_that_does_not_name_agent_or_domain_is_refused_with_the_flag():
    assert read_tau(tau_run(), tau_run(task=1), options=()).faults == [
        (0, "agent: the log does not name it; pass --agent NAME")]
    assert read_tau(tau_crash()).faults == [
        (0, "benchmark: the log does not name it; pass --benchmark NAME")]


def test_the_default_file_name_tells_agents_apart(relix):
    for name in (standard_name(), standard_name(stamp="0203040506"), standard_name("few-shot"),
                 standard_name(temperature=0.7), standard_name().replace("sim-user", "org/user")):
        relix.write(f"results/{name}", json.dumps([tau_run()]))
    agents = {run["agent"]["name"]: run["agent"] for run in read(relix.directory / "results").runs}
    assert len(agents) == 4
    assert {agent["model"] for agent in agents.values()} == {"sim-model-1"}


def test_a_rewritten_file_counts_nothing_twice_and_a_second_job_adds_runs(relix):
    first, second = tau_run(text_turn("Café")), tau_run(text_turn("Hi"), task=1)
    relix.ingest(json.dumps([first]), "--agent=a")
    rewritten = json.dumps([second, first], indent=4, sort_keys=True, ensure_ascii=False)
    receipt = relix.ingest(rewritten, "--agent=a")
    assert (receipt["accepted"], receipt["duplicates"]) == (1, 1)
    assert relix.ingest(json.dumps([tau_run(text_turn("Other"))]), "--agent=a")["accepted"] == 1


def test_the_published_tau_bench_figures(relix):
    relix.run("ingest", harness.corpus(harness.TAU_BENCH), "--agent=a")
    metrics = relix.result()["metrics"]
    assert [metrics[f"pass_hat_{k}"]["value"] for k in (1, 2, 3, 4)] == pytest.approx(
        [0.420, 0.273333, 0.220, 0.200], abs=1e-6)
    runs = read(harness.corpus(harness.TAU_BENCH), "--agent=a").runs
    assert sum(action != "respond" for run in runs for action in run["actions"]) == 1164


@pytest.mark.parametrize("name, successes", [("telecom_none", 13), ("confusion_telehealth", 2)])
def test_a_fork_with_other_domains(name, successes):
    path = harness.corpus(f"tau-bench/tau-trait/gpt5_trajectories/{name}.json")
    assert sum(run["success"] for run in read(path, "--agent=a").runs) == successes


def read_tau2(*simulations, **llm_args):
    return read(json.dumps({**tau2_header(**llm_args), "simulations": simulations}))


def test_tau2_counts_the_agents_own_calls_and_keeps_no_key():
    run = read_tau2(tau2_simulation(), temperature=0.5, api_key="plainsecret").run
    assert run["actions"] == ["find", {"name": "fix", "error": True}]
    assert run["resources"] == {"actions": 2, "tool_errors": 1, "tokens": 120, "cost_usd": 0.25,
                                "seconds": 60}
    assert run["agent"]["name"].startswith("llm_agent/sim-model+")
    assert run["agent"]["settings"]["temperature"] == 0.5 and "plainsecret" not in str(run)
    assert (run["benchmark"], run["finished_at"]) == ("tau2-telecom", "2025-06-01T10:01:00Z")


def test_tau2_endings():
    runs = read_tau2(
        tau2_simulation(reward_info={"reward": 0.0}, agent_cost=0.0),
        tau2_simulation(termination_reason="max_steps", reward_info={"reward": 0.0}),
        tau2_simulation(termination_reason="infrastructure_error", reward_info=None, messages=[],
                        info={"error": "502"}),
        tau2_simulation(reward_info=None)).runs
    assert [(run.get("status"), run.get("reason")) for run in runs] == [
        (None, None), ("error", "max_steps"), ("excluded", "infrastructure_error: 502"),
        ("excluded", "unscored")]
    assert not runs[0]["success"] and "cost_usd" not in runs[0]["resources"]


def test_tau2_reviews_and_voice_runs():
    errors = [{"source": "user", "severity": "critical"},
              {"source": "agent", "severity": "minor", "error_tags": ["tone"], "reasoning": "curt"}]
    ticks = [{"agent_tool_calls": [{"name": "find"}]}, {"agent_tool_results": [{"error": True}]}]
    run = read_tau2(tau2_simulation(review={"errors": errors}, messages=None, ticks=ticks)).run
    assert run["violations"] == [{"constraint": "tone", "severity": "low", "evidence": "curt"}]
    assert run["actions"] == [{"name": "find", "error": True}]


def test_both_tau2_layouts_give_the_same_runs_and_a_retry_revises(relix):
    lost = tau2_simulation("1", id="first-try", termination_reason="infrastructure_error")
    one_file = {"simulations": [tau2_simulation(), lost], **tau2_header()}
    assert relix.ingest(json.dumps(one_file))["accepted"] == 2

    header = relix.write("job/results.json", json.dumps(tau2_header()))
    for task in "01":
        relix.write(f"job/simulations/uuid-{task}.json", json.dumps(tau2_simulation(task)))
    receipt = relix.json("ingest", "job")
    assert (receipt["accepted"], receipt["duplicates"], receipt["revised"]) == (0, 1, 1)
    assert "name the directory that holds both" in read(header).faults[0][1]
    assert "only ../results.json names" in read(json.dumps(tau2_simulation())).faults[0][1]


def test_the_published_tau2_figures(relix):
    relix.run("ingest", harness.corpus("tau2-bench/submissions"))
    results = sorted(relix.index()["results"], key=lambda one: one["metrics"]["accuracy"]["value"])
    assert [one["metrics"]["pass_hat_1"]["value"] for one in results] == pytest.approx(
        [0.56, 0.72, 0.76])
    assert [one["metrics"]["cost_per_run"]["value"] for one in results[1:]] == pytest.approx(
        [0.28886496, 0.4136], abs=1e-4)
