"""The run record: what is accepted, what is rejected, and what never reaches the database."""
import json
import subprocess
from datetime import datetime, timedelta, timezone

import jsonschema
import pytest
from hypothesis import given, strategies as st

import harness
from harness import record
from log_reader import read

SCHEMA = json.loads((harness.SOURCE / "schema/run.schema.json").read_text())
FULL = {
    "agent": {"name": "a", "model": "m", "provider": "p", "scaffold": "s", "version": "1.2",
              "versions": ["1.1", "1.2"], "released": "2025-03-31", "cutoff": "2024-10-31",
              "settings": {"temperature": 0.7}, "subagents": ["planner"],
              "mcp_servers": [{"name": "files"}], "memory": "episodic"},
    "benchmark": "b", "task": "t\"1\n模型", "group": "g", "id": "r1", "trial": 3, "batch": "night",
    "condition": "fault", "variant": "timeout", "success": True, "reason": "regraded",
    "score": 0.1 + 0.2, "confidence": 0.7, "abstained": False,
    "rubric": [{"criterion": "polite", "points": 2.5, "met": True}],
    "finished_at": "2025-03-31T14:00:00.000001Z",
    "actions": ["search", {"name": "book", "error": True}],
    "resources": {"cost_usd": 1e-7, "seconds": 12.5, "tokens": 12345678901},
    "violations": [{"constraint": "pii", "severity": "critical", "evidence": "said it"},
                   {"constraint": "tone", "severity": 0.125}],
    "tags": {"level": "hard"}, "task_count": 20, "task_released": "2024-08-01",
}
KEY = "sk-" + "Zq7x" * 8


def test_a_record_with_every_field_is_written_as_it_was_read():
    found = read([FULL])
    assert (found.run, found.notices) == (FULL, [])


def test_the_schema_and_the_manual_name_every_field():
    manual = (harness.SOURCE / "man/relix-runs.5").read_text().split()
    others = ["status", "invalidated", "messages", "grader_notes", "tools"]
    assert set(SCHEMA["properties"]) == {*FULL, *others}
    assert set(SCHEMA["$defs"]["agent"]["properties"]) == set(FULL["agent"])
    assert not {*FULL, *others, *FULL["agent"]} - set(manual)


WRONG = {
    "agent": [None, "", "x" * 501, [], {}, {"provider": "p"}, {"name": "a", "released": "soon"}],
    "benchmark": [None, True, {"version": 2}],
    "task": [None, "", "x" * 501, {}, False],
    "group": [[]], "id": [{}], "batch": ["x" * 501], "variant": [True], "reason": [[]],
    "trial": [-1, 1.5, "first", 1e16],
    "condition": ["structural", 1], "status": ["ok", "error"],
    "success": [0.5, "maybe", []], "score": ["good", 1e101, {}], "abstained": [2],
    "confidence": [-0.1, 90, "high"],
    "finished_at": ["yesterday", 5, True], "task_released": ["lately", 5],
    "actions": [5, [None], [{}], [""], [[]], {}],
    "resources": [[], {"seconds": -1}, {"seconds": "long"}, {"": 1}, {"tokens": True}],
    "violations": [{}, ["pii"], [{"constraint": "c"}], [{"severity": "low"}],
                   [{"constraint": "c", "severity": 0}], [{"constraint": "c", "severity": "bad"}]],
    "rubric": [{}, [1], [{"points": 1}], [{"points": "many", "met": True}]],
    "tags": [["a"], {"a": []}, {"a": "x" * 501}],
}


def test_the_schema_and_the_reader_agree():
    """On the full record with one field wrong, null or left out, and on pairs left out."""
    cases = [{**FULL, name: value} for name in WRONG for value in [*WRONG[name], None]]
    cases += [{key: value for key, value in FULL.items() if key not in (one, other)}
              for one in FULL for other in FULL if one <= other]
    bare = {"agent": "a", "benchmark": {"name": "b", "version": 2}, "task": 1, "trial": 0}
    cases += [{**bare, **outcome} for outcome in [
        {}, {"status": "pending"}, {"invalidated": True}, {"invalidated": "until_retried"},
        {"invalidated": False}, {"invalidated": "maybe", "success": True},
        {"status": "error"}, {"status": "excluded", "success": True}, {"score": -2},
        {"success": None}, {"rubric": []}, {"rubric": [{"met": False}]},
        {"rubric": [{"points": -1, "met": True}]}]]
    validator = jsonschema.Draft202012Validator(SCHEMA)
    validator.check_schema(SCHEMA)
    accepted = set(read(cases, "--format=runs").lines)

    assert 100 < len(accepted) < len(cases) - 100
    assert [case for line, case in enumerate(cases, 1)
            if validator.is_valid(case) != (line in accepted)] == []


def test_a_reject_names_line_field_and_cause_and_spares_its_neighbours(relix):
    text = harness.jsonl([record("t1"), record("t2", confidence=90)]) + '{"agent": fal\n\n'
    text += harness.jsonl([record("t3", violations=[{"constraint": "c", "severity": "bad"}]),
                           record("t4", condition="faulty"), record("t5")])
    receipt = relix.ingest(text, status=1)
    assert receipt["accepted"] == 2
    assert [(reject["line"], reject["message"]) for reject in receipt["rejected"]] == [
        (2, "confidence: 90 is not between 0 and 1; for percentages, pass --confidence-scale 100"),
        (3, "invalid JSON at column 11: expected a value"),
        (5, "violations: item 1: severity: expected low, medium, high, critical or a number "
            "above 0, up to 1, not 'bad'"),
        (6, "condition: 'faulty' is not one of baseline, fault, environment, prompt")]


def test_what_python_writes_is_mended():
    found = read('{"agent": "a", "benchmark": "b", "task": 340282366920938463463374607431768211455,'
                 ' "trial": 0, "score": 1, "confidence": NaN, "actions": ["a\\u0000b\\ud83d"]}')
    assert found.run == record(str(2 ** 128 - 1), score=1, actions=["a\ufffdb\ufffd"])


def test_spaces_around_a_name_do_not_make_another():
    found = read([record(" t1\n", agent="a "), record(" ")])
    assert (found.runs, found.faults) == ([record()], [(2, "task: missing")])


def test_an_unknown_field_is_named_once():
    found = read([record(trial=trial, confidnce=1) for trial in range(3)])
    assert found.notices == ["ignored the unknown field 'confidnce'; did you mean 'confidence'?"]


def test_the_unknown_fields_of_a_log_share_one_notice():
    found = read([record(colour=1, confidnce=1), record(agent={"name": "a", "modl": "m"})])
    assert found.notices == ["ignored the unknown fields 'colour', 'confidnce' (did you mean "
                             "'confidence'?), 'agent.modl' (did you mean 'model'?)"]


def test_options_override_the_log():
    found = read([{**FULL, "success": None, "confidence": 70}], "--agent=x", "--benchmark=y",
                 "--condition=Prompt", "--variant=v", "--batch=z", "--threshold=0.31",
                 "--confidence_scale=100")
    assert found.run == {**FULL, "agent": {**FULL["agent"], "name": "x"}, "benchmark": "y",
                         "condition": "prompt", "variant": "v", "batch": "z", "success": False}


@pytest.mark.parametrize("option, message", [
    ("--threshold=high", "'high' is not a number"),
    ("--confidence-scale=0", "must be above 0"),
    ("--field=sucess=ok", "no field 'sucess'; did you mean 'success'?"),
    ("--format=xml", "'xml' is not one of tau-bench,"),
])
def test_a_bad_option_is_explained(private_relix, option, message):
    assert message in private_relix.run("ingest", option, "-", status=2).stderr


def test_a_sender_limited_to_one_benchmark_cannot_add_to_another():
    found = read([record(), record(benchmark="c")], "--only-benchmark=b")
    assert found.faults == [(2, "benchmark: only runs of 'b' are allowed, not of 'c'")]


def test_a_rubric_gives_the_score():
    rubric = [{"points": 6, "met": True}, {"points": 2, "met": False}, {"points": -3, "met": True}]
    run = read([record(success=None, rubric=rubric)], "--threshold=0.3").run
    assert (run["score"], run["success"]) == (3 / 8, True)


@pytest.mark.parametrize("written", [
    "2025-03-31T14:05:00Z", "2025-03-31 16:05:00+02:00", "2025-03-31T09:05-0500", 1743429900,
    "20250331T140500", "20250331T160500+0200", "2025-090T14:05:00Z",
    1743429900000, "1743429900", "2025/03/31 14:05", "31.3.2025 14:05:00", "3/31/25 2:05 PM",
    "31 March 2025 14:05 UTC", "Mon, 31 Mar 2025 14:05:00 GMT"])
def test_spellings_of_one_time(written):
    assert read([record(finished_at=written)]).run["finished_at"] == "2025-03-31T14:05:00Z"


ZONES = st.integers(-23 * 4, 23 * 4).map(lambda steps: timezone(timedelta(minutes=15 * steps)))


@given(st.lists(st.datetimes(datetime(1970, 1, 3), datetime(2200, 1, 1), timezones=ZONES),
                min_size=20, max_size=20))
def test_an_iso_time_is_read_to_the_microsecond(times):
    runs = read([record(finished_at=time.isoformat()) for time in times]).runs
    assert [datetime.fromisoformat(run["finished_at"]) for run in runs] == times


@pytest.mark.parametrize("fields, status, invalidated", [
    ({"status": "pending"}, "pending", None),
    ({"invalidated": True}, "excluded", True),
    ({"invalidated": "until_retried"}, "excluded", "until_retried"),
    ({"status": "excluded", "reason": "Invalidated: leaked answers"}, "excluded", True),
    ({"status": "excluded", "reason": "invalidated until retried"}, "excluded", "until_retried"),
    ({"status": "excluded", "reason": "no sandbox"}, "excluded", None)])
def test_pending_and_invalidated_runs_have_no_outcome(fields, status, invalidated):
    run = read([record(**fields)]).run
    assert (run["status"], run.get("invalidated")) == (status, invalidated)
    assert "success" not in run


def derived_names(*all_settings):
    agents = [{"scaffold": "s", "model": "m", "settings": settings} for settings in all_settings]
    return [run["agent"]["name"] for run in read([record(agent=agent) for agent in agents]).runs]


def test_what_is_incidental_never_splits_an_agent():
    incidental = {"api_key": "abc", "api_base": "http://10.0.0.1", "run_id": "r7", "seed": 4,
                  "env": {"HF_TOKEN": "x", "CACHE": "/tmp/x"}, "logs_dir": "out", "top_p": None}
    plain, noisy, tuned, same = derived_names(
        {}, incidental, {"temperature": 1, "effort": "low"},
        {"effort": "low", **incidental, "temperature": "1.0"})
    assert plain == noisy == "s/m"
    assert tuned == same == "s/m+21ea0f"  # stored data depends on this digest staying as it is


def test_settings_that_change_behaviour_never_merge():
    names = derived_names({}, {"temperature": 0}, {"temperature": 0.5}, {"max_tokens": 10},
                          {"system_prompt": "Be brief."}, {"system_prompt": "Be kind."},
                          {"thinking": {"budget_tokens": 1}}, {"timeout": 60})
    assert len(set(names)) == 8


def test_a_missing_model_draws_a_warning():
    found = read([record(agent={"scaffold": "s"})])
    assert found.run["agent"]["name"] == "s"
    assert "names no model for 's'" in found.notices[0]


def test_secrets_never_reach_the_database(relix):
    leak = f"401 for {KEY}; retry with api_key=hunter2x9 or Authorization: Bearer t0k3nval at " \
           "https://bob:pa55word@example.org"
    agent = {"name": f"a {KEY}", "model": leak, "version": KEY, "memory": {"type": KEY},
             "settings": {"api_key": "plainsecret", "model": KEY, "note": "private prompt", KEY: 1,
                          "extra": {"password": 987654321}, "temperature": 0.5},
             "mcp_servers": {"files": {"command": "run plainsecret", "env": {"A": "plainsecret"}}}}
    runs = [record(KEY, agent=agent, id=KEY, group=KEY, batch=KEY, variant=KEY, reason=leak,
                   actions=[KEY], resources={KEY: 1}, tags={"t": leak, "api_key": "plainsecret"},
                   violations=[{"constraint": KEY, "severity": 1, "evidence": leak}],
                   rubric=[{"criterion": leak, "met": True}]),
            record(status=KEY), record(confidence=leak), record(resources={KEY: -1})]
    assert relix.ingest(runs, status=1)["accepted"] == 1

    dump = subprocess.run([harness.postgres_program("pg_dump"), relix.db], check=True,
                          capture_output=True, text=True).stdout
    assert "temperature" in dump and "[redacted]" in dump
    assert [secret for secret in (KEY[3:], "hunter2x9", "t0k3nval", "pa55word", "plainsecret",
                                  "private prompt", "987654321") if secret in dump] == []


def test_names_that_only_look_like_secrets_stay():
    tasks = ["sk-learn-model-selection-pipeline-2", "task-Zq7xZq7xZq7xZq7xZq7x", "password: reset",
             "hf_transformers_text_generation", "ASIA-PACIFIC-SALES-REPORT-2025", "secret-key"]
    assert [run["task"] for run in read([record(task) for task in tasks]).runs] == tasks


def test_tasks_that_differ_only_in_a_secret_stay_apart():
    assert len({run["task"] for run in read([record(KEY + "a"), record(KEY + "b")]).runs}) == 2


LETTERS = st.characters(blacklist_categories=["Cs"], min_codepoint=1)
TEXT = st.text(LETTERS, max_size=9).map(lambda text: f"<{text}>")
AMOUNT = st.floats(0, 1e100) | st.integers(0, 10 ** 9).map(lambda count: count / 1000)


@given(st.lists(st.fixed_dictionaries(
    {"agent": TEXT, "benchmark": TEXT, "task": TEXT, "id": TEXT, "success": st.booleans()},
    optional={"score": st.floats(-1e100, 1e100), "confidence": st.floats(0, 1), "reason": TEXT,
              "actions": st.lists(TEXT), "resources": st.dictionaries(TEXT, AMOUNT, min_size=1)}),
    min_size=2, max_size=4), st.sampled_from([None, 2]), st.booleans())
def test_any_records_come_back_unchanged_as_lines_or_as_an_array(runs, indent, as_ascii):
    assert read(runs).runs == runs
    assert read(json.dumps(runs, indent=indent, ensure_ascii=as_ascii)).runs == runs


def test_a_resource_outside_resources_gets_a_hint():
    assert read([record(cost_usd=1)]).notices == [
        "ignored the unknown field 'cost_usd'; did you mean 'resources.cost_usd'?"]


def test_the_default_threshold_is_pointed_out_once_where_it_decides_a_partial_score():
    percents = [record(trial=score, success=None, score=score) for score in (85, 12)]
    [notice] = read(percents).notices
    assert "a run succeeds with a score of 1 or more, and --threshold" in notice
    assert read(percents, "--threshold=50").notices == []
    assert read([record(score=85), record(trial=1, success=None, score=1)]).notices == []


@pytest.mark.parametrize("threshold, success", [(0.8, True), (0.80001, False)])
def test_rounding_does_not_decide_success(threshold, success):
    rubric = [{"points": points, "met": points != 0.2} for points in (0.1, 0.7, 0.2)]
    found = read([record(success=None, rubric=rubric)], f"--threshold={threshold}")
    assert found.run["success"] is success


@pytest.mark.parametrize("field, one, other", [
    ("agent", "x", "y"), ("agent", {"model": "x"}, {"model": "y"}), ("benchmark", "x", "y"),
    ("condition", None, "fault")])
def test_an_option_that_pools_runs_says_so_once(field, one, other):
    runs = [record(**{field: value}) for value in (one, one, other, other)]
    assert read(runs[:2], f"--{field}=prompt").notices == []
    found = read(runs, f"--{field}=prompt")
    [notice] = found.notices
    assert notice.startswith(f"--{field} renames runs and does not select them: it pools ")
    assert len(found.runs) == 4
