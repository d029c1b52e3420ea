"""Withdrawing runs, bringing them back, and deleting them."""
import gzip
import subprocess

import pytest

from harness import figures, jsonl, record, records, wait_for
from serving import holding, serving


def store(relix, name, runs, *arguments, **options):
    return relix.json("ingest", relix.write(name, runs), *arguments, **options)


def counted(relix):
    return {(row["task"], row["trial"]): row["success"]
            for row in relix.sql("SELECT task, trial, success FROM relix.runs")}


def rows(relix, table):
    return relix.value(f"SELECT count(*) FROM relix_store.{table}")


def test_a_retracted_source_leaves_the_metrics_until_it_is_undone(relix):
    store(relix, "good.jsonl", records(["PP", "PF", "FF"]))
    clean = figures(relix.index())
    store(relix, "bad.jsonl", records(["FF", "FF"], batch="x") + records(["PF"], agent="ghost"))
    tainted = figures(relix.index())

    done = relix.run("retract", "--source", "bad.jsonl", "--reason", "no network").stdout
    assert "Retraction 1 withdrew 6 runs of 1 source." in done and "retract --undo 1" in done
    assert figures(relix.index()) == clean != tainted
    assert (relix.json("status")["runs"], relix.json("status")["retractions"]) == (6, 1)

    assert relix.json("retract", "--undo", 1)["runs"] == 6
    assert figures(relix.index()) == tainted
    [entry] = relix.json("retract", "--list")
    assert (entry["reason"], entry["state"]) == ("no network", "undone")
    assert "@" in entry["made_by"] and entry["restored_at"] >= entry["made_at"]
    assert "1 undone: source bad.jsonl" in relix.run("retract", "--list").stdout


def test_a_source_is_found_by_directory_digest_or_number_and_a_dry_run_changes_nothing(relix):
    for name in ("logs/a", "logs/deep/b", "logs-2/c"):
        store(relix, name, [record(name)])
    digest = relix.value("SELECT digest FROM relix_store.sources WHERE id = 3")
    for source, runs in {"logs": 2, "logs/": 2, relix.directory: 3, digest: 1, 2: 1}.items():
        assert relix.json("retract", "--source", source, "--purge", "--dry-run")["deleted"] == runs
    assert "would withdraw 2 runs" in relix.run("retract", "--source", "logs", "--dry-run").stdout
    assert (len(counted(relix)), rows(relix, "retractions")) == (3, 0)
    assert relix.json("retract", "--source", "logs")["id"] == 1


def test_sending_a_retracted_log_again_does_not_bring_it_back(relix):
    runs = records(["PF"])
    with serving(relix) as daemon:
        digest = daemon.post(runs).json["digest"]
        daemon.post(runs, source="retry")
        daemon.wait_for_runs(2)
        assert relix.json("retract", "--source", digest)["sources"] == 2
        daemon.wait_for_runs(0)
        assert "was retracted" in daemon.post(runs).json["notices"][0]
        assert counted(relix) == {}
        assert relix.json("retract", "--undo", 1)["sources"] == 2
        daemon.wait_for_runs(2)


def test_withdrawn_runs_return_in_no_other_bytes_but_by_undo_or_replace(relix):
    runs = records(["PFP"])
    edited = runs[:2] + [{**runs[2], "confidence": 0.5}, record("new")]
    store(relix, "logs/a.jsonl", runs)
    relix.run("retract", "--source", "logs/a.jsonl")
    for name, content in ("a.gz", gzip.compress(jsonl(runs).encode())), ("edited", edited):
        receipt = store(relix, name, content)
        assert receipt["withdrawn"] == 3
        assert ["'relix retract --undo 1'" in notice for notice in receipt["notices"]] == [True]
    assert set(counted(relix)) == {("new", 0)}

    relix.run("retract", "--undo", 1)
    assert len(counted(relix)) == 4 and relix.value("SELECT max(confidence) FROM relix.runs") == 0.5
    relix.run("retract", "--source", ".")
    assert relix.ingest(runs[:1], "--replace")["withdrawn"] == 0
    assert set(counted(relix)) == {("t0", 0)}


def test_a_watched_file_that_is_renamed_or_edited_stays_withdrawn(relix):
    def wait_for_readings(count):
        wait_for(lambda: len(daemon.events("read")) == count)

    runs = records(["PFP"])
    path = relix.write("logs/a.jsonl", runs[:2])
    with serving(relix, "--watch", path.parent) as daemon:
        wait_for_readings(1)
        with path.open("a") as file:
            file.write(jsonl(runs[2:]))
        wait_for_readings(2)
        relix.run("retract", "--source", path)
        path = path.rename(path.with_name("b.jsonl"))
        wait_for_readings(3)
        relix.write("logs/.new", runs[:2] + [{**runs[2], "success": False}]).rename(path)
        wait_for_readings(4)
        assert "was retracted" in daemon.events("notice")[0]["message"]
    assert counted(relix) == {}


def test_a_purge_takes_the_later_versions_of_its_withdrawn_runs(relix):
    store(relix, "bad", [record()])
    relix.run("retract", "--source", "bad")
    store(relix, "edited", [record(success=False)])
    assert relix.json("retract", "--source", "bad", "--purge")["deleted"] == 2


def test_a_retraction_holds_up_only_the_results_that_it_touches(relix):
    for option in "--source", "--batch":
        store(relix, option[2:], [record(batch=option[2:])])
        with holding(relix, "LOCK relix_store.retracted_results IN SHARE MODE"):
            retraction = relix.start("retract", option, option[2:], stdout=subprocess.DEVNULL)
            wait_for(lambda: relix.value("""SELECT count(*) FROM pg_stat_activity
                WHERE datname = current_database() AND wait_event_type = 'Lock'"""))
            assert relix.ingest([record(option, benchmark="other", batch="x")])["accepted"] == 1
            assert retraction.poll() is None
        assert retraction.wait() == 0


@pytest.mark.parametrize("purge", [[], ["--purge"]])
def test_runs_that_another_source_also_sent_stay(relix, purge):
    store(relix, "bad", [record("shared"), record("own")])
    store(relix, "good", [record("shared"), record("other")])
    outcome = relix.json("retract", "--source", "bad", *purge)
    assert (outcome["runs"], outcome["kept"], outcome["deleted"]) == (1, 1, len(purge))
    assert set(counted(relix)) == {("shared", 0), ("other", 0)}
    assert relix.json("retract", "--source", "good", *purge)["runs"] == 2
    assert counted(relix) == {}


def test_purging_leaves_only_the_record(relix):
    bad = [record(agent={"name": "a", "model": "secret"}), {"agent": "a"}]
    store(relix, "bad", bad, status=1)
    relix.run("retract", "--source", "bad")
    assert "deleted 1 run of 1 source" in relix.run("retract", "--source", "bad", "--purge").stdout
    assert [rows(relix, table) for table in ("runs", "sources", "rejects", "repeats")] == [0] * 4
    assert relix.value("SELECT details FROM relix_store.results") == {}
    assert [entry["state"] for entry in relix.json("retract", "--list")] == ["purged", "purged"]
    assert "was purged" in relix.run("retract", "--undo", 1, status=2).stderr
    assert relix.index()["results"] == []
    assert store(relix, "bad", bad, status=1)["accepted"] == len(counted(relix)) == 1


def test_a_batch_is_retracted_with_its_later_runs_until_it_is_purged(relix):
    def batches():
        return relix.value("SELECT array_agg(agent || batch ORDER BY agent, batch) FROM relix.runs")

    relix.ingest([record(batch=batch, agent=agent) for batch in "12" for agent in "ab"])
    assert relix.json("retract", "--batch", 1, "--agent", "a")["runs"] == 1
    receipt = relix.ingest([record("late", batch="1")])
    assert receipt["withdrawn"] == 1 and "retract --undo 1" in receipt["notices"][0]
    assert batches() == ["a2", "b1", "b2"]
    assert relix.json("retract", "--batch", 1)["runs"] == 1
    assert relix.json("retract", "--undo", 1)["runs"] == 0
    assert batches() == ["a2", "b2"]
    assert relix.json("retract", "--batch", 1, "--purge")["deleted"] == 3
    relix.ingest([record(batch="1")])
    assert batches() == ["a1", "a2", "b2"]


def test_a_run_leaves_a_retracted_batch_only_for_another_or_by_replace(relix):
    relix.ingest([record(task, id="r") for task in "xyz"], "--batch", "bad")
    relix.run("retract", "--batch", "bad")
    relix.ingest([record("x", id="r"), record("y", id="r", batch="good")])
    relix.ingest([record("z", id="r", batch="bad")], "--replace")
    assert set(counted(relix)) == {("y", 0), ("z", 0)}
    assert relix.json("retract", "--batch", "bad")["runs"] == 1


def begin_ingest(relix, runs):
    """An ingest that has committed its first 20,000 runs, and waits for more input."""
    before = relix.json("status")["sources"]
    process = relix.start("ingest", "-", stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
    process.stdin.write(jsonl(runs).encode() + b"\n" * 2_000_000)
    process.stdin.flush()
    wait_for(lambda: rows(relix, "sources") > before)
    return process


MANY = [record(trial=trial) for trial in range(20001)]


def test_a_reading_that_broke_off_is_retracted_with_its_retry(relix):
    with begin_ingest(relix, MANY) as process:
        process.kill()
    assert relix.ingest(MANY)["duplicates"] == 20000
    outcome = relix.json("retract", "--source", 2)
    assert (outcome["sources"], outcome["runs"], outcome["kept"]) == (2, 20001, 0)


def test_a_source_that_is_being_read_vouches_for_runs_retracted_meanwhile(relix):
    store(relix, "bad", MANY[:2] + [record("own")])
    with begin_ingest(relix, MANY):
        relix.run("retract", "--source", "bad")
    assert relix.json("status")["runs"] == 20001


def test_a_source_can_be_retracted_while_it_is_being_read(relix):
    with begin_ingest(relix, MANY):
        relix.run("retract", "--source", "standard input")
    assert relix.json("status")["runs"] == 0


def test_mistakes_are_explained(relix):
    store(relix, "log", [record(batch="x")])
    relix.run("retract", "--source", "log")
    relix.run("retract", "--batch", "x")
    for arguments, words in {
        (): "give one of --source, --batch, --annotator, --undo and --list",
        ("--source", ""): "--source: expected text",
        ("--source", "lo"): "no source has the name, path, digest or number 'lo'",
        ("--source", "log"): "already withdrawn, by retraction 1",
        ("--source", "log", "--agent", "a"): "narrow a --batch",
        ("--batch", "x"): "already withdrawn, by retraction 2",
        ("--batch", "x", "--agent", "z"): "no stored run of that agent",
        ("--undo", "9"): "there is no retraction 9",
        ("--undo", "1", "--purge"): "go with --source, --batch or --annotator",
    }.items():
        assert words in relix.run("retract", *arguments, status=2).stderr
