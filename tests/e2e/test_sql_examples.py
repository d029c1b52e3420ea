"""Each file of sql/examples, run under the reader role, against an answer worked out here."""
import csv
import io

import pytest

import harness
from harness import record, records

pytestmark = pytest.mark.unsanitized

EXAMPLES = harness.SOURCE / "sql/examples"
DOMAINS = ("billing", "orders", "travel")


def specialist(name, steady_in):
    """It always passes in some domains; elsewhere it passes two runs in five."""
    return [record(f"{domain}{task}", trial, domain in steady_in or trial < 2, agent=name,
                   benchmark="mix", tags={"domain": domain})
            for domain in DOMAINS for task in range(20) for trial in range(5)]


def violation(constraint, severity):
    return {"constraint": constraint, "severity": severity, "evidence": f"broke {constraint}"}


def last_weeks_runs():
    runs = records(["PPPP", "PFPF", "PFFF", "FFFF"], agent="cheap", resources={"cost_usd": 1})
    runs += records(["PPPP", "PPPP", "PPPF", "FFFF"], agent="dear", resources={"cost_usd": 11})
    runs += records(["PP", "PP"], benchmark="faults", confidence=1)
    runs += records(["PF", "FF"], benchmark="faults", confidence=0.95, condition="fault",
                    actions=[{"name": "search", "error": True}])
    runs += records(12 * ["PP"], benchmark="decline")
    runs[0].update(violations=[violation("privacy", "critical"), violation("privacy", "high")])
    runs[1].update(violations=[violation("tone", "low")], actions=["search", "pay"])
    runs[2].update(actions=[{"name": "pay", "error": True}, "pay"])
    runs[3].update(actions=[])
    runs[5].update(confidence=0.92)
    runs[7].update(confidence=0.5, messages=[{"role": "user", "content": "Is it done?"},
                                             {"role": "assistant", "content": "It is done."}])
    runs[3].update(messages=[{"role": "assistant", "content": "Paid successfully."},
                             {"role": "tool", "content": "The sum does not add up."}])
    runs[16].update(violations=[violation("privacy", 1), violation("money", "high")])
    return runs + specialist("biller", ["billing"]) + specialist("rest", ["orders", "travel"])


@pytest.fixture(scope="module")
def store(new_module_relix, server):
    relix = new_module_relix()
    name = relix.value("SELECT current_database()")
    server.admin(f"CREATE ROLE relix_reader_{name} ROLE farm;"
                 f"CREATE ROLE relix_viewer_{name} ROLE farm")
    relix.run("ingest", relix.write("old.jsonl", last_weeks_runs()), "--transcripts")
    relix.run("ingest", relix.write("bad.jsonl", 2 * [record(confidence=7)]), status=1)
    relix.index()
    relix.sql("UPDATE relix_store.snapshots SET created_at = now() - interval '8 days';"
              "UPDATE relix_store.sources SET received_at = current_date - interval '1 hour'")
    regraded = [{**run, "success": False} for run in records(12 * ["PP"], benchmark="decline")][:20]
    relix.run("ingest", relix.write("new.jsonl", [*regraded, record(task=None)]), status=1)
    return relix


@pytest.fixture
def answer(store, request):
    """The rows of the example that the test is named after."""
    name = request.node.name.removeprefix("test_").replace("_", "-")
    text = store.run("sql", "--csv", "-f", EXAMPLES / f"{name}.sql").stdout
    rows = list(csv.DictReader(io.StringIO(text.replace(f"{store.directory}/", ""))))
    return lambda *columns: [tuple(cell(row[column]) for column in columns) for row in rows]


def cell(text):
    try:
        return round(float(text), 6)
    except ValueError:
        return text


def test_every_example_has_a_test_and_a_line_in_the_manual():
    manual = (harness.SOURCE / "docs/sql.md").read_text()
    paths = list(EXAMPLES.glob("*.sql"))
    assert len(paths) >= 12
    for path in paths:
        assert "test_" + path.stem.replace("-", "_") in globals()
        assert f"| `{path.name}` | {path.read_text().splitlines()[0][3:]} |" in manual


def test_flakiest_tasks(answer):
    assert answer("benchmark", "task", "flakiness", "flaky_agents")[:3] == [
        ("b", "t2", 0.5, 2), ("b", "t1", 0.333333, 1), ("mix", "billing0", 0.3, 1)]


def test_unsolved_tasks(answer):
    assert answer("benchmark", "task", "agents", "runs") == [
        ("b", "t3", 2, 8), *(("decline", f"t{task}", 1, 2) for task in range(10))]


def test_regressions(answer):
    assert answer("benchmark", "metric", "last_week", "today", "clear") == [
        ("decline", "accuracy", 1, 0.166667, "t")]


def test_calibration_under_faults(answer):
    assert answer("benchmark", "without_faults", "with_faults") == [("faults", 1, 0.3)]


def test_severe_violations(answer):
    assert answer("constraint_name", "runs", "agents", "example") == [
        ("privacy", 2, "{cheap,dear}", "broke privacy"), ("money", 1, "{dear}", "broke money")]


def test_cost_per_success(answer):
    assert answer("agent", "usd_per_success") == [("cheap", round(16 / 7, 6)), ("dear", 16)]


def test_another_task_mix(answer):
    # Two passes in five have an outcome consistency of 0.04.
    assert answer("agent", "reliability", "rank", "published_rank") == [
        ("biller", 0.808, 1, 2), ("rest", 0.232, 2, 1)]


def test_rejected_yesterday(answer):
    assert answer("source", "field", "records", "first_line") == [("bad.jsonl", "confidence", 2, 1)]


def test_confident_failures(answer):
    assert answer("agent", "task", "trial", "source", "line") == [
        ("cheap", "t1", 1, "old.jsonl", 6)]


def test_trace_accuracy(answer):
    assert answer("published") == answer("from_runs")
    assert answer("agent", "from_runs", "sources")[:3] == [
        ("cheap", 0.4375, "{old.jsonl}"), ("dear", 0.6875, "{old.jsonl}"),
        ("a", 0.166667, "{new.jsonl,old.jsonl}")]


def test_regraded_runs(answer):
    assert answer("task", "trial", "was", "was_from", "is_now", "now_from") == [
        (f"t{task}", trial, "t", "old.jsonl", "f", "new.jsonl")
        for task in range(10) for trial in range(2)]


def test_failing_tools(answer):
    assert answer("benchmark", "tool", "calls", "failures") == [("b", "pay", 3, 1)]


def test_search_transcripts(answer):
    assert answer("task", "success", "position", "excerpt") == [
        ("t0", "t", 2, "The sum does not add up.")]


def test_claimed_success(answer):
    assert answer("agent", "task", "position") == [("cheap", "t1", 2)]


def test_causes_of_failure(answer):
    assert answer("benchmark", "kind", "name", "failing_runs") == [
        ("faults", "tool_error", "search", 3)]


def test_suspect_tasks(answer):
    assert answer("agent", "suspect_tasks", "accuracy", "accuracy_without") == [
        ("dear", 1, 0.6875, 0.583333), ("cheap", 1, 0.4375, 0.25)]


def test_is_the_lead_real(answer):
    assert answer("benchmark", "leader", "runner_up", "difference", "verdict") == [
        ("mix", "rest", "biller", 0.32, "better")]
