"""Boards, overall, compare and gate agree on what is sure and on what is enough."""
import pytest

import harness
from harness import corpus, record, records
from rows import keyed
from terminal import words

pytestmark = pytest.mark.unsanitized
CASES = harness.SOURCE / "tests/fixtures/cases"


def flaky(count, tasks=40):
    return ["PPFF"] * count + ["PPPP"] * (tasks - count)


def places(entries):
    return {entry["agent"]: entry["rank"] and tuple(entry["rank"][end] for end in ("low", "high"))
            for entry in entries}


def test_skipping_the_flaky_tasks_gives_no_sure_lead_overall(relix):
    relix.run("ingest", CASES / "overall-subset.jsonl")
    assert places(relix.index()["overall"]) == {"sub": (1, 2), "full": (1, 2)}


def test_agents_that_share_no_task_get_no_sure_lead(relix):
    relix.ingest([{**run, "task": agent + run["task"]}
                  for benchmark in "bc" for agent, count in (("x", 0), ("y", 40))
                  for run in records(flaky(count), agent=agent, benchmark=benchmark)])
    index = relix.index()
    assert places(index["results"]) == places(index["overall"]) == {"x": (1, 2), "y": (1, 2)}


def test_one_confidence_is_no_component(relix):
    relix.run("ingest", CASES / "one-confidence.jsonl")
    one = keyed(relix.index()["results"], "agent")["one",]
    assert one["components"] == ["outcome_consistency"] and one["metrics"]["brier"]["tasks"] == 1
    assert one["unmeasured"]["predictability"] == "too few of the tasks have a confidence"
    assert relix.sql("SELECT * FROM relix.surely_better") == []
    assert relix.json("compare", "all", "one")["verdict"] == "inconclusive"


def test_a_few_repeated_tasks_earn_no_rank(relix):
    relix.run("ingest", CASES / "thin-repeats.jsonl")
    whole, *thin = relix.index()["results"]
    assert (whole["agent"], whole["rank"]["value"]) == ("whole", 1)
    assert [(result["rank"], result["unranked"]) for result in thin] == [
        (None, f"outcome_consistency rests on {count} of the 100 tasks, and a rank needs 51")
        for count in (10, 2)]


def test_a_board_shows_how_many_tasks_the_index_rests_on(relix):
    relix.ingest(records(["PP"] * 15 + ["P"] * 5) + records(["PP"] * 20, agent="z"))
    assert "a 20 (index: 15) 35" in words(relix.run("report"))
    relix.run("publish", "--site", relix.directory / "site")
    assert (relix.directory / "site/index.html").read_text().count("index on 15") == 1


def test_the_real_leader_that_repeated_a_tenth_of_its_tasks_has_no_rank(relix):
    relix.run("ingest", *corpus("inspect").glob("*/*popularity*"))
    assert "rests on 10 of the 100 tasks" in relix.result()["unranked"]


def test_a_real_ratio_over_three_successes_earns_no_rank(relix):
    for log in corpus("tau-bench/tau-trait/gpt5_trajectories").glob("*telehealth*"):
        persona = [] if "none" in log.name else ["--condition", "prompt", "--variant", log.stem]
        relix.run("ingest", log, "--agent", "a", "--benchmark", "telehealth", *persona)
    reason = "prompt_robustness rests on 3 tasks with a baseline success"
    assert relix.result()["unranked"] == reason + ", and a rank needs 5"
    for metric in ("reliability", "robustness", "prompt_robustness"):
        assert reason in words(relix.run("gate", "a", "--require", f"{metric}>=0.1", status=3))


def test_no_other_agent_moves_a_gate_and_no_unranked_one_a_figure(relix):
    def costly(agent, **more):
        return [{**run, "resources": {"cost_usd": 1 + 3 * run["trial"], "seconds": 5, **more}}
                for run in records(flaky(8), agent=agent)]

    def gate():
        return relix.json("gate", "x", "--require", "reliability>=0.75", "--no-worse-than", "y",
                          status=None)

    relix.ingest(costly("x") + costly("y"))
    index, checks = relix.index(), gate()["checks"]
    relix.ingest([record(agent="stray", resources={"model_calls": 5})]
                 + records(["FF"] * 90, agent="quitter", resources={"seconds": 1}))
    after = relix.index()
    assert after["results"][:2] == index["results"] and after["overall"][:2] == index["overall"]
    assert after["benchmarks"][0]["resources"] == ["cost_usd", "seconds"]

    relix.ingest(records(flaky(0, tasks=90), agent="rival", resources={"seconds": 1}))
    assert relix.index()["benchmarks"][0]["resources"] == ["seconds"]
    assert gate()["checks"] == checks
    assert "Resource consistency is of cost_usd, seconds here" in " ".join(gate()["notes"])


def test_overall_leaves_out_stray_runs_and_a_benchmark_of_one_agent(relix):
    relix.ingest([run for benchmark in "bc" for agent, count in (("x", 2), ("y", 14), ("z", 30))
                  for run in records(flaky(count), agent=agent, benchmark=benchmark)])
    before = relix.index()["overall"]
    relix.ingest(records(["F", "F"], agent="x", benchmark="smoke")
                 + records(flaky(0), agent="z", benchmark="extra"))
    after = relix.index()["overall"]
    assert [{**entry, "left_out": []} for entry in after] == before
    assert places(after) == {"x": (1, 1), "y": (2, 2), "z": (3, 3)}

    reason = "it has 2 tasks, and a rank needs 10"
    assert after[0]["left_out"] == [{"benchmark": "smoke", "reason": reason}]
    assert relix.value("SELECT left_out FROM relix.overall WHERE rank = 1") == {"smoke": reason}
    relix.run("publish", "--site", relix.directory / "site")
    for text in (words(relix.run("report")), (relix.directory / "site/index.html").read_text()):
        assert f"smoke is left out for x: {reason}." in text and "extra is left out for z" in text


def test_agents_under_other_variants_are_ranked_apart(relix):
    relix.ingest([run for agent, variant in (("x", "mild"), ("y", "harsh"))
                  for run in records(["PP"] * 12, agent=agent)
                  + records(["P"] * 12, agent=agent, condition="fault", variant=variant)])
    assert "Perturbed under other variants than the agents above." in words(relix.run("report"))
    answer = relix.json("compare", "x", "y", "--metric", "fault_robustness")
    assert "different variants" in answer["withheld"]


@pytest.fixture(scope="module")
def lacking(new_module_relix):
    """Each agent lacks something else, on a benchmark whose resource is seconds."""
    relix = new_module_relix()
    twice = ["PP"] * 12
    relix.ingest(
        records(twice, agent="ranked", resources={"seconds": 1})
        + records(["PP"] * 3, agent="dollars", resources={"cost_usd": 1})
        + records(twice, agent="bold", abstained=False)
        + records(["FF"] * 12, agent="failing", resources={"cost_usd": 1}, actions=["look"])
        + records(["FF"] * 12, agent="failing", condition="fault")
        + records(["P"] * 12, agent="once", resources={"seconds": 1}, actions=["look"])
        + records(twice, agent="renamed") + [record("other", agent="renamed", condition="fault")])
    relix.run("publish", "--site", relix.directory / "site")
    return relix


@pytest.mark.parametrize("agent, metric, advice", [
    ("bold", "abstention_precision", None),
    ("failing", "cost_per_success", None),
    ("failing", "fault_robustness", None),
    ("failing", "trajectory_sequence", "Run each task more often, until two runs of it succeed."),
    ("once", "trajectory_sequence", "Run each task at least twice."),
    ("once", "resource_consistency", "Run each task at least twice."),
    ("ranked", "trajectory_sequence", "Log actions with each baseline run."),
    ("renamed", "fault_robustness", "Run those tasks at baseline too, under the same task names."),
])
def test_advice_names_only_what_is_missing(lacking, agent, metric, advice):
    [check] = lacking.json("gate", agent, "--require", f"{metric}>=0.5", status=3)["checks"]
    assert check["reason"].startswith("unmeasured") and check.get("needs") == advice


@pytest.mark.parametrize("agent, said, unsaid", [
    ("dollars", "Log resources.seconds with each baseline run.", "cost_usd"),
    ("bold", "never abstained", "Log abstained"),
    ("failing", "o baseline run succeeded", "log condition fault"),
])
def test_reports_and_cards_give_the_same_advice(lacking, agent, said, unsaid):
    card = (lacking.directory / f"site/benchmarks/b/agents/{agent}.html").read_text()
    card = card.partition('class="gaps"')[2].partition("</ul>")[0]
    text = words(lacking.run("report", "--agent", agent)).partition("Not measured")[2]
    assert said in card and unsaid not in card + text
    assert said in text or agent == "bold"  # the report lists only the twelve
