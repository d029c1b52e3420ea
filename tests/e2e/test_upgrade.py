"""A store of schema version 1, from tests/dumps/upgrade, opens whole and goes on working."""
import json
import subprocess
import tarfile

import pytest

import harness
from harness import record, wait_for
from serving import holding

FILES = harness.SOURCE / "tests/dumps/upgrade"
SAID = json.loads((FILES / "said.json").read_text())
WAITING = "SELECT count(*) FROM pg_locks WHERE relation = 'relix_store.retractions'::regclass " \
          "AND NOT granted"


@pytest.fixture(scope="module")
def store(new_module_relix):
    """Its upgrade was killed half way once, and a user's view stands on one of relix's."""
    relix = new_module_relix()
    subprocess.run(["pg_restore", "--no-owner", "--dbname", relix.db, FILES / "store.dump"],
                   check=True)
    relix.sql("CREATE VIEW public.own AS SELECT * FROM relix.runs")
    with holding(relix, "LOCK relix_store.retractions IN ACCESS SHARE MODE"):
        with relix.start("status") as upgrade:
            wait_for(lambda: relix.value(WAITING))
            upgrade.kill()
    assert relix.value("SELECT max(version) FROM relix_store.migrations") == 1
    relix.run("status")
    with tarfile.open(FILES / "logs.tar.gz") as archive:
        archive.extractall(relix.directory)
    return relix


def rows_of(relix, view, like):
    rows = relix.value(f"SELECT json_agg(v) FROM {view} v")
    return in_order({column: row[column] for column in like[0]} for row in rows)


def in_order(rows):
    return sorted(json.dumps(row) for row in rows)


def details_of(relix):
    return {(r["agent"], r["benchmark"]): r["details"] for r in relix.index()["results"]}


def test_every_row_and_token_is_there(store):
    for view, said in SAID["views"].items():
        only = "WHERE metric = 'accuracy'" if view == "metric_history" else ""
        assert rows_of(store, f"(SELECT * FROM relix.{view} {only})", said) == in_order(said), view
    assert store.value("SELECT count(*) FROM own") == len(SAID["views"]["runs"])
    assert store.json("token", "list") == SAID["tokens"]


def test_details_stay_but_several_versions_are_not_shown_as_one(store):
    said = {(agent, benchmark): details for agent, benchmark, details in SAID["details"]}
    assert said["mixed", "b"].pop("version") == "2"
    assert details_of(store) == said
    assert store.sql("SELECT DISTINCT agent, agent_version FROM relix.runs "
                     "WHERE agent IN ('full', 'mixed') ORDER BY 1") == [
        {"agent": "full", "agent_version": "7"}, {"agent": "mixed", "agent_version": None}]


def test_the_logs_sent_again_are_duplicates_that_bring_versions_and_transcripts(store):
    runs, details = SAID["views"]["runs"], details_of(store)
    receipt = store.json("ingest", "logs", "--transcripts", status=1)
    assert (receipt["accepted"], receipt["revised"], receipt["withdrawn"]) == (0, 0, 3)
    assert receipt["duplicates"] >= len(SAID["views"]["revisions"])
    assert rows_of(store, "relix.runs", runs) == in_order(runs)
    assert details_of(store) == details
    assert store.value("SELECT count(*) FROM relix.runs WHERE batch = 'v' || agent_version") == 8
    assert store.value("SELECT count(*) FROM relix.transcripts") == receipt["transcripts"] > 0


def test_an_old_run_is_revised_by_another_version_or_a_corrected_reading(store):
    with (store.directory / "logs/fields.jsonl").open() as log:
        run = json.loads(log.readline())
    assert store.ingest([{**run, "agent": {**run["agent"], "version": "8"}}])["revised"] == 1

    timed = "SELECT count(finished_at) FROM relix.runs WHERE benchmark ~ 'healthbench'"
    [log] = store.directory.glob("logs/**/healthbench*_allresults.json")
    assert store.value(timed) == 0
    assert store.json("ingest", log, "--replace")["revised"] == store.value(timed) == 2


def test_old_invalidations_repeats_and_retractions_go_on_working(store):
    def standing():
        return store.value("SELECT json_object_agg(task, status) FROM relix.runs WHERE agent = 'a'")

    store.ingest([record("final", id="1", finished_at="2026-02-01T00:00:00Z"),
                  record("retry", id="2", finished_at="2026-02-01T00:00:00Z")])
    assert standing() == {"final": "excluded", "retry": "graded", "shared": "graded",
                          "other": "graded"}
    assert store.json("retract", "--undo", 1)["runs"] == 1 and "own" in standing()
    assert store.json("retract", "--source", "/logs/bad.jsonl")["id"] == 4
    assert "shared" in standing()
    assert store.json("retract", "--undo", 2)["runs"] == 2
    assert details_of(store)["ghost", "b"] == {"model": "sim-bad"}


def test_a_catalogue_of_another_build_is_written_afresh(store):
    metrics = store.sql("SELECT * FROM relix.metric_catalog ORDER BY metric")
    store.sql("DELETE FROM relix_store.metric_catalog WHERE name = 'brier';"
              "UPDATE relix_store.migrations SET catalog_digest = 'another'")
    store.run("status")
    assert store.sql("SELECT * FROM relix.metric_catalog ORDER BY metric") == metrics
