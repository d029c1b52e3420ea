"""lighteval: a multiple choice, answered by its own random model."""
import json
import pathlib

from lighteval.logging.evaluation_tracker import EvaluationTracker
from lighteval.models.dummy.dummy_model import DummyModelConfig
from lighteval.pipeline import ParallelismManager, Pipeline, PipelineParameters
from lighteval.tasks.registry import Registry

from stating import MODEL, TASKS, state

# Some of its own tasks download data as they are loaded.
Registry._load_from_files = Registry._load_from_subdirs = lambda *places: {}

TASK = """
from lighteval.metrics.metrics import Metrics
from lighteval.tasks.lighteval_task import LightevalTaskConfig
from lighteval.tasks.requests import Doc

def prompt(line, task_name):
    return Doc(task_name=task_name, query=f"Riddle {line['n']}", choices=[" yes", " no"],
               gold_index=line['n'] % 2)

TASKS_TABLE = [LightevalTaskConfig(
    name="riddles", prompt_function=prompt, hf_repo="./data", hf_subset="default",
    evaluation_splits=["train"], metrics=[Metrics.loglikelihood_acc])]
"""


def evaluate():
    pipeline = Pipeline(
        "riddles|0", PipelineParameters(ParallelismManager.NONE, custom_tasks_directory="task.py"),
        EvaluationTracker("choices", save_details=True),
        DummyModelConfig(model_name=f"lab/{MODEL}", cache_dir="cache"))
    pipeline.evaluate()
    pipeline.save_and_push_results()
    return pipeline.get_results()["results"]["all"]["acc"]


pathlib.Path("task.py").write_text(TASK)
pathlib.Path("data").mkdir()
pathlib.Path("data/train.jsonl").write_text(
    "".join(json.dumps({"n": n}) + "\n" for n in range(TASKS)))
state("choices", TASKS, [evaluate()])
