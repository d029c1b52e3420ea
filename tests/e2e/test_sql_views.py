"""The views say what index.json and the runs say."""
import statistics
import subprocess

import pytest

import harness
from harness import records
from rows import AWKWARD_NAMES, agent_of, grouped, keyed, pick, simulated

pytestmark = pytest.mark.unsanitized

ESTIMATE = ("value", "low", "high", "se", "tasks")
CONFIG = """
[method]
replicates = 200
[benchmark sim-support]
exclude_task = task-002
weight = consistency 0.5
"""


@pytest.fixture(scope="module")
def store(new_module_relix):
    relix = new_module_relix()
    relix.runs = simulated(relix, agents=4, benchmarks=2, tasks=14, trials=3)
    relix.runs += [run for name in AWKWARD_NAMES
                   for run in records(["PF", "PP", "FF"], agent=name, benchmark=name)]
    relix.runs.append({**relix.runs[0], "trial": 9, "status": "excluded", "success": None})
    relix.ingest(relix.runs)
    relix.document = relix.index("--config", relix.write("relix.conf", CONFIG))
    return relix


def view(store, name, *columns):
    return keyed(store.sql(f"SELECT * FROM relix.{name}"), *columns)


def counted_runs(store):
    return [run for run in store.runs if run.get("status") != "excluded"
            and (run["benchmark"], run["task"]) != ("sim-support", "task-002")]


def stated_metrics(entry):
    for name, estimate in entry["metrics"].items():
        yield name, {**estimate, "unmeasured": None}
    for name, reason in entry["unmeasured"].items():
        yield name, {**dict.fromkeys(ESTIMATE), "unmeasured": reason}


def stated_standing(entry):
    rank = entry["rank"] or {}
    index = entry["metrics"].get("reliability", {})
    return {**pick(entry, "tasks", "partial", "components", "adjustments"),
            "unranked": entry.get("unranked"), "rank": rank.get("value"),
            **{f"rank_{key}": rank.get(key) for key in ("low", "high", "group", "group_size")},
            "reliability": index.get("value"), "reliability_low": index.get("low"),
            "reliability_high": index.get("high"),
            "accuracy": entry["metrics"]["accuracy"]["value"]}


def test_metrics_are_those_of_the_index(store):
    rows = view(store, "metrics", "agent", "benchmark", "metric")
    assert {key: pick(row, *ESTIMATE, "unmeasured") for key, row in rows.items()} == {
        (result["agent"], result["benchmark"], name): estimate
        for result in store.document["results"] for name, estimate in stated_metrics(result)}
    assert {row["snapshot"] for row in rows.values()} == {store.document["snapshot"]}
    assert {key[2:] for key in rows} == set(view(store, "metric_catalog", "metric"))


def test_leaderboard_is_that_of_the_index(store):
    rows = store.sql("SELECT * FROM relix.leaderboard")
    for row, result in zip(rows, store.document["results"], strict=True):
        accuracy = result["metrics"]["accuracy"]
        stated = {**pick(result, "agent", "benchmark"), **stated_standing(result),
                  "runs": result["runs"]["total"],
                  **{f"{s}_runs": result["runs"][s] for s in ("graded", "error", "excluded")},
                  "accuracy_low": accuracy["low"], "accuracy_high": accuracy["high"],
                  **{name: result["metrics"].get(name, {}).get("value") for name in (
                      "consistency", "robustness", "predictability", "safety", "severe_rate")}}
        assert pick(row, *stated) == stated
    assert {bool(row["rank"]) for row in rows} == {bool(row["adjustments"]) for row in rows} == {
        True, False}


def test_overall_is_that_of_the_index(store):
    overall = store.document["overall"]
    for row, entry in zip(store.sql("SELECT * FROM relix.overall"), overall, strict=True):
        stated = {**pick(entry, "agent", "benchmarks"), **stated_standing(entry)}
        assert pick(row, *stated) == stated
    rows = view(store, "overall_metrics", "agent", "metric")
    assert {key: pick(row, *ESTIMATE, "unmeasured") for key, row in rows.items()} == {
        (entry["agent"], name): estimate
        for entry in overall for name, estimate in stated_metrics(entry)}


def test_agents_benchmarks_and_method_are_those_of_the_index(store):
    agents = view(store, "agents", "agent", "benchmark")
    for result in store.document["results"]:
        row, details = agents.pop((result["agent"], result["benchmark"])), result["details"]
        assert pick(row, "details", "simulated") == pick(result, "details", "simulated")
        assert row["model"] == details.get("model")
        assert (row["released"] and row["released"].isoformat()) == details.get("released")
    assert not agents
    shared = ("agents", "tasks", "hidden", "resources", "weights", "excluded_tasks", "adjustments")
    benchmarks = view(store, "benchmarks", "benchmark")
    assert {key: pick(row, *shared) for key, row in benchmarks.items()} == {
        (entry["name"],): pick(entry, *shared) for entry in store.document["benchmarks"]}
    assert view(store, "snapshots", "is_latest")[True,]["method"] == store.document["method"]


def test_trends_are_those_of_the_index(store):
    trends = {entry["name"]: entry["trend"] for entry in store.document["benchmarks"]}
    trends[None] = store.document["trend"]
    rows = view(store, "trends", "benchmark", "slope")
    assert len(rows) == 3 * len(trends) and rows[None, "gap"]["value"] is not None
    for (benchmark, slope), row in rows.items():
        trend = trends[benchmark]
        assert pick(row, *ESTIMATE[:4]) == {k: trend.get(slope, {}).get(k) for k in ESTIMATE[:4]}
        assert (row["unmeasured"], row["agents"]) == (trend.get("unmeasured"), trend.get("agents"))


def test_runs_hold_what_was_logged_and_where(store):
    rows = store.sql("SELECT * FROM relix.runs ORDER BY line")
    for line, (row, run) in enumerate(zip(rows, store.runs, strict=True), 1):
        status, actions = run.get("status", "graded"), run.get("actions")
        logged = {
            "agent": agent_of(run), "line": line, "status": status,
            "condition": run.get("condition", "baseline"),
            "success": None if status == "excluded" else run.get("success", False),
            "actions": actions and [a["name"] if isinstance(a, dict) else a for a in actions],
            "violations": len(run["violations"]) if "violations" in run else None,
            "task_excluded": (run["benchmark"], run["task"]) == ("sim-support", "task-002"),
            **{key: run.get("resources", {}).get(key) for key in ("cost_usd", "seconds", "tokens")},
            **{key: run.get(key) for key in ("benchmark", "task", "trial", "variant", "confidence",
                                             "abstained", "reason", "resources", "tags")}}
        assert pick(row, *logged) == logged
    assert len({row["run_key"] for row in rows}) == len(rows)


def test_task_stats_follow_from_the_runs(store):
    rows = view(store, "task_stats", "agent", "benchmark", "task")
    tasks = grouped(counted_runs(store), lambda run: (agent_of(run), run["benchmark"], run["task"]))
    assert rows.keys() == tasks.keys()
    for key, runs in tasks.items():
        by_condition = grouped(runs, lambda run: run.get("condition", "baseline"))
        for condition in ("baseline", "fault", "environment", "prompt"):
            prefix, own = f"{condition}_".removeprefix("baseline_"), by_condition[condition]
            assert rows[key][prefix + "runs"] == len(own)
            assert rows[key][prefix + "successes"] == sum(run.get("success", 0) for run in own)
        assert rows[key]["violating"] == sum(bool(run.get("violations")) for run in runs)


@pytest.mark.parametrize("metric, formula", [
    *((name, f"SELECT greatest(0, avg({name})) FROM relix.task_stats") for name in (
        "accuracy", "mean_score", "outcome_consistency", "trajectory_distribution",
        "trajectory_sequence", "resource_consistency")),
    ("cost_per_run", "SELECT avg(mean_cost_usd) FROM relix.task_stats"),
    ("pass_hat_3", "SELECT avg(relix.pass_hat(runs, successes, 3)) FROM relix.task_stats"),
    ("pass_at_2", "SELECT avg(relix.pass_at(runs, successes, 2)) FROM relix.task_stats"),
    ("calibration",
     "SELECT 1 - sum(share * abs(accuracy - confidence)) FROM relix.calibration_bins"),
])
def test_a_metric_can_be_traced_to_its_parts(store, metric, formula):
    rows = store.sql(f"""SELECT value, ({formula} WHERE (agent, benchmark) = (m.agent, m.benchmark))
                         AS traced FROM relix.metrics m WHERE metric = %s AND value IS NOT NULL""",
                     [metric])
    assert len(rows) >= 8
    for row in rows:
        assert row["traced"] == pytest.approx(row["value"], abs=1e-9)


def test_slices_follow_from_the_runs(store):
    rows = keyed(store.sql("SELECT * FROM relix.slices WHERE metric = 'accuracy'"),
                 "agent", "benchmark", "slice_name", "slice_value")
    runs = [run for run in counted_runs(store) if "tags" in run]
    slices = grouped(runs, lambda run: (agent_of(run), run["benchmark"], *(
        (run["condition"], run["variant"]) if "condition" in run
        else ("domain", run["tags"]["domain"]))))
    assert len(slices) == 8 * (3 + 6)
    for key, own in slices.items():
        accuracy = statistics.mean(statistics.mean(run.get("success", False) for run in task)
                                   for task in grouped(own, lambda run: run["task"]).values())
        assert rows[key]["value"] == pytest.approx(accuracy)


def test_counts_and_curves_agree_with_the_other_views(store):
    def same(one, other):
        rows = store.sql(f"{one} ORDER BY 1, 2, 3")
        return rows and [[*row.values()] for row in rows] == [
            [*row.values()] for row in store.sql(f"{other} ORDER BY 1, 2, 3")]

    assert same("SELECT agent, benchmark, condition, runs, error_runs, excluded_runs"
                " FROM relix.run_counts WHERE runs > 0",
                "SELECT agent, benchmark, condition, count(*), sum((status = 'error')::int) e,"
                " sum((status = 'excluded')::int) x FROM relix.runs WHERE NOT task_excluded"
                " GROUP BY 1, 2, 3")
    assert same("SELECT agent, benchmark, constraint_name, runs, high_runs + critical_runs"
                " FROM relix.constraint_stats",
                "SELECT agent, benchmark, constraint_name, count(*), sum(severe::int)"
                " FROM relix.violations WHERE status <> 'excluded' AND NOT task_excluded"
                " GROUP BY 1, 2, 3")
    assert same("SELECT agent, benchmark, round(risk::numeric, 9) FROM relix.risk_curves"
                " WHERE coverage > 1 - 1e-9",
                "SELECT agent, benchmark, round(1 - sum(share * accuracy)::numeric, 9)"
                " FROM relix.calibration_bins GROUP BY 1, 2")


def test_aliases_apply_in_every_view(relix):
    runs = relix.simulate(agents=1, tasks=12, trials=2)
    relix.ingest(runs, "--agent", "old", "--benchmark", "old")
    relix.ingest(runs, "--agent", "other", "--benchmark", "new")
    relix.index("--config", relix.write(
        "relix.conf", "[agent new]\nalias = old\n[benchmark new]\nalias = old\n"))
    columns = relix.sql("""
        SELECT table_name, column_name FROM information_schema.columns
        WHERE table_schema = 'relix' AND column_name IN ('agent', 'benchmark', 'a', 'b', 'than')""")
    assert len(columns) > 30
    for view_name, column in (row.values() for row in columns):
        names = {row[column] for row in relix.sql(f"SELECT {column} FROM relix.{view_name}")}
        assert names <= {"new", "other", None}, view_name
    assert relix.value("SELECT count(*) FROM relix.revisions WHERE logged_agent = 'old'") == 96


def test_an_empty_store_answers_every_view(relix):
    relix.index()
    views = relix.sql("SELECT viewname FROM pg_views WHERE schemaname = 'relix'")
    filled = {row["viewname"] for row in views
              if relix.sql(f"SELECT * FROM relix.{row['viewname']}")}
    assert filled == {"metric_catalog", "snapshots", "trends"}


def test_the_schema_holds_only_described_views_and_functions(store):
    assert store.sql("""
        SELECT relname, attname FROM pg_class c LEFT JOIN pg_attribute ON attrelid = c.oid
        WHERE relnamespace = 'relix'::regnamespace
          AND (relkind <> 'v' OR obj_description(c.oid, 'pg_class') IS NULL
               OR col_description(c.oid, attnum) IS NULL OR atttypid = 'json'::regtype)
        UNION ALL
        SELECT proname, NULL FROM pg_proc
        WHERE pronamespace = 'relix'::regnamespace AND obj_description(oid, 'pg_proc') IS NULL
        """) == []


def test_the_man_page_is_in_step_with_the_views(store):
    made = subprocess.run([harness.SOURCE / "build-aux/sql-reference", harness.BINARY], check=True,
                          env=store.env, stdout=subprocess.PIPE, text=True)
    assert made.stdout == (harness.SOURCE / "man/relix-sql.7").read_text(), \
        "make the page again with build-aux/sql-reference"
