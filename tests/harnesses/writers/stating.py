"""What the writers share. Each runs one real harness on made-up tasks with a simulated model, in
that harness's own environment, and notes the figures that the harness itself gives."""
import json
import pathlib

MODEL = "simulated"
TASKS, TRIALS = 4, 2


def passes(task, trial):
    return (task + trial) % 3 != 0


def state(case, runs, accuracies, options=()):
    """The logs in the directory `case` hold this many runs, and results of these accuracies."""
    path = pathlib.Path("stated.json")
    cases = json.loads(path.read_text()) if path.exists() else {}
    cases[case] = {"runs": runs, "accuracies": sorted(accuracies), "options": list(options)}
    path.write_text(json.dumps(cases, indent=1) + "\n")
