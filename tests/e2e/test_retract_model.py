"""Any order of ingests, retractions, undos and purges, against a plain model of what counts."""
import dataclasses

import hypothesis
import pytest
from hypothesis import strategies as st

from harness import record

STEPS = st.lists(st.tuples(st.sampled_from(["ingest", "ingest", "retract", "undo", "purge"]),
                           st.integers(0, 2)), min_size=8, max_size=14)
LOGS = st.lists(st.dictionaries(st.sampled_from("xyz"), st.booleans(), min_size=1),
                min_size=3, max_size=3)


@dataclasses.dataclass
class Version:
    task: str
    success: bool
    senders: list  # the logs that sent it while it was not withdrawn, the first one first
    arrived_under: int = None  # the retraction that had withdrawn the whole run when it came


class Model:
    def __init__(self):
        self.versions, self.retracted = [], {}

    def withdrawn_by(self, version):
        if version.arrived_under in self.retracted.values():
            return version.arrived_under
        if all(log in self.retracted for log in version.senders):
            return self.retracted[version.senders[0]]

    def ingest(self, log, task, success):
        stored = [version for version in self.versions if version.task == task]
        same = next((version for version in stored if version.success == success), None)
        if not same:
            withdrawn = stored and all(map(self.withdrawn_by, stored))
            self.versions.append(
                Version(task, success, [log], self.withdrawn_by(stored[-1]) if withdrawn else None))
        elif not self.withdrawn_by(same) and log not in same.senders:
            same.senders.append(log)

    def purge(self, log):
        held = [v for v in self.versions if v.arrived_under in self.retracted.values()]
        for version in self.versions:
            version.senders = [sender for sender in version.senders if sender != log]
        left = {v.task for v in self.versions if v.senders and not v.arrived_under}
        self.versions = [v for v in self.versions
                         if v.senders and (v not in held or v.task in left)]
        self.retracted.pop(log, None)

    def counted(self):
        return {v.task: v.success for v in self.versions if not self.withdrawn_by(v)}


@pytest.mark.unsanitized
@hypothesis.settings(max_examples=4)
@hypothesis.given(LOGS, STEPS)
def test_the_newest_version_that_is_not_withdrawn_counts(relix, logs, steps):
    relix.run("status")
    relix.sql("DELETE FROM relix_store.runs; DELETE FROM relix_store.repeats;"
              "DELETE FROM relix_store.sources; DELETE FROM relix_store.retractions")
    model, present = Model(), set()

    for step, log in [("ingest", 0), ("ingest", 1)] + steps:
        name = f"log{log}"
        if step == "ingest" and (log not in present or log in model.retracted):
            relix.run("ingest", relix.write(name, [record(task, 0, success, file=log)
                                                   for task, success in logs[log].items()]))
            if log not in present:
                for task, success in logs[log].items():
                    model.ingest(log, task, success)
            present.add(log)
        elif step == "retract" and log in present - set(model.retracted):
            model.retracted[log] = relix.json("retract", "--source", name)["id"]
        elif step == "undo" and log in model.retracted:
            relix.run("retract", "--undo", model.retracted.pop(log))
        elif step == "purge" and log in present:
            relix.run("retract", "--source", name, "--purge")
            present.remove(log)
            model.purge(log)
        assert {row["task"]: row["success"] for row in relix.sql(
            "SELECT task, success FROM relix.runs")} == model.counted()
        assert relix.value("SELECT count(*) FROM relix.revisions") == len(model.versions)
