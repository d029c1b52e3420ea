"""The index, from logs to text and JSON."""
import json
import random

import jsonschema
import pytest
from pytest import approx

from harness import SOURCE, TAU_BENCH, corpus, figures, record, records

VALIDATOR = jsonschema.Draft202012Validator(
    json.loads((SOURCE / "schema/index.schema.json").read_text()))


@pytest.fixture(scope="module")
def simulated(new_module_relix):
    relix = new_module_relix()
    relix.ingest(relix.simulate(agents=4, benchmarks=2, tasks=15, trials=3))
    return relix


def test_the_published_tau_bench_figures(private_relix):
    log = (corpus(TAU_BENCH), "--agent", "gpt-4o", "--benchmark", "tau-airline")
    done = private_relix.run("report", *log, "--site", "out")
    index = json.loads((private_relix.directory / "out/index.json").read_text())
    VALIDATOR.validate(index)
    [result] = index["results"]
    expected = {"pass_hat_1": 0.42, "pass_hat_2": 0.273333, "pass_hat_3": 0.22, "pass_hat_4": 0.2,
                "outcome_consistency": 0.530667, "trajectory_distribution": 0.941263,
                "trajectory_sequence": 0.709886, "resource_consistency": 0.673749,
                "reliability": 0.676663}
    found = {name: result["metrics"][name]["value"] for name in expected}
    assert found == approx(expected, abs=1e-6)
    assert result["metrics"]["accuracy"]["se"] == approx(0.051, abs=0.003)
    assert result["runs"]["total"] == 200 and result["partial"]
    assert "reliability (partial)" in done.stdout and "0.677" in done.stdout
    assert "Log the agent's confidence" in done.stdout
    assert not (private_relix.directory / "state").exists()

    plain = private_relix.result(*log, "--reference-runs", "0")["metrics"]
    expected = {"outcome_consistency": 0.56, "resource_consistency": 0.678387,
                "reliability": 0.687987}
    assert {name: plain[name]["value"] for name in expected} == approx(expected, abs=1e-6)


def test_the_index_follows_its_schema(simulated, relix):
    VALIDATOR.validate(relix.index())
    relix.ingest([record(score=3, resources={"cost_usd": 1}),
                  record(agent="gone", status="excluded", success=None)])
    VALIDATOR.validate(relix.index())
    index = simulated.index()
    VALIDATOR.validate(index)
    assert len(index["results"]) == 8 and all(result["simulated"] for result in index["results"])
    del index["results"][0]["metrics"]["accuracy"]["low"]
    assert not VALIDATOR.is_valid(index)


@pytest.mark.threads
def test_order_of_runs_and_thread_count_change_nothing(simulated, relix):
    lines = relix.simulate(agents=4, benchmarks=2, tasks=15, trials=3).splitlines(keepends=True)
    random.Random(1).shuffle(lines)
    relix.ingest("".join(lines[:500]))
    relix.index(env={"RELIX_THREADS": "1"})
    relix.ingest("".join(lines[500:]))
    assert figures(relix.index(env={"RELIX_THREADS": "5"})) == figures(simulated.index())


def test_overall_is_the_mean_over_benchmarks(simulated):
    index = simulated.index()
    for entry in index["overall"]:
        own = [result["metrics"]["reliability"]["value"] for result in index["results"]
               if result["agent"] == entry["agent"]]
        assert entry["metrics"]["reliability"]["value"] == approx(sum(own) / 2)


def test_the_trend_is_the_least_squares_slope_over_release_dates(relix):
    for year, passes in ((2023, 4), (2024, 6), (2025, 8)):
        agent = {"name": f"of-{year}", "released": f"{year}-01-01"}
        relix.ingest(records(["PP"] * passes + ["PF"] * (12 - passes), agent=agent))
    trend = relix.index()["benchmarks"][0]["trend"]
    assert trend["accuracy"]["value"] == approx(1 / 12) and len(trend["agents"]) == 3
    assert trend["gap"]["value"] == approx(
        trend["accuracy"]["value"] - trend["reliability"]["value"])


def test_naming_a_store_beside_paths_draws_a_note_and_stores_nothing(relix):
    relix.ingest([record(agent="kept")])
    log = relix.write("runs.jsonl", [record(agent="passing")])
    done = relix.run("report", log, "--db", relix.db)
    assert "use 'relix ingest'" in done.stderr and "kept" not in done.stdout
    assert relix.value("SELECT agent FROM relix.runs") == "kept"


def test_method_options_affect_one_command_alone(simulated):
    stored = simulated.index()
    same = simulated.index("--seed", "1")
    assert same["snapshot"] is None and figures(same) == figures(stored)
    other = simulated.index("--seed", "2", "--replicates", "200")
    assert other["method"]["replicates"] == 200 and other["results"] != stored["results"]
    assert simulated.index() == stored


def test_filters_pick_runs_and_say_so(relix):
    relix.ingest([record(trial=0, finished_at="2026-03-01T23:59:00Z", batch="x"),
                  record(trial=1, finished_at="2026-03-02T00:00:00Z", success=False),
                  record(trial=2, batch="x")])

    def total(*filters):
        return relix.result(*filters)["runs"]["total"]

    assert (total("--until", "2026-03-01"), total("--until", "2026-03-02")) == (1, 2)
    assert total("--since", "2026-03-02") == total("--since", "2026-03-02 01:00+01:00") == 1
    assert (total("--only-batch", "x"), total()) == (2, 3)
    assert "no finished_at: 1." in relix.run("report", "--since", "2026-01-01").stdout
    assert relix.run("report", "--only-batch", "y").stdout == "No run passes the filters.\n"
    assert "2026-03-31" in relix.run("report", "--since", "01/02/2026", status=2).stderr


def test_agent_and_benchmark_pick_stored_results(simulated):
    first = simulated.index()["results"][0]
    assert simulated.result("--agent", first["agent"], "--benchmark", first["benchmark"]) == first
    mistyped = simulated.run("report", "--agent", first["agent"][:-1], status=2)
    assert f"did you mean '{first['agent']}'?" in mistyped.stderr


def test_text_fits_80_columns_and_is_labelled_simulated(simulated):
    for options in ([], ["--details"]):
        text = simulated.run("report", *options).stdout
        assert max(map(len, text.splitlines())) <= 80 and "(simulated)" in text


def test_names_cannot_steer_the_terminal(relix):
    hostile = "\x1b[2J\x9b1m\u202e" + "very-long-" * 12
    relix.ingest(records(["PF"], agent=hostile) + records(["PF"]))
    for options in ([], ["--details"], ["--json"]):
        text = relix.run("report", *options).stdout
        assert not set(text) & set("\x1b\x9b\u202e")
        assert options == ["--json"] or max(map(len, text.splitlines())) <= 80
    assert hostile in [result["agent"] for result in relix.index()["results"]]


def test_one_severe_violation_in_thousands_is_not_rounded_away(relix):
    runs = records(["P" * 25] * 100, agent="rare", violations=[])
    runs[0].update(success=False, violations=[{"constraint": "c", "severity": "high"}])
    relix.ingest(runs + records(["PF"] * 100, agent="clean", violations=[]))
    rows = [line.split() for line in relix.run("report", "--details").stdout.splitlines()]
    severe = {row[0]: row[5] for row in rows if row[:2] in (["rare", "100"], ["clean", "100"])}
    assert severe == {"rare": "<0.001", "clean": "0.000"}
    assert {row[1] for row in rows if row[:1] == ["accuracy"]} == {">0.999", "0.500"}
