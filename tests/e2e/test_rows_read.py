"""Work on one result reads that result's rows, whatever PostgreSQL's statistics say."""
import json

import pytest

from harness import jsonl, record, wait_for

pytestmark = [pytest.mark.unsanitized, pytest.mark.one_server]

AGENT, BENCHMARK = "sim-aspen", "sim-support"
OF_RESULT = [AGENT, "--benchmark", BENCHMARK]
RUNS = 40 * 200
TABLES = ["runs", "transcripts", "annotations", "annotated_values"]
CONFIG = f"[method]\nreplicates = 100\n[benchmark {BENCHMARK}]\npublish_transcripts = yes\n"


def add_runs(relix, runs):
    """Each with a transcript and an annotation."""
    talk = {"messages": [{"role": "user", "content": "A simulated request"}]}
    relix.ingest([run | talk for run in runs], "--transcripts")
    names = ["benchmark", "task", "trial", "condition", "variant", "batch"]
    relix.run("annotate", "-", "--annotator", "simulated", input=jsonl(
        {name: run[name] for name in names if name in run}
        | {"agent": run["agent"]["name"], "condition": run.get("condition", "baseline"),
           "success": True} for run in runs))


def add_run(relix, trial, **fields):
    names = {"agent": {"name": AGENT}, "benchmark": BENCHMARK}
    add_runs(relix, [record("task-001", trial, **names, **fields)])


@pytest.fixture(scope="module", params=["no statistics", "outdated", "fresh"])
def store(request, new_module_relix):
    relix = new_module_relix()
    add_run(relix, 9)
    for table in TABLES:
        relix.sql(f"ALTER TABLE relix_store.{table} SET (autovacuum_enabled = off)")
    if request.param == "outdated":
        relix.sql("ANALYZE")
    lines = relix.simulate(agents=2, benchmarks=20, tasks=25, trials=2).splitlines()
    add_runs(relix, [json.loads(line) for line in lines])
    if request.param == "fresh":
        relix.sql("ANALYZE")
    add_run(relix, 10, batch="rare")
    relix.run("publish", "--site", "site", "--config", relix.write("relix.conf", CONFIG))
    return relix


def rows_read(relix):
    """A session reports what it has read when it ends."""
    wait_for(lambda: not relix.sql("""
        SELECT FROM pg_stat_activity
        WHERE datname = current_database() AND backend_type = 'client backend' OFFSET 1"""))
    return {row["relname"]: row["rows"] for row in relix.sql("""
        SELECT relname, seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes i
                                        WHERE i.relid = t.relid) AS rows
        FROM pg_stat_user_tables t WHERE relname = ANY (%s)""", [TABLES])}


def check_reads(relix, work, most):
    before = rows_read(relix)
    work()
    read = {table: rows - before[table] for table, rows in rows_read(relix).items()}
    assert read["runs"] > 0 and max(read.values()) < most, read


def test_a_new_run_has_its_own_benchmark_read_again(store):
    def add_and_publish():
        add_run(store, 11, batch="rare")
        store.run("publish", "--site", "site")

    check_reads(store, add_and_publish, RUNS / 2)


@pytest.mark.parametrize("command", [
    ["report", "--only-batch", "rare"],
    ["agreement", "--truth", "simulated", "--judge", "log", "--agent", *OF_RESULT],
    ["export", "--format", "annotations", "--agent", *OF_RESULT],
], ids=lambda command: command[0])
def test_a_command_that_may_scan_the_store_does_so_once(store, command):
    check_reads(store, lambda: store.run(*command), 2 * RUNS)


@pytest.mark.parametrize("command", [
    ["compare", f"{AGENT}@latest", f"{AGENT}@previous", "--benchmark", BENCHMARK],
    ["gate", *OF_RESULT, "--require", "accuracy>=0.01"],
    ["explain", *OF_RESULT],
    ["failures", *OF_RESULT, "--only-batch", "rare"],
    ["show", *OF_RESULT, "--task", "task-001", "--trial", "10"],
    ["judge", *OF_RESULT, "--rule", "loop", "--only-batch", "rare", "--dry-run"],
    ["agreement", "--sample", "5", "--agent", *OF_RESULT],
    ["export", "--format", "runs", "--transcripts", "--only-batch", "rare", "--agent", *OF_RESULT],
], ids=lambda command: command[0])
def test_a_command_on_one_result_does_not_read_the_store(store, command):
    check_reads(store, lambda: store.run(*command), RUNS / 2)
