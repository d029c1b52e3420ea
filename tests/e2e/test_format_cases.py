"""Ordinary things that harnesses do, on which a reader can count wrongly."""
import collections
import json

import pytest

import format_logs as logs
import hal_logs
import tau_logs
from format_checks import ingest
from harness import SOURCE
from log_reader import read

CASES = SOURCE / "tests/fixtures/logs"


def agent_of(run):
    return run["agent"]["name"]


def distinct(runs):
    """The runs that a store would hold: the last of each identity."""
    return list({(agent_of(run), run["benchmark"], run["task"], run.get("id", run.get("trial"))):
                 run for run in runs}.values())


def outcomes(runs):
    return collections.Counter(run.get("status", run.get("success")) for run in distinct(runs))


def warnings(found):
    return [notice.partition(" states ")[2] for notice in found.notices if " states " in notice]


@pytest.mark.parametrize("case, agents, expected", [
    ("inspect-shards", 1, {True: 2, False: 2}),
    ("evaluator-shards", 1, {True: 2, False: 2}),
    ("tau2-discarded", 1, {True: 2}),
    ("harbor-resume", 1, {True: 2, "excluded": 1}),
    ("gym-judge-failed", 1, {True: 2, "excluded": 2}),
    ("inspect-excluded", 1, {True: 1, "excluded": 2}),
    ("inspect-trio-cancel", 1, {True: 1, "excluded": 1}),
    ("inspect-headline", 1, {True: 1, False: 3}),
    ("gym-seeds", 1, {True: 6, False: 6}),
    ("inspect-idle-timeout", 1, {True: 1, False: 1}),
    ("gym-skills", 2, {True: 2, False: 2}),
    ("harbor-instructions", 2, {True: 1, False: 1}),
    ("inspect-limit-type", 2, {True: 2, False: 2}),
    ("evaluator-two-solvers", 2, {True: 2, False: 2}),
    ("hal-scienceagentbench", 1, {True: 1, False: 1}),
    ("inspect-same-id.json", 1, {True: 1, False: 3}),
    ("inspect-rerolled.json", 1, {True: 4})])
def test_agents_and_outcomes(case, agents, expected):
    found = read(CASES / case, "--benchmark=b")
    assert not found.rejects
    assert (len(set(map(agent_of, found.runs))), outcomes(found.runs)) == (agents, expected)


@pytest.mark.parametrize("case, scores", [("hal-colbench", {"0": 1, "1": 0.5}),
                                          ("hal-assistantbench", {"a": 1, "b": 0.9})])
def test_hal_scores_that_name_no_task(case, scores):
    found = read(CASES / case)
    assert ({run["task"]: run["score"] for run in found.runs}, warnings(found)) == (scores, [])


def test_an_assistantbench_score_goes_only_to_a_task_that_is_sure_to_have_it():
    def scores(listed):
        found = read([hal_logs.upload("wren", [1]) | {
            "raw_logging_results": [], "raw_eval_results": {"scores": listed},
            "results": {"successful_tasks": ["x"], "failed_tasks": ["a", "b", "c"]}}])
        return {run["task"]: run.get("score") for run in found.runs}

    assert scores([0.2, 1, 0.5, 0]) == {"x": 1, "a": 0.2, "b": 0.5, "c": 0}
    assert scores([1, 0.5, 1, 0]) == {"x": 1, "a": None, "b": None, "c": 0}


def test_copies_are_duplicates_and_repeats_are_real(relix):
    assert ingest(relix, CASES / "inspect-shards") == (4, 4, 0)
    for case in "inspect-shuffled-ids", "inspect-cached-epochs.json":
        ingest(relix, CASES / case, "--benchmark", case)
    metrics = {result["benchmark"]: result["metrics"]
               for result in relix.index("--replicates", 100)["results"]}
    assert metrics["inspect-shuffled-ids"]["outcome_consistency"]["value"] == 1
    assert metrics["inspect-cached-epochs.json"]["accuracy"]["value"] == 0.5
    assert metrics["inspect-cached-epochs.json"].get("outcome_consistency", {}).get("value") is None


def test_cached_samples_can_be_kept():
    found = read(CASES / "inspect-cached-epochs.json", "--field=status=", "--field=invalidated=")
    assert outcomes(found.runs) == {True: 18, False: 18}


def test_crashes_that_inspect_retried_are_mentioned():
    [notice] = read(CASES / "inspect-rerolled.json").notices
    assert "retried 2 of 4 samples after 4 crashes" in notice


def test_a_shard_takes_the_id_that_inspect_gives_a_merged_log_of_any_name(tmp_path):
    shard = logs.write_eval(tmp_path / "nightly.shards/0/a.eval", logs.inspect_header(),
                            [logs.inspect_sample("a")])
    assert read(shard).run["id"] == "3GnGNyNK4o5bc65Zc8fpAH:1"  # shortuuid.uuid(name="nightly")


def test_an_inspect_grader_that_failed_is_not_the_agents_failure(tmp_path):
    call, scoring = {"event": "model"}, {"event": "span_begin", "type": "scorers"}
    crash = {"scores": None, "error": {"message": "APIError('down')"}}
    samples = [
        logs.inspect_sample("a", scores={"match": {"value": "I", "reason": "grader_failed"}}),
        logs.inspect_sample("b", events=[call, scoring, call | {"error": "down"}], **crash),
        logs.inspect_sample("c", events=[call | {"error": "down"}], **crash),
        logs.inspect_sample("d", events=[call, scoring, call | {"cache": "read"}]),
        logs.inspect_sample("e", events=[call | {"cache": "read"}, scoring, call])]
    found = read(logs.write_eval(tmp_path / "a.eval", logs.inspect_header(), samples))
    assert [run.get("status") for run in found.runs] == [
        "excluded", "excluded", "error", None, "excluded"]


def test_an_evaluator_judge_that_failed_is_not_the_agents_failure(tmp_path):
    results = [logs.evaluator_result(task, reward=0, scoring_details={"judge": judge})
               for task, judge in enumerate([{"error": "down"}, {"parse_error": True}, {}])]
    assert outcomes(read(logs.write_evaluator(tmp_path, results)).runs) == {"excluded": 2, False: 1}


def test_a_harbor_regrade_is_a_later_version_of_its_trial(relix):
    def regrade(job, attempt, source, reward, **changes):
        origin = {"action": "regrade", "trial_id": f"a-{source}",
                  "path": f"/elsewhere/job{source}/a__{source:07}"}
        logs.write_trial(relix.directory / "jobs" / job, logs.harbor_trial(
            "a", attempt, reward, {"job_id": job, "timeout_multiplier": 2, "source_trial": origin},
            task_checksum="c2", source=None, finished_at=f"2026-03-0{attempt}T12:00:00", **changes))

    logs.write_trial(relix.directory / "jobs/job1", logs.harbor_trial("a", reward=0))
    regrade("job2", 2, 1, 0.5)
    regrade("again", 3, 2, 1)
    regrade("broken", 4, 1, None, exception_info={"exception_type": "RegradeError"})
    assert ingest(relix, "jobs") == (1, 0, 3)
    assert relix.sql("SELECT agent, run_id, batch, score FROM relix.runs") == [
        {"agent": "tiller/wren-1", "run_id": "a-1", "batch": "J1", "score": 1}]


def test_a_gym_rollout_that_is_verified_again_is_the_same_run(tmp_path):
    logs.write_lines(tmp_path / "rollouts.jsonl",
                     [logs.rollout(0, reward=0), logs.rollout(1, reward=0, _ng_attempt_index=1)])
    logs.write_lines(tmp_path / "rollouts_verified.jsonl", [logs.rollout(0), logs.rollout(1)])
    assert outcomes(read(tmp_path).runs) == {True: 2}


def inspect_agent(**changes):
    return agent_of(read([logs.inspect_header(**changes) | {
        "samples": [logs.inspect_sample("a")]}]).run)


def test_settings_count_alike_in_roles_in_nested_options_and_in_text():
    def role(**config):
        return inspect_agent(model_roles={"helper": {"model": "acme/m", "config": config}})

    def gym(**body):
        return agent_of(read([logs.rollout(0, params={"metadata": {
            "dataset_name": "b", "extra_body": json.dumps(body)}})]).run)

    def tau2(**arguments):
        return agent_of(read([tau_logs.tau2_header(**arguments) | {
            "simulations": [tau_logs.tau2_simulation()]}]).run)

    assert role() == role(timeout=9, stream_idle_timeout=9, cache=True) != role(temperature=1)
    assert gym(top_k=1) == gym(seed=3, top_k=1) != gym(seed=3, top_k=2)
    assert tau2() == tau2(timeout=9) != tau2(top_p=0.5)
    assert inspect_agent(plan={"steps": [{"solver": "react", "params": {"cache": True}}]}) == (
        inspect_agent())
    assert inspect_agent(task_args={"options": {"judge_model": "x"}}) == inspect_agent()
    assert inspect_agent(task_args={"config": {"timeout": 9}}) != inspect_agent()


def test_the_set_ups_of_a_harbor_agent_stay_apart():
    def agent(**config):
        return agent_of(read([logs.harbor_trial("a", config=config)]).run)

    names = [agent(), agent(extra_instruction_paths=["/a/hint.md"]),
             agent(agent={"skills": ["/a/tidy"]}), agent(agent={"skills": ["/a/sort"]}),
             agent(user_agent={"name": "customer"})]
    assert len(set(names)) == 5
    assert agent(extra_instruction_paths=["/b/hint.md"]) == names[1]


def test_an_evaluator_config_gives_the_solver_or_says_why_not(tmp_path):
    def reading(config):
        logs.write(tmp_path / "full_config.yaml", config)
        return read(tmp_path)

    logs.write_evaluator(tmp_path / "sums", [logs.evaluator_result(0)])
    plain = "benchmarks:\n- {name: x}\n- name: gym://sums\n  solver: {type: simple, service: m}\n"
    assert agent_of(reading(plain).run) == "wren-1"
    tuned = reading("x: &hot {temperature: 0.9}\nservices: {m: {generation: *hot}}\n" + plain)
    assert tuned.run["agent"]["settings"] == {"generation": {"temperature": 0.9}}
    doubling = "a0: &a0 [x]\n" + "".join(
        f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    for config, cause in [("a: [", "invalid YAML at line 2"), ("[" * 10_000, "over 64 levels"),
                          (doubling, "100000 values"), ("benchmarks: []", "pass --agent")]:
        found = reading(config)
        assert agent_of(found.run) == "wren-1" and cause in found.notices[0]


def test_one_id_for_two_questions(tmp_path):
    rows = [logs.eee_row("q", sample_hash=digest) for digest in ("aaaa", "bbbb", "aaaa")]
    assert [(run["task"], run["trial"]) for run in read(rows).runs] == [
        ("q", 1), ("q#bbbb", 1), ("q", 2)]
    for name in "ab":
        logs.write_lines(tmp_path / f"{name}.jsonl", [logs.rollout(0, params={"input": name})])
    [notice] = read(tmp_path).notices
    assert notice.startswith("task 0 of riddles holds different questions")


def test_what_format_1_read_comes_with_a_run_that_is_read_otherwise(tmp_path):
    def formers(case, field):
        return [run[field] for run in read(CASES / case, "--benchmark=b").formers]

    assert formers("inspect-shards", "id") == ["Shard0:1"] * 2 + ["Shard1:1"] * 2
    assert formers("inspect-same-id.json", "task") == ["q"] * 3
    assert formers("evaluator-shards", "batch") == ["eval-20261120T101000Z-sums"] * 4
    assert {agent["name"] for agent in formers("gym-skills", "agent")} == {"helper/m1"}
    assert len({agent["name"] for agent in formers("gym-seeds", "agent")}) == 4
    assert formers("harbor-resume", "id") == []
    health = read(logs.write_healthbench(tmp_path, [logs.health_answer("a", "x", (1, True))]))
    assert health.formers[0] | {"finished_at": "2026-03-01T10:00:00Z"} == health.run
    assert "finished_at" not in health.formers[0]


def inspect_log(directory, figure, count):
    results = {"total_samples": count, "scores": [
        {"name": "match", "scorer": "match", "reducer": "max",
         "metrics": {"accuracy": {"value": 1}}},
        {"name": "match", "scorer": "match", "metrics": {"accuracy": {"value": figure}}}]}
    logs.write_eval(directory / "a.eval", logs.inspect_header() | {"results": results},
                    [logs.inspect_sample("a"), logs.inspect_sample("a", 2),
                     logs.inspect_sample("b", value="I")])


def harbor_job(directory, figure, count):
    for task, reward in ("a", 1), ("b", None), ("c", 0.5):
        logs.write_trial(directory, logs.harbor_trial(task, reward=reward))
    logs.write(directory / "result.json", {
        "finished_at": "2026-03-01T11:00:00", "n_total_trials": count,
        "stats": {"evals": {"only": {"metrics": [{"mean": figure}]}}}})


def evaluator_results(directory, figure, count):
    logs.write_evaluator(directory, [
        logs.evaluator_result(0), logs.evaluator_result(0, 1),
        logs.evaluator_result(1, reward=0, scoring_details={"error_category": "system"})])
    [path] = directory.glob("eval-*")
    logs.write(path, json.loads(path.read_text()) | {"n_results": count, "benchmark": {
        "name": "sums", "scores": {"pass@1": {"value": figure}}}})


def eee_rows(directory, figure, count):
    logs.write_lines(directory / "a_samples.jsonl",
                     [logs.eee_row(task, task / 2) for task in range(3)])
    logs.write(directory / "a.json", {
        "evaluation_id": "e", "model_info": {},
        "detailed_evaluation_results": {"total_rows": count},
        "evaluation_results": [{"metric_config": {"metric_id": "accuracy"},
                                "score_details": {"score": figure}}]})


def gym_rollouts(directory, figure, count):
    logs.write_lines(directory / "a.jsonl", [logs.rollout(0), logs.rollout(1, reward=0)])
    logs.write(directory / "a_aggregate_metrics.json",
               [{"agent_ref": {}, "agent_metrics": {"mean/reward": figure}}])


def hal_upload(directory, figure, count):
    upload = hal_logs.upload("wren", [1, 0])
    upload["results"]["accuracy"] = figure
    hal_logs.save(directory, upload)


def healthbench_results(directory, figure, count):
    path = logs.write_healthbench(directory, [logs.health_answer("a", "x", (4, True), (-2, True))])
    logs.write(path, json.loads(path.read_text()) | {"score": figure})


def tau2_results(directory, figure, count):
    header = tau_logs.tau2_header()
    header["info"]["num_trials"] = count
    logs.write(directory / "results.json", header)
    for trial in range(3):
        logs.write(directory / f"simulations/{trial}.json", tau_logs.tau2_simulation(trial=trial))


@pytest.mark.parametrize("write", [inspect_log, harbor_job, evaluator_results, eee_rows,
                                   gym_rollouts, hal_upload, healthbench_results, tau2_results])
def test_a_logs_own_figure_and_count_are_compared_with_its_runs(tmp_path, write):
    write(tmp_path / "right", 0.5, 3)
    assert warnings(read(tmp_path / "right")) == []
    write(tmp_path / "wrong", 0.6, 4)
    [warning] = warnings(read(tmp_path / "wrong"))
    if write not in (gym_rollouts, hal_upload, healthbench_results):
        assert warning.startswith("4 runs, but relix read 3")
    if write is not tau2_results:
        assert "0.6, but the runs that relix read give" in warning and " 0.5 (" in warning


def test_a_warning_gives_both_figures():
    assert warnings(read(CASES / "inspect-custom-numbers.json")) == [
        "accuracy 0.5, but the runs that relix read give a mean score of 1 (accuracy 0.75; "
        "4 graded, 0 error, 0 excluded)"]
