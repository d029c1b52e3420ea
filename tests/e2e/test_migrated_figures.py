"""The figures that format 1 stored as JSON are whole after the migration, before any refresh."""
import json

import pytest
from pytest import approx

import harness
import sites
from rows import keyed, pick

DUMPS = harness.SOURCE / "tests/dumps"
ESTIMATE = "value", "low", "high", "se", "tasks"


def stated(entries, *names):
    return {(*(entry[name] for name in names), metric): figure for entry in entries
            for metric, figure in {**entry["metrics"], **entry["unmeasured"]}.items()}


def shown(relix, view, *names):
    rows = keyed(relix.sql(f"SELECT * FROM relix.{view}"), *names, "metric")
    return {key: row["unmeasured"] or pick(row, *ESTIMATE) for key, row in rows.items()}


@pytest.mark.fresh_database
def test_the_views_answer_and_the_history_goes_on(relix):
    relix.run("restore", DUMPS / "schema-1.dump")
    index = json.loads((DUMPS / "schema-1.json").read_text())
    assert relix.value("SELECT method FROM relix.snapshots WHERE is_latest") == index["method"]
    assert relix.value("SELECT array_agg(snapshot ORDER BY 1) FROM relix.snapshots") == [1, 2]
    assert shown(relix, "metrics", "agent") == stated(index["results"], "agent")
    assert shown(relix, "overall_metrics", "agent") == stated(index["overall"], "agent")
    [benchmark] = relix.sql("SELECT * FROM relix.benchmarks")
    settings = "agents", "tasks", "resources", "weights", "excluded_tasks", "adjustments"
    assert pick(benchmark, *settings) == pick(index["benchmarks"][0], *settings)

    for result in index["results"]:
        def total(column, view):
            return relix.value(f"SELECT {column} FROM relix.{view} WHERE agent = %(agent)s", result)

        accuracy = approx(result["metrics"]["accuracy"]["value"])
        assert total("details", "agents") == result["details"]
        assert total("rank", "overall") == result["rank"]["value"]
        assert total("sum(runs)", "run_counts") == result["runs"]["total"]
        assert total("avg(accuracy)", "task_stats") == accuracy
        assert total("sum(share * accuracy)", "calibration_bins") == accuracy
        assert total("bool_and(confidence BETWEEN confidence_from AND confidence_to)",
                     "calibration_bins")
        assert total("max(coverage)", "risk_curves") == 1
        assert total("max(value) FILTER (WHERE (metric, slice_value) = ('accuracy', 'baseline'))",
                     "slices") == accuracy
    first, second = (result["metrics"]["accuracy"]["value"] for result in index["results"])
    assert relix.value("SELECT difference FROM relix.comparisons "
                       "WHERE metric = 'accuracy'") == approx(second - first)

    before = relix.sql("SELECT * FROM relix.metric_history WHERE metric = 'accuracy'")
    relix.run("publish", "--site", "site")
    history = sites.load(relix.directory / "site/benchmarks/sim-support/history.json")["history"]
    assert len(before) == 4
    assert {(row["agent"], row["snapshot"], row["value"]) for row in before} < {
        (agent, point["snapshot"], point["metrics"]["accuracy"]["value"])
        for agent in history for point in history[agent]}
