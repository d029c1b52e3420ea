"""lm-evaluation-harness and lighteval."""
import math

import pytest

from format_checks import ingest, messages, need_duckdb, refusals, runs
from harness import SOURCE, corpus
from log_reader import read

WRITTEN = SOURCE / "tests/fixtures/harnesses"
MEANS = "SELECT array_agg(mean ORDER BY mean) FROM (SELECT avg(success::int)::float8 AS mean " \
        "FROM relix.runs GROUP BY agent) means"


def test_real_samples_of_two_models_say_that_they_are_cut_down(relix):
    said = messages(relix, corpus("lm-eval"))
    assert "states 100 runs, but relix read 3" in said and "0.75" in said
    assert relix.value(MEANS) == pytest.approx([1 / 3, 2 / 3])


def test_a_whole_record_of_lm_eval():
    [path] = (WRITTEN / "lm_eval/choices").rglob("samples_*")
    stamp = path.stem.split("_")[-1]
    run = read(path, "--transcripts").runs[1]
    assert run.pop("confidence") == pytest.approx(1 / (1 + math.exp(-1)))
    assert run.pop("finished_at")[:19].replace(":", "-") == stamp[:19]
    assert run == {
        "agent": {"name": "simulated", "model": "simulated"}, "benchmark": "riddles", "task": "1",
        "trial": 0, "batch": stamp, "success": True, "score": 1,
        "messages": [{"role": "user", "content": "Riddle 1"}], "grader_notes": "target: 0"}


@pytest.mark.parametrize("scorer, mean", [
    ("exact_match", 0.25), ("strict", 0.25), ("loose", 1), ("exact_match,loose", 1)])
def test_filters_grade_the_same_answers_so_one_is_read(relix, scorer, mean):
    assert ingest(relix, WRITTEN / "lm_eval/filters", "--scorer", scorer) == (4, 0, 0)
    assert relix.value(MEANS) == [mean]


def test_a_first_question_with_no_score_costs_only_itself():
    rows = [{"doc_id": at, "doc": {"level": "easy"}, "resps": [], "filtered_resps": [],
             "metrics": ["em"], "em": score} for at, score in enumerate([math.nan, "1.0", 0])]
    found = read(rows, "--agent=a", "--benchmark=b", "--field=tags.level=doc.level").runs
    assert [(run.get("status"), run.get("success"), run["tags"]["level"]) for run in found] == [
        ("excluded", None, "easy"), (None, True, "easy"), (None, False, "easy")]


def test_an_unknown_filter_is_refused_with_those_that_there_are(relix):
    [message] = refusals(relix, WRITTEN / "lm_eval/filters", "--scorer", "lax")
    assert message.endswith("its filters are: strict, loose")


def test_real_details_of_lighteval(relix):
    need_duckdb()
    assert " states " not in messages(relix, corpus("lighteval"))
    assert runs(relix, "benchmark, task, success, confidence IS NOT NULL") == [
        ("squad_v2|0", "3506", False, False), ("anli:r1|0", "507", False, True),
        ("squad_v2|0", "5230", False, False), ("anli:r1|0", "776", False, True)]


def test_a_whole_record_of_lighteval():
    need_duckdb()
    [path] = (WRITTEN / "lighteval").rglob("*.parquet")
    run = min(read(path, "--transcripts").runs, key=lambda run: run["task"])
    assert 0.5 <= run.pop("confidence") < 1 / (1 + math.exp(-1))
    assert run.pop("success") == run.pop("score")
    assert run.pop("finished_at")[:19].replace(":", "-") == path.parent.name[:19]
    assert run.pop("agent")["model"] == "lab/simulated"
    assert run == {"benchmark": "riddles|0", "task": "0", "trial": 0, "batch": path.parent.name,
                   "messages": [{"role": "user", "content": "Riddle 0"}]}


def test_a_broken_parquet_file_is_refused_with_duckdbs_cause(relix):
    need_duckdb()
    [message] = refusals(relix, relix.write("details.parquet", b"PAR1\0\0broken"))
    assert message.startswith("DuckDB cannot read this Parquet file: ")


def test_without_duckdb_the_message_says_what_to_install(relix):
    [message] = refusals(relix, WRITTEN / "lighteval/choices", env={"PATH": "/nowhere"})
    assert "pip install duckdb-cli" in message
