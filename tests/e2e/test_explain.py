"""relix explain: flaky tasks, what goes with their failures, and the runs to look at."""
import os
import random
import re

import pytest
from hypothesis import given, strategies

import harness
from harness import record, records


def words(done):
    assert all(len(line) <= 80 or "/" in line for line in done.stdout.splitlines())
    return " ".join(done.stdout.split())


def runs_of(task, passing, failing, **fields):
    """Each run is a text of actions, with ! after one that gave an error."""
    runs = [(True, each) for each in passing] + [(False, each) for each in failing]
    return [record(task, trial, success, **fields, actions=[
        {"name": name.rstrip("!"), "error": name.endswith("!")} for name in actions.split()])
        for trial, (success, actions) in enumerate(runs)]


def violation(constraint, severity, **fields):
    return [{"constraint": constraint, "severity": severity, **fields}]


@pytest.fixture(scope="module")
def store(new_module_relix):
    relix = new_module_relix()
    relix.run("ingest", relix.write(
        "logs/runs.jsonl",
        runs_of("refund", ["look pay say"] * 2, ["look say", "look look say"])
        + runs_of("timeout", ["get say"] * 6, ["get! say"] * 6)
        + runs_of("same", ["get say"], ["get say"])
        + runs_of("mostly", ["get"] * 3, ["get undo", "get undo", "get"])
        + runs_of("crash", ["get say"], [])
        + [record("crash", 1, None, status="error", reason="out of memory", actions=[])]
        + runs_of("solid", ["get"] * 2, []) + runs_of("solid", [], ["get"], condition="fault")
        + [record("solid", 9, None, status="excluded", confidence=1)]
        + [record("hard", 0, False, confidence=0.9, violations=violation("be kind", "low")),
           record("hard", 1, False, confidence=0.3, violations=violation("ask first", "high")),
           record("hard", 2, False, confidence=0.99, condition="fault", variant="slow",
                  violations=violation("keep data", "critical", evidence="rm \x1b[2J"))]))
    return relix


def test_the_real_file(relix):
    source = harness.corpus(harness.TAU_BENCH)
    relix.run("ingest", source, "--agent", "x", "--benchmark", "tau")
    answer = relix.json("explain", "x", "--benchmark", "tau")
    assert answer["task_counts"] == {"flaky": 26, "always_pass": 10, "always_fail": 14}
    assert (len(answer["tasks"]), len(answer["always_failing"])) == (26, 14)
    assert {os.path.basename(run["source"]) for task in answer["tasks"]
            for run in task["runs"]} == {source.name}

    text = words(relix.run("explain", "x"))
    assert text.startswith("26 flaky tasks") and "associations, not causes" in text
    assert "(beyond chance)" not in text
    tasks = dict(re.findall(r"Task (\d+): (.*?)(?= Task \d|$)", text))
    assert "Fails when cancel_reservation is called." in tasks["39"]
    assert "Fails when cancel_reservation is called." in tasks["41"]
    assert "Fails when cancel_reservation is not called." in tasks["1"]
    assert "step 4: the passing run takes respond, the failing run takes cancel_res" in tasks["39"]


def test_flaky_tasks_are_those_of_the_baseline_and_the_clearest_come_first(store):
    answer = store.json("explain", "a")
    assert answer["task_counts"] == {"flaky": 5, "always_pass": 1, "always_fail": 1}
    assert [task["task"] for task in answer["tasks"]] == [
        "refund", "timeout", "mostly", "crash", "same"]
    assert answer["tasks"][0]["associations"] == [{
        "action": "pay", "event": "call", "goes_with": "success", "passing": 2, "failing": 0,
        "beyond_chance": False}]
    assert [run["line"] for run in answer["tasks"][0]["runs"]] == [1, 2, 3, 4]
    assert "2 of the 5 flaky tasks" in words(store.run("explain", "a", "--limit", 2))


@pytest.mark.parametrize("task, sentence", [
    ("refund", "Fails when pay is not called. - Diverges at step 2: the passing run takes pay"),
    ("refund", "failed trial 3, runs.jsonl:4 1:look 2:look 3:say"),
    ("timeout", "Fails when get gives an error (beyond chance)."),
    ("mostly", "Fails more often when undo is called, as in 2 of 3 failing runs and 0 of 3"),
    ("same", "take the same actions in the same order"),
    ("crash", "(out of memory)"),
    ("solid", "2 of 2 runs passed, so it is not flaky"),
])
def test_one_task(store, task, sentence):
    assert sentence in words(store.run("explain", "a", "--task", task))


def test_pooling_finds_a_weak_sign_and_not_the_actions_of_hard_tasks(relix):
    draw = random.Random(2).random
    runs = []
    for task in range(120):
        hard = task % 2
        for trial in range(4):
            success = draw() < (0.25 if hard else 0.75)
            rates = {"undo": 0.2 if success else 0.5, "dig": 0.9 if hard else 0.1,
                     **{f"noise{n}": 0.5 for n in range(20)}}
            runs.append(record(f"t{task}", trial, success,
                               actions=[name for name, rate in rates.items() if draw() < rate]))
    relix.ingest(runs)
    [sign] = relix.json("explain", "a")["across_tasks"]
    assert (sign["action"], sign["goes_with"]) == ("undo", "failure")
    assert (f"Fails more often when undo is called: in {sign['agreeing_tasks']} of the "
            f"{sign['tasks']} tasks") in words(relix.run("explain", "a"))


def test_what_a_crashed_run_never_did_is_not_blamed(store):
    [task] = store.json("explain", "a", "--task", "crash")["tasks"]
    assert (task["associations"], task["divergence"]) == ([], None)


def test_confident_failures_and_violations_come_worst_first(store):
    answer = store.json("explain", "a")
    assert [run["confidence"] for run in answer["confident_failures"]["worst"]] == [0.99, 0.9]
    assert [run["level"] for run in answer["violations"]["worst"]] == ["critical", "high", "low"]
    first = store.json("explain", "a", "--limit", 1)["violations"]
    assert (first["count"], first["worst"]) == (3, answer["violations"]["worst"][:1])

    text = words(store.run("explain", "a"))
    assert text.index("Task refund") < text.index("Confident failures") < text.index("Violations")
    assert "critical keep data, in task hard (fault: slow)" in text and "\x1b" not in text


def test_what_was_not_logged_is_unknown_rather_than_none(relix):
    relix.ingest(records(["PF", "P", "F"]))
    text = words(relix.run("explain", "a"))
    assert "2 tasks have only one run" in text
    assert "Log actions" in text and "Violations: unknown, as no run was judged" in text


def test_tasks_that_always_fail_are_named_and_each_run_has_its_key(store):
    answer = store.json("explain", "a")
    assert [(task["task"], task["failed"]) for task in answer["always_failing"]] == [("hard", 2)]
    keys = {row["line"]: row["run_key"] for row in store.sql("SELECT * FROM relix.runs")}
    runs = [run for task in answer["tasks"] + answer["always_failing"] for run in task["runs"]]
    text = words(store.run("explain", "a", "--task", "refund"))
    assert all(run["run_key"] == keys[run["line"]] for run in runs + answer["violations"]["worst"])
    assert all(f"relix show {keys[line]}" in text for line in (1, 2, 3, 4))
    assert re.search(rf"show ({keys[1]}|{keys[2]}) . --diff ({keys[3]}|{keys[4]})", text)
    assert "hard: 0 of 2 relix show 1-" in words(store.run("explain", "a"))


def test_failed_actions_are_marked(store):
    [task] = store.json("explain", "a", "--task", "timeout")["tasks"]
    assert [run["failed_actions"] for run in task["runs"]] == [[]] * 6 + [[1]] * 6
    assert "1:get(error) 2:say" in words(store.run("explain", "a", "--task", "timeout"))


def test_a_loss_under_a_condition_is_explained_by_the_perturbed_runs(relix):
    runs = [record("t0", 9, None, status="pending")]
    for task in (f"t{n}" for n in range(12)):
        runs += runs_of(task, ["get pay"] * 2, [])
        runs += runs_of(task, [], ["get"] * 2, condition="environment")
        runs += runs_of(task, ["get pay"] * 2, [], condition="prompt")
        runs += [{**run, "resources": {f"injected_{kind}": 1}} for run, kind in zip(
            runs_of(task, ["get pay"] * 2, ["get pay!"], condition="fault")
            + [record(task, 3, None, status="error", condition="fault")],
            ["model_error"] * 2 + ["tool_timeout"] * 2)]
    relix.ingest(runs)
    answer = relix.json("explain", "a")
    assert answer["task_counts"] == {"flaky": 0, "always_pass": 12, "always_fail": 0}
    fault, environment, prompt = answer["conditions"]
    assert fault["task_counts"] == {"matched": 12, "worse": 12, "better": 0} and not prompt["tasks"]
    assert [(sign.get("action") or sign["name"], sign["event"]) for sign in fault["across_tasks"]
            ] == [("pay", "error"), ("tool_timeout", "injected")]
    assert [loss["tasks"][0]["against_baseline"] for loss in (fault, environment)] == [False, True]

    text = words(relix.run("explain", "a"))
    for sentence in ("Under fault: 12 of 12 tasks did worse than at baseline, and 0 better "
                     "Robustness is 0.500", "12 of 24 failing runs crashed",
                     "Fails more often when tool_timeout is injected: in 12 of the 12 tasks",
                     "Task t0 under environment: 0 of 2 passed, and 2 of 2 at baseline - The "
                     "passing runs in what follows are those at baseline. - Fails when pay is not",
                     "That is 5 of the 12 tasks that did worse"):
        assert sentence in text
    assert "Task t7 under prompt: 2 of 2" in words(relix.run("explain", "a", "--task", "t7"))


def test_a_mistyped_or_excluded_task_is_named(store, relix):
    assert "did you mean 'refund'?" in store.run("explain", "a", "--task=refnud", status=2).stderr
    relix.ingest(records(["PF", "PF"]))
    config = relix.write("relix.conf", "[benchmark b]\nexclude_task = t0\n")
    assert [t["task"] for t in relix.json("explain", "a", "--config", config)["tasks"]] == ["t1"]
    assert "excludes the task" in relix.run("explain", "a", "--task", "t0", status=2).stderr


RUNS = strategies.lists(strategies.lists(strategies.sampled_from("xyz"), max_size=5),
                        min_size=1, max_size=5)


def test_steps_and_counts_agree_with_trying_every_pair(relix):
    names = (f"t{n}" for n in range(1000))

    @given(RUNS, RUNS)
    def check(passing, failing):
        name = next(names)
        relix.ingest(runs_of(name, map(" ".join, passing), map(" ".join, failing)))
        [task] = relix.json("explain", "a", "--task", name)["tasks"]
        if any(run in failing for run in passing):
            assert task["divergence"]["step"] is None
        else:
            assert task["divergence"]["step"] == 1 + max(
                len(os.path.commonprefix([p, f])) for p in passing for f in failing)
        counts = {action: [sum(action in run for run in side) for side in (passing, failing)]
                  for action in "xyz"}
        assert {a["action"]: [a["passing"], a["failing"]] for a in task["associations"]} == {
            action: [p, f] for action, (p, f) in counts.items()
            if 2 * abs(p * len(failing) - f * len(passing)) > len(passing) * len(failing)}

    check()
