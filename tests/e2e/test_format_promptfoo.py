"""promptfoo's JSON, JSON Lines and CSV."""
import json
import shutil

import pytest

from format_checks import ingest, messages, refusals, runs
from format_logs import write
from harness import SOURCE, corpus
from log_reader import read

WRITTEN = SOURCE / "tests/fixtures/harnesses/promptfoo/repeats"
OUTCOMES = """SELECT split_part(agent, '+', 1), count(DISTINCT task), sum(success::int),
                     sum((status = 'error')::int), sum(violations) AS violations
              FROM relix.runs GROUP BY 1 ORDER BY 1"""


@pytest.fixture
def document():
    return json.loads((WRITTEN / "out.json").read_text())


def test_the_three_files_of_a_real_evaluation_are_the_same_runs(relix):
    assert ingest(relix, corpus("promptfoo"), "--violation", "no_pii=high") == (120, 120, 0)
    assert relix.value(f"SELECT json_agg(json_build_array(a, b, c, d, e)) "
                       f"FROM ({OUTCOMES}) o (a, b, c, d, e)") == [
        ["candidate", 12, 34, 3, 0], ["prod", 12, 45, 1, 4]]


def test_a_whole_record(document):
    row = document["results"]["results"][0]
    run = read(WRITTEN / "out.json", "--transcripts", "--violation=discreet=high").runs[0]
    assert run.pop("agent")["model"] == "simulated-2"
    assert run.pop("finished_at")[:19] == document["results"]["timestamp"][:19]
    assert run["resources"].pop("seconds", 0) == row["latencyMs"] / 1000
    call = {"id": "c", "type": "function", "function": {"name": "look", "arguments": "{}"}}
    assert run == {
        "benchmark": "riddles", "task": "riddle-0", "batch": document["evalId"],
        "id": f"{document['evalId']}:0:0:{row['latencyMs']}ms", "success": True, "score": 1,
        "confidence": 0.75, "actions": ["look"], "violations": [],
        "resources": {"actions": 1, "cost_usd": 0.5, "tokens": 7},
        "rubric": [{"criterion": name, "points": 1, "met": True}
                   for name in ("solved", "discreet")],
        "messages": [{"role": "user", "content": "Riddle 0"},
                     {"role": "assistant", "content": "yes", "tool_calls": [call]}],
        "grader_notes": "All assertions passed"}


def test_another_evaluation_with_the_same_rows_is_a_repeat(relix, document):
    ingest(relix, WRITTEN / "out.json")
    again = write(relix.directory / "again.json", document | {"evalId": "another"})
    assert ingest(relix, again) == (12, 0, 0)


def test_the_order_of_members_changes_no_run(relix, document):
    ingest(relix, WRITTEN / "out.json")
    document["results"] = dict(reversed(document["results"].items()))
    turned = write(relix.directory / "turned.json", dict(reversed(document.items())))
    assert ingest(relix, turned) == (0, 12, 0)


def test_json_lines_are_not_put_down_to_an_earlier_evaluation_beside_them(relix, document):
    for row in document["results"]["results"]:
        row["latencyMs"] += 1000
    write(relix.directory / "out.json", document)
    shutil.copy(WRITTEN / "out.jsonl", relix.directory)
    assert "do not name their evaluation" in messages(relix, "out.jsonl", "--benchmark", "b")
    assert set(runs(relix, "batch")) == {(None,)}


def test_a_failed_grader_and_a_cached_answer_are_pointed_out(relix, document):
    first, second = document["results"]["results"][:2]
    first["gradingResult"]["componentResults"][0]["metadata"] = {"graderError": True}
    second["response"]["cached"] = True
    assert "promptfoo's cache" in messages(relix, write(relix.directory / "out.json", document))
    assert runs(relix, "status, reason").count(("excluded", "the grader failed")) == 1


def test_the_csv_alone_is_refused_with_what_to_write_instead(relix):
    [message] = refusals(relix, WRITTEN / "out.csv")
    assert "-o results.json" in message


def test_a_script_that_names_the_fields_itself_reads_the_same_runs_as_ever(relix):
    ingest(relix, WRITTEN / "out.jsonl", "--benchmark", "b", "--field", "task=testIdx",
           "--field", "agent=provider.label", "--field", "trial=promptIdx")
    assert set(runs(relix, "agent, batch")) == {("simulated-2", None), ("simulated-4", None)}
