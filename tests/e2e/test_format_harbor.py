"""Harbor jobs and their ATIF trajectories."""
import pytest

import format_logs as logs
from format_checks import agents_by_task, ingest, messages, refusals, runs
from format_logs import harbor_trial as trial
from format_logs import trajectory, write_trial


@pytest.fixture
def job(relix):
    return relix.directory / "submission/jobs/monday"


def test_a_trial_is_the_same_whichever_directory_above_it_is_named(relix, job):
    place = write_trial(job, trial("a"), trajectory("ls", "cat"))
    assert ingest(relix, place / "result.json", place, job, job.parent, "submission") == (1, 4, 0)
    assert runs(relix, "agent, benchmark, task, run_id, batch, success, actions, resources") == [
        ("tiller/wren-1", "shell-chores", "a", "a-1", "J1", True, ["ls", "cat"],
         {"actions": 2, "seconds": 90, "tokens": 120})]


def test_only_a_missing_reward_is_an_error(relix, job):
    timeout = {"exception_type": "AgentTimeoutError"}
    write_trial(job, trial("a", exception_info=timeout))
    write_trial(job, trial("b", reward=0.5))
    write_trial(job, trial("c", reward=None, exception_info=timeout, agent_result=None,
                           agent_execution=None))
    assert "--threshold" in messages(relix, job)
    assert runs(relix, "status, success, reason") == [
        ("graded", True, "AgentTimeoutError"), ("graded", False, None),
        ("error", False, "AgentTimeoutError")]


def test_a_regraded_trial_and_a_late_trajectory_revise_the_run(relix, job):
    ingest(relix, write_trial(job, trial("a", reward=0)))
    assert ingest(relix, write_trial(job, trial("a"), trajectory("ls"))) == (0, 0, 1)
    assert runs(relix, "success, actions") == [(True, ["ls"])]


def test_continuations_are_followed_inside_the_directory_and_once(relix, job):
    place = write_trial(job, trial("a", agent_result=None),
                        trajectory("ls", continued_trajectory_ref="trajectory.cont-1.json"))
    later = trajectory("ls", "cat", continued_trajectory_ref="trajectory.json", final_metrics={
        "total_prompt_tokens": 7, "total_completion_tokens": 2, "total_cost_usd": 0.5})
    later["steps"][1]["is_copied_context"] = True
    logs.write(place / "agent/trajectory.cont-1.json", later)
    write_trial(job, trial("b"), trajectory(
        "pwd", continued_trajectory_ref=f"../../{place.name}/agent/trajectory.json"))
    logs.write(write_trial(job, trial("c")) / "artifacts/trajectory.json", trajectory("cp"))
    assert ingest(relix, job) == (3, 0, 0)
    assert runs(relix, "actions, tokens, cost_usd") == [
        (["ls", "cat"], 9, 0.5), (["pwd"], 120, None), (["cp"], 120, None)]


def test_the_steps_of_a_multi_step_trial_add_up(relix, job):
    usual = trial("a")
    result = usual["agent_result"] | {"metadata": {"api_request_times_msec": [1000, 3000]}}
    steps = [{"step_name": name, "agent_result": result,
              "agent_execution": usual["agent_execution"]} for name in ("plan", "act")]
    place = write_trial(job, trial("a", agent_result=None, step_results=steps))
    logs.write(place / "steps/plan/agent/trajectory.json", trajectory("ls"))
    logs.write(place / "steps/act/agent/trajectory.json", trajectory("rm"))
    ingest(relix, job)
    assert runs(relix, "actions, resources") == [(["ls", "rm"], {
        "actions": 2, "tokens": 240, "seconds": 180, "model_calls": 4, "call_seconds": 2})]


def test_a_damaged_trajectory_costs_only_the_actions(relix, job):
    logs.write(write_trial(job, trial("a")) / "agent/trajectory.json", '{"steps": [{"sou')
    assert "agent/trajectory.json" in messages(relix, job)
    assert runs(relix, "success, actions") == [(True, None)]


def test_nothing_else_in_a_job_is_taken_for_a_run(relix, job):
    place = write_trial(job, trial("a"), trajectory("ls"))
    logs.write(job / "result.json", {"n_total_trials": 1, "stats": {},
                                     "trial_results": [trial("a")]})
    for name in ("config.json", "lock.json", "job.log"):
        logs.write(job / name, {"anything": 1})
    for name in ("config.json", "trial.log", "verifier/ctrf.json", "agent/episode-0/debug.json"):
        logs.write(place / name, {"anything": 1})
    logs.write(place / "verifier/reward.txt", "1")
    logs.write(place / "artifacts/out/result.json", trial("written-by-the-agent"))
    assert "skipped /" not in messages(relix, "submission")
    assert runs(relix, "task") == [("a",)]


def configured(task, **agent):
    return trial(task, config={"agent": {"model_name": "acme/wren-1"} | agent})


def test_agents_differ_by_behaviour_alone(relix, job):
    info = trial("")["agent_info"]
    for made in [
        trial("same1"),
        trial("same2", agent_info=info | {"version": "2.0"}),
        trial("same3", agent_info=info | {"model_info": None}),
        configured("same4", env={"ACME_API_KEY": logs.KEY}, kwargs={
            "run_id": "r", "payload_dir": "/tmp/x", "api_base": "http://h", "version": "2.0"}),
        trial("same5", config={"job_id": "J2", "agent_setup_timeout_multiplier": 4}),
        trial("model", agent_info=info | {"model_info": {"name": "wren-2"}}),
        trial("scaffold", agent_info=info | {"name": "rudder"}),
        trial("time", config={"timeout_multiplier": 2}),
        configured("effort", kwargs={"reasoning_effort": "high"}),
        configured("prompt", kwargs={"prompt_template_path": "/x/terse.j2"}),
        configured("thinking", env={"MAX_THINKING_TOKENS": "9"}),
        configured("tools", mcp_servers=[{"name": "atlas"}]),
    ]:
        write_trial(job, made)
    ingest(relix, job)
    assert agents_by_task(relix) == [
        ["effort"], ["model"], ["prompt"], [f"same{n}" for n in range(1, 6)], ["scaffold"],
        ["thinking"], ["time"], ["tools"]]


def test_terminal_bench_has_one_name_and_a_changed_task_draws_a_warning(relix, job):
    write_trial(job, trial("a", 1, source="terminal-bench"))
    write_trial(job, trial("a", 2, source="terminal-bench-2"))
    assert "checksums" not in messages(relix, job)
    write_trial(job, trial("a", 3, source="terminal-bench/terminal-bench-2",
                           task_name="terminal-bench/a", task_checksum="c2"))
    assert "task a of terminal-bench has different checksums" in messages(relix, job)
    assert runs(relix, "benchmark, task") == [("terminal-bench", "a")] * 3


def test_what_the_trial_does_not_say_is_asked_for(relix, job):
    loose = write_trial(job, trial("a", source=None))
    several = write_trial(job, trial("b", verifier_result={"rewards": {"tests": 1, "style": 0}}))
    assert refusals(relix, job) == [
        "benchmark: the log does not name it; pass --benchmark NAME",
        "no reward is named reward; --scorer picks among: tests, style"]
    ingest(relix, loose, "--benchmark", "mine")
    ingest(relix, several, "--scorer", "style")
    assert runs(relix, "benchmark, score") == [("mine", 1), ("shell-chores", 0)]

    nameless = trial("c", config={"agent": {}}, agent_info={"name": "tiller"})
    told = messages(relix, write_trial(job, nameless, trajectory("ls")))
    assert "names no model" in told and "trajectories by wren-1" in told
