"""Inspect AI logs."""
import json
import zipfile

import format_logs as logs
from format_checks import agents_by_task, ingest, messages, refusals, runs
from format_logs import inspect_header as header
from format_logs import inspect_sample as sample


def write(relix, samples, head=None, name="log.eval", **options):
    return logs.write_eval(relix.directory / name, head or header(), samples, **options)


def test_a_sample_becomes_a_run(relix):
    ingest(relix, write(relix, [sample(7, 2)], header(task_version=3)))
    assert runs(relix, "agent, benchmark, task, trial, success, actions, resources") == [
        ("react/acme/wren-1", "chores@3", "7", 2, True, ["ls", "cat"],
         {"actions": 2, "tool_errors": 1, "model_calls": 1, "tokens": 120, "cost_usd": 0.25,
          "seconds": 4})]


def test_values_become_numbers_as_in_inspect(relix):
    values = ["C", "P", "I", "N", "Yes", "FALSE", True, "0.25", -2, "c", float("nan"), None]
    log = write(relix, [sample("a", epoch, value) for epoch, value in enumerate(values)])
    assert "they count as 0" in messages(relix, log, "--threshold", "0.5")
    assert runs(relix, "score, success") == [
        (1, True), (0.5, True), (0, False), (0, False), (1, True), (0, False), (1, True),
        (0.25, False), (-2, False), (0, False), (None, None), (None, None)]


def test_errors_fail_and_what_was_no_attempt_is_excluded(relix):
    ingest(relix, write(relix, [
        sample("a", scores=None, error={"message": "RuntimeError('disk')"}),
        sample("b", scores=None, error={"message": "CancelledError('scope')"}),
        sample("c", invalidation={"author": "x"}),
        sample("d", scores={}),
        sample("e", limit={"type": "token"}),
        sample("f", error={"message": "RuntimeError('but scored')"})]))
    assert runs(relix, "status, reason") == [
        ("error", "RuntimeError"), ("excluded", "cancelled"),
        ("excluded", "invalidated until retried"),
        ("excluded", "unscored"), ("graded", "token limit"), ("graded", None)]


def test_the_headline_scorer_is_the_default_and_scorer_picks_another(relix):
    scores = {"length": {"value": 9}, "panel": {"value": {"tone": 0.25, "facts": 0.5}}}
    results = {"scores": [{"scorer": "panel", "name": "facts"}, {"scorer": "panel", "name": "tone"},
                          {"scorer": "length", "name": "length"}]}
    log = write(relix, [sample("a", scores=scores)], header() | {"results": results})
    assert "scored by panel.facts; --scorer picks among: panel.facts, panel.tone, length" in (
        messages(relix, log, "--benchmark", "default"))
    for scorer in ("length", "panel", "panel.tone", "tone"):
        ingest(relix, log, "--scorer", scorer, "--benchmark", scorer)
    assert dict(runs(relix, "benchmark, score")) == {
        "default": 0.5, "length": 9, "panel": 0.5, "panel.tone": 0.25, "tone": 0.25}
    assert refusals(relix, log, "--scorer", "tones") == [
        "--scorer tones is not in this log, which has: panel.facts, panel.tone, length"]


def test_a_log_that_grows_is_retried_rescored_and_edited_counts_each_run_once(relix):
    failed = sample("b", scores=None, error={"message": "TimeoutError()"})
    assert ingest(relix, write(relix, [sample("a")], finished=False)) == (1, 0, 0)
    assert ingest(relix, write(relix, [sample("a"), failed])) == (1, 1, 0)

    retry = header({"config": {"max_connections": 2, "timeout": 900}}, run_id="R2")
    assert ingest(relix, write(relix, [sample("a"), sample("b", uuid="new")], retry,
                               "retry.eval")) == (0, 1, 1)
    ingest(relix, write(relix, [sample("a", value="I"), sample("b", invalidation={})], retry))
    assert runs(relix, "task, status, success") == [("a", "graded", False), ("b", "excluded", None)]


def test_a_retry_takes_the_place_of_an_invalidated_sample_in_any_order(new_relix):
    versions = [sample("a"), sample("a", invalidation={}),
                sample("a", value="I", completed_at="2030-01-01T00:00:00+00:00")]
    for order in (versions, versions[::-1]):
        relix = new_relix()
        for version in order:
            ingest(relix, write(relix, [version]))
        assert runs(relix, "status, success") == [("graded", False)]


def test_separate_evaluations_are_further_trials(relix):
    write(relix, [sample("a")], name="logs/1.eval")
    write(relix, [sample("a")], header(task_id="T2"), "logs/2.eval")
    for run_id in ("R1", "R2"):  # as R's vitals writes them
        write(relix, [sample("a", uuid=None)], header(task_id="V", run_id=run_id),
              f"logs/{run_id}.eval")
    assert ingest(relix, "logs") == (4, 0, 0)
    assert agents_by_task(relix) == [["a"] * 4]


def test_the_later_of_two_members_wins_and_chunks_are_not_runs(relix):
    log = write(relix, [sample("a", value="I"), sample("x/y"), sample("a")])
    with zipfile.ZipFile(log, "a") as archive:
        archive.writestr("samples/b_epoch_1/sample.json", json.dumps(sample("b", events=None)))
        archive.writestr("samples/b_epoch_1/metadata.json", json.dumps({"id": "no", "epoch": 1}))
    assert ingest(relix, log) == (3, 0, 0)
    assert runs(relix, "task, success") == [("a", True), ("b", True), ("x/y", True)]


def test_actions_come_from_nested_events_or_else_from_messages(relix):
    nested = [{"event": "tool", "function": "delegate",
               "events": [{"event": "tool", "function": "grep"}]}]
    said = [{"role": "assistant", "tool_calls": [{"id": "1", "function": "edit"}]},
            {"role": "tool", "tool_call_id": "1", "error": {"type": "parsing"}}]
    ingest(relix, write(relix, [
        sample("a", events=nested, messages=said),
        sample("b", events=[], messages=said),
        sample("c", events=None, transcript={"events": nested}),
        sample("d", events=[{"event": "model", "tools": [{}]}]),
        sample("e", events=[{"event": "model", "tools": []}])]))
    assert runs(relix, "actions, resources -> 'tool_errors'") == [
        (["delegate", "grep"], 0), (["edit"], 1), (["delegate", "grep"], 0), ([], 0), (None, None)]


def step(solver="react", **params):
    return {"steps": [{"solver": solver, "params": params}]}


def test_agents_that_behave_differently_are_not_merged(relix):
    outside = {"model": "none/none"}
    headers = [
        header(), header(model="acme/wren-2"), header(model="other/wren-1"),
        header(step("generate")), header(step(prompt="Be brief")), header(step(prompt="Be long")),
        header({"config": {"temperature": 0.5}}), header(config={"message_limit": 9}),
        header(model_args={"thinking": True}), header(task_args={"hints": True}),
        header(solver="pkg/mine", solver_args={"depth": 2}),
        header(model_roles={"planner": {"model": "acme/wren-2"}}),
        header(model_args={"model_path": "/models/a"}),
        header(model_args={"model_path": "/models/b"}),
        header(step(agent_url="http://localhost:1"), **outside),
        header(step(agent_url="http://localhost:2"), **outside)]
    for at, head in enumerate(headers):
        write(relix, [sample(at)], head, f"logs/{at}.eval")
    assert "names no model" in messages(relix, "logs")
    assert len(agents_by_task(relix)) == len(headers)


def test_an_agent_is_not_split_by_what_is_incidental(relix):
    def tools(instance):
        return [{"type": "tool", "name": "browser", "params": {"instance": instance}}]

    headers = [
        header(step(tools=tools("a"))),
        header(step(tools=tools("b"), attempts=1, prompt=None), packages={"inspect_ai": "0.4"}),
        header(step(tools=tools("a")) | {"config": {"max_connections": 3, "max_retries": 1}},
               config={"epochs": 9, "limit": 3, "max_tasks": 2}),
        header(step(tools=tools("a")), task_args={"data_dir": "/home/x", "judge_model": "j"},
               model_args={"api_key": logs.KEY}, model_roles={"grader": {"model": "acme/j"}}),
        header(step(tools=tools("a")), task_args={"epochs": 4, "limit": 10})]
    for at, head in enumerate(headers):
        write(relix, [sample(at)], head, f"logs/{at}.eval")
    ingest(relix, "logs")
    assert agents_by_task(relix) == [["0", "1", "2", "3", "4"]]


def test_confidence_is_used_once_its_scale_or_path_is_given(relix):
    scores = {"match": {"value": "C", "metadata": {"confidence": 80}}}
    log = write(relix, [sample("a", scores=scores, metadata={"sure": 0.25})])
    assert "--confidence-scale 100" in messages(relix, log, "--benchmark", "none")
    ingest(relix, log, "--benchmark", "scale", "--confidence-scale", "100")
    ingest(relix, log, "--benchmark", "path", "--field", "confidence=metadata.sure")
    assert dict(runs(relix, "benchmark, confidence")) == {"none": None, "scale": 0.8, "path": 0.25}


def test_an_eval_sets_listings_are_skipped(relix):
    write(relix, [sample("a")], name="set/log.eval")
    logs.write(relix.directory / "set/logs.json", {"log.eval": header()})
    logs.write(relix.directory / "set/listing.json", {"log.eval": {"task_id": "T1"}})
    logs.write(relix.directory / "set/eval-set.json", {"eval_set_id": "S", "tasks": []})
    assert ingest(relix, "set") == (1, 0, 0)


def test_what_cannot_be_read_is_refused_with_its_cause(relix):
    newer = logs.write(relix.directory / "new.json",
                       header() | {"version": 3, "samples": [sample("a")]})
    with zipfile.ZipFile(relix.directory / "other.zip", "w") as archive:
        archive.writestr("notes.txt", "x")
    half = relix.write("half.eval", write(relix, [sample("a")]).read_bytes()[:-200])
    *known, cut = refusals(relix, newer, "other.zip", half)
    assert known == [
        "this Inspect log has version 3; relix reads up to 2",
        "this zip archive is not an Inspect .eval log; unpack it, and name the directory"]
    assert "zip" in cut
    assert runs(relix, "task") == []


def test_a_workbook_is_told_to_become_a_table_and_another_zip_to_be_unpacked(relix):
    for name, member, advice in [("runs.xlsx", "xl/workbook.xml", "save it as CSV"),
                                 ("runs.ods", "content.xml", "save it as CSV"),
                                 ("logs.zip", "runs.jsonl", "unpack it")]:
        with zipfile.ZipFile(relix.directory / name, "w") as archive:
            archive.writestr(member, "")
        [message] = refusals(relix, name)
        assert advice in message
