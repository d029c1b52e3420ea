"""CSV and TSV as spreadsheets save them, and other people's files through --field."""
import pytest

from harness import record
from log_reader import read

CLEAN = ("agent,benchmark,task,trial,success,confidence,resources.tokens,actions,finished_at\n"
         "a,b,t1,0,true,0.25,1200,search book,2025-03-31\n"
         "a,b,t1,1,false,,30,,2025-04-01\n")
RUNS = [record(confidence=0.25, resources={"tokens": 1200}, actions=["search", "book"],
               finished_at="2025-03-31T00:00:00Z"),
        record("t1", 1, False, resources={"tokens": 30}, finished_at="2025-04-01T00:00:00Z")]
HEADER, *ROWS = CLEAN.splitlines(keepends=True)
SAVED = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "german": CLEAN.replace(",", ";").replace("0.25", "0,25").replace("1200", "1.200")
    .replace("2025-03-31", "31.03.2025").replace("2025-04-01", "01.04.2025"),
    "american": CLEAN.replace("0.25", '"25.0%"').replace("1200", '"1,200"')
    .replace("2025-03-31", "3/31/2025").replace("2025-04-01", "4/1/2025"),
    "headings": HEADER.title().replace("_", " ") + "".join(ROWS),
    "words": CLEAN.replace("true", "PASS").replace("false", "No").replace(",,30", ",N/A,30"),
    "title": "Nightly results, March\n\n" + HEADER + ",,,,\n" + "\n".join(ROWS) + "\n\n",
    "padded": CLEAN.replace(",", " , ").replace("\n", ",,\n"),
    "joined": HEADER + ROWS[0] + HEADER + ROWS[1].rstrip(),
    "json cell": CLEAN.replace("search book", '"[""search"", ""book""]"'),
    "python cell": CLEAN.replace("search book", "\"['search', 'book']\""),
    "arrows": CLEAN.replace("search book", "search -> book"),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_runs(way):
    found = read(SAVED[way])
    assert (found.runs, found.rejects, found.notices) == (RUNS, [], [])


def test_a_table_and_json_lines_are_the_same_runs_to_the_store(relix):
    assert relix.ingest(RUNS)["accepted"] == 2
    assert relix.json("ingest", relix.write("runs.csv", SAVED["german"]))["duplicates"] == 2


def test_parts_of_the_agent_and_benchmark_are_columns():
    found = read("agent.model,agent,agent.settings.top_p,benchmark,benchmark.version,task,id,score,"
                 "tags.level,violations\nm,a,0.5,b,2,007,r,1,hard,[]\n")
    assert found.run == {"agent": {"name": "a", "model": "m", "settings": {"top_p": 0.5}},
                         "benchmark": "b@2", "task": "007", "id": "r", "success": True, "score": 1,
                         "tags": {"level": "hard"}, "violations": []}


def test_what_is_ambiguous_or_broken_is_rejected_with_its_line():
    found = read((HEADER + 'a,b,"two\r\nlines",0,1,,,,\r\n'
                  'a,b,t2,0,1,,"1,200",,\r\n'
                  "a,b,t3,0,1,,,,01/02/2025\r\n"
                  "a,b,t4,0,1,0,5,,,2025-01-01\r\n"
                  "a,b,caf\xe9,0,1,,,,\r\n"
                  'a,b,"t6,0,1,,,,\r\n').encode("latin-1"))
    assert found.lines == [2]
    assert found.faults == [
        (4, "resources: tokens: the mark in '1,200' may be for decimals or for thousands; remove "
            "it, or add a fourth decimal"),
        (5, "finished_at: '01/02/2025' may have its day or its month first; write it as "
            "YYYY-MM-DD"),
        (6, "the row has 10 cells and the header 9; put a cell that holds ',' in double quotes"),
        (7, "the text is not UTF-8; save the file as UTF-8"),
        (8, "a quote is never closed; what follows was not read")]


def test_among_semicolons_a_dot_is_not_guessed_at():
    table = "agent;benchmark;task;trial;score;tags.region\na;b;t;0;1.125;NA\n"
    assert "may be for decimals or for thousands" in read(table).faults[0][1]
    run = read(table + "a;b;t;1;0.5;EU\n").runs[0]
    assert (run["score"], run["tags"]) == (1.125, {"region": "NA"})


def test_a_count_is_not_taken_for_the_name_of_an_action():
    table = "agent,benchmark,task,trial,success,actions\na,b,t1,0,1,5\na,b,t1,1,1,2fa\n"
    found = read(table)
    assert found.faults == [(2, "actions: expected names, not a number; for a count, name the "
                                "column resources.actions")]
    assert [run["actions"] for run in found.runs] == [["2fa"]]
    assert read(table.replace("actions", "resources.actions")).runs == [
        record(resources={"actions": 5})]


def test_rows_that_an_open_quote_swallows_are_not_lost_in_silence():
    found = read('agent,benchmark,task,trial,success,note\n'
                 'a,b,t1,0,1,"oops\na,b,t2,0,1,\na,b,t3,0,1,"fine"\na,b,t4,0,1,5" disk\n')
    assert found.lines == [5]
    assert found.faults == [(2, "a quote is not closed, so the rows after it became part of one "
                                "cell and were not read")]


def test_utf_16_and_a_doubled_column_are_explained():
    assert read(CLEAN.encode("utf-16")).faults == [
        (0, "unknown format: it is UTF-16; save it as UTF-8")]
    assert read("task,Success,success\nt,1,0\n").faults == [
        (0, "the header has two columns for success")]


FOREIGN = {"alias": "a", "case": {"id": 7}, "run.id": "r", "status": "done", "cost": 0.5,
           "result": {"ok": "yes", "log": "long"}, "steps": [{"tool": "x"}, {}, {"tool": "y"}]}


def test_any_json_lines_are_read_through_field(relix):
    path = relix.write("other.jsonl", [FOREIGN])
    [refusal] = relix.json("ingest", path, status=1)["rejected"]
    assert "JSON with the fields alias, case," in refusal["message"]

    fields = ["agent=alias", "task=case.id", "id=run.id", "success=result.ok", "status=",
              "actions=steps[].tool", "tags.last=steps[-1].tool", "resources.cost_usd=cost"]
    options = ["--benchmark=b", *(f"--field={field}" for field in fields)]
    found = read(path, *options)
    assert found.run == {"agent": "a", "benchmark": "b", "task": "7", "id": "r", "success": True,
                         "actions": ["x", "y"], "tags": {"last": "y"},
                         "resources": {"cost_usd": 0.5}}
    assert found.notices == []
    assert relix.json("ingest", path, *options)["accepted"] == 1


def test_any_table_is_read_through_field():
    found = read("Report\nModel;Case No.;Try;OK?\nm;5;2;yes\n", "--benchmark=b",
                 "--field=agent.model=model", "--field=task=Case No.", "--field=trial=try",
                 "--field=success=OK?")
    assert found.run == record("5", 2, agent={"name": "m", "model": "m"})


def test_a_path_that_leads_nowhere_is_pointed_out():
    found = read([record()], "--field=confidence=result.certainty")
    assert found.notices == ["--field confidence=result.certainty matched no record of a log"]
