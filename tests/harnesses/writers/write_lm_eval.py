"""lm-evaluation-harness: a multiple choice, and a generation that two filters grade."""
import json
import pathlib

import lm_eval
from lm_eval.api.model import LM
from lm_eval.api.registry import register_model
from lm_eval.loggers import EvaluationTracker

from stating import MODEL, TASKS, passes, state


@register_model(MODEL)
class Simulated(LM):
    def __init__(self, **arguments):
        super().__init__()

    def loglikelihood(self, requests):
        return [(-1.0 if passes(r.doc["n"], 0) == (r.args[1] == " yes") else -2.0, False)
                for r in requests]

    def generate_until(self, requests):
        return ["A: yes" if r.doc["n"] == 0 else "yes" for r in requests]

    def loglikelihood_rolling(self, requests):
        raise NotImplementedError


def only(name, pattern):
    return {"name": name, "filter": [{"function": "regex", "regex_pattern": pattern},
                                     {"function": "take_first"}]}


def evaluate(case, metric, **task):
    tracker = EvaluationTracker(output_path=case)
    task |= {"task": "riddles", "dataset_path": "json", "test_split": "train",
             "dataset_kwargs": {"data_files": "riddles.jsonl"}, "doc_to_text": "Riddle {{n}}",
             "metric_list": [{"metric": metric, "aggregation": "mean", "higher_is_better": True}]}
    results = lm_eval.simple_evaluate(MODEL, f"model={MODEL},device=cpu", tasks=[task],
                                      evaluation_tracker=tracker, bootstrap_iters=0,
                                      torch_random_seed=None)
    samples = results.pop("samples")
    results["pretty_env_info"] = ""
    tracker.save_results_aggregated(results=results, samples=samples)
    tracker.save_results_samples(task_name="riddles", samples=samples["riddles"])
    return results["results"]["riddles"]


pathlib.Path("riddles.jsonl").write_text("".join(json.dumps({"n": n}) + "\n" for n in range(TASKS)))
means = evaluate("choices", "acc", output_type="multiple_choice", doc_to_target=0,
                 doc_to_choice=["yes", "no"])
state("choices", TASKS, [means["acc,none"]])
means = evaluate("filters", "exact_match", output_type="generate_until", doc_to_target="yes",
                 filter_list=[only("strict", "A: (yes)"), only("loose", "(yes)")])
state("filters", TASKS, [means["exact_match,strict"]])
