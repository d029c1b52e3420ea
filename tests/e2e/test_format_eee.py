"""Every Eval Ever instance rows."""
import format_logs as logs
from format_checks import agents_by_task, ingest, messages, refusals, runs
from format_logs import eee_row as row


def write(relix, rows, name="rows.jsonl"):
    return logs.write_lines(relix.directory / name, rows)


def test_repeats_of_a_sample_are_trials_also_as_the_file_grows(relix):
    rows = [row("a"), row(7, 0), row("a", 0), row("a", evaluation_id="another")]
    assert ingest(relix, write(relix, rows[:2])) == (2, 0, 0)
    assert ingest(relix, write(relix, rows)) == (2, 2, 0)
    assert runs(relix, "task, trial, success") == [
        ("7", 1, False), ("a", 1, True), ("a", 1, True), ("a", 2, False)]


def test_rows_of_other_metrics_are_not_trials(relix):
    log = write(relix, [row(task, score, evaluation_result_id=metric)
                        for task in "ab" for metric, score in [("exact", 0), ("f1", 0.5)]])
    assert "--scorer picks among: exact, f1" in messages(relix, log)
    assert runs(relix, "task, score") == [("a", 0), ("b", 0)]
    assert ingest(relix, log, "--scorer", "f1", "--threshold", "0.75") == (0, 0, 2)
    assert runs(relix, "score, success") == [(0.5, False)] * 2
    assert refusals(relix, log, "--scorer", "f2") == [
        "--scorer f2 is not in this log, which has: exact, f1"]


def test_actions_follow_the_turns_and_an_error_fails(relix):
    turns = [{"turn_idx": 3, "tool_calls": [{"name": "send"}]},
             {"turn_idx": 1, "tool_calls": [{"name": "look"}]}]
    ingest(relix, write(relix, [row("a", interaction_type="agentic", messages=turns),
                                row("b", interactions=turns), row("c", 0, error="KeyError: 3")]))
    assert runs(relix, "status, actions, tokens, seconds") == [
        ("graded", ["look", "send"], 17, 0.5), ("graded", ["look", "send"], 17, 0.5),
        ("error", None, 17, 0.5)]


def test_rows_from_inspect_draw_a_warning_and_a_merged_score_is_no_success(relix):
    log = write(relix, [row("a", 0.2, metadata={"epoch": "2", "stop_reason": ""})])
    assert "read the Inspect log instead" in messages(relix, log)
    assert runs(relix, "trial, score, success") == [(2, 0.2, False)]


def test_the_aggregate_tells_agents_of_one_model_apart(relix):
    for task, temperature in [("a", 0), ("b", 0), ("c", 1)]:
        write(relix, [row(task)], f"data/{task}_samples.jsonl")
        config = {"generation_args": {"temperature": temperature, "execution_command": task}}
        logs.write(relix.directory / f"data/{task}.json", {
            "evaluation_id": task, "model_info": {},
            "evaluation_results": [{"evaluation_name": "quiz", "generation_config": config}]})
    assert ingest(relix, "data") == (3, 0, 0)
    assert agents_by_task(relix) == [["a", "b"], ["c"]]
