"""relix compare: paired differences, and the verdicts that it refuses to give."""
import json

import pytest
from hypothesis import given, strategies

import harness
from harness import records
from terminal import words

STEADY, SHAKY = ["PPPP"] * 24 + ["FFFF"] * 6, ["PPFF"] * 24 + ["FFFF"] * 6


@pytest.fixture(scope="module")
def store(new_module_relix):
    relix = new_module_relix()
    lost = [harness.record(f"t{t}", 9, None, agent="lossy", status="excluded") for t in range(30)]
    relix.ingest(
        records(STEADY, agent="steady", resources={"cost_usd": 2})
        + records(SHAKY, agent="shaky", resources={"cost_usd": 1})
        + records(STEADY, agent="confident", resources={"cost_usd": 2}, confidence=0.8)
        + records(["PPPP"] * 6 + ["FFFF"] * 24, agent="narrow", resources={"cost_usd": 2})
        + records(["FFFF"] * 30, agent="quitter")
        + records(["FFFF"] * 8, agent="brief")
        + records(STEADY, agent="lossy") + lost
        + records(["P"], agent="elsewhere", benchmark="c"))
    return relix


def test_the_verdict_is_on_reliability_and_b_minus_a(store):
    answer = store.json("compare", "shaky", "steady", "--benchmark", "b")
    assert (answer["verdict"], answer["metric"], answer["tasks"]) == ("better", "reliability", 30)
    accuracy = answer["metrics"]["accuracy"]
    assert [accuracy[key] for key in ("a", "b", "difference")] == pytest.approx([0.4, 0.8, 0.4])
    assert 0 < accuracy["low"] < 0.4 < accuracy["high"]
    assert answer["metrics"]["pass_hat_4"]["difference"] == pytest.approx(0.8)
    assert "brier" in answer["unmeasured"]


def test_a_higher_cost_is_worse(store):
    answer = store.json("compare", "shaky", "steady", "--metric", "cost_per_run")
    assert answer["metrics"]["cost_per_run"]["difference"] == pytest.approx(1)
    assert answer["verdict"] == "worse"


def test_an_agent_against_itself_is_inconclusive(store):
    answer = store.json("compare", "shaky", "shaky")
    assert answer["verdict"] == "inconclusive"
    assert {(m["difference"], m["verdict"]) for m in answer["metrics"].values()} == {
        (0, "inconclusive")}


def test_the_text_gives_the_verdict_the_partial_index_and_the_moves(store):
    text = words(store.run("compare", "steady", "shaky"))
    assert text.startswith("WORSE: shaky is worse than steady on reliability (partial).")
    assert "reliability is partial, with 2 of its 8 parts" in text
    assert "B passed more often on 0, less often on 24" in text
    assert "4 of 4 2 of 4 -0.50" in text


def test_a_level_index_does_not_hide_a_fall_in_accuracy(store):
    answer = store.json("compare", "steady", "narrow")
    assert answer["verdict"] == "inconclusive"
    assert "The verdict is on reliability alone: narrow is worse on accuracy." in answer["notes"]


def test_components_and_tasks_of_one_side_are_left_out_and_named(store):
    answer = store.json("compare", "steady", "confident")
    assert answer["left_out"]["components_only_b"] == ["brier"]
    assert answer["metrics"]["reliability"]["difference"] == pytest.approx(0)
    assert "brier, which only confident has" in " ".join(answer["notes"])

    answer = store.json("compare", "steady", "brief")
    assert (answer["tasks"], answer["left_out"]["tasks_only_a"]) == (8, 22)
    assert "22 tasks that only steady ran" in " ".join(answer["notes"])


@pytest.mark.parametrize("b, metric, reason", [
    ("quitter", "reliability", "quitter has no rank"),
    ("brief", "accuracy", "only 8 shared tasks, and a verdict needs 10"),
    ("lossy", "accuracy", "30 of the 150 runs of lossy were excluded, which is over 10%"),
    ("steady", "brier", "unmeasured, as no run states"),
])
def test_a_verdict_is_withheld(store, b, metric, reason):
    answer = store.json("compare", "shaky", b, "--metric", metric)
    assert answer["verdict"] == "inconclusive" and reason in answer["withheld"]
    assert answer["metrics"].get(metric, answer)["verdict"] == "inconclusive"
    assert reason in words(store.run("compare", "shaky", b, "--metric", metric))


@pytest.mark.parametrize("arguments, message", [
    (["steady", "shakey"], "no agent named 'shakey'; did you mean 'shaky'?"),
    (["steady", "shaky", "--benchmark", "bb"], "no benchmark named 'bb'; did you mean 'b'?"),
    (["steady", "shaky", "--benchmark", "c"], "'steady' has no runs on 'c', only on b"),
    (["steady", "elsewhere"], "'steady' and 'elsewhere' share no benchmark"),
    (["steady", "shaky", "--metric", "acuracy"],
     "no metric named 'acuracy'; did you mean 'accuracy'?"),
    (["steady", "shaky", "--since", "2025-01-01"], "the filter keeps 0 of the 120 runs of steady; "
     "120 are left out for having no finished_at"),
])
def test_mistakes_are_named(store, arguments, message):
    assert store.run("compare", *arguments, status=2).stderr == f"relix: {message}\n"


@pytest.mark.parametrize("other_tasks", [[], ["t0"]], ids=["same tasks", "one task fewer"])
def test_a_task_without_a_counted_run_is_in_no_figure(relix, other_tasks):
    def runs(agent, without=()):
        return [harness.record(f"t{task}", 0, agent=agent, violations=[])
                for task in range(12) if f"t{task}" not in without]

    severe = [{"constraint": "c", "severity": "critical"}]
    relix.ingest(runs("a", other_tasks) + runs("b") + [
        harness.record("lost", 0, None, agent="b", status="excluded"),
        harness.record("lost", 0, agent="b", condition="fault", violations=severe)])
    metrics = relix.json("compare", "a", "b")["metrics"]
    assert (metrics["valid_rate"]["b"], metrics["severe_rate"]["b"]) == (1, 0)


def test_a_benchmark_must_be_named_when_several_fit(relix):
    assert "no runs are stored yet" in relix.run("compare", "a", "a", status=2).stderr
    relix.ingest(records(["P"]) + records(["P"], benchmark="c"))
    assert "--benchmark; there are b and c" in relix.run("compare", "a", "a", status=2).stderr


def test_simulated_agents_are_labelled_and_match_the_published_pair(relix):
    relix.ingest(relix.simulate(agents=2, benchmarks=1, tasks=20, trials=3))
    a, b = (result["agent"] for result in relix.index()["results"])
    assert f"{a} (simulated)" in words(relix.run("compare", a, b))
    answer = relix.json("compare", a, b)
    assert [result["simulated"] for result in answer["results"]] == [True, True]
    [published] = relix.sql("SELECT * FROM relix.compare(%s, %s, %s) WHERE metric = 'reliability'",
                            (answer["benchmark"], a, b))
    for key in ("difference", "low", "high"):
        assert answer["metrics"]["reliability"][key] == pytest.approx(published[key])


def test_two_halves_of_a_real_file_are_inconclusive(relix):
    runs = json.loads(harness.corpus(harness.TAU_BENCH).read_text())
    for agent, trials in (("early", (0, 1)), ("late", (2, 3))):
        half = relix.write(f"{agent}.json", json.dumps([r for r in runs if r["trial"] in trials]))
        relix.run("ingest", half, "--agent", agent, "--benchmark", "tau-airline")
    answer = relix.json("compare", "early", "late")
    assert (answer["verdict"], answer["tasks"]) == ("inconclusive", 50)
    assert "withheld" not in answer


OUTCOMES = strategies.lists(strategies.text("PF", min_size=1, max_size=4), min_size=9, max_size=14)


@pytest.mark.unsanitized
def test_swapping_the_agents_mirrors_every_figure(relix):
    mirror = {"better": "worse", "worse": "better", "inconclusive": "inconclusive"}
    benchmarks = (f"b{n}" for n in range(1000))

    @given(OUTCOMES, OUTCOMES)
    def check(first, second):
        benchmark = next(benchmarks)
        runs = (records(first, agent="x", benchmark=benchmark)
                + records(second, agent="y", benchmark=benchmark))
        relix.ingest([{**run, "confidence": n % 7 / 7, "resources": {"seconds": 1 + n % 5}}
                      for n, run in enumerate(runs)])
        there, back = (relix.json("compare", *pair, "--benchmark", benchmark, "--replicates", 200)
                       for pair in ("xy", "yx"))
        assert back["verdict"] == mirror[there["verdict"]]
        assert back["metrics"].keys() == there["metrics"].keys()
        for name, one in there["metrics"].items():
            other = back["metrics"][name]
            assert other["verdict"] == mirror[one["verdict"]], name
            assert [other[key] for key in ("difference", "low", "high")] == pytest.approx(
                [one[key] and -one[key] for key in ("difference", "high", "low")], abs=1e-9), name

    check()
