"""relix show: one run as a person reads it, two runs aligned, and the search over transcripts."""
import os
import random
import re
import textwrap

import pytest

import harness
from harness import record
from manual import code_blocks, shell
from transcripts import call, refunds, say, talk

STEERING = "\x1b[2J\x07\r\x9b\u202e"
START = say("user", "Go.")
PAIRS = {
    "tool": ([call("get"), call("pay")], [call("get"), call("undo")],
             "They part where A calls pay in message 4 and B calls undo in message 4."),
    "end": ([call("get"), call("pay")], [call("get"), say("assistant", "No.")],
            "They part where A calls pay in message 4 and B makes no more calls."),
    "nested": ([call("pay", to=[{"id": 1, "sum": 5}]), call("log", n=1)],
               [say("assistant", "Hm."), call("pay", to=[{"sum": "5", "id": 1}]), call("log", n=2)],
               "They part at message 2 of A and 3 of B, where both call pay, with different "
               "arguments: to[0].sum. Later, at message 4 of A and 5 of B, both call log, with "
               "different arguments: n."),
    "error": ([call("get")], [call("get", error="timed out")],
              "They part at message 2, where get gives an error in B alone."),
    "spoiled": ([call("get", "1"), call("pay", n=1)], [call("get", "2"), call("pay", n=2)],
                "They part at message 4, where both call pay, with different arguments: n. "
                "Before that, the same call of get gives another result, at message 2."),
    "result": ([call("get", "1")], [call("get", "2")],
               "They make the same calls, but the same call of get gives another result, at "
               "message 2."),
    "words": ([call("think", thought="a"), call("get")], [call("think", thought="b"), call("get")],
              "They differ only in their words, first at message 2."),
    "same": ([call("pay", a=1, b=2)], [call("pay", b=2, a=1)], "They are the same throughout."),
}
DRAW = random.Random(1)
RANDOM = [[DRAW.choices(["x1", "x2", "y1", "z1"], k=DRAW.randrange(9)) for _ in "ab"]
          for _ in range(15)]


def chatter():
    return say(DRAW.choice(["user", "assistant"]), DRAW.choice("pq")) * DRAW.randrange(3)


def stored_runs():
    yield from refunds()
    for task, (a, b, _) in PAIRS.items():
        yield from (talk(task, 0, True, START, *a), talk(task, 1, False, START, *b))
    for n, pair in enumerate(RANDOM):
        for trial, calls in enumerate(pair):
            yield talk(f"r{n}", trial, True, START,
                       *(chatter() + call(tool, n=argument) for tool, argument in calls))
    yield talk("whole", 0, False, say("user", "Pay\tme.\r\nNow, 100% (sure)."),
               say("assistant", "Paying.", reasoning="Cheap enough."),
               call("pay", "No funds.", "card declined", sum=5, script="cd /\nls"),
               condition="fault", variant="slow", confidence=0.9,
               grader_notes="Injected at model call 2: tool_error of pay\nTarget: paid",
               resources={"injected": 1, "injected_tool_error": 1},
               violations=[{"constraint": "ask first", "severity": "high", "evidence": "Paying."}])
    yield talk(f"odd{STEERING}", 0, False, say(STEERING, STEERING, reasoning=STEERING),
               call(STEERING, STEERING, STEERING, **{STEERING: STEERING}), grader_notes=STEERING,
               variant=STEERING, rubric=[{"criterion": STEERING, "points": 1, "met": False}],
               violations=[{"constraint": STEERING, "severity": 1, "evidence": STEERING}])
    for trial, actions in enumerate([["get", "pay"], ["get", {"name": "pay", "error": True}]]):
        yield record("bare", trial, not trial, actions=actions)
        yield record("long", trial, actions=["get"] * 2500 + [f"last{trial}"])
    yield from (record("twice", batch="monday"), record("twice", 0, False, batch="tuesday"))
    yield record("twice", batch="monday", condition="prompt")


@pytest.fixture(scope="module")
def store(new_module_relix):
    relix = new_module_relix()
    relix.run("ingest", "--transcripts", relix.write("runs.jsonl", list(stored_runs())))
    relix.keys = {(row["task"], row["trial"]): row["run_key"]
                  for row in relix.sql("SELECT task, trial, run_key FROM relix.runs")}
    relix.run("annotate", "--annotator", "ann", relix.write("notes.jsonl", [
        {"run_key": relix.keys["whole", 0], "success": True, "note": "The grader is wrong."},
        {"run_key": relix.keys[f"odd{STEERING}", 0], "note": STEERING}]))
    return relix


def diff(store, task):
    return store.json("show", store.keys[task, 0], "--diff", store.keys[task, 1])


def test_a_whole_run(store):
    text = store.run("show", store.keys["whole", 0]).stdout
    assert text.startswith("a on b, task whole, trial 0, under fault, variant slow: failed\n")
    assert re.sub(r"\d{4}-\d\d-\S+Z", "TIME", text[text.index("Transcript"):]) == textwrap.dedent(
        """\
        Transcript
            1 user
                Pay    me.
                Now, 100% (sure).
            2 assistant, reasoning
                Cheap enough.
            2 assistant
                Paying.
            3 call pay
                sum: 5
                script: cd /
                ls
            4 error
                card declined
                No funds.

        Injected faults
            Injected at model call 2: tool_error of pay

        The grader's notes
                Target: paid

        Violations
            high: ask first
                Paying.

        Annotations
          ann, TIME
            success: true
            note:
                The grader is wrong.
        """)
    run = store.json("show", "a", "--task", "whole")
    assert (run["run_key"], run["outcome"], len(run["messages"])) == (
        store.keys["whole", 0], "failed", 4)
    assert [note["note"] for note in run["annotations"]] == ["The grader is wrong."]


def test_no_control_character_reaches_the_terminal(store):
    key = store.keys[f"odd{STEERING}", 0]
    for options in [], ["--json"], ["--diff", key], ["--diff", store.keys["whole", 0]]:
        text = store.run("show", key, *options).stdout
        assert "\\u001b[2j" in text.lower() and not set(text) & set(STEERING) - set("[2J")


@pytest.mark.parametrize("task", PAIRS)
def test_where_two_runs_part(store, task):
    assert diff(store, task)["summary"] == PAIRS[task][2]


def test_runs_without_transcripts_are_aligned_by_their_actions(store):
    assert diff(store, "bare")["summary"] == (
        "They part at step 2, where pay gives an error in B alone.")
    assert diff(store, "long")["parting"] == 2500
    assert "cannot be aligned" in store.run("show", store.keys["bare", 0], "--diff",
                                            store.keys["whole", 0]).stdout


@pytest.mark.unsanitized
def test_an_alignment_keeps_every_entry_and_parts_after_the_calls_that_both_start_with(store):
    for n, pair in enumerate(RANDOM):
        aligned = diff(store, f"r{n}")
        for side, calls in zip("ab", pair):
            entries = [row[side] for row in aligned["rows"] if row[side]]
            assert [entry["position"] for entry in entries] == [
                place for place, message in enumerate(aligned[side]["messages"], 1)
                if message["role"] != "tool"]
            before = [row[side] for row in aligned["rows"][:aligned["parting"]] if row[side]]
            if pair[0] != pair[1]:
                assert sum("tool" in entry for entry in before) == len(os.path.commonprefix(pair))


def test_a_run_is_named_by_its_build_and_condition(store):
    listed = store.run("show", "a", "--task", "twice", status=2).stderr
    assert re.findall(r"(\w+) +trial 0, batch (.*)", listed) == [
        ("passed", "monday"), ("failed", "tuesday")]
    assert store.json("show", "a@tuesday", "--task", "twice")["outcome"] == "failed"
    assert store.json("show", "a", "--task=twice", "--condition=prompt")["condition"] == "prompt"
    assert store.json("show", store.keys["bare", 1].upper())["trial"] == 1


@pytest.mark.parametrize("arguments, message", [
    (["a"], "give a run_key"),
    (["1-" + "00000000-0000-0000-0000-000000000001"], "no run that counts has the key"),
    (["a", "--task", "refnud"], "did you mean 'refund'?"),
    (["a", "--task", "refund", "--trial", "7"], "no run of the task 'refund' has that trial"),
    (["a", "--task", "refund", "--trial", "x"], "--trial: expected a whole number"),
    (["a", "--task", "refund", "--trial", "0", "--diff", "x"], "--diff: expected a run_key"),
])
def test_a_run_that_cannot_be_found(store, arguments, message):
    assert message in store.run("show", *arguments, status=2).stderr


def test_the_printed_command_adds_a_transcript_and_no_run(relix):
    log = [{"name": "t", "trial": 0, "won": "yes", "messages": say("user", "Hello.")}]
    relix.run("ingest", relix.write("o'dd log.jsonl", log), "--agent", "my bot", "--benchmark=b",
              "--field", "task=name", "--field", "success=won", "--batch=1", "--threshold=0.5")
    text = relix.run("show", "my bot", "--task", "t").stdout
    assert "No message of this run is stored" in text
    assert "0 accepted, 1 duplicate" in shell(relix, text.splitlines()[-1] + " 2>&1")
    [key] = re.findall(r"run_key +(\S+)", text)
    assert "Hello." in relix.run("show", key).stdout
    relix.run("retract", "--batch", "1")
    assert "may be retracted" in relix.run("show", key, status=2).stderr


@pytest.mark.unsanitized
@pytest.mark.one_server
def test_a_key_is_found_by_the_index(store):
    find = (harness.SOURCE / "sql/show/find_run.sql").read_text().replace("$1", "%(key)s")
    prefer = (harness.SOURCE / "sql/store/prefer_indexes.sql").read_text()
    plan = store.sql(f"{prefer} EXPLAIN {find}", {"key": store.keys["bare", 0]})
    assert any(re.search(r"Index Cond: .*result_id = .*identity = '", row["QUERY PLAN"])
               for row in plan)


def test_the_search_covers_every_part_and_takes_the_phrase_as_it_is(store):
    def found(phrase):
        return [tuple(row.values()) for row in store.sql(
            "SELECT position, part, tool FROM relix.search_transcripts(%s) WHERE task = 'whole'",
            [phrase])]

    assert found("100% (SURE)") == [(1, "content", None)]
    assert found("cheap") == [(2, "reasoning", None)]
    assert found('"sum": 5') == [(3, "arguments", "pay")]
    assert found("declined") == [(4, "error", None)]
    assert found("Target") == [(None, "grader_notes", None)]
    assert found("1_0%") == []


@pytest.mark.unsanitized
def test_the_real_log(relix):
    relix.run("ingest", harness.corpus(harness.TAU_BENCH), "--transcripts", "--agent=x",
              "--benchmark=tau")
    keys = relix.value("""SELECT array_agg(DISTINCT run_key)
                          FROM relix.search_transcripts('payment amount does not add up')""")
    assert len(keys) == 13
    assert re.search(r"error\n +Error: payment amount does not add up",
                     relix.run("show", keys[0]).stdout)
    assert "both call book_reservation, with different arguments: flight_type" in relix.json(
        "show", "x", "--task=11", "--trial=0", "--diff=1")["summary"]


@pytest.mark.unsanitized
def test_the_manual_runs_as_written(relix):
    relix.write("logs/runs.jsonl", refunds(agent="candidate"))
    printed = shell(relix, "".join(code_blocks("diagnosing.md", "sh")))
    assert code_blocks("diagnosing.md", "text")[0] in printed and "(1 row)" in printed
