"""The queries of tests/bench/sql_latency.py read only the runs they return, and need no JIT."""
import pytest

from bench.sql_latency import QUERIES

pytestmark = [pytest.mark.unsanitized, pytest.mark.one_server]


@pytest.fixture(scope="module", params=["", "ANALYZE"], ids=["unanalyzed", "analyzed"])
def store(filled, request):
    filled.sql(request.param or "SELECT")
    return filled


@pytest.fixture(scope="module")
def filled(new_module_relix):
    relix = new_module_relix()
    relix.ingest(relix.simulate(agents=5, benchmarks=4, tasks=100, trials=2))
    relix.index("--config", relix.write("relix.conf", "[method]\nreplicates = 100\n"))
    return relix


def runs_read(plan):
    own = 0
    if plan.get("Relation Name") == "runs":
        own = plan["Actual Loops"] * (plan["Actual Rows"] + plan.get("Rows Removed by Filter", 0))
    return own + sum(map(runs_read, plan.get("Plans", [])))


@pytest.mark.parametrize("title", QUERIES)
def test_plan(store, title):
    names = {"agent": "sim-aspen", "benchmark": "sim-support", "task": "task-050"}
    [explained] = store.value("EXPLAIN (ANALYZE, FORMAT JSON) " + QUERIES[title], names)
    plan = explained["Plan"]
    assert plan["Actual Rows"] > 0
    assert runs_read(plan) == (plan["Actual Rows"] if title.startswith("one task's") else 0)
    assert plan["Total Cost"] < float(store.value("SHOW jit_above_cost"))
