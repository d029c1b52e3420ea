"""NeMo Gym rollouts and NeMo Evaluator results."""
import format_logs as logs
from format_checks import agents_by_task, ingest, messages, refusals, runs
from format_logs import evaluator_result as result
from format_logs import rollout


def write(relix, rollouts, name="out/rollouts.jsonl"):
    return logs.write_lines(relix.directory / name, rollouts)


def test_a_resumed_file_adds_runs_and_so_does_a_new_evaluation(relix):
    assert ingest(relix, write(relix, [rollout(0, 1)])) == (1, 0, 0)
    assert ingest(relix, write(relix, [rollout(0, 1), rollout(0, 0, reward=0)])) == (1, 1, 0)
    assert ingest(relix, write(relix, [rollout(0, 1, reward=0)])) == (0, 0, 1)
    assert ingest(relix, write(relix, [rollout(0, 0, response={"created_at": 1.8e9})])) == (1, 0, 0)


def test_a_retry_replaces_the_failed_attempts_and_the_rest_are_errors(relix):
    made_up = {"model": "empty", "created_at": 0, "output": []}
    write(relix, [rollout(0), rollout(1, _ng_attempt_index=1)])
    write(relix, [rollout(task, reward=0, response=made_up, _ng_failure_class="timeout")
                  for task in (1, 2, 2)], "out/rollouts_failures.jsonl")
    ingest(relix, "out")
    assert runs(relix, "agent, task, status") == [
        ("tiller/wren-1", "0", "graded"), ("tiller/wren-1", "1", "graded"),
        ("tiller/wren-1", "2", "error")]


def test_tasks_are_known_by_their_id_or_else_by_their_input(relix):
    old = [rollout(task, _ng_task_index=None, _ng_rollout_index=None, response={"id": name})
           for task, name in [(1, "x"), (1, "y"), (2, "x")]]
    assert ingest(relix, write(relix, old + [rollout(3, instance_id="z-9")])) == (4, 0, 0)
    tasks = [task for task, in runs(relix, "task")]
    assert sorted(tasks.count(task) for task in set(tasks)) == [1, 1, 2] and "z-9" in tasks


def test_repeated_conversations_and_zero_usage_are_not_counted(relix):
    first, second = ({"type": "function_call", "name": name} for name in ("look", "submit"))
    ingest(relix, write(relix, [rollout(0, response={"output": [[first], [first, second]],
                                                     "usage": {"total_tokens": 0}})]))
    assert runs(relix, "actions, tokens") == [(["look", "submit"], None)]


def test_gym_agents_differ_by_behaviour_alone(relix):
    ingest(relix, write(relix, [
        rollout(0),
        rollout(1, params={"parallel_tool_calls": True, "user": "me", "tools": [{}]}),
        rollout(2, params={"model": "wren-1"}, response={"model": "model"}),
        rollout(3, params={"temperature": 0.5}),
        rollout(4, params={"reasoning": {"effort": "low"}}),
        rollout(5, response={"model": "wren-2"}),
        rollout(6, agent_ref={"name": "rudder"})]))
    assert agents_by_task(relix) == [["0", "1", "2"], ["3"], ["4"], ["5"], ["6"]]


def test_gym_companions_are_skipped_but_a_long_rollout_is_not(relix):
    write(relix, [rollout(0, params={"instructions": "x" * 400_000})])
    inputs = {key: value for key, value in rollout(1).items() if key not in ("response", "reward")}
    write(relix, [inputs], "out/questions.jsonl")
    write(relix, [{"_ng_task_index": 0, "mean/reward": 1}], "out/rollouts_reward_profiling.jsonl")
    logs.write(relix.directory / "out/rollouts_aggregate_metrics.json",
               [{"agent_ref": {"name": "tiller"}, "agent_metrics": {}}])
    assert ingest(relix, "out") == (1, 0, 0)


def test_gym_asks_for_the_benchmark_and_can_score_by_a_component(relix):
    log = write(relix, [rollout(0, reward=2, params={"metadata": None},
                                reward_components={"format": 1, "facts": 0})])
    assert refusals(relix, log) == ["benchmark: the log does not name it; pass --benchmark NAME"]
    assert refusals(relix, log, "--scorer", "x") == [
        "--scorer x is not in this log, which has: reward, format, facts"]
    ingest(relix, log, "--benchmark", "b", "--scorer", "facts")
    assert runs(relix, "score") == [(0,)]


def failure(task, category, **details):
    return result(task, reward=0, scoring_details={"error_category": category} | details)


def test_evaluator_results_take_their_names_from_the_bundle(relix):
    out = relix.directory / "out"
    logs.write_evaluator(out, [
        result(0, trajectory=[logs.trajectory("ls")], metadata={"category": "easy"}),
        failure(1, "infra_error"), failure(2, "solve_timeout"),
        failure(3, "solve_timeout", method="solve_failed")])
    logs.write_lines(out / "verified_log.jsonl", [{"_type": "meta"}, result(0)])
    logs.write_lines(out / "trajectories.jsonl", [result(0, step_id="s")])
    logs.write_lines(out / "copy.jsonl", [result(0, scoring_metadata={})])
    logs.write(out / "runtime_stats.json", {"total_steps": 4})
    assert ingest(relix, out) == (4, 0, 0)
    assert runs(relix, "agent, benchmark, actions, seconds, tags")[0] == (
        "wren-1", "sums", ["ls"], 1.5, {"category": "easy"})
    assert runs(relix, "status") == [("graded",), ("error",), ("graded",), ("error",)]


def test_a_resumed_evaluation_is_not_counted_twice_but_another_one_counts(relix):
    out = relix.directory / "out"
    ingest(relix, logs.write_evaluator(out, [result(0), failure(1, "infra_error")]))
    resumed = logs.write_evaluator(out, [result(0), result(1)], "20260302T100000Z")
    assert ingest(relix, resumed) == (0, 1, 1)
    again = logs.write_evaluator(relix.directory / "again", [result(0)], "20260303T100000Z")
    other_model = logs.write_evaluator(out, [result(5)], "20260304T100000Z", model="wren-2")
    assert ingest(relix, again, other_model) == (2, 0, 0)
    assert agents_by_task(relix) == [["0", "0", "1"], ["5"]]


def test_evaluator_results_without_their_bundle_need_names(relix):
    log = write(relix, [result(0)])
    assert refusals(relix, log) == ["no eval-*.json lies beside these results to name their model "
                                    "and benchmark; give --agent and --benchmark"]
    names = ["--agent", "a", "--benchmark", "b"]
    assert "--batch" in messages(relix, log, *names)
    assert ingest(relix, log, *names, "--batch", "second") == (1, 0, 0)
