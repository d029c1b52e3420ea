"""Harbor needs containers to run, so its own classes write the results of made-up trials."""
import datetime
import pathlib
import uuid

from harbor.metrics.mean import Mean
from harbor.models.job.result import JobResult, JobStats
from harbor.models.trial.result import TrialResult

from stating import MODEL, TASKS, TRIALS, passes, state

JOB, NOW = uuid.uuid4(), datetime.datetime(2026, 3, 1, tzinfo=datetime.timezone.utc)


def trial(task, number):
    name = f"riddle-{task}__{number}"
    crash = {"exception_type": "RuntimeError", "exception_message": "simulated crash",
             "exception_traceback": "", "occurred_at": NOW}
    graded = {"verifier_result": {"rewards": {"reward": float(passes(task, number))}}}
    return TrialResult(
        task_name=f"riddle-{task}", trial_name=name, trial_uri=f"file:///{name}", source="riddles",
        task_id={"path": f"riddle-{task}"}, task_checksum=str(task), finished_at=NOW,
        config={"task": {"path": f"riddle-{task}"}, "trial_name": name, "job_id": JOB,
                "agent": {"name": "oracle", "model_name": MODEL}},
        agent_info={"name": "oracle", "version": "1", "model_info": {"name": MODEL}},
        **({"exception_info": crash} if (task, number) == (1, 0) else graded))


def write(path, result):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(result.model_dump_json(indent=1))


trials = [trial(task, number) for task in range(TASKS // 2) for number in range(TRIALS)]
for one in trials:
    write(pathlib.Path("job", one.trial_name, "result.json"), one)
mean = Mean().compute([one.verifier_result and one.verifier_result.rewards for one in trials])
stats = JobStats.from_trial_results(trials)
for evaluation in stats.evals.values():
    evaluation.metrics.append(mean)
write(pathlib.Path("job/result.json"),
      JobResult(id=JOB, started_at=NOW, finished_at=NOW, n_total_trials=len(trials), stats=stats))
state("job", len(trials), [mean["mean"]])
