"""relix plan: more repeats, more tasks, or neither."""
import pytest

import harness
from harness import records
from terminal import words


@pytest.fixture(scope="module")
def store(new_module_relix):
    relix = new_module_relix()
    costs = {"cost_usd": 0.5, "seconds": 60}
    relix.ingest(records(["PPPP", "FFFF"] * 20, agent="by-task", resources=costs)
                 + records(["PPPP", "FFFF"] * 19 + ["PPFF"] * 2, agent="alike", resources=costs)
                 + records(["PPFF", "PPPF", "PFFF", "PPFF"] * 10, agent="by-luck")
                 + records(["PPPP"] * 12, agent="perfect")
                 + records(["P", "F"] * 20, agent="once"))
    return relix


def test_the_real_file_needs_more_tasks(relix):
    relix.run("ingest", harness.corpus(harness.TAU_BENCH), "--agent", "x", "--benchmark", "tau")
    plan = relix.json("plan", "x", "--benchmark", "tau", "--half-width", 0.05)
    assert (round(plan["now"], 2), round(plan["floor"], 3)) == (0.10, 0.088)
    assert (plan["advice"], plan["more_repeats"]) == ("more_tasks", None)
    assert plan["more_tasks"]["tasks"] == pytest.approx(210, abs=3)
    assert plan["more_tasks"]["cost_usd"] is None
    text = words(relix.run("plan", "x", "--half-width", 0.05))
    assert "to about ±0.10" in text and "no better than ±0.088" in text
    assert f"about {plan['more_tasks']['tasks']} tasks" in text


def test_variance_between_tasks_needs_tasks_and_the_cost_is_given(store):
    plan = store.json("plan", "by-task", "--half-width", "10%")
    way = plan["more_tasks"]
    assert plan["advice"] == "more_tasks" and plan["variance"]["within"] == 0
    assert way["tasks"] == pytest.approx((1.96 * 0.5 / 0.1) ** 2, rel=0.05)
    assert way["new_runs"] == (way["tasks"] - 40) * 4
    assert (way["cost_usd"], way["seconds"]) == (way["new_runs"] * 0.5, way["new_runs"] * 60)
    assert f"${way['cost_usd']:.0f}" in words(store.run("plan", "by-task", "--half-width", 0.1))


def test_variance_within_tasks_needs_repeats(store):
    plan = store.json("plan", "by-luck", "--half-width", 0.04)
    assert plan["advice"] == "more_repeats" and plan["more_repeats"]["tasks"] == 40
    assert words(store.run("plan", "by-luck", "--half-width", 0.04)).startswith("MORE REPEATS")


def test_enough_is_said_only_when_the_reported_interval_is_that_narrow(store):
    assert words(store.run("plan", "by-task", "--half-width", 0.2)).startswith("ENOUGH")
    plan = store.json("plan", "perfect", "--half-width", 0.05)
    assert plan["estimate"]["low"] < 0.9 and plan["advice"] != "enough"


def test_a_like_agent_is_cheaper_to_compare_with_than_an_unknown_one(store):
    assumed = store.json("plan", "by-task", "--detect", 0.05)
    paired = store.json("plan", "by-task", "--detect", 0.05, "--against", "alike")
    assert paired["now"] < assumed["now"]
    assert paired["more_tasks"]["tasks"] < assumed["more_tasks"]["tasks"]
    assert "--against" in " ".join(assumed["notes"])
    assert "detect a difference of 0.05" in words(store.run("plan", "by-task", "--detect", 0.05))


def test_one_run_a_task_says_nothing_of_repeats(store):
    plan = store.json("plan", "once")
    assert (plan["target"], plan["floor"], plan["more_repeats"]) == (0.05, None, None)
    assert "that takes two runs of a task" in words(store.run("plan", "once"))


@pytest.mark.parametrize("arguments, message", [
    (["--half-width", "0"], "--half-width must be above 0"),
    (["--half-width", "5"], "did you mean 5%?"),
    (["--half-width", "0.1", "--detect", "0.1"], "choose one"),
    (["--against", "alike"], "--against needs --detect"),
    (["--metric", "cost_per_run"], "on the scale of cost_per_run"),
    (["--metric", "brier"], "no plan can be made for brier"),
])
def test_mistakes_are_named(store, arguments, message):
    assert message in store.run("plan", "by-task", *arguments, status=2).stderr
