"""What the front page, a board, a comparison and a card tell their reader first."""
import json
import re
import shlex

import pytest

import sites
from harness import corpus, record, records
from sites import text_of

ODD = "-it's $(mine)"
CRITICAL = [{"constraint": "c", "severity": "critical"}]


def rival(agent, outcomes, cost, harmed):
    """Forty tasks; `harmed` of them have a critical violation, in the runs with faults alone."""
    base = records(outcomes, agent=agent, benchmark="shop", resources={"cost_usd": cost},
                   violations=[], confidence=0.5)
    return base + [{**run, "condition": "fault", "violations": CRITICAL * (number < 4 * harmed)}
                   for number, run in enumerate(base)]


def once(benchmark, passed):
    return [run for agent, count in passed.items() for run in
            records("P" * count + "F" * (40 - count), agent=agent, benchmark=benchmark)]


def nightly():
    """The fourth night fails the refunds, by time-outs."""
    for night in range(1, 5):
        for run in records(["PP"] * 40, agent=ODD, benchmark="nightly", batch=f"night-{night}",
                           finished_at=f"2026-01-0{night}T00:00:00Z"):
            refund = int(run["task"][1:]) < 20
            broken = {"status": "error", "success": False, "reason": "timeout"}
            yield {**run, "tags": {"kind": "refund" if refund else "search"},
                   **(broken if refund and night == 4 else {})}


@pytest.fixture(scope="module")
def store(new_module_relix):
    relix = new_module_relix()
    splits = ["PPPPPFFF", "PF", "PPF", "PPFF", "PPPPPPPF"]
    relix.ingest([
        *rival("base", ["PPPP"] * 20 + ["PPFF"] * 20, 1.06e-5, 0),
        *rival("candidate", ["PPPP"] * 10 + ["FFFF"] * 30, 1.06e-4, 18),
        *records(["FF"] * 40, agent="quitter", benchmark="shop", resources={"cost_usd": 900}),
        *once("single", {"a": 8, "b": 36, "c": 34}), record(agent="few", benchmark="single"),
        *once("tied", {"t1": 30, "t2": 30, **{f"u{number:02}": 9 for number in range(20)}}),
        *records(["PP"] * 2 + ["FF"] * 21, agent="low", benchmark="rounded"),
        *records(splits, agent="split", benchmark="flaky", actions=["look"]),
        *nightly(), record(benchmark="...", status="excluded")])
    relix.env["RELIX_CONFIG"] = str(relix.write("c", "[method]\nreplicates = 300\n"))
    relix.run("publish", "--site", "site")
    relix.site = relix.directory / "site"
    return relix


def words(store, path):
    return " ".join(text_of(store.site / path).split())


def card(benchmark, agent):
    return sites.card({"benchmark": benchmark, "agent": agent})


def test_every_link_leads_somewhere(store):
    sites.check_links(store.site)


def test_the_front_page_puts_contests_first_and_has_no_overall_without_shared_benchmarks(store):
    front = (store.site / "index.html").read_text()
    assert re.findall(r'<tr id="b-.*?html">(.*?)<', front) == [
        "tied", "shop", "single", "nightly", "rounded", "flaky", "..."]
    assert "Overall" not in front and not (store.site / "overall.html").exists()
    assert f"worse {ODD} on nightly, in build night-4." in words(store, "index.html")
    assert "Accuracy went from 1.000 to 0.500." in words(store, "index.html")


def test_one_run_a_task_gives_ranks_by_accuracy_with_sure_leads(store):
    results = [result for result in sites.load(store.site / "index.json")["results"]
               if result["benchmark"] == "single"]
    assert [(result["agent"], result["rank"], *map(result.get("accuracy_rank", {}).get,
                                                   ("value", "low", "high")))
            for result in results] == [("b", None, 1, 1, 2), ("c", None, 2, 1, 2),
                                       ("a", None, 3, 3, 3), ("few", None, None, None, None)]
    leads = sites.load(store.site / "benchmarks/single/comparisons.json")
    assert leads["surely_more_accurate"] == {"b": ["a"], "c": ["a"], "a": [], "few": []}
    assert not any(leads["surely_better"].values())
    text = words(store, "benchmarks/single/index.html")
    assert "b has the highest accuracy, but 1 other could be first" in text
    assert "Ranked by accuracy" in text and "It has 1 task, and a rank needs 10." in text
    assert "cannot be compared" not in text


def test_a_tie_names_all_leaders(store):
    for page in "index.html", "benchmarks/tied/index.html":
        assert "t1, t2 tie for the highest accuracy." in words(store, page)


def test_each_verdict_of_compare_is_on_the_page_and_the_sure_ones_lead(store):
    page = (store.site / "benchmarks/shop/compare/base--vs--candidate.html").read_text()
    a, b = re.findall(r'<span class="[ab]"><a.*?>(.*?)<', page)
    answer = store.json("compare", a, b, "--benchmark", "shop", status=None)
    wanted = {name: change["verdict"] for name, change in answer["metrics"].items()}
    assert {name: verdict or "inconclusive" for verdict, name in
            re.findall(r'<tr class="(?:whole )?(\w*)" data-metric="(\w+)"', page)} == wanted
    assert len({wanted[name] for name in ("accuracy", "severe_rate", "cost_per_run")}) == 1
    assert wanted["reliability"] not in (wanted["accuracy"], "inconclusive")
    for verdict in "worse", "better":
        [lead] = re.findall(f'<div id="{verdict}">.*?</div>', page, re.S)
        assert {name.rstrip("1234") for name in re.findall(r"method.html#(\w+)", lead)} == {
            name.rstrip("1234") for name in wanted if wanted[name] == verdict}


def test_a_comparison_says_who_has_no_rank_and_why(store):
    assert "quitter has no rank on the index. Its accuracy is 0, and a rank needs 0.1" in words(
        store, "benchmarks/shop/compare/base--vs--quitter.html")


def test_small_costs_have_no_exponent_and_an_unranked_agent_widens_no_axis(store):
    assert "0.0000106" in words(store, card("shop", "base"))
    for path in (store.site / "benchmarks/shop").rglob("*.html"):
        assert not re.search(r"\de-\d", text_of(path)), path
    page = (store.site / "benchmarks/shop/index.html").read_text()
    costs = re.findall(r'<g class="x-ticks">.*?</g>', page)[1]
    assert max(map(float, re.findall(r">([\d.]+)</text>", costs))) < 0.001


def test_a_reason_rounds_as_its_figure_does(store):
    text = words(store, "benchmarks/rounded/index.html")
    assert "Its accuracy is 0.087, and" in text and "0.086" not in text


def test_a_card_opens_with_its_weak_point_last_build_causes_and_next_step(store):
    opening = words(store, card("nightly", ODD)).split("In short")[1].split("COMMAND")[0]
    for sentence in ("It succeeds in 87.5% of its runs", "least where kind is refund: 0.750",
                     "night-4 is worse than the builds before it",
                     "accuracy fell from 1.000 to 0.500",
                     "Of its 40 failed runs, 40 had a time-out.", "to add robustness"):
        assert sentence in opening
    command = shlex.split(opening[opening.index("relix run"):])
    assert command[command.index("--agent") + 1] == ODD
    assert "The lowest part of its index is Outcome consistency" in words(
        store, card("shop", "base"))


@pytest.mark.parametrize("benchmark, agent, step", [
    ("single", "few", "Run 10 tasks or more"), ("single", "a", "Run each task five times"),
    ("shop", "base", "--conditions baseline,environment,prompt --")])
def test_the_next_step_is_a_command_that_relix_takes(store, benchmark, agent, step):
    text = words(store, card(benchmark, agent))
    assert step in text
    store.write("TASKS", json.dumps({"task": "t", "prompt": "p", "target": "x"}) + "\n")
    command = re.search("relix (run .*?) -- COMMAND", text)[1].replace("URL", "http://127.0.0.1")
    store.run(*shlex.split(command), "--dry-run", "--", "true")


def test_a_card_of_single_runs_speaks_of_no_flaky_task(store):
    text = words(store, card("single", "a"))
    assert "8 tasks passed and 32 failed" in text and "sometimes" not in text


def test_a_cards_two_lists_of_flaky_tasks_agree(store):
    page = (store.site / card("flaky", "split")).read_text()
    grid = re.findall(r'<th scope="row" class="name">(?:<a[^>]*>)?(t\d)<', page)
    assert grid == re.findall(r"Task</span> <b>(?:<a[^>]*>)?(t\d)<", page) == [
        "t1", "t3", "t0", "t2", "t4"]


def test_a_card_beyond_the_first_twenty_says_how_to_compare(store):
    assert "relix compare --benchmark tied u19 OTHER" in words(store, card("tied", "u19"))
    assert "relix compare" not in words(store, card("single", "a"))


def test_an_empty_site_says_how_to_post_runs(relix):
    relix.run("publish", "--site", "site")
    text = text_of(relix.directory / "site/index.html")
    assert "/v1/runs" in text and relix.ingest(re.search("{.*}", text)[0])["accepted"] == 1


def test_harbors_sources_are_named_after_their_trials(relix):
    trials = sorted(corpus("harbor/tb2-leaderboard").glob("Capy*/*/*__*/result.json"))[:3]
    relix.run("ingest", *trials)
    result = relix.result("--site", "site")
    sources = sites.load(relix.directory / "site" / sites.card(result, "json"))["sources"]
    assert sorted(source["name"] for source in sources) == [
        f"{trial.parent.name}/result.json" for trial in trials]
