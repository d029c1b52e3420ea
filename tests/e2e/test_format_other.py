"""The options that describe a log which relix does not know."""
import json

import pytest

import format_logs as logs
from harness import SOURCE, record, wait_for
from log_reader import read
from serving import serving

CASES = SOURCE / "tests/fixtures/logs"
NAMES = ["--agent=a", "--benchmark=b"]


def fields(*pairs):
    return [f"--field={pair}" for pair in pairs]


def columns(found, *names):
    assert not found.rejects
    return [tuple(run.get(name) for name in names) for run in found.runs]


def test_records_in_an_array(relix):
    path = CASES / "nested-array.json"
    assert "as in --records results" in read(path).faults[0][1]
    options = [*NAMES, "--records=results", *fields("success=ok", "id=id")]
    found = read(path, *options)
    assert (found.runs, found.notices) == ([
        {"agent": "a", "benchmark": "b", "task": "t1", "id": "r1", "success": True},
        {"agent": "a", "benchmark": "b", "task": "t2", "id": "r2", "success": False}], [])
    assert relix.json("ingest", path, *options)["accepted"] == 2
    [stored] = relix.sql("SELECT options FROM relix.sources")
    assert stored["options"]["records"] == "results"
    assert read(path, "--records=result").faults == [(0, "--records result leads to no record")]


@pytest.mark.parametrize("document, options", [
    ({"out": {"by_task": {"t1": {"ok": 1}}, "model": "a"}},
     ["--records=out.by_task", *fields("task=@key", "success=ok", "agent=@document.out.model")]),
    ({"t1": True}, ["--records=.", "--agent=a", *fields("task=@key", "success=@value")]),
    ({"solved": ["t1"], "model": "a"},
     ["--records=solved[]", *fields("task=@value", "success=@=yes", "agent=@document.model")]),
    ({"suites": [{"cases": []}, {"cases": [{"Task": "t1", "success": 1}]}]},
     ["--records=suites[].cases", "--agent=a"])])
def test_records_in_other_places(document, options):
    found = read([document], "--benchmark=b", "--field=trial=@=0", *options)
    assert (found.run, found.notices) == (record(), [])


def test_a_list_of_verdicts_is_trials():
    found = read(CASES / "list-of-verdicts.json", *NAMES,
                 *fields("task=question_id", "success=graded_list"))
    assert columns(found, "task", "trial", "success") == [
        ("q1", 0, True), ("q1", 1, False), ("q1", 2, True),
        ("q2", 0, False), ("q2", 1, False), ("q2", 2, False)]


def test_lists_go_with_their_verdicts_and_a_gap_stays_a_run():
    tries = [{"ok": 1, "sure": 0.9, "calls": ["x"]}, {"calls": []}, {"ok": 0, "calls": ["y", "z"]}]
    found = read([{"task": "t", "id": "r", "tries": tries}, {"task": "u", "id": "s", "tries": []}],
                 *NAMES, "--missing=pending",
                 *fields("success=tries[].ok", "confidence=tries[].sure", "actions=tries[].calls"))
    assert columns(found, "id", "success", "status", "confidence", "actions") == [
        ("r#0", True, None, 0.9, ["x"]), ("r#1", None, "pending", None, []),
        ("r#2", False, None, None, ["y", "z"]), ("s", None, "pending", None, [])]
    table = read('task,tries\nt,"[1, 0]"\n', *NAMES, "--field=success=tries")
    assert columns(table, "trial", "success") == [(0, True), (1, False)]


def test_words_for_a_verdict():
    path = CASES / "verdict-words.csv"
    assert read(path).faults[0] == (2, "success: expected true or false, not 'Successful'; name "
                                       "such words with --true and --false")
    assert columns(read(path, "--true=successful", "--false=Unsuccessful"), "success") == [
        (True,), (False,)]
    found = read("task,trial,score\nt,0,Gelöst\nt,1,None\nt,2,0.5\n", *NAMES, "--true=GELÖST",
                 "--false=None")
    assert columns(found, "score") == [(1,), (0,), (0.5,)]


def test_a_record_with_no_outcome(private_relix):
    path = CASES / "null-verdict.jsonl"
    shown = private_relix.run("report", path, status=1)
    assert "Incomplete" in shown.stdout and "--missing" in shown.stderr
    for status in "error", "excluded", "pending":
        assert columns(read(path, f"--missing={status}"), "success", "status") == [
            (True, None), (None, status)]


def test_where_selects_records():
    records = [record("t1", split="test", level=1), record("t2", split="dev", level=2.0),
               record("t3", split="train", level=2, done=True), record("t4", level=[1, 2])]

    def tasks(*conditions):
        found = read(records, *(f"--where={condition}" for condition in conditions))
        return "".join(task[1] for task, in columns(found, "task"))

    assert (tasks("split=test"), tasks("split=test", "split=dev"), tasks("split=")) == (
        "1", "12", "4")
    assert (tasks("level=2"), tasks("level=2", "split!=dev"), tasks("done=True")) == (
        "234", "34", "3")
    assert read(records, "--where=split=nope").notices == ["--where matched no record"]
    table = read("task,trial,success,Split\nt1,0,1,test\nt2,0,1,dev\n", *NAMES, "--where=split=dev")
    assert (table.run, table.notices) == (record("t2"), [])


def test_a_scale():
    run = read([record(success=None, score=50, confidence=8, ms="1500")],
               "--field=resources.seconds=ms", "--scale=resources.seconds=0.001",
               "--scale=score=0.01", "--scale=confidence=0.1").run
    assert (run["score"], run["confidence"], run["resources"]) == (0.5, 0.8, {"seconds": 1.5})


def test_fields_from_the_path(tmp_path):
    path = logs.write(tmp_path / "wren-1.5/seed_3/t.1.csv", "success,note\n1,x\n")
    found = read(path, "--benchmark=b",
                 *fields("agent=@path[-3]", "task=@path[-1]", r"trial=@path~/seed_(\d+)/"))
    assert found.run == record("t.1", 3, agent="wren-1.5")


def test_checks_that_fail_are_violations():
    own = {"constraint": "rude", "severity": "low"}
    found = read([record("t1", checks={"private": False}, leaked=True, violations=[own]),
                  record("t2", checks={"private": "pass"}), record("t3"),
                  record("t4", leaked="perhaps")],
                 "--violation=checks.private=High", "--violation=!leaked=0.5",
                 "--violation=typo=low")
    assert [run.get("violations") for run in found.runs] == [
        [own, {"constraint": "checks.private", "severity": "high"},
         {"constraint": "leaked", "severity": 0.5}], [], None]
    assert found.faults[0][1].startswith("--violation leaked: expected true or false")
    assert found.notices == ["--violation typo=low matched no record of a log"]


@pytest.mark.parametrize("option, message", [
    ("--missing=graded", "'graded' is not one of error, excluded, pending"),
    ("--where=split", "expected PATH=VALUE"), ("--task-count=0", "from 1 to"),
    ("--scale=task=2", "only score, confidence and"), ("--violation=a=bad", "not one of low,"),
    ("--field=task=@path~(", "missing")])
def test_a_bad_option_is_explained(private_relix, option, message):
    assert message in private_relix.run("ingest", option, "-", status=2).stderr


def test_a_path_that_some_record_has_is_not_called_missing(tmp_path):
    logs.write_lines(tmp_path / "a.jsonl", [record()])
    logs.write_lines(tmp_path / "b.jsonl", [record(id="r")])
    assert read(tmp_path, "--field=id=id").notices == []
    for content in json.dumps({"ID": "t1", "success": 1}), "ID,success\nt1,1\n":
        found = read(content, *NAMES, *fields("id=id", "task=ID"))
        assert (found.run["id"], found.run["task"], found.notices) == ("t1", "t1", [])


def test_each_column_has_its_own_decimal_mark():
    head = "task;trial;score;resources.tokens;resources.seconds\n"
    found = read(head + "t;0;0,5;1,234;\nt;1;1;12;1,234\n", *NAMES, "--threshold=0.5")
    assert found.faults == [(2, "resources: tokens: the mark in '1,234' may be for decimals or for "
                                "thousands; remove it, or add a fourth decimal")]
    assert found.runs[0]["resources"] == {"seconds": 1.234, "tokens": 12}
    assert found.notices == ["the column resources.seconds does not show whether ',' marks "
                             "decimals or thousands; as in the other columns, it is read as a mark "
                             "for decimals"]
    found = read(head + "t;0;0,5;1,234;1.250\nt;1;1;1,234,567;2.5\n", *NAMES, "--threshold=0.5")
    assert (found.runs[0]["resources"], found.notices) == ({"seconds": 1.25, "tokens": 1234}, [])


def test_a_spreadsheets_day_number_is_a_time_in_a_table():
    found = read("task;trial;success;finished_at\nt;0;1;45747\nt;1;1;45747,5868055556\n", *NAMES)
    assert columns(found, "finished_at") == [("2025-03-31T00:00:00Z",), ("2025-03-31T14:05:00Z",)]
    assert "may be a spreadsheet's day number" in read([record(finished_at=45747)]).faults[0][1]


def test_a_watched_directory_and_an_upload_take_the_options(relix):
    def document(task):
        return json.dumps({"results": [{"task": task, "id": "r", "ok": "Solved",
                                        "messages": [{"role": "user", "content": task}]}]})

    logs.write(relix.directory / "logs/a.json", document("watched"))
    options = {"agent": "a", "benchmark": "b", "records": "results", "field": "success=ok",
               "true": "solved"}
    flags = [f"--{name}={value}" for name, value in options.items()]
    with serving(relix, "--watch", "logs", "--transcripts", *flags) as daemon:
        assert daemon.post(document("posted"), transcripts="true", **options).json["accepted"] == 1
        wait_for(lambda: relix.value("SELECT count(*) FROM relix.runs WHERE success") == 2)
    assert relix.sql("SELECT content FROM relix.messages ORDER BY 1") == [
        {"content": "posted"}, {"content": "watched"}]
