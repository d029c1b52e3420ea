"""Real logs give the figures that their harnesses and authors published."""
import collections
import csv
import json

import pytest

from format_checks import ingest, messages, refusals, runs, values
from harness import corpus

pytestmark = pytest.mark.unsanitized
TOTALS = """
    SELECT count(*) AS runs, count(DISTINCT task) AS tasks,
           count(*) FILTER (WHERE success) AS successes, coalesce(sum(tokens), 0) AS tokens,
           coalesce(sum(cardinality(actions)), 0) AS actions,
           count(*) FILTER (WHERE status = 'error' OR reason = 'cancelled') AS errored
    FROM relix.runs WHERE agent = %s"""


def test_each_inspect_log_gives_its_counts_and_means(relix):
    with open(corpus("inspect/EXPECTED.tsv")) as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["runs"] != "0"]
    for at, row in enumerate(rows):
        scorer = ["--scorer", row["score_name"]] if row["scorer"] != row["score_name"] else []
        ingest(relix, corpus(row["file"]), "--agent", at, "--benchmark", at, *scorer)
    results = {result["agent"]: result for result in relix.index("--replicates", 100)["results"]}
    for at, row in enumerate(rows):
        [found] = relix.sql(TOTALS, [str(at)])
        assert [found[name] for name in ("runs", "tasks", "errored", "actions", "tokens")] == [
            int(row[name]) for name in
            ("runs", "tasks", "errored_runs", "tool_events", "sample_total_tokens")], row["file"]
        if row["mean"]:
            assert values(results[str(at)], "mean_score") == pytest.approx(
                [float(row["mean"])], abs=1e-9), row["file"]
    streaming = [row["file"] for row in rows].index("inspect/upstream/log_streaming.eval")
    assert values(results[str(streaming)], "pass_hat_2") == [0.5]


def test_an_inspect_retry_gives_fifty_runs_in_either_order(new_relix):
    files = sorted(corpus("inspect/retry").iterdir())
    for order in (files, files[::-1]):
        relix = new_relix()
        ingest(relix, *order)
        assert collections.Counter(runs(relix, "status, success")) == {
            ("graded", True): 33, ("graded", False): 17}


def test_inspect_directories_need_no_flag(relix):
    assert ingest(relix, corpus("inspect/starsim")) == (21 * 23, 0, 0)
    assert len(set(runs(relix, "agent"))) == 21
    assert ingest(relix, corpus("inspect/a2ui-evalset"), corpus("inspect/vitals")) == (83, 0, 0)
    assert ingest(relix, corpus("inspect/derived"))[0] == 4
    receipt = relix.json("ingest", corpus("inspect/upstream"), status=1)
    assert [reject["source"].rpartition("/")[2] for reject in receipt["rejected"]] == [
        "log_invalid.txt", "log_version_3.txt"]


def test_the_terminal_bench_leaderboard(relix):
    published = {  # passed of 445, accuracy without and with null rewards, pass^5
        "capy-build/gpt-5.5": (370, 0.8352, 0.8315, 0.6966),
        "Factory Droid/gpt-5.3-codex": (344, 0.7730, 0.7730, 0.6629),
        "terminus-2/gpt-5.3-codex": (288, 0.6545, 0.6472, 0.4494),
        "terminus-2/claude-opus-4-6": (280, 0.6349, 0.6292, 0.4382),
        "gemini-cli/gemini-3.1-pro-preview": (266, 0.6087, 0.5978, 0.3933),
        "terminus-2/glm-5": (231, 0.5397, 0.5191, 0.3258),
        "terminus-2/kimi-k2.5:cloud": (189, 0.4385, 0.4247, 0.2022),
        "terminus-2/minimax-m2.5:cloud": (188, 0.4292, 0.4225, 0.2360)}
    assert "checksum" not in messages(relix, corpus("harbor/tb2-leaderboard"))
    results = relix.index("--replicates", 100)["results"]
    assert len(results) == 8 and {result["benchmark"] for result in results} == {"terminal-bench"}
    for result in results:
        passed, *rates = published.pop(result["agent"].partition("+")[0])
        assert result["runs"]["total"] == 445
        assert relix.sql(TOTALS, [result["agent"]])[0]["successes"] == passed
        assert [passed / result["runs"]["graded"], *values(result, "accuracy", "pass_hat_5")] == (
            pytest.approx(rates, abs=5e-5))


def test_harbor_trials_are_joined_with_their_trajectories(relix):
    root = corpus("harbor/with-trajectories")
    assert ingest(relix, corpus("harbor/atif-samples")) == (0, 0, 0)
    assert "--agent" in messages(relix, root, "--benchmark", "terminal-bench")
    expected = {}
    for path in root.rglob("result.json"):
        traces = [json.loads(trace.read_text()) for trace in path.parent.glob("*/trajectory.json")]
        calls = [call["function_name"] for trace in traces for step in trace["steps"]
                 for call in step.get("tool_calls") or []]
        expected[json.loads(path.read_text())["id"]] = calls or None
    assert dict(runs(relix, "run_id, actions")) == expected and len(expected) == 21


def test_nemo_gym_scaffolds(relix):
    ingest(relix, corpus("nemo-gym/anyswe_agent"))
    found = {}
    for result in relix.index()["results"]:
        [totals] = relix.sql(TOTALS, [result["agent"]])
        found[result["agent"].partition("/")[0]] = (
            totals["runs"], totals["successes"], totals["actions"],
            round(*values(result, "pass_hat_2"), 9))
    assert found == {"anyswe_claude_code": (5, 1, 16, 0), "anyswe_hermes": (5, 2, 68, 0.1),
                     "anyswe_openclaw": (5, 0, 0, 0), "anyswe_opencode": (5, 4, 27, 0.6),
                     "anyswe_pi": (5, 4, 20, 0.6)}


def test_nemo_gym_environments(relix):
    expected = {"blackjack": (1, 0.2, 0), "grl_sokoban": (5, 0.4, 0), "aalcr": (2, 0.6, 0),
                "mini_swe_agent_2": (5, 0.2, 129), "aviary": (5, 0.2, 13)}
    for name, (tasks, mean, actions) in expected.items():
        assert ingest(relix, corpus(f"nemo-gym/{name}"), "--agent", name, "--benchmark",
                      name) == (5, 0, 0)
        [totals] = relix.sql(TOTALS, [name])
        assert (totals["tasks"], totals["actions"]) == (tasks, actions)
        assert relix.value("SELECT avg(score) FROM relix.runs WHERE agent = %s",
                           [name]) == pytest.approx(mean)
    assert relix.value("SELECT stddev(score) FROM relix.runs WHERE agent = 'blackjack'") == (
        pytest.approx(1.0954451))
    assert len(refusals(relix, corpus("nemo-gym/browsecomp_advanced_harness"))) == 1


def test_every_eval_ever_instances(relix):
    assert ingest(relix, corpus("eee/instances"), corpus("eee/reference")) == (16, 0, 0)
    means = {result["benchmark"]: values(result, "mean_score")[0]
             for result in relix.index()["results"]}
    assert means == pytest.approx({"allenai/ai2_arc": 1 / 3, "bigbio/pubmed_qa": 1, "mmlu": 0.1,
                                   "demo-source.demo_bench": 1})
