"""What is shown about an agent follows from the runs that count and are visible."""
import json

import pytest

from harness import record
from serving import serving

pytestmark = pytest.mark.unsanitized
GOOD = {"name": "a", "model": "m1", "version": "1"}
BAD = {"name": "a", "model": "marker", "version": "marker", "provider": "marker",
       "released": "2031-01-01"}


def details(relix, *arguments):
    return {r["benchmark"]: r["details"] for r in relix.index(*arguments)["results"]}


def test_runs_keep_their_own_versions_also_in_an_export(relix, new_relix):
    relix.ingest([record(trial=n, agent={**GOOD, "version": str(n)}) for n in (1, 2)])
    assert details(relix) == {"b": {"model": "m1", "versions": ["1", "2"]}}
    copy = new_relix()
    copy.ingest(relix.run("export", "--format", "runs").stdout)
    assert copy.value("SELECT count(*) FROM relix.runs WHERE agent_version = trial::text") == 2


def test_the_same_outcome_of_another_version_is_no_duplicate(relix):
    relix.ingest([record(agent=GOOD)])
    receipt = relix.ingest([record(agent={**GOOD, "version": "2"})])
    assert receipt["revised"] == 1 and "--batch" in receipt["notices"][0]
    assert details(relix) == {"b": {"model": "m1", "version": "2"}}


@pytest.mark.parametrize("bad_run", [{"id": "new"}, {"id": "good"}], ids=["added", "revised"])
def test_a_retracted_batch_describes_nothing(relix, bad_run):
    relix.ingest([record(id="good", agent=GOOD), record(benchmark="c")])
    clean = details(relix)
    relix.ingest([record(agent=BAD, batch="bad", **bad_run)])
    tainted = details(relix)
    assert tainted["c"] == {"provider": "marker", "released": "2031-01-01"}

    relix.run("retract", "--batch", "bad")
    relix.ingest([record(id="late", agent=BAD, batch="bad")])
    assert details(relix) == clean
    relix.run("retract", "--undo", 1)
    assert details(relix) == tainted
    relix.run("retract", "--batch", "bad", "--purge")
    assert details(relix) == clean
    assert "marker" not in json.dumps([relix.value(f"SELECT json_agg(t) FROM relix_store.{table} t")
                                       for table in ("results", "agent_details", "runs")])


def test_a_hidden_benchmark_describes_no_other(relix):
    relix.ingest([record(agent=GOOD), record(agent=BAD, benchmark="secret")])
    config = relix.write("relix.conf", "[benchmark secret]\nhidden = yes\n")
    assert details(relix, "--config", config)["b"] == {"model": "m1", "version": "1"}


def test_a_token_limited_to_one_benchmark_describes_no_other(relix):
    relix.ingest([record(agent=GOOD)])
    token = relix.run("token", "create", "limited", "--benchmark", "c").stdout.strip()
    with serving(relix) as daemon:
        assert daemon.post([record(agent=BAD, benchmark="c")], token).status == 200
    shown = details(relix)
    assert shown["b"] == {"model": "m1", "version": "1"} and shown["c"]["provider"] == "marker"
    relix.ingest([record(trial=1, agent=BAD, benchmark="c")])
    assert details(relix)["b"]["provider"] == "marker", "the same from the operator does"
