"""SWE-bench needs containers to grade, so its own code sums up made-up reports of each task."""
import json
import os
import pathlib

from swebench.harness.constants import RUN_EVALUATION_LOG_DIR
from swebench.harness.reporting import make_run_report

from stating import MODEL, state

# Resolved, not resolved, no report, an empty patch, and no prediction.
TASKS = [f"lab__tool-{n}" for n in range(5)]
PREDICTIONS = {task: {"instance_id": task, "model_name_or_path": MODEL, "model_patch": patch}
               for task, patch in zip(TASKS, ["diff", "diff", "diff", ""])}

os.mkdir("run")
os.chdir("run")
for task, resolved in zip(TASKS, [True, False]):
    directory = pathlib.Path(RUN_EVALUATION_LOG_DIR, "night-1", MODEL, task)
    directory.mkdir(parents=True)
    (directory / "report.json").write_text(json.dumps(
        {task: {"patch_is_None": False, "patch_exists": True, "resolved": resolved}}))
path = make_run_report(PREDICTIONS, [{"instance_id": task} for task in TASKS], "night-1")
summary = json.loads(path.read_text())
os.chdir("..")
state("run", len(TASKS), [summary["resolved_instances"] / summary["total_instances"]])
