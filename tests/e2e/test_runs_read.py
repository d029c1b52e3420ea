"""Work on one result reads that result's runs, whatever PostgreSQL's statistics say."""
import pytest

from harness import record, wait_for

pytestmark = [pytest.mark.unsanitized, pytest.mark.one_server]

AGENT, BENCHMARK = "sim-aspen", "sim-support"
OF_RESULT = [AGENT, "--benchmark", BENCHMARK]
RESULTS, RUNS_OF_RESULT = 40, 400


@pytest.fixture(scope="module", params=["no statistics", "outdated", "fresh"])
def store(request, new_module_relix):
    relix = new_module_relix()
    relix.ingest([record(agent=AGENT, benchmark=BENCHMARK, task="task-001", trial=9)])
    relix.sql("ALTER TABLE relix_store.runs SET (autovacuum_enabled = off)")
    if request.param == "outdated":
        relix.sql("ANALYZE")
    relix.ingest(relix.simulate(agents=4, benchmarks=10, tasks=50, trials=2))
    if request.param == "fresh":
        relix.sql("ANALYZE")
    relix.index("--config", relix.write("relix.conf", "[method]\nreplicates = 100\n"))
    add_run(relix, trial=10)
    relix.index()
    return relix


def add_run(relix, trial):
    relix.ingest([record(agent=AGENT, benchmark=BENCHMARK, task="task-001", trial=trial,
                         batch="rare")])


def runs_read(relix):
    """A session reports what it has read when it ends."""
    wait_for(lambda: not relix.sql("""
        SELECT FROM pg_stat_activity
        WHERE datname = current_database() AND backend_type = 'client backend' OFFSET 1"""))
    return relix.value("""
        SELECT seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes i
                               WHERE i.relid = t.relid)
        FROM pg_stat_user_tables t WHERE relid = 'relix_store.runs'::regclass""")


def test_a_new_run_has_its_own_result_read_again(store):
    before = runs_read(store)
    add_run(store, trial=11)
    store.run("publish", "--site", "site")
    assert RUNS_OF_RESULT < runs_read(store) - before < 4 * RUNS_OF_RESULT


def test_a_filter_has_each_run_read_once(store):
    before = runs_read(store)
    assert store.result("--only-batch", "rare")["agent"] == AGENT
    assert 0 < runs_read(store) - before < 2 * RESULTS * RUNS_OF_RESULT


@pytest.mark.parametrize("command", [
    ["compare", f"{AGENT}@latest", f"{AGENT}@previous", "--benchmark", BENCHMARK],
    ["gate", *OF_RESULT, "--require", "accuracy>=0.01"],
    ["explain", *OF_RESULT],
    ["failures", *OF_RESULT, "--only-batch", "rare"],
    ["show", *OF_RESULT, "--task", "task-001", "--trial", "10"],
    ["judge", *OF_RESULT, "--rule", "loop", "--only-batch", "rare", "--dry-run"],
    ["agreement", "--sample", "5", "--agent", *OF_RESULT],
    ["export", "--format", "runs", "--only-batch", "rare", "--agent", *OF_RESULT],
], ids=lambda command: command[0])
def test_a_command_on_one_result_does_not_read_the_store(store, command):
    before = runs_read(store)
    store.run(*command)
    assert 0 < runs_read(store) - before < RESULTS * RUNS_OF_RESULT / 3
