"""Run records of an agent that is run night after night."""
import random

from harness import record


def night(number, accuracy=0.8, tasks=40, trials=3, seed=0, **fields):
    """The batch night-NUMBER. Tasks differ in difficulty, and are the same every night."""
    draw = random.Random(f"{seed} {number}")
    spread = min(accuracy, 1 - accuracy)
    fields = {"batch": f"night-{number}", "finished_at": f"2026-03-{number:02}T02:00:00Z", **fields}
    return [record(f"t{task}", trial, draw.random() < accuracy + spread * (task % 5 - 2) / 2,
                   **{key: value for key, value in fields.items() if value is not None})
            for task in range(tasks) for trial in range(trials)]


def nights(*accuracies, **fields):
    return [run for number, accuracy in enumerate(accuracies, 1)
            for run in night(number, accuracy, **fields)]


def changes(relix, *arguments):
    """The builds that relix history marks, by name."""
    builds = relix.json("history", *(arguments or ["a"]))["builds"]
    return {build["build"]: build["change"] for build in builds if build["change"]}
