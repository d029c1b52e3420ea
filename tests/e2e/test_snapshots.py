"""What a refresh recomputes, and which snapshots stay."""
import re

import pytest

import sites
from harness import record, records


def made(relix):
    """The newest assessment of each result, and the newest board of each benchmark."""
    relix.index()
    return {row["name"]: row["id"] for row in relix.sql("""
        SELECT benchmark || '/' || agent AS name, max(id) AS id
        FROM relix_store.assessments GROUP BY 1
        UNION ALL SELECT benchmark, max(id) FROM relix_store.boards GROUP BY 1""")}


def changed(before, after):
    return {name for name in after if after[name] != before.get(name)}


def test_only_what_a_new_run_touches_is_recomputed(relix):
    relix.ingest([record(agent=agent, benchmark=benchmark) for agent in "xy" for benchmark in "bc"])
    before = made(relix)
    relix.ingest([record(agent="x", trial=1)])
    assert changed(before, made(relix)) == {"b", "b/x"}


def test_a_new_ranked_agent_can_narrow_the_resources_of_the_others(relix):
    relix.ingest(records(["PP"] * 10, agent="x", resources={"seconds": 1, "cost_usd": 2}))
    before = made(relix)
    relix.ingest(records(["PP"] * 10, agent="y", resources={"seconds": 1}))
    assert changed(before, made(relix)) == {"b", "b/x", "b/y"}
    assert relix.index()["benchmarks"][0]["resources"] == ["seconds"]


def test_no_change_no_new_snapshot(relix):
    relix.ingest([record(id="r")])
    first = relix.index()
    relix.ingest([record(id="r", status="error", success=None)])
    assert relix.index() == first
    relix.ingest([record(id="s")])
    assert relix.index()["snapshot"] == first["snapshot"] + 1


@pytest.mark.threads
def test_concurrent_refreshes_do_each_piece_once(relix):
    relix.ingest(relix.simulate(agents=4, benchmarks=2, tasks=10, trials=2))
    workers = [relix.start("publish", "--quiet", "--site", f"site{n}") for n in range(3)]
    assert [worker.wait() for worker in workers] == [0] * 3
    assert relix.value("SELECT last_value FROM relix_store.assessments_id_seq") == 8
    assert len({(relix.directory / f"site{n}/index.json").read_text() for n in range(3)}) == 1


def test_a_busy_year_of_snapshots_is_thinned(relix):
    relix.ingest([record()])
    relix.index()
    relix.sql("""
        UPDATE relix_store.snapshots SET created_at = now() - interval '366 days';
        INSERT INTO relix_store.snapshots
        SELECT 1 + n, now() - (17520 - n) * interval '30 minutes', method_settings, method, overall
        FROM relix_store.snapshots, generate_series(1, 17520) n""")
    relix.ingest([record(trial=1)])
    assert relix.index()["snapshot"] == 17522
    kept = relix.sql("""SELECT id, extract(epoch FROM now() - created_at) / 86400 AS days
                        FROM relix_store.snapshots ORDER BY id""")
    assert [row["id"] for row in kept[-20:]] == list(range(17503, 17523))
    assert 55 <= sum(row["days"] < 2 for row in kept) <= 61
    assert 88 <= sum(2 <= row["days"] < 90 for row in kept) <= 90
    assert 39 <= sum(row["days"] >= 90 for row in kept) <= 42


def test_history_keeps_figures_but_not_details(relix):
    for trial in range(3):
        relix.ingest([record(trial=trial)])
        relix.index()
    assert relix.value("SELECT count(*) FROM relix_store.assessments") == 3
    assert relix.value("SELECT count(*) FROM relix_store.assessment_details") == 1
    assert relix.value("SELECT count(*) FROM relix_store.profiles") == 1


def test_figures_of_another_formula_are_computed_again(relix):
    relix.ingest(records(["PF"]))
    before = made(relix)
    relix.sql("""UPDATE relix_store.samples SET formula_version = 'other', bytes = '';
                 UPDATE relix_store.boards SET formula_version = 'other';
                 UPDATE relix_store.assessments SET key = 'other'""")
    assert relix.json("status")["stale_results"] == 1
    assert changed(before, made(relix)) == {"b", "b/a"}
    assert relix.json("status")["stale_results"] == 0


def test_a_preview_gives_the_very_files_of_a_stored_snapshot(relix):
    relix.ingest(list(sites.odd_runs()))
    relix.run("report", "--site", "stored")
    relix.run("report", "--site", "preview", "--seed", 1)
    stored, preview = (sites.contents(relix.directory / name) for name in ("stored", "preview"))
    assert stored.keys() == preview.keys()
    with_history = re.compile(r"history|index\.(json|html)|feed|/agents/.*\.html")
    compared = [path for path in stored if not with_history.search(path)]
    assert len(compared) > 20 and [path for path in compared if stored[path] != preview[path]] == []
