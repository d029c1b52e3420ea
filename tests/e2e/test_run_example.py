"""The example of docs/measuring.md, on fewer runs."""
import os
import subprocess

import pytest

from harness import BINARY, SOURCE

SHOP = SOURCE / "examples/shop"


@pytest.mark.unsanitized
def test_the_sturdy_and_the_brittle_agent_differ_in_fault_robustness_alone(relix):
    some = (SHOP / "tasks.jsonl").read_text().splitlines(keepends=True)[:6]
    tasks = relix.write("tasks.jsonl", "".join(some))
    subprocess.run([SHOP / "measure", "--repeat", "2"], check=True, stdout=subprocess.DEVNULL,
                   env={**relix.env, "RELIX": BINARY, "TASKS": tasks, "PATH": os.defpath})
    twelve = [row["name"] for row in relix.sql(
        "SELECT name FROM relix_store.metric_catalog WHERE kind = 'core'")]
    brittle, sturdy = sorted(relix.index()["results"], key=lambda result: result["agent"])
    gaps = {name: sturdy["metrics"][name]["value"] - brittle["metrics"][name]["value"]
            for name in twelve}
    assert gaps.pop("fault_robustness") > 0.25 and list(gaps.values()) == [0] * 11
    assert sturdy["simulated"] and brittle["simulated"]
