"""Migrations, the user's own server, and the private cluster."""
import os
import pathlib
import signal
import stat
import subprocess

import pytest

from harness import Relix, jsonl, record, wait_for
from serving import serving


@pytest.mark.fresh_database
def test_many_first_commands_migrate_a_database_once(relix):
    workers = [relix.start("report", stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [worker.wait() for worker in workers] == [0] * 4
    assert relix.value("SELECT count(*) FROM relix_store.migrations") == 1
    assert relix.value("SELECT rolsuper FROM pg_roles WHERE rolname = current_user") is False


@pytest.mark.fresh_database
def test_a_newer_database_is_refused_and_left_alone(relix):
    relix.ingest([record()])
    relix.sql("INSERT INTO relix_store.migrations (version) VALUES (999)")
    done = relix.run("ingest", "-", input=jsonl([record(trial=1)]), status=2)
    assert "schema version 999" in done.stderr and "upgrade relix" in done.stderr
    assert relix.value("SELECT count(*) FROM relix.runs") == 1


def test_a_database_in_another_encoding_is_refused(server, tmp_path):
    server.admin("CREATE DATABASE latin OWNER farm ENCODING 'LATIN1' TEMPLATE template0")
    done = Relix(tmp_path, server.conninfo("latin", "farm")).run("report", status=2)
    assert "--encoding=UTF8" in done.stderr


def test_a_server_that_is_not_there_is_named_without_the_password(tmp_path):
    done = Relix(tmp_path, f"host={tmp_path} password=hunter2").run("report", status=2)
    assert str(tmp_path) in done.stderr and "hunter2" not in done.stderr


def postmaster(relix):
    """The process id of the private cluster's server while it is up, or None."""
    path = pathlib.Path(relix.env["RELIX_DATA_DIR"]) / "cluster/data/postmaster.pid"
    lines = path.read_text().split("\n") if path.exists() else []
    return int(lines[0]) if len(lines) > 7 and lines[7].strip() == "ready" else None


def hold_open(relix):
    """Starts a command that waits for its standard input."""
    holder = relix.start("ingest", "-", "--quiet", stdin=subprocess.PIPE)
    # More than a pipe holds, so this returns once it has set the database up and is reading.
    holder.stdin.write(b"\n" * (1 << 17))
    holder.stdin.flush()
    wait_for(lambda: postmaster(relix))
    return holder


def test_the_private_cluster_is_closed_shared_and_stopped_by_its_last_user(private_relix):
    relix = private_relix
    relix.env["RELIX_DATA_DIR"] += "/" + "long name " * 12
    holder = hold_open(relix)
    server = postmaster(relix)
    home = pathlib.Path(relix.env["RELIX_DATA_DIR"]) / "cluster"
    assert stat.S_IMODE(home.stat().st_mode) == 0o700
    assert relix.run("sql", "-Atc", "SHOW listen_addresses").stdout.strip() == ""

    relix.ingest([record()])
    assert postmaster(relix) == server
    holder.communicate(jsonl([record(trial=1)]).encode())
    assert holder.returncode == 0 and postmaster(relix) is None
    assert relix.result()["runs"]["total"] == 2


@pytest.mark.unsanitized
def test_the_private_cluster_recovers_from_kill_9(private_relix):
    relix = private_relix
    holder = hold_open(relix)
    relix.ingest([record()])
    holder.kill()
    holder.communicate()
    assert relix.result()["runs"]["total"] == 1
    assert postmaster(relix) is None, "the server left behind was adopted, and then stopped"

    holder = hold_open(relix)
    relix.ingest([record(trial=1)])
    os.kill(postmaster(relix), signal.SIGKILL)
    holder.kill()
    holder.communicate()
    assert relix.result()["runs"]["total"] == 2


@pytest.mark.threads
@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_report_leaves_no_cluster_behind(private_relix, tmp_path, ending):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    private_relix.run("report", "-", input=jsonl([record()]))  # fills the cache
    report = private_relix.start("report", "-", stdin=subprocess.PIPE, env={"TMPDIR": scratch})
    wait_for(lambda: list(scratch.glob("*/cluster/.s.PGSQL.5432")))
    [pid_file] = scratch.glob("*/cluster/data/postmaster.pid")
    server = pathlib.Path("/proc", pid_file.read_text().split()[0], "cwd")
    report.send_signal(ending)
    assert report.wait() == -ending
    report.stdin.close()
    if ending == signal.SIGKILL:
        wait_for(lambda: not list(scratch.iterdir()))
    assert list(scratch.iterdir()) == [] and not server.exists()


def test_a_report_starts_from_a_cached_empty_store(private_relix, tmp_path):
    def report(task):
        text = jsonl([record(task)])
        result = private_relix.result("-", input=text, env={"XDG_CACHE_HOME": tmp_path / "cache"})
        assert result["runs"]["total"] == 1
        [archive] = (tmp_path / "cache/relix").iterdir()
        return archive, archive.stat().st_mtime_ns

    first = archive, _ = report("first-private-task")
    assert report("second-private-task") == first
    assert b"private-task" not in archive.read_bytes()

    os.truncate(archive, 3_000_000)
    assert report("after damage") != first and archive.stat().st_size > 3_000_000


@pytest.mark.unsanitized
def test_a_report_needs_no_cache(private_relix):
    result = private_relix.result("-", input=jsonl([record()]), env={"XDG_CACHE_HOME": "/dev/null"})
    assert result["runs"]["total"] == 1


@pytest.mark.unsanitized
def test_a_private_cluster_is_restarted_after_an_upgrade_of_postgresql(private_relix):
    def upgrade():
        """The programs become newer than the server."""
        os.utime(private_relix.directory / "state/cluster/data/postmaster.opts", (1, 1))
        return postmaster(private_relix)

    holder = hold_open(private_relix)
    old = upgrade()
    private_relix.ingest([record()])
    assert postmaster(private_relix) not in (old, None)
    with serving(private_relix) as daemon:
        old = upgrade()
        wait_for(lambda: postmaster(private_relix) not in (old, None))
        wait_for(lambda: daemon.post([record(trial=1)]).status == 200)
        daemon.wait_for_runs(2)
    assert_backup_ignores_the_path(private_relix)
    holder.communicate()


def assert_backup_ignores_the_path(relix):
    newer = relix.write("bin/pg_dump", "#!/bin/sh\necho a newer format\n")
    newer.chmod(0o755)
    relix.run("backup", "dump", env={"PATH": f"{newer.parent}:{os.environ['PATH']}"})
    assert (relix.directory / "dump").read_bytes().startswith(b"PGDMP")


def test_a_backup_uses_the_pg_dump_of_its_servers_version(relix):
    relix.ingest([record()])
    assert_backup_ignores_the_path(relix)
