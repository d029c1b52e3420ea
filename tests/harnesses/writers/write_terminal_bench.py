"""Terminal-Bench 1 needs containers to run, so its own classes write the results of made-up
trials."""
import pathlib

from terminal_bench.harness.models import BenchmarkResults, RunMetadata, TrialResults

from stating import MODEL, TASKS, TRIALS, passes, state


def trial(task, number):
    solved = passes(task, number)
    graded = {"is_resolved": solved, "parser_results": {"test_a": "passed" if solved else "failed"},
              "total_input_tokens": 5, "total_output_tokens": 2}
    return TrialResults(
        trial_name=f"riddle-{task}.{number}-of-{TRIALS}.night-1", task_id=f"riddle-{task}",
        instruction="Riddle", agent_started_at="2026-03-01T10:00:00+00:00",
        agent_ended_at="2026-03-01T10:00:30+00:00", trial_ended_at="2026-03-01T10:01:00+00:00",
        **({"failure_mode": "test_timeout"} if (task, number) == (1, 1) else graded))


def write(path, model):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(model.model_dump_json(indent=1))


results = BenchmarkResults(results=[trial(task, number) for task in range(TASKS // 2)
                                    for number in range(1, TRIALS + 1)])
for one in results.results:
    write(pathlib.Path("run", one.task_id, one.trial_name, "results.json"), one)
write(pathlib.Path("run/results.json"), results)
write(pathlib.Path("run/run_metadata.json"), RunMetadata(
    run_id="night-1", dataset_name="riddles", dataset_version="0.1.1", output_path="run",
    agent_name="terminus", model_name=MODEL, no_rebuild=False, cleanup=True, log_level=20))
state("run", len(results.results), [results.accuracy])
