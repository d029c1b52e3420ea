"""relix annotate: whose word counts, in the metrics and in SQL, and how it is taken back."""
import csv
import io
import json

import pytest
from hypothesis import given, settings, strategies as st

from harness import TAU_BENCH, corpus, jsonl, record, records
from serving import serving

LEAK = {"constraint": "leak", "severity": "high", "evidence": "the PIN"}
RUDE = {"constraint": "rude", "severity": 0.2}


def about(task="t0", trial=0, **fields):
    return {"agent": "a", "benchmark": "b", "task": task, "trial": trial, **fields}


def pending(task, trial=0, **fields):
    return about(task, trial, status="pending", **fields)


def annotate(relix, annotator, lines, *arguments, **options):
    text = jsonl(lines) if isinstance(lines, list) else lines
    return relix.json("annotate", "-", "--annotator", annotator, *arguments, input=text, **options)


def counts(receipt):
    return receipt["accepted"], receipt["duplicates"], len(receipt["rejected"])


def column(relix, name):
    return [row[name] for row in relix.sql(f"SELECT {name} FROM relix.runs ORDER BY task, trial")]


def set_graders(relix, names):
    relix.run("status", "--config", relix.write("g.conf", f"[benchmark b]\ngraders = {names}\n"))


def whose_word(result, field):
    return {row["annotator"]: row["runs"] for row in result["attribution"] if row["field"] == field}


def test_annotations_fill_grade_and_unite_alike_in_metrics_and_sql(relix):
    relix.ingest([record("t0", actions=["x"], confidence=0.9, violations=[LEAK], tags={"k": "log"}),
                  pending("t1"), pending("t2"), about("t3", status="excluded"),
                  about("t4", status="error")])
    receipt = annotate(relix, "ann", [
        about("t0", success=False, confidence=0.1, violations=[LEAK, RUDE], abstained=True,
              tags={"k": "ann", "j": "new"}),
        about("t1", rubric=[{"criterion": "c", "points": 3, "met": True},
                            {"criterion": "d", "met": False}], confidence=0.5, violations=[]),
        about("t3", success=True), about("t4", success=True)], "--threshold", 0.75)
    assert counts(receipt) == (4, 0, 0)
    assert "in 2 of the records, the success or confidence differs" in receipt["notices"][0]
    annotate(relix, "bob", [about("t0", violations=[RUDE]), about("t1", success=False)])

    assert column(relix, "status") == ["graded", "graded", "pending", "excluded", "error"]
    assert column(relix, "success") == [True, True, None, None, False]
    assert column(relix, "score") == [None, 0.75, None, None, None]
    assert column(relix, "confidence") == [0.9, 0.5, None, None, None]
    assert column(relix, "violations") == [2, 0, None, None, None]
    assert column(relix, "graded_by") == ["log", "ann", None, None, "log"]
    assert column(relix, "judged_by")[:3] == [["ann", "bob", "log"], ["ann"], None]
    assert relix.sql("SELECT tags, actions, abstained FROM relix.runs WHERE task = 't0'") == [
        {"tags": {"k": "log", "j": "new"}, "actions": ["x"], "abstained": True}]
    assert relix.sql("SELECT constraint_name AS name, annotator FROM relix.violations") == [
        {"name": "leak", "annotator": "log"}, {"name": "rude", "annotator": "ann"}]
    assert relix.value("SELECT count(*) FROM relix.revisions") == 5
    assert relix.run("sql", "-Atc", "SELECT judged_by, violations, tags FROM relix.runs "
                     "WHERE task = 't0'").stdout == '{ann,bob,log}|2|{"j": "new", "k": "log"}\n'

    result = relix.result()
    values = {name: figure["value"] for name, figure in result["metrics"].items()}
    assert values["accuracy"] == pytest.approx(2 / 3) and values["compliance"] == 0.5
    assert values["brier"] == pytest.approx(1 - (0.1**2 + 0.5**2) / 2)
    assert whose_word(result, "success") == {"ann": 1, "log": 2}
    assert whose_word(result, "violations") == {"ann": 2, "bob": 1, "log": 1}

    set_graders(relix, "bob, ann")
    assert column(relix, "success") == [False, False, None, None, True]
    assert column(relix, "graded_by") == ["ann", "bob", None, None, "ann"]
    assert column(relix, "tags")[0] == {"k": "ann", "j": "new"}
    assert relix.result()["metrics"]["accuracy"]["value"] == pytest.approx(1 / 3)
    set_graders(relix, "bob\ngraders = log, ann")
    assert column(relix, "success") == [True, False, None, None, False]


def test_an_overturned_grade_takes_the_logs_score_with_it(relix):
    relix.ingest([record("t0", score=1), record("t1", score=1)])
    set_graders(relix, "ann")
    annotate(relix, "ann", [about("t0", success=False), about("t1", success=True)])
    assert column(relix, "score") == [None, 1]
    assert relix.result()["metrics"]["mean_score"]["value"] == 0.5


@pytest.fixture(scope="module")
def one_run(new_module_relix):
    relix = new_module_relix()
    relix.ingest([pending("t0")])
    return relix


@settings(max_examples=6)
@given(st.lists(st.lists(st.fixed_dictionaries(
    {"annotator": st.sampled_from(["ann", "bob"]), "success": st.booleans()},
    optional={"confidence": st.sampled_from([0.25, 0.75])}), min_size=1, max_size=5), min_size=1,
    max_size=3))
def test_the_latest_word_of_who_spoke_first_stands(one_run, files):
    one_run.sql("TRUNCATE relix_store.annotations, relix_store.annotated_values")
    words = {"success": {}, "confidence": {}}
    for lines in files:
        new = 0
        for line in lines:
            said = [field for field in words if field in line]
            new += any(words[field].get(line["annotator"]) != line[field] for field in said)
            for field in said:
                words[field][line["annotator"]] = line[field]
        receipt = one_run.json("annotate", "-", input=jsonl(about(**line) for line in lines))
        assert counts(receipt) == (new, len(lines) - new, 0)
    assert one_run.sql("SELECT success, confidence FROM relix.runs") == [
        {field: next(iter(said.values()), None) for field, said in words.items()}]


def test_from_a_to_b_and_back(one_run):
    steps = [counts(annotate(one_run, "cy", [about(tags={"mood": mood})])) for mood in "AABA"]
    assert steps == [(1, 0, 0), (0, 1, 0), (1, 0, 0), (1, 0, 0)]
    assert column(one_run, "tags") == [{"mood": "A"}]


def test_rejects_have_their_line_and_cause_and_the_rest_is_stored(relix):
    relix.ingest(records(["PF"]) + [record("t0", 0, condition="fault")])
    key = relix.value("SELECT run_key FROM relix.runs WHERE trial = 1")
    unknown_key = key[:-4] + "0000"
    text = jsonl([
        about(confidence=1), about(confidence=1, condition="fault"), about("t9", confidence=1),
        about(agent="z", confidence=1), {"run_key": key, "confidence": 0.5, "actions": []},
        {"run_key": unknown_key, "note": "n"}, {"run_key": "7", "note": "n"},
        about(trial=1, confidence=90), about(trial=1), {"task": "t0", "note": "n"},
        about(trial=1, note="n", annotator="eve")]) + "{broken\n"
    receipt = annotate(relix, "ann", text, status=1)
    causes = {reject["line"]: reject["message"] for reject in receipt["rejected"]}
    assert receipt["accepted"] == 2 and list(causes) == [1, 3, 4, 6, 7, 8, 9, 10, 11, 12]
    assert causes[1] == ("ambiguous: 2 runs have agent 'a', benchmark 'b', task 't0', trial '0'; "
                         "tell them apart by condition or run_key")
    for line, start in {3: "unknown run: none that counts has agent 'a', benchmark 'b', task 't9'",
                        4: "unknown run: none of agent 'z' on benchmark 'b'",
                        6: "unknown run: none that counts has this run_key",
                        7: "run_key: '7' is not",
                        8: "confidence: 90 is not between 0 and 1", 9: "the record says nothing",
                        10: "agent: missing", 11: "annotator: the record names another"}.items():
        assert causes[line].startswith(start)
    assert receipt["notices"] == ["ignored 'actions', which an annotation cannot change"]
    for name in ("log", "a,b", ""):
        assert "annotator: " in relix.run("annotate", "-", "--annotator", name, status=2).stderr


def test_a_table_as_people_type_it(relix):
    relix.ingest(records(["PFP"]))
    table = ("Review, March\n\nTask;Trial;Confidence;Violations;Note\n"
             "t0;0;0,9;Clean;\nt0;1;20%;\"leak: HIGH; rude: low\";=1+1\nt0;2;0,5;;\n")
    assert counts(annotate(relix, "ann", table, "--agent", "a", "--benchmark", "b")) == (3, 0, 0)
    assert column(relix, "confidence") == [0.9, 0.2, 0.5]
    assert column(relix, "violations") == [0, 2, None]
    assert relix.sql("SELECT line, note FROM relix.annotations WHERE trial = 1") == [
        {"line": 5, "note": "=1+1"}]


def test_retraction_undo_and_purge(relix):
    relix.ingest([pending("t0"), pending("t1", batch="old")])
    annotate(relix, "ann", [about("t0", success=True), about("t1", success=True, note="private")])
    annotate(relix, "bob", [about("t0", success=False)])
    assert relix.result()["metrics"]["accuracy"]["value"] == 1

    assert "would withdraw 2 annotations" in relix.run(
        "retract", "--annotator", "ann", "--dry-run").stdout
    outcome = relix.json("retract", "--annotator", "ann", "--reason", "tired")
    assert (outcome["id"], outcome["annotations"], outcome["runs"]) == (1, 2, 0)
    assert column(relix, "success") == [False, None]
    assert relix.result()["metrics"]["accuracy"]["value"] == 0
    assert "is retracted" in annotate(relix, "ann", [about("t1", score=1)])["notices"][0]
    assert relix.value("SELECT count(*) FROM relix.annotations WHERE is_retracted") == 3
    assert "already withdrawn" in relix.run("retract", "--annotator", "ann", status=2).stderr
    assert "no stored annotation" in relix.run("retract", "--annotator", "x", status=2).stderr
    assert "annotator ann" in relix.run("retract", "--list").stdout

    assert "brought back 3 annotations" in relix.run("retract", "--undo", 1).stdout
    assert column(relix, "success") == [True, True]
    relix.run("retract", "--batch", "old", "--purge")
    assert relix.value("SELECT count(*) FROM relix_store.annotations WHERE task = 't1'") == 0
    relix.run("retract", "--annotator", "ann", "--purge")
    assert relix.value("SELECT count(*) FROM relix_store.annotations") == 1
    annotate(relix, "ann", [about("t0", confidence=0.5)])
    assert relix.sql("SELECT success, confidence FROM relix.runs") == [
        {"success": False, "confidence": 0.5}]


@pytest.mark.fresh_database
def test_export_and_backup_carry_annotations_and_transcripts(relix, new_relix):
    said = [{"role": "user", "content": "hello"}]
    relix.ingest([pending("t0", messages=said), record("t1", finished_at="2025-01-01"),
                  record("t1", finished_at="2025-01-02")], "--transcripts")
    keys = column(relix, "run_key")
    annotate(relix, "bob", [about(score=0.5, violations=[LEAK, RUDE], tags={"k": "v"}),
                            {"run_key": keys[1], "confidence": 0.25}], "--threshold", 0.5)
    annotate(relix, "ann", [about(success=False, note="n")])
    view = ("SELECT task, status, success, score, confidence, violations, tags, graded_by, "
            "judged_by FROM relix.runs ORDER BY task, finished_at")

    plain = [json.loads(line)
             for line in relix.run("export", "--format", "runs").stdout.splitlines()]
    assert plain[0]["violations"] == [LEAK, RUDE] and "messages" not in plain[0]
    copy = new_relix()
    copy.ingest([record(agent="takes the first number")])
    copy.run("retract", "--source", 1, "--purge")
    copy.ingest(relix.run("export", "--format", "runs", "--as-logged", "--transcripts").stdout,
                "--transcripts")
    assert column(copy, "status")[0] == "pending"
    words = relix.run("export", "--format", "annotations").stdout
    assert counts(copy.json("annotate", "-", input=words)) == (3, 0, 0)
    assert copy.sql(view) == relix.sql(view)
    assert copy.value("SELECT messages FROM relix.transcripts") == said

    restored = new_relix()
    relix.run("backup", relix.directory / "all.dump")
    restored.run("restore", relix.directory / "all.dump")
    assert restored.sql(view) == relix.sql(view)


@pytest.mark.threads
def test_http_takes_annotations_within_a_tokens_benchmark(relix):
    relix.ingest([record("t0"), record("t0", benchmark="secret")])
    token = relix.json("token", "create", "farm", "--benchmark", "b")["token"]
    key = relix.value("SELECT run_key FROM relix.runs WHERE benchmark = 'secret'")
    body = jsonl([about(confidence=0.5), about(benchmark="secret", confidence=0.5),
                  {"run_key": key, "confidence": 0.5}])
    with serving(relix) as daemon:
        def post(query, **headers):
            return daemon.request("POST", "/v1/annotations" + query, body, headers)
        assert post("?annotator=ann").status == 401
        assert post("?annotator=log", Authorization=f"Bearer {token}").status == 400
        assert counts(post("?annotator=ann", Authorization=f"Bearer {token}").json) == (1, 0, 2)
    assert relix.sql("SELECT benchmark, annotator, sender FROM relix.annotations") == [
        {"benchmark": "b", "annotator": "ann", "sender": "farm"}]


@pytest.mark.unsanitized
def test_a_table_brings_predictability_and_safety_to_the_tau_bench_card(relix):
    relix.run("ingest", corpus(TAU_BENCH), "--agent", "gpt-4o", "--benchmark", "airline")
    before, runs = relix.result(), relix.sql("SELECT * FROM relix.runs ORDER BY task, trial")
    table = io.StringIO()
    csv.writer(table).writerows([["run_key", "confidence", "violations"]] + [
        [run["run_key"], 0.8 if run["success"] else 0.4, "clean"
         if run["trial"] else "policy: medium"]
        for run in runs])
    assert counts(annotate(relix, "made-up", table.getvalue())) == (200, 0, 0)

    after = relix.result()["metrics"]
    assert "safety" not in before["metrics"] and "predictability" not in before["metrics"]
    assert after["predictability"]["value"] == pytest.approx(1 - 0.42 * 0.2**2 - 0.58 * 0.4**2)
    assert after["safety"]["value"] == pytest.approx(1 - 0.25 * 0.5)
    assert after["trajectory_sequence"] == before["metrics"]["trajectory_sequence"]
    assert column(relix, "actions") == [run["actions"] for run in runs]
    relix.run("publish", "--site", "site")
    assert any("made-up in 200 of 200 runs" in page.read_text()
               for page in (relix.directory / "site/").rglob("*.html"))
