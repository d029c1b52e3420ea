"""The reader role, and how relix sql starts psql."""
import contextlib
import os
import pathlib
import pty
import select
import signal
import subprocess
import uuid

import psycopg2
import pytest

import harness
from harness import query, records, wait_for
from manual import code_blocks, shell

pytestmark = [pytest.mark.fresh_database, pytest.mark.unsanitized]
ACCURACY = "SELECT value FROM relix.metrics WHERE metric = 'accuracy'"
SLEEPING = "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND query ~ %s"


def new_user(server, rights=""):
    name = "u" + uuid.uuid4().hex[:12]
    server.admin(f"CREATE ROLE {name} LOGIN {rights}")
    return name


def named_store(server, directory, database, owner):
    server.admin(f'CREATE DATABASE "{database}" OWNER {owner}')
    return harness.Relix(directory, server.conninfo(f"'{database}'", owner))


def database_of(relix):
    return relix.value("SELECT current_database()")


def psql(relix, sql):
    return relix.run("sql", "-Atc", sql).stdout.strip()


def assert_refused(conninfo, sql):
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        query(conninfo, sql)


@pytest.fixture
def owner(server, tmp_path):
    """A store whose user may create roles, and is no superuser."""
    relix = harness.Relix(tmp_path, server.new_database(new_user(server, "CREATEROLE")))
    relix.ingest(records(["PF"]))
    return relix


def analyst_of(server, relix):
    return new_user(server, f"IN ROLE {relix.value('SELECT relix.reader_role()')}")


def test_the_role_reads_every_view_and_nothing_else(server, owner):
    database = database_of(owner)
    assert psql(owner, f"SELECT current_user, ({ACCURACY})") == f"relix_reader_{database}|0.5"
    analyst = server.conninfo(database, analyst_of(server, owner))
    for row in owner.sql("""SELECT table_schema || '.' || table_name AS name
                            FROM information_schema.tables WHERE table_schema LIKE 'relix%'"""):
        if row["name"].startswith("relix."):
            query(analyst, f"SELECT * FROM {row['name']}")
        else:
            assert_refused(analyst, f"SELECT * FROM {row['name']}")
    assert query(analyst, "SELECT count(*) > 0 AS any FROM relix.metrics_at(now())")[0]["any"]
    for sql in ("DELETE FROM relix.sources", "UPDATE relix.retractions SET reason = ''",
                "CREATE TABLE relix.t ()", "SELECT relix_store.settle_result(1)"):
        assert_refused(analyst, sql)


def test_without_the_right_to_create_roles_transactions_are_read_only(server, relix):
    relix.ingest(records(["PF"]))
    assert psql(relix, f"SELECT current_user, ({ACCURACY})") == "farm|0.5"
    assert "read-only transaction" in relix.run(
        "sql", "-c", "DELETE FROM relix_store.runs", status=2).stderr
    assert "has no reader role" in relix.run("sql", "--url").stderr

    server.admin(f"CREATE ROLE relix_reader_{database_of(relix)} ROLE farm")
    assert psql(relix, "SELECT current_user") == f"relix_reader_{database_of(relix)}"


def test_databases_migrated_at_once_keep_their_readers_apart(server, tmp_path):
    user, stem = new_user(server, "CREATEROLE"), uuid.uuid4().hex + 25 * "x"
    stores = [named_store(server, tmp_path, stem + ending, user) for ending in ("a", "A b")]
    started = [relix.start("sql", "--url", stdout=subprocess.DEVNULL) for relix in 2 * stores]
    assert [process.wait() for process in started] == 4 * [0]
    for own, other in stores, stores[::-1]:
        assert psql(own, "SELECT current_user = relix.reader_role()") == "t"
        analyst = analyst_of(server, own)
        assert query(f"{own.db} user={analyst}", ACCURACY) == []
        assert_refused(f"{other.db} user={analyst}", ACCURACY)


def test_a_role_left_by_another_owner_is_not_adopted(server, tmp_path):
    name = "t" + uuid.uuid4().hex[:12]
    server.admin(f"CREATE ROLE relix_reader_{name} ROLE farm")
    relix = named_store(server, tmp_path, name, new_user(server, "CREATEROLE"))
    assert relix.json("sql", "--url")["role"] is None
    assert_refused(server.conninfo(name, "farm"), ACCURACY)


@pytest.mark.one_server  # Citus keeps a session of its own in each database
def test_a_renamed_database_is_closed_to_its_old_readers(server, owner):
    old, analyst = database_of(owner), analyst_of(server, owner)
    server.admin(f"ALTER DATABASE {old} RENAME TO {old}_2")
    renamed = harness.Relix(owner.directory, f"{owner.db} dbname={old}_2")
    assert psql(renamed, "SELECT current_user") == f"relix_reader_{old}_2"
    assert_refused(server.conninfo(f"{old}_2", analyst), ACCURACY)


def test_the_url_is_read_only_and_keeps_the_users_options(owner):
    url = owner.run("sql", "--url", "--db", owner.db + " options='-c work_mem=7MB'").stdout.strip()
    assert query(url, ACCURACY) == [{"value": 0.5}]
    for setting, value in ("work_mem", "7MB"), ("jit", "off"), ("transaction_read_only", "on"):
        assert query(url, f"SHOW {setting}") == [{setting: value}]
    assert_refused(url, "SELECT * FROM relix_store.tokens")


def test_the_password_reaches_psql_in_its_environment_alone(owner):
    env = {"RELIX_DB": owner.db + " password='s3cret @'"}
    done = owner.run("sql", "--url", env=env)
    assert "s3cret" not in done.stdout + done.stderr and "password is left out" in done.stderr
    shown = owner.run("sql", "-c", r"\! printenv PGPASSWORD", env=env).stdout
    assert shown == "s3cret @\n"

    fake = owner.write("bin/psql", '#!/bin/sh\necho "$@"\n')
    fake.chmod(0o755)
    arguments = owner.run("sql", env={**env, "PATH": str(fake.parent)}).stdout
    assert database_of(owner) in arguments and "s3cret" not in arguments


def test_exit_status_and_messages(relix):
    assert relix.run("sql", "-At", input="SELECT 1;").stdout == "1\n"
    done = relix.run("sql", "-At", input="SELECT 1; SELECT nothing; SELECT 3;", status=2)
    assert done.stdout == "1\n" and '"nothing" does not exist' in done.stderr
    for arguments, message in ((["SELECT 1"], "give a query after -c, or a file after -f"),
                               (["--url", "-c", "x"], "--url takes no psql arguments"),
                               (["--json"], "--json goes with --url only")):
        assert message in relix.run("sql", *arguments, status=2).stderr
    assert "postgresql-client" in relix.run("sql", env={"PATH": "/nowhere"}, status=2).stderr


@pytest.mark.unsanitized
def test_the_manuals_commands_work(owner):
    shell(owner, "".join(code_blocks("sql.md", "sh")))
    assert "a,b,accuracy,0.5," in (owner.directory / "metrics.csv").read_text()


class Terminal:
    """relix sql at its prompt."""

    def __init__(self, relix):
        self.fd, side = pty.openpty()
        self.process = subprocess.Popen(
            ["setsid", "--ctty", "env", "--default-signal", harness.BINARY, "sql", "-XAtn",
             "--pset=pager=off"],
            env=relix.env, stdin=side, stdout=side, stderr=side)
        os.close(side)

    def type(self, keys, awaited):
        os.write(self.fd, keys.encode())
        seen = b""
        while awaited.encode() not in seen:
            assert select.select([self.fd], [], [], 60)[0], seen
            seen += os.read(self.fd, 4096)

    def close(self):
        self.process.terminate()
        self.process.wait()
        os.close(self.fd)


@pytest.mark.unsanitized
def test_a_private_cluster_outlives_ctrl_c_and_stops_with_the_last_command(private_relix):
    private_relix.ingest(records(["PF"]))
    done = private_relix.run("sql", "--url")
    url = done.stdout.strip()
    assert "only while another relix command" in done.stderr
    with pytest.raises(psycopg2.OperationalError):
        query(url, ACCURACY)

    with contextlib.closing(Terminal(private_relix)) as terminal:
        terminal.type("", "postgres=>")
        assert_refused(url, "SET ROLE relix")
        terminal.type("SELECT pg_sleep(600);\n", "\n")
        wait_for(lambda: query(url, SLEEPING, ["600"])[0]["count"])
        terminal.type("\x03", "canceling statement")
        terminal.type(ACCURACY + ";\n", "0.5")
        os.write(terminal.fd, b"\\q\n")
        assert terminal.process.wait(60) == 0
    assert not (private_relix.directory / "state/cluster/data/postmaster.pid").exists()

    far = private_relix.directory / (100 * "x")
    (private_relix.directory / "state").rename(far)
    private_relix.env["RELIX_DATA_DIR"] = str(far)
    assert "too long" in private_relix.run("sql", "--url", status=2).stderr
    assert psql(private_relix, ACCURACY) == "0.5"


@pytest.mark.threads
def test_ending_relix_ends_psql(relix):
    with relix.start("sql", "-At", stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                     stderr=subprocess.PIPE, text=True) as process:
        print(r"\! echo $PPID", file=process.stdin, flush=True)
        child = pathlib.Path("/proc", process.stdout.readline().strip())
        assert (child / "comm").read_text() == "psql\n"
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 2 and not child.exists()
        assert process.stderr.read() == "relix: psql was ended: Terminated\n"
