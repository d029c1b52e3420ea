"""Backups restore to the same index, on another server and in later releases."""
import json
import re
import subprocess

import pytest

import harness
from harness import records
from manual import code_blocks, shell
from rows import keyed

pytestmark = pytest.mark.fresh_database
DUMPS = harness.SOURCE / "tests/dumps"
VERSIONS = sorted(int(path.name) for path in (harness.SOURCE / "schema/migrations").iterdir())
VOTES = "left,right,winner\n" + "p,q,left\n" * 2 + "q,p,tie\n"
HISTORY = "SELECT * FROM relix.metric_history ORDER BY agent, snapshot, metric"


@pytest.fixture(scope="module")
def original(server, tmp_path_factory):
    """A store with history, settings, votes, a token and a reader role."""
    relix = harness.Relix(tmp_path_factory.mktemp("original"), server.new_database("admin"))
    relix.ingest(relix.simulate(agents=2, tasks=10, trials=2))
    relix.index("--config", relix.write("relix.conf", "[method]\nreplicates = 200\n"))
    relix.ingest(relix.simulate(agents=2, tasks=12, trials=2))
    relix.run("token", "create", "farm")
    relix.run("preferences", "-", input=VOTES)
    assert relix.json("sql", "--url")["role"]
    relix.document = relix.index()
    return relix


@pytest.fixture(scope="module")
def other_server():
    made = harness.Server.create()
    yield made
    made.remove()


def assert_same_store(copy, original):
    assert copy.index() == original.document
    assert copy.sql(HISTORY) == original.sql(HISTORY)
    assert copy.json("token", "list") == original.json("token", "list")
    voted = copy.json("preferences", "-", input=VOTES)
    assert (voted["receipt"]["duplicates"], voted["agents"][0]["wins"]) == (3, 2)
    receipt = copy.ingest(copy.simulate(agents=3, tasks=12, trials=2))
    assert (receipt["duplicates"], receipt["accepted"]) == (192, 96)
    assert copy.index()["snapshot"] == original.document["snapshot"] + 1


@pytest.mark.unsanitized
def test_pg_dump_restores_on_another_server_as_the_manual_says(original, other_server, tmp_path):
    copy = harness.Relix(tmp_path, other_server.new_database())
    shell(copy, code_blocks("backup.md", "sh")[2], OLD=original.db, NEW=copy.db)
    assert_same_store(copy, original)


@pytest.mark.unsanitized
def test_moving_through_a_private_cluster_as_the_manual_says(original, other_server, private_relix):
    back_up, restore, _, move = code_blocks("backup.md", "sh")
    shell(private_relix, back_up, RELIX_DB=original.db)
    assert (private_relix.directory / "relix.dump").stat().st_mode & 0o777 == 0o600
    assert "sim-support" in shell(private_relix, restore)

    for statement in code_blocks("backup.md", "sql")[0].strip().splitlines():
        other_server.admin(statement)
    copy = harness.Relix(private_relix.directory, other_server.conninfo("tracker", "relix"))
    shell(private_relix, move, RELIX_DATA_DIR="restored", NEW=copy.db)
    other_server.admin("CREATE ROLE grafana LOGIN IN ROLE relix_reader_tracker")
    assert len(harness.query(f"{copy.db} user=grafana", "SELECT * FROM relix.leaderboard")) == 2
    assert_same_store(copy, original)


def test_a_restore_overwrites_nothing_and_loads_all_or_nothing(original, relix):
    original.run("backup", relix.directory / "whole.dump")
    whole = (relix.directory / "whole.dump").read_bytes()
    for content in whole[:len(whole) * 19 // 20], records(["P"]):
        assert "pg_restore" in relix.run("restore", relix.write("bad", content), status=2).stderr
    assert "stored nothing" in relix.run("backup", "whole.dump", status=2).stderr

    relix.ingest(records(["P"]))
    assert "already uses this database" in relix.run("restore", "whole.dump", status=2).stderr
    assert relix.value("SELECT count(*) FROM relix.runs") == 1


def test_a_failed_backup_spares_the_last_one(original, tmp_path):
    last = tmp_path / "relix.dump"
    last.write_text("the last one")
    original.run("backup", last, "--db", f"{original.db} user=farm", status=2)
    assert list(tmp_path.iterdir()) == [last] and last.read_text() == "the last one"


def schema_of(relix):
    text = subprocess.run(["pg_dump", "--schema-only", "--no-owner", "--no-privileges", relix.db],
                          check=True, stdout=subprocess.PIPE, text=True).stdout
    return re.sub(r"^\\(un)?restrict .*", "", text, flags=re.MULTILINE)


def restored(original, copy):
    original.run("backup", copy.directory / "copy.dump")
    copy.run("restore", copy.directory / "copy.dump")
    return copy


def stated_values(index):
    return {(*key, name): estimate["value"]
            for key, result in keyed(index["results"], "benchmark", "agent").items()
            for name, estimate in result["metrics"].items()}


@pytest.mark.unsanitized
@pytest.mark.parametrize("version", VERSIONS)
def test_the_backup_of_each_schema_version_still_opens(version, relix, new_relix):
    relix.run("restore", DUMPS / f"schema-{version}.dump")
    stated = stated_values(json.loads((DUMPS / f"schema-{version}.json").read_text()))
    assert stated_values(relix.index()) == pytest.approx(stated)
    assert stated_values(relix.index("--seed", 1)) == pytest.approx(stated), "computed afresh"
    exported = relix.run("export", "--format", "runs").stdout
    assert relix.ingest(exported)["duplicates"] == relix.value("SELECT count(*) FROM relix.runs")

    # A restore respells some expressions, so both stores go through one.
    new = new_relix()
    new.index()
    assert schema_of(restored(relix, new_relix())) == schema_of(restored(new, new_relix())), (
        "a released schema changes only through a new migration; "
        "for one that is not released, run tests/dumps/make-dump")
