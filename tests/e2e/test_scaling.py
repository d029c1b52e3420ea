"""Beyond one server: a store that Citus distributes, and a read replica. `make check-citus` runs
the other tests on distributed stores too."""
import subprocess

import psycopg2
import pytest

import citus
import harness
from harness import figures, jsonl, query, record, records, wait_for
from serving import holding, serving

on_citus = pytest.mark.skipif(not citus.is_installed(), reason="Citus is not installed")

AGENTS = "abcd"
TALK = [{"role": "system", "content": "Be brief. " * 200}, {"role": "user", "content": "Pay 255"}]
CONFIG = "[method]\nreplicates = 100\n[agent a]\nalias = b\nalias = c\n"
# Citus itself refuses the last two, which join across shards.
QUERIES = [*(f"SELECT to_jsonb(v) - '{{received_at,stored_at,made_at}}'::text[] FROM relix.{view} v"
             for view in ("runs", "revisions", "violations", "annotations", "messages")),
           "SELECT one.agent, other.agent, count(*) FROM relix.runs one JOIN relix.runs other "
           "ON one.task = other.task AND one.success <> other.success GROUP BY CUBE (1, 2)",
           "SELECT run_key, (SELECT count(*) FROM relix.revisions WHERE task < r.task) "
           "FROM relix.runs r WHERE agent = 'd' AND trial = 0"]


@pytest.fixture(scope="module")
def coordinator():
    made = citus.Coordinator.create(settings="citus.recover_2pc_interval = -1")
    yield made
    made.remove()


def runs_of(agent, outcomes, **fields):
    return [{**run, "id": f"{run['task']}-{run['trial']}"}
            for run in records(outcomes, agent=agent, messages=TALK, **fields)]


def before_distributing(relix):
    relix.ingest([run for agent in AGENTS for run in runs_of(agent, ["PF", "PP"])],
                 "--transcripts", "--config", relix.write("relix.conf", CONFIG))


def after_distributing(relix):
    """Returns what each command said."""
    note = {"agent": "d", "benchmark": "b", "task": "t0", "trial": 1, "confidence": 0.5,
            "violations": [{"constraint": "leak", "severity": "high"}]}
    return [relix.ingest(runs_of("d", ["PP", "PP", "FF"]), "--transcripts"),
            relix.ingest(runs_of("e", ["PF"], batch="bad"), "--transcripts"),
            relix.json("annotate", "-", "--annotator", "ann", input=jsonl([note])),
            relix.json("retract", "--source", 1),
            relix.json("retract", "--undo", 1),
            relix.json("retract", "--batch", "bad", "--purge")]


def contents(relix):
    rows = [sorted(map(repr, relix.sql(f"SET jit = off; {sql}"))) for sql in QUERIES]
    return figures(relix.index()), rows


@pytest.fixture(scope="module")
def distributed(coordinator, tmp_path_factory):
    relix = harness.Relix(tmp_path_factory.mktemp("distributed"), coordinator.new_database())
    before_distributing(relix)
    assert relix.json("distribute", "--shards", 4) == {"shards": 4, "workers": 2}
    relix.said = after_distributing(relix)
    return relix


@on_citus
@pytest.mark.unsanitized
@pytest.mark.fresh_database
def test_a_distributed_store_and_its_backup_give_the_results_of_one_server(distributed, new_relix):
    plain, restored = new_relix(), new_relix()
    before_distributing(plain)
    assert after_distributing(plain) == distributed.said
    expected = contents(plain)
    assert all(expected[1]) and contents(distributed) == expected
    on_workers = distributed.sql("""SELECT nodename FROM run_command_on_placements(
        'relix_store.runs', 'SELECT count(*) FROM %s') WHERE result <> '0'""")
    assert len({row["nodename"] for row in on_workers}) == 2
    assert distributed.value("SELECT pg_relation_size('relix_store.runs')") == 0

    distributed.run("backup", restored.directory / "relix.dump")
    restored.run("restore", "relix.dump")
    assert contents(restored) == expected
    assert restored.value("SELECT to_regnamespace('relix_shards')") is None

    assert "was already" in distributed.run("distribute").stderr
    assert "already has 4 shards" in distributed.run("distribute", "--shards", 8, status=2).stderr


@on_citus
@pytest.mark.unsanitized
def test_a_backup_waits_for_writers_since_it_has_no_snapshot_of_all_nodes(distributed):
    with holding(distributed, "SELECT relix_store.lock_results('{1}')"):
        backup = distributed.start("backup", "relix.dump", stderr=subprocess.DEVNULL)
        wait_for(lambda: distributed.sql("SELECT 1 FROM pg_locks WHERE NOT granted"))
    assert backup.wait() == 0


def hold_commits(server, holds):
    """A commit that waits for a standby is on disk, and has not yet reached the workers."""
    query(server.conninfo(), "ALTER SYSTEM SET synchronous_standby_names = %s", ["x" * holds])
    server.admin("SELECT pg_reload_conf()")


@on_citus
@pytest.mark.unsanitized
def test_workers_that_die_between_the_phases_of_a_commit_lose_and_double_nothing(
        coordinator, distributed):
    log = distributed.write("late.jsonl", [record("late", agent="d")])
    total = distributed.value("SELECT count(*) FROM relix.runs")
    hold_commits(coordinator, True)
    ingest = distributed.start("ingest", log, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    wait_for(lambda: coordinator.admin(
        "SELECT 1 FROM pg_stat_activity WHERE wait_event = 'SyncRep'"))
    for worker in coordinator.workers:
        worker.crash()
    hold_commits(coordinator, False)
    assert ingest.wait() == 0

    with serving(distributed, ready=False) as daemon:
        wait_for(lambda: daemon.events("publish_failed"))
        assert daemon.post(log.read_text()).status == 503
        for worker in coordinator.workers:
            worker.start()
        report = distributed.start("report", stderr=subprocess.PIPE, text=True)
        assert daemon.post(log.read_text()).status == 503
        assert "a Citus worker has yet to finish" in report.communicate()[1]

        assert query(f"{distributed.db} user=admin",
                     "SELECT recover_prepared_transactions() AS count") == [{"count": 1}]
        assert daemon.post(log.read_text()).counts() == (200, 0, 1, 0)
        wait_for(lambda: daemon.events("published"))
        daemon.wait_for_runs(total + 1)


@pytest.mark.one_server
def test_distributing_needs_citus(relix):
    assert "this database has no Citus" in relix.run("distribute", status=2).stderr


@pytest.mark.unsanitized
def test_analysts_read_every_view_on_a_replica(tmp_path, request):
    primary = harness.Server.create()
    request.addfinalizer(primary.remove)
    relix = harness.Relix(tmp_path, primary.new_database("admin"))
    before_distributing(relix)
    relix.index()
    replica = primary.copy("--write-recovery-conf")
    request.addfinalizer(replica.remove)
    on_replica = harness.Relix(tmp_path, relix.db.replace(primary.directory, replica.directory))

    role = relix.value("SELECT relix.transcript_role()")
    primary.admin(f"CREATE ROLE analyst LOGIN IN ROLE {role}")
    after_distributing(relix)
    relix.index()
    position = relix.value("SELECT pg_current_wal_insert_lsn()")
    relix.sql("SELECT pg_switch_wal()")
    wait_for(lambda: on_replica.value("SELECT pg_last_wal_replay_lsn() >= %s", [position]))
    views = relix.sql("SELECT viewname FROM pg_views WHERE schemaname = 'relix'")
    every_view = "SET jit = off; " + " UNION ALL ".join(
        f"SELECT v::text FROM relix.{view['viewname']} v" for view in views) + " ORDER BY 1"
    assert query(f"{on_replica.db} user=analyst", every_view) == relix.sql(every_view)
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        query(f"{on_replica.db} user=analyst", "TABLE relix_store.tokens")

    asked = on_replica.run("sql", "-Atc", "SELECT agent FROM relix.leaderboard ORDER BY 1")
    assert asked.stdout == "a\nd\n" and "replica" in asked.stderr
    assert "name the primary" in on_replica.run("report", status=2).stderr
