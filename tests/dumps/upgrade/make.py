"""make.py RELIX: writes the files beside it, with a relix of schema version 1.

They are simulated logs of every format, a backup of a store that read them and then saw
retractions, and what that relix said of the store. tests/e2e/test_upgrade.py opens them.
"""
import json
import pathlib
import sys
import tarfile
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent.parent))
import format_logs  # noqa: E402
import harness  # noqa: E402
from harness import record, records  # noqa: E402

VIEWS = ["runs", "revisions", "violations", "sources", "rejects", "retractions", "snapshots",
         "metric_history"]
EVERY_FIELD = record(
    agent={"name": "full", "model": "sim-1", "provider": "Simulated", "version": "7"},
    group="g", id="r1", batch="night", condition="fault", variant="timeout", score=0.3,
    confidence=0.7, abstained=False, finished_at="2025-03-31T14:00:00.000001Z",
    rubric=[{"criterion": "polite", "points": 2.5, "met": True}], tags={"level": "hard"},
    actions=["search", {"name": "book", "error": True}], resources={"seconds": 12.5},
    violations=[{"constraint": "pii", "severity": "critical", "evidence": "said it"},
                {"constraint": "tone", "severity": 0.125}])
INVALIDATED = {"status": "excluded", "success": None, "finished_at": "2026-01-01T00:00:00Z"}
RECORDS = {
    "fields": [EVERY_FIELD, record(agent="empty", actions=[], violations=[]), {"agent": "no task"}],
    "versions": [run for version in "12" for run in records(
        ["PF", "PP"], agent={"name": "mixed", "version": version}, batch=f"v{version}")],
    "invalidated": [record("final", id="1"),
                    record("final", id="1", reason="Invalidated: leaked", **INVALIDATED),
                    record("retry", id="2", reason="invalidated until retried", **INVALIDATED)],
    "bad": [record("shared"), record("own")],
    "good": [record("shared"), record("other")],
    "mistake": records(["FF"], agent={"name": "ghost", "model": "sim-bad"}, batch="mistake"),
}


def main(relix: harness.Relix) -> None:
    logs = relix.directory / "logs"
    format_logs.write_one_of_each(logs / "harnesses")
    for name, runs in RECORDS.items():
        relix.write(f"logs/{name}.jsonl", runs)
    relix.run("ingest", logs, status=1)
    relix.index()
    relix.run("retract", "--source", logs / "bad.jsonl", "--reason", "Simulated mistake")
    relix.run("retract", "--batch", "mistake")
    relix.run("retract", "--batch", "v1")
    relix.run("retract", "--undo", 3)
    relix.run("token", "create", "simulated-farm", "--benchmark", "b")
    # So that the files say nothing of the machine that made them.
    relix.sql("UPDATE relix_store.sources SET sender = 'operator', name = replace(name, %s, '');"
              "UPDATE relix_store.retractions SET source = replace(source, %s, ''),"
              " made_by = 'operator', restored_by = CASE WHEN id = 3 THEN 'operator' END",
              [str(relix.directory)] * 2)
    index = relix.index()
    views = {view: relix.value(f"SELECT json_agg(v) FROM relix.{view} v") for view in VIEWS}
    views["metric_history"] = [r for r in views["metric_history"] if r["metric"] == "accuracy"]
    (HERE / "said.json").write_text(json.dumps({
        "views": views, "tokens": relix.json("token", "list"),
        "details": [[r["agent"], r["benchmark"], r["details"]] for r in index["results"]]}) + "\n")
    relix.run("backup", HERE / "store.dump")
    (HERE / "store.dump").chmod(0o644)
    with tarfile.open(HERE / "logs.tar.gz", "w:gz") as archive:
        archive.add(logs, "logs", filter=nameless)


def nameless(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uname = member.gname = ""
    return member


if __name__ == "__main__":
    harness.BINARY = pathlib.Path(sys.argv[1]).resolve()
    server = harness.Server.create()
    try:
        with tempfile.TemporaryDirectory() as directory:
            main(harness.Relix(directory, server.new_database()))
    finally:
        server.remove()
