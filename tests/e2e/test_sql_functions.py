"""The public functions, history, and what a reader sees while snapshots are made."""
import concurrent.futures
import contextlib
import math

import psycopg2
import pytest
from hypothesis import given, settings, strategies

from harness import record, records
from rows import keyed, pick

pytestmark = pytest.mark.unsanitized

COMPARE = "SELECT * FROM relix.compare('sim-support', %s, %s)"


@pytest.fixture(scope="module")
def store(new_module_relix):
    relix = new_module_relix()
    relix.ingest(relix.simulate(agents=6, tasks=30, trials=3))
    relix.ranked = [result["agent"] for result in relix.index()["results"]]
    return relix


@settings(max_examples=40)
@given(strategies.integers(0, 40), strategies.integers(0, 40), strategies.integers(1, 50))
def test_pass_hat_and_pass_at_are_ratios_of_binomials(store, successes, failures, k):
    n = successes + failures
    [row] = store.sql("SELECT relix.pass_hat(%s, %s, %s), relix.pass_at(%s, %s, %s)",
                      [n, successes, k] * 2)
    assert row == {"pass_hat": None, "pass_at": None} if n < k else row == pytest.approx({
        "pass_hat": math.comb(successes, k) / math.comb(n, k),
        "pass_at": 1 - math.comb(failures, k) / math.comb(n, k)}, abs=1e-14)


def test_pass_hat_at_its_edges(store):
    assert store.value("SELECT relix.pass_hat(5000, 2500, 2400)") == 0
    assert store.value("SELECT relix.pass_hat(4, NULL, 2)") is None
    assert store.value("SELECT relix.pass_hat(count(*), sum(x), 1) FROM unnest(ARRAY[1, 0]) x") \
        == 0.5
    for call in ("pass_hat(4, 5, 2)", "pass_hat(4, -1, 2)", "pass_at(4, 5, 2)", "pass_at(4, 2, 0)"):
        with pytest.raises(psycopg2.errors.InvalidParameterValue):
            store.value(f"SELECT relix.{call}")


@pytest.mark.parametrize("a, b, verdict", [(0, -1, "worse"), (-1, 0, "better")])
def test_compare_agrees_with_the_command_in_either_order(store, a, b, verdict):
    pair = store.ranked[a], store.ranked[b]
    stated = store.json("compare", *pair, "--benchmark", "sim-support")["metrics"]
    rows = store.sql(COMPARE, pair)
    assert {row["metric"] for row in rows} == set(stated)
    assert (rows[0]["metric"], rows[0]["verdict"]) == ("reliability", verdict)
    for row in rows:
        columns = ("difference", "low", "high", "se", "verdict")
        assert pick(row, *columns) == pytest.approx(pick(stated[row["metric"]], *columns))
        assert row["b_value"] - row["a_value"] == pytest.approx(row["difference"], 1e-12, 1e-12)


def test_surely_better_accounts_for_the_rank_intervals(store):
    pairs = store.sql("SELECT * FROM relix.surely_better")
    assert pairs
    for row in store.sql("SELECT * FROM relix.leaderboard"):
        assert row["rank_low"] == 1 + sum(pair["than"] == row["agent"] for pair in pairs)
        assert row["rank_high"] == 6 - sum(pair["agent"] == row["agent"] for pair in pairs)


def test_each_pair_is_published_once(store):
    rows = store.sql("SELECT a, b FROM relix.comparisons WHERE metric = 'reliability'")
    assert keyed(rows, "a", "b").keys() == {
        (a, b) for place, a in enumerate(store.ranked, 1) for b in store.ranked[place:]}


def test_compare_says_when_a_pair_is_not_published(store):
    done = store.run("sql", "-Atc", "SELECT * FROM relix.compare('sim-support', 'x', 'y')")
    assert done.stdout == ""
    assert 'no comparison of "x" and "y" on "sim-support" is published' in done.stderr


def test_history_has_a_point_for_each_change(relix):
    for runs in records(["P", "P"]), records(["F"], agent="other"), [record("t9", success=False)]:
        relix.ingest(runs)
        relix.index()
    history = relix.sql("SELECT * FROM relix.metric_history WHERE metric = 'accuracy'")
    assert {key: row["value"] for key, row in keyed(history, "agent", "snapshot").items()} == {
        ("a", 1): 1, ("other", 2): 0, ("a", 3): pytest.approx(2 / 3)}

    def accuracies(snapshot, shift):
        return {row["agent"]: row["value"] for row in relix.sql(
            """SELECT m.* FROM relix.snapshots s, relix.metrics_at(s.created_at + %s) m
               WHERE s.snapshot = %s AND metric = 'accuracy'""", [shift, snapshot])}

    assert accuracies(1, "-1 us") == {}
    assert accuracies(2, "-1 us") == {"a": 1}
    assert accuracies(2, "0") == {"a": 1, "other": 0}
    assert accuracies(3, "1 year") == {"a": pytest.approx(2 / 3), "other": 0}


def test_revisions_lead_to_their_sources(relix):
    for name, success in ("first.jsonl", False), ("second.jsonl", True):
        relix.run("ingest", relix.write(name, [record("other"), record(id="r", success=success)]))
    rows = relix.sql("""
        SELECT v.revision, v.revisions, v.success, v.is_current, v.line, s.source, s.revised
        FROM relix.runs r JOIN relix.revisions v USING (run_key)
        JOIN relix.sources s ON s.source_id = v.source_id
        WHERE r.run_id = 'r' ORDER BY revision""")
    assert [(*row.values(),) for row in rows] == [
        (1, 2, False, False, 2, str(relix.directory / "first.jsonl"), 0),
        (2, 2, True, True, 2, str(relix.directory / "second.jsonl"), 1)]


def test_a_reader_never_sees_two_snapshots_mixed(relix):
    def add_a_task_everywhere(task):
        relix.ingest([record(task, agent=agent, benchmark=benchmark)
                      for agent in "ab" for benchmark in "xyz"])
        relix.index()

    state = """
        SELECT snapshot, tasks FROM relix.metrics WHERE metric = 'accuracy'
        UNION ALL SELECT snapshot, tasks FROM relix.leaderboard
        UNION ALL SELECT snapshot, count(*) FROM relix.task_stats GROUP BY 1, agent, benchmark"""
    add_a_task_everywhere(1)
    with contextlib.closing(psycopg2.connect(relix.db)) as held, \
            concurrent.futures.ThreadPoolExecutor(1) as pool:
        held.set_session(isolation_level="REPEATABLE READ")
        cursor = held.cursor()
        cursor.execute(state)
        writing = [pool.submit(add_a_task_everywhere, task) for task in range(2, 6)]
        while not writing[-1].done():
            rows = relix.sql(state)
            assert rows == 18 * [dict.fromkeys(("snapshot", "tasks"), rows[0]["snapshot"])]
        for write in writing:
            write.result()
        assert relix.sql(state) == 18 * [{"snapshot": 5, "tasks": 5}]
        cursor.execute(state)
        assert cursor.fetchall() == 18 * [(1, 1)]
