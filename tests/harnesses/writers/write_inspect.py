"""Inspect AI: epochs, a retry, shards, and a log that is still growing."""
import pathlib
import shutil

import anyio
import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log
from inspect_ai.model import ModelOutput
from inspect_ai.scorer import match
from inspect_ai.solver import solver

from stating import MODEL, TASKS, TRIALS, passes, state

before_last_task = []


@solver
def simulated():
    async def solve(task, generate):
        if task.sample_id == TASKS and before_last_task:
            await before_last_task.pop()()
        answer = "yes" if passes(task.sample_id, task.epoch) else "no"
        task.output = ModelOutput.from_content(MODEL, answer)
        task.messages.append(task.output.message)
        return task
    return solve


@inspect_ai.task
def riddles():
    samples = [Sample(f"Riddle {n}", target="yes", id=n) for n in range(1, TASKS + 1)]
    return inspect_ai.Task(samples, solver=simulated(), scorer=match(), epochs=TRIALS)


def evaluate(case, **options):
    [log] = inspect_ai.eval(riddles(), f"mockllm/{MODEL}", log_dir=case, display="none",
                            max_samples=1, log_buffer=1, **options)
    return log


def accuracy(log):
    return log.results.scores[0].metrics["accuracy"].value


async def crash():
    raise RuntimeError("simulated crash")


async def copy_unfinished():
    await anyio.sleep(1)
    shutil.copytree("finished", "growing")


log = evaluate("epochs")
state("epochs", log.results.total_samples, [accuracy(log)])

before_last_task.append(crash)
[log] = inspect_ai.eval_retry(evaluate("retry", log_format="json"), log_dir="retry",
                              display="none")
state("retry", log.results.total_samples, [accuracy(log)])

shards = [evaluate("shards", limit=(start, start + TASKS // 2)) for start in (0, TASKS // 2)]
state("shards", TASKS * TRIALS, [sum(map(accuracy, shards)) / 2])

before_last_task.append(copy_unfinished)
log = evaluate("finished")
[unfinished] = pathlib.Path("growing").glob("*.eval")
scores = [sample.scores["match"].value == "C" for sample in read_eval_log(unfinished).samples]
assert 0 < len(scores) < TASKS * TRIALS
state("growing", len(scores), [sum(scores) / len(scores)])
shutil.copy(unfinished, "finished/0-unfinished.eval")
state("finished", log.results.total_samples, [accuracy(log)])
