"""A Citus coordinator with two workers, each a server of the tests' own on a Unix socket."""
import fcntl
import os
import subprocess

import psycopg2.extensions

import harness

SHARDS = 4
SETTINGS = """
shared_preload_libraries = citus
citus.node_conninfo = 'sslmode=disable'
citus.enable_statistics_collection = off
citus.max_adaptive_executor_pool_size = 1
max_worker_processes = 64
max_prepared_transactions = 100
"""
# The workers are copies of the coordinator, which refuses one that has its own id.
OWN_SERVER_ID = """UPDATE pg_dist_node_metadata
                   SET metadata = metadata || jsonb_build_object('server_id', gen_random_uuid())"""


def is_installed():
    library = subprocess.check_output([harness.postgres_program("pg_config"), "--pkglibdir"])
    return os.path.exists(library.strip() + b"/citus.so")


def name_own_socket(node):
    """A node that connects to itself would otherwise try localhost, which is not the tests'."""
    harness.query(node.conninfo(), "ALTER SYSTEM SET citus.local_hostname = %s", [node.directory])
    harness.query(node.conninfo(), "SELECT pg_reload_conf()")


class Coordinator(harness.Server):
    """Each of its new databases is on all the nodes, and has Citus and the workers."""

    @classmethod
    def create(cls, durable=False, settings="citus.recover_2pc_interval = 1s"):
        coordinator = super().create(durable, SETTINGS + settings)
        coordinator.admin("CREATE DATABASE citus")
        harness.query(coordinator.conninfo("citus"), "CREATE EXTENSION citus")
        name_own_socket(coordinator)
        coordinator.crash()  # Citus's own session would keep the template from being copied
        coordinator.start()
        for number in range(2):
            worker = coordinator.copy()
            os.symlink(worker.directory, f"{coordinator.directory}/worker{number}")
            name_own_socket(worker)
        return coordinator

    @property
    def workers(self):
        links = (f"{self.directory}/worker{number}" for number in range(2))
        return [harness.Server(os.readlink(link)) for link in links if os.path.islink(link)]

    def remove(self):
        for worker in self.workers:
            worker.remove()
        super().remove()

    def admin(self, sql, values=None):
        """Databases and their owners are made and dropped on every node."""
        if sql.startswith(("CREATE", "DROP", "ALTER")) and "relix_" not in sql:
            for worker in self.workers:
                worker.admin(sql, values)
        return super().admin(sql, values)

    def new_database(self, owner="farm"):
        db = super().new_database(owner, template="citus")
        name = psycopg2.extensions.parse_dsn(db)["dbname"]
        harness.query(self.conninfo(name), OWN_SERVER_ID)
        harness.query(self.conninfo(name), "SELECT citus_set_coordinator_host(%s, 5432)",
                      [self.directory])
        # Adding a node rewrites its roles, which all databases share, so the tests take turns.
        with open(f"{self.directory}/nodes.lock", "w") as turn:
            fcntl.flock(turn, fcntl.LOCK_EX)
            for worker in self.workers:
                harness.query(self.conninfo(name), "SELECT citus_add_node(%s, 5432)",
                              [worker.directory])
        return db

    def new_store(self):
        db = self.new_database()
        harness.Relix(self.directory, db).run("distribute", "--shards", SHARDS)
        return db


class Relix(harness.Relix):
    """Distributes its store after the first command that sets it up. Until then, a fixture can
    restore a backup into the database, or create its roles."""
    is_distributed = False

    def run(self, *arguments, **options):
        done = super().run(*arguments, **options)
        if not self.is_distributed and self.value("SELECT to_regclass('relix_store.versions')"):
            self.is_distributed = True
            super().run("distribute", "--shards", SHARDS)
        return done
