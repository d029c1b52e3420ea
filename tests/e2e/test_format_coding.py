"""MLE-bench, LiveCodeBench and Terminal-Bench 1."""
import subprocess

import pytest

from format_checks import ingest, messages, refusals, runs
from format_logs import write
from harness import SOURCE, corpus, record
from log_reader import read

TERMINAL_BENCH = SOURCE / "tests/fixtures/harnesses/terminal_bench/run"


def test_mle_benchs_real_reports_give_the_leaderboards_figures(relix):
    assert " states " not in messages(relix, corpus("mle-bench"), "--agent", "a")
    metrics = relix.result("--replicates", 100)["metrics"]
    assert [metrics[name]["value"] for name in ("accuracy", "pass_at_3", "pass_hat_3")] == (
        pytest.approx([98 / 225, 38 / 75, 25 / 75]))
    ingest(relix, corpus("mle-bench"), "--agent", "b", "--scorer", "above_median")
    assert relix.value("SELECT sum(success::int) FROM relix.runs WHERE agent = 'b'") == 116


def grading_report(day, medal):
    report = {"competition_id": "c", "score": 0.02, "any_medal": medal, "gold_medal": False,
              "submission_path": "s.csv", "created_at": f"2026-03-0{day}T10:00:00"}
    return {"total_runs": 1, "total_medals": int(medal), "competition_reports": [report]}


def test_a_whole_record_of_mle_bench(tmp_path):
    path = write(tmp_path / "grading_report.json", grading_report(1, True))
    assert read(path, "--agent=a").runs == [{
        "agent": "a", "benchmark": "mle-bench", "task": "c", "id": "2026-03-01T10:00:00",
        "finished_at": "2026-03-01T10:00:00Z", "success": True}]


def test_a_second_grading_is_no_repeat_but_another_group_is(relix):
    write(relix.directory / "runs/one/1_grading_report.json", grading_report(1, True))
    write(relix.directory / "runs/one/2_grading_report.json", grading_report(2, False))
    write(relix.directory / "runs/two/3_grading_report.json", grading_report(3, False))
    assert ingest(relix, "runs", "--agent", "a") == (2, 0, 1)
    assert runs(relix, "success") == [(False,), (False,)]
    assert "which has: any_medal" in refusals(relix, "runs", "--agent", "a", "--scorer", "score")[0]


def test_livecodebenchs_real_file_gives_its_counts(relix):
    assert ingest(relix, corpus("livecodebench")) == (880, 0, 0)
    rows = relix.sql("SELECT tags ->> 'difficulty', sum(success::int), count(*) FROM relix.runs "
                     "WHERE agent LIKE 'O1-Mini%%' GROUP BY 1 ORDER BY 1")
    assert [tuple(row.values()) for row in rows] == [
        ("easy", 265, 279), ("hard", 94, 270), ("medium", 243, 331)]


def test_each_answer_of_livecodebench_is_a_whole_record(tmp_path):
    problem = {"question_id": "1_A", "contest_id": "1", "difficulty": "easy", "platform": "p",
               "contest_date": "2023-08-21T00:00:00",
               "question_content": "Sort.", "output_list": ["no", "sorted"],
               "graded_list": [False, True], "metadata": ["Wrong answer", "{}"]}
    write(tmp_path / "wren/Scenario.codegeneration_2_0.2.json", [problem])
    write(tmp_path / "wren/Scenario.codegeneration_2_0.2_eval_all.json", [problem])
    first, second = read(tmp_path, "--transcripts").runs
    assert first.pop("agent")["settings"] == {"temperature": 0.2}
    assert (first.pop("id")[-2:], second["id"][-2:], second["success"]) == (":0", ":1", True)
    assert first == {
        "benchmark": "livecodebench", "task": "1_A", "group": "1", "trial": 0, "success": False,
        "task_released": "2023-08-21",
        "tags": {"difficulty": "easy", "platform": "p"}, "grader_notes": "Wrong answer",
        "messages": [{"role": "user", "content": "Sort."}, {"role": "assistant", "content": "no"}]}


def test_a_whole_record_of_terminal_bench():
    assert read(TERMINAL_BENCH).runs[0] == {
        "agent": {"name": "terminus/simulated", "model": "simulated", "scaffold": "terminus"},
        "benchmark": "riddles@0.1.1", "task": "riddle-0", "id": "riddle-0.1-of-2.night-1",
        "trial": 1, "batch": "night-1", "success": True, "score": 1,
        "rubric": [{"criterion": "test_a", "points": 1, "met": True}],
        "finished_at": "2026-03-01T10:01:00Z", "resources": {"seconds": 30, "tokens": 7}}


def test_trials_are_the_runs_of_the_summary_and_one_without_a_verdict_failed(relix):
    copy = relix.directory / "run"
    # Under `make distcheck` the source is read-only.
    subprocess.run(["cp", "-r", "--no-preserve=mode", TERMINAL_BENCH, copy], check=True)
    write(copy / "riddle-0/riddle-0.1-of-2.night-1/agent-logs/forged.json", record())
    assert ingest(relix, copy) == (4, 0, 0)
    (copy / "results.json").unlink()
    assert ingest(relix, copy) == (0, 4, 0)
    assert ("error", "test_timeout") in runs(relix, "status, reason")
