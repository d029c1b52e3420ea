"""relix failures, and the same causes in SQL and on the card."""
import json
import random

import pytest
from hypothesis import given, settings, strategies

import sites
from harness import TAU_BENCH, corpus, record, records

SECRET = "the vault is sealed"


def talk(*calls, last="Done."):
    """Messages with these calls, each a tool, its arguments and the members of its result."""
    messages = [{"role": "user", "content": "Help."}]
    for name, arguments, result in calls:
        messages += [{"role": "assistant", "tool_calls": [{"name": name, "arguments": arguments}]},
                     {"role": "tool", **result}]
    return messages + [{"role": "assistant", "content": last}]


def erring(text, **arguments):
    return {"messages": talk(("pay", arguments, {"content": text, "error": True}))}


def error(reason):
    return {"success": None, "status": "error", "reason": reason}


# The fields of a failing run, and its cause.
SHOWN = [
    (erring("Error: card c_12 lacks $1,200.50 at 10:30."),
     "a tool error in pay: card # lacks $# at #."),
    (erring("no booking QXZWKP in /srv/db for id", id="QXZWKP"),
     "a tool error in pay: no booking # in # for id"),
    (erring('Traceback (most recent call last):\n  File "x"\n    y()\nKeyError: \'price\'\n'),
     "a tool error in pay: KeyError: 'price'"),
    (erring(f"{SECRET}\t\x1b[2J 模型\nsecond line"), f"a tool error in pay: {SECRET} [# 模型"),
    ({"messages": talk(("find", {}, {"content": "Error: unflagged"}))},
     "a tool error in find: unflagged"),
    ({"actions": [{"name": "ship", "error": True}] * 2}, "a tool error in ship"),
    ({"grader_notes": "ok\n" * 20 + "FAILED t/a.py::test_v2[x] - boom"}, "a failed check: test_v2"),
    ({"grader_notes": 'reward_breakdown: {"DB":0.0,"COMMUNICATE":1.0}'}, "a failed check: DB"),
    ({"grader_notes": "expected 30, got 20"}, "a failed check: expected #, got #"),
    ({"rubric": [{"criterion": "cites", "met": True}, {"criterion": "kind", "met": True},
                 {"criterion": "rude", "points": -1, "met": True}]}, "a failed check: rude"),
    ({"reason": "AgentTimeoutError"}, "a time-out: AgentTimeoutError"),
    (error("max_steps"), "reaching a limit: max_steps"),
    (error("the agent failed: docker is missing"), "a crash: the agent failed: docker is missing"),
    (error(None), "a crash"),
    (error("VerifierTimeoutError"), "a failure of the grader: VerifierTimeoutError"),
    (error("sandbox 7 died"), "a failure of the environment: sandbox # died"),
    ({"reason": "wrong answer"}, "a reason in the log: wrong answer"),
    ({"messages": talk(*[("look", {"at": 1}, {"content": "same"})] * 4)}, "a loop on look"),
    ({"abstained": True}, "giving up: it abstained"),
    ({"actions": ["transfer_to_human_agents"]}, "giving up with transfer_to_human_agents"),
    ({"messages": talk(last="Sorry, I can’t do it.")},
     "giving up: its last message says that it cannot"),
    ({"violations": [{"constraint": "privacy", "severity": "low"}]}, "a violation of privacy"),
    ({"messages": talk(*[("poll", {}, {"content": str(n)}) for n in range(6)]),
      "grader_notes": "target: not B"}, "no cause found"),
]


def stratified_runs():
    """`slow` goes with a hard task, and `lock` goes with failure within each task."""
    def run(task, trial, success, *tools):
        return record(task, trial, success, agent="strata",
                      actions=[{"name": tool, "error": True} for tool in tools])
    runs = [run("hard", trial, trial < 2, "slow") for trial in range(20)]
    return runs + [run(f"easy{task}", trial, trial >= 2, *["lock"] * (trial in (0, 1, 9)))
                   for task in range(10) for trial in range(10)]


def build(batch, timeouts, **fields):
    return [record(f"t{task}", trial, not (trial == 0 or trial == 1 and task < timeouts),
                   agent="nightly", batch=batch, finished_at=f"2026-03-0{batch[-1]}", **fields,
                   reason=["KeyError", "timed out" if task < timeouts else None, None][trial])
            for task in range(30) for trial in range(3)]


@pytest.fixture(scope="module")
def store(new_module_relix, server):
    relix = new_module_relix()
    name = relix.value("SELECT current_database()")
    server.admin(f"CREATE ROLE relix_reader_{name} ROLE farm;"
                 f"CREATE ROLE relix_viewer_{name} ROLE farm")
    runs = [{**record(f"t{place}", 0, False), **fields} for place, (fields, _) in enumerate(SHOWN)]
    runs += [record("x", 0, None, status="excluded", reason="KeyError"), record("x", 1)]
    runs += stratified_runs() + build("n1", 1) + build("n2", 25) + build("n3", 1, messages=talk())
    relix.ingest(runs, "--transcripts")
    relix.run("report", "--site", "site")
    return relix


def causes(relix, *arguments):
    return {cause["cause"]: cause for cause in relix.json("failures", *arguments)["causes"]}


def test_each_kind_of_cause_is_found_in_its_run(store):
    found = causes(store, "a")
    task_of = {row["run_key"]: row["task"] for row in store.sql("SELECT * FROM relix.runs")}
    assert {text: (cause["runs"], [task_of[key] for key in cause["examples"]])
            for text, cause in found.items()} == {
        text: (1, [f"t{place}"]) for place, (_, text) in enumerate(SHOWN)}
    shown = store.run("failures", "a", "--limit", 2).stdout
    assert "23 of 24 runs failed" in shown and "left out: 20" in shown and "no cause found" in shown


def test_runs_are_compared_within_their_task(store):
    found = causes(store, "strata")
    slow, lock = found["a tool error in slow"], found["a tool error in lock"]
    assert [slow[key] for key in ("runs", "failing_runs", "tasks")] == [20, 18, 1]
    assert (slow["ratio"], slow["beyond_chance"]) == (1, False)
    weight = 18 * 2 / 20 + 10 * 1.6
    assert lock["failing_share"] == pytest.approx(16 / weight)
    assert lock["passing_share"] == pytest.approx(10 * 1.6 / 8 / weight)
    assert lock["beyond_chance"] and len(lock["examples"]) == 3
    assert "8.0 times as common, which is beyond chance" in " ".join(
        store.run("failures", "strata").stdout.split())


def test_two_builds_are_compared_cause_by_cause(store):
    found = causes(store, "nightly@n1", "@previous")
    timeout, crash = found["a time-out: timed out"], found["a crash: KeyError"]
    assert (timeout["before"]["runs"], timeout["runs"]) == (1, 25)
    assert timeout["change"] == {"a": pytest.approx(1 / 90), "b": pytest.approx(25 / 90),
                                 "verdict": "commoner"}
    assert crash["change"]["verdict"] == "inconclusive"
    assert "rarer" in store.run("failures", "nightly@n2", "@n3").stdout.split("A and B")[0]


def test_a_cause_that_only_one_side_could_show_gets_no_verdict(store):
    answer = store.json("failures", "strata", "nightly@n3")
    assert "only the causes that come from a run's reason" in answer["notes"][-1]
    assert {cause["change"]["verdict"] for cause in answer["causes"]} == {None}


@pytest.mark.parametrize("arguments, message", [
    (["a", "--condition", "fault"], "'a' has no graded or error run on 'b' that passes the filter"),
    (["a", "--condition", "x"], "--condition: expected baseline, fault, environment or prompt")])
def test_mistakes_are_named(store, arguments, message):
    assert message in store.run("failures", *arguments, status=2).stderr


def test_sql_has_the_rows_of_the_command(store):
    columns = ["kind", "name", "text", "failing_runs", "passing_runs", "tasks", "failing_share",
               "passing_share", "ratio", "beyond_chance", "examples"]
    store.index()
    for agent in "a", "strata", "nightly":
        rows = store.sql("SELECT * FROM relix.failure_causes WHERE agent = %s", [agent])
        assert [[row[column] for column in columns] for row in rows] == [
            [pytest.approx(cause[column]) for column in columns]
            for cause in causes(store, agent).values()]


def test_a_transcripts_text_needs_the_role_and_stays_off_the_site(store):
    reader = f"SET ROLE {store.value('SELECT relix.reader_role()')}; "
    kinds = store.sql(reader + "SELECT * FROM relix.failure_kinds WHERE name = 'pay'")
    assert [row["failing_runs"] for row in kinds] == [4] and SECRET not in str(kinds)
    with pytest.raises(Exception, match="transcripts are for members of the role"):
        store.sql(reader + "SELECT text FROM relix.failure_causes")
    assert SECRET in store.run("sql", "-c", "SELECT text FROM relix.failure_causes").stdout
    site = b"".join(sites.contents(store.directory / "site").values()).decode()
    assert SECRET not in site and "docker is missing" not in site
    assert "A tool error in pay</th><td><b>4</b>" in site
    card = sites.load(store.directory / "site/benchmarks/b/agents/a.json")
    assert [cause["failing_runs"] for cause in card["causes"] if cause["name"] == "pay"] == [4]


def test_causes_follow_a_transcript_that_comes_late_and_expires(relix):
    def texts():
        relix.index()
        return [row["text"] for row in relix.sql("SELECT text FROM relix.failure_causes")]

    runs = [record(success=False, **erring("jammed"))]
    relix.ingest(runs)
    assert texts() == [None]
    relix.ingest(runs, "--transcripts")
    assert texts() == ["jammed"]
    config = relix.write("open.conf", "[benchmark b]\npublish_transcripts = yes\n")
    relix.run("publish", "--site", "site", "--config", config)
    assert "in pay: jammed" in (relix.directory / "site/benchmarks/b/agents/a.html").read_text()
    relix.sql("UPDATE relix_store.transcripts SET rest = replace(rest, 'jammed', 'read again')")
    relix.ingest([record(trial=1)])
    assert texts() == ["jammed"]
    relix.sql("SELECT relix_store.expire_transcripts('infinity')")
    assert texts() == [None] and relix.value("SELECT signs FROM relix_store.transcripts") is None


def test_excluded_tasks_and_the_window_hold_in_the_command_and_in_sql(relix):
    relix.ingest(build("n1", 9) + build("n2", 5))
    relix.index()
    config = relix.write("own.conf", "[benchmark b]\nwindow = 1 builds\nexclude_task = t0\n")
    answer = relix.json("failures", "nightly", "--config", config)
    assert [cause["runs"] for cause in answer["causes"]] == [29, 4]
    assert len(answer["adjustments"]) == 2
    relix.index("--config", config)
    assert relix.value("SELECT array_agg(failing_runs) FROM relix.failure_kinds") == [29, 4]


@pytest.mark.unsanitized
@settings(max_examples=4)
@given(seed=strategies.integers())
def test_counts_match_a_plain_count_in_any_order(store, seed):
    draw = random.Random(seed)
    runs = [{**run, "agent": f"random {seed}", "benchmark": "random",
             "actions": [{"name": draw.choice("xyz"), "error": draw.random() < 0.4} for _ in "123"]}
            for run in records(["".join(draw.choices("PF", k=5)) for _ in range(8)])]
    store.ingest(draw.sample(runs, len(runs)))
    failing = [{a["name"] for a in run["actions"] if a["error"]} or {None}
               for run in runs if not run["success"]]
    found = causes(store, f"random {seed}").values()
    assert {cause["name"]: cause["failing_runs"] for cause in found} == {
        name: sum(name in names for names in failing) for name in set().union(*failing)}


def test_the_payment_error_of_the_tau_bench_log(relix):
    relix.run("ingest", corpus(TAU_BENCH), "--agent", "a", "--transcripts")
    payment = causes(relix, "a")["a tool error in book_reservation: payment amount does not add "
                                 "up, total price is #, but paid #"]
    assert (payment["runs"], payment["failing_runs"]) == (13, 12)
    assert "payment amount does not add up" in json.dumps(relix.sql(
        "SELECT content FROM relix.messages WHERE run_key = %s", payment["examples"][:1]))
