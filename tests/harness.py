"""What the tests share: a PostgreSQL server, the relix binary, and run records."""
import contextlib
import functools
import glob
import json
import os
import pathlib
import re
import shutil
import subprocess
import tempfile
import time
import uuid

import psycopg2
import psycopg2.extras
import pytest

SOURCE = pathlib.Path(__file__).resolve().parent.parent
BUILD = pathlib.Path(os.environ.get("RELIX_BUILD", SOURCE / "build")).resolve()
BINARY = BUILD / "relix"
CORPUS = pathlib.Path(os.environ.get("RELIX_CORPUS", SOURCE.parent / "shared/corpus")).resolve()
TAU_BENCH = "tau-bench/sierra/historical_trajectories/gpt-4o-airline.json"
SANITIZER_WORDS = ("Sanitizer", "runtime error:", "-CRITICAL **")
# GLib's own allocator reuses blocks unseen by the sanitizers, which hides leaks and invents races.
CHECKED_GLIB = {"G_SLICE": "always-malloc", "G_DEBUG": "fatal-criticals"}


def corpus(relative):
    """A path in the corpus of public logs. Without the corpus the test is skipped."""
    if not (CORPUS / relative).exists():
        pytest.skip(f"the corpus has no {relative}; set RELIX_CORPUS")
    return CORPUS / relative


def record(task="t1", trial=0, success=True, **fields):
    return {"agent": "a", "benchmark": "b", "task": task, "trial": trial, "success": success,
            **fields}


def records(outcomes, **fields):
    """One task for each text of `outcomes`, and one run for each of its letters, P or F."""
    return [record(f"t{task}", trial, letter == "P", **fields)
            for task, letters in enumerate(outcomes) for trial, letter in enumerate(letters)]


def jsonl(runs):
    return "".join(json.dumps(run) + "\n" for run in runs)


def figures(index):
    """An index without what differs between two stores that hold the same runs."""
    return {key: value for key, value in index.items() if key not in ("snapshot", "generated_at")}


@functools.cache
def help_text(*command):
    return subprocess.check_output([BINARY, "help", *command], text=True)


def commands():
    return re.findall(r"^  ([a-z]+)  ", help_text().split("Options")[0], re.M)


def options_of(command):
    return set(re.findall(r"^  (--[a-z-]+)", help_text(command).split("Example:")[0], re.M))


def wait_for(condition, seconds=60):
    """Polls until condition() is true, and returns its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


def postgres_program(name):
    installed = sorted(glob.glob(f"/usr/lib/postgresql/*/bin/{name}"))
    return installed[-1] if installed else shutil.which(name)


def query(conninfo, sql, values=None):
    """The rows of one statement, as dictionaries."""
    with contextlib.closing(psycopg2.connect(conninfo)) as connection:
        connection.autocommit = True
        with connection.cursor(cursor_factory=psycopg2.extras.RealDictCursor) as cursor:
            cursor.execute(sql, values)
            return [dict(row) for row in cursor] if cursor.description else None


class Server:
    """A PostgreSQL server of the tests' own, on a Unix socket.

    Its superuser is `admin`. Databases belong to `farm`, who has no special right.
    """

    def __init__(self, directory):
        self.directory = directory

    @classmethod
    def in_new_directory(cls):
        server = cls(tempfile.mkdtemp(prefix="relix-pg-"))
        if os.geteuid() == 0:
            shutil.chown(server.directory, "postgres")
        return server

    @classmethod
    def create(cls, durable=False, settings=""):
        server = cls.in_new_directory()
        server.program("initdb", "-N", "-U", "admin", "-A", "trust", "-E", "UTF8", "--locale=C")
        with open(f"{server.directory}/data/postgresql.conf", "a") as config:
            config.write("listen_addresses = ''\n"
                         f"fsync = {durable}\nfull_page_writes = {durable}\n"
                         f"max_wal_size = 4GB\n{settings}")
        server.start()
        server.admin("CREATE ROLE farm LOGIN")
        return server

    def copy(self, *options):
        """Starts another server on a base backup of this one."""
        copy = Server.in_new_directory()
        copy.program("pg_basebackup", "-N", "-c", "fast", "-d", self.conninfo(), *options)
        copy.start()
        return copy

    def program(self, name, *arguments):
        subprocess.run([postgres_program(name), "-D", "data", *arguments], check=True,
                       cwd=self.directory, stdout=subprocess.DEVNULL, env={"TZ": "UTC"},
                       user="postgres" if os.geteuid() == 0 else None)

    def start(self):
        self.program("pg_ctl", "start", "-l", "log", "-o", f"-k {self.directory}")

    def crash(self):
        self.program("pg_ctl", "stop", "-m", "immediate")

    def remove(self):
        if os.path.exists(f"{self.directory}/data/postmaster.pid"):
            self.crash()
        shutil.rmtree(self.directory)

    def conninfo(self, database="postgres", user="admin"):
        return f"host={self.directory} port=5432 user={user} dbname={database}"

    def admin(self, sql, values=None):
        return query(self.conninfo(), sql, values)

    def new_database(self, owner="farm", template="template1"):
        """Returns its conninfo."""
        name = "t" + uuid.uuid4().hex[:12]
        self.admin(f"CREATE DATABASE {name} OWNER {owner} TEMPLATE {template}")
        return self.conninfo(name, owner)

    def new_store(self):
        """A database for a test that does not mind whether relix has used it before."""
        return self.new_database()


class Relix:
    """The binary, run in one directory on one database; without one, on a private cluster."""

    def __init__(self, directory, db=None):
        self.directory = pathlib.Path(directory)
        self.db = db
        self.env = {name: value for name, value in os.environ.items()
                    if not name.startswith(("RELIX_", "PG"))}
        self.env.update(RELIX_DB=db or "", RELIX_DATA_DIR=str(self.directory / "state"),
                        **CHECKED_GLIB)
        if "TEST_SERVER" in os.environ:
            self.env["XDG_CACHE_HOME"] = os.environ["TEST_SERVER"] + "/cache"

    def start(self, *arguments, env=None, **options):
        return subprocess.Popen([BINARY, *map(str, arguments)], cwd=self.directory,
                                env={**self.env, **(env or {})}, **options)

    def run(self, *arguments, input="", status=0, env=None):
        """Checks the exit status, unless that is None. `input` is text or bytes."""
        done = subprocess.run([BINARY, *map(str, arguments)], cwd=self.directory, timeout=300,
                              env={**self.env, **(env or {})}, capture_output=True,
                              input=input.encode() if isinstance(input, str) else input)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert not any(word in done.stderr for word in SANITIZER_WORDS), done.stderr
        assert done.returncode >= 0 and status in (None, done.returncode), done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def write(self, name, content):
        """Writes text, bytes or a list of run records to a file, and returns its path."""
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = jsonl(content) if isinstance(content, list) else content
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def ingest(self, runs, *arguments, **options):
        """Stores a list of run records, or their text, and returns the receipt."""
        text = jsonl(runs) if isinstance(runs, list) else runs
        return self.json("ingest", "-", *arguments, input=text, **options)

    def simulate(self, **sizes):
        """The text of simulated run records: simulate(agents=2, tasks=20)."""
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in sizes.items()]
        return self.run("simulate", *flags).stdout

    def index(self, *arguments, **options):
        return self.json("report", *arguments, **options)

    def result(self, *arguments, **options):
        """The index's only result."""
        [result] = self.index(*arguments, **options)["results"]
        return result

    def sql(self, sql, values=None):
        return query(self.db, sql, values)

    def value(self, sql, values=None):
        """The only cell of the only row."""
        [row] = self.sql(sql, values)
        [cell] = row.values()
        return cell
