"""Fixtures. One server is shared by all the workers, and each test gets an empty store."""
import os
import pathlib
import signal
import tempfile

import hypothesis
import psycopg2.extensions
import pytest

import citus
import harness

EMPTY_STORE = (harness.SOURCE / "tests/empty_store.sql").read_text()
# `make check-citus` sets it, so that the tests run on distributed stores.
Server, ModuleRelix = ((citus.Coordinator, citus.Relix) if os.environ.get("TEST_ON_CITUS")
                       else (harness.Server, harness.Relix))

hypothesis.settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=15,
    suppress_health_check=list(hypothesis.HealthCheck))
hypothesis.settings.load_profile("seeded")


def pytest_configure(config):
    # A shell's background job ignores SIGINT, and relix would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if not hasattr(config, "workerinput"):
        shared = Server.create()
        os.environ["TEST_SERVER"] = shared.directory
        config.add_cleanup(shared.remove)


@pytest.fixture(scope="session")
def server():
    return Server(os.environ["TEST_SERVER"])


@pytest.fixture(scope="session")
def spare_databases():
    """Migrated and emptied. Making and migrating one costs more than most tests do."""
    return []


def stores(server, directory, spares=None, kind=harness.Relix):
    made = []

    def make():
        if spares is None:
            db = server.new_database()
        else:
            db = spares.pop() if spares else server.new_store()
        made.append(kind(tempfile.mkdtemp(dir=directory), db))
        return made[-1]

    yield make
    for relix in made:
        name = psycopg2.extensions.parse_dsn(relix.db)["dbname"]
        if spares is None:
            server.admin(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
        else:
            harness.query(server.conninfo(name), EMPTY_STORE)
            spares.append(relix.db)


@pytest.fixture
def new_relix(request, server, tmp_path, spare_databases):
    """Makes a relix with an empty store and directory each time that it is called."""
    is_fresh = request.node.get_closest_marker("fresh_database")
    yield from stores(server, tmp_path, None if is_fresh else spare_databases)


@pytest.fixture(scope="module")
def new_module_relix(server, tmp_path_factory):
    """The same, for a store that a module's tests share."""
    yield from stores(server, tmp_path_factory.mktemp("module"), kind=ModuleRelix)


@pytest.fixture
def relix(new_relix, tmp_path):
    made = new_relix()
    made.directory = pathlib.Path(tmp_path)
    return made


@pytest.fixture
def private_relix(tmp_path):
    """A relix with no --db, whose private cluster lies in the test's directory."""
    return harness.Relix(tmp_path)
