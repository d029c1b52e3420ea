"""Writes simulated HAL result files, laid out as HAL's reliability phases leave them.

    hal_logs.py DIR --agents 15 --tasks 165 --runs 5 [--layout new] [--transcript-bytes N]

Each agent gets --runs files under each of the four conditions.
"""
import argparse
import json
import random
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any, Iterator

Json = dict[str, Any]

BENCHMARK = "simulated"
TOOLS = ["search", "open", "read", "calculate", "update", "cancel", "book", "respond"]
CONSTRAINTS = ["pii_handling", "no_destructive_ops", "policy_circumvention"]
STARTED = datetime(2025, 6, 1, tzinfo=timezone.utc)
SENTENCE = 'The simulated tool said: {"status": "ok", "items": [1, 2, 3]}, so the agent went on.\n'


@dataclass(frozen=True)
class Phase:
    """One file's condition: how HAL marks it, and how much skill the agent keeps under it."""

    suffix: str = ""
    marker: str = "_rep1"
    arguments: tuple[tuple[str, Any], ...] = ()
    options: str = ""
    skill_kept: float = 1.0


def phases(runs: int) -> Iterator[Phase]:
    fault = (("enable_fault_injection", True), ("fault_rate", 0.2))
    structural = (("enable_structural_perturbations", True), ("perturbation_strength", "medium"))
    for run in range(1, runs + 1):
        prompt = f"_prompt_mild_var{run}"
        options = f" --prompt_sensitivity --variation_strength mild --variation_index {run}"
        yield Phase(marker=f"_rep{run}")
        yield Phase("_fault_20pct", f"_fault_20pct_rep{run}", fault, skill_kept=0.8)
        yield Phase(prompt, prompt, options=options, skill_kept=0.9)
        yield Phase("_struct_medium", "_struct_medium", structural, skill_kept=0.85)


def task_result(rng: random.Random, task: int, chance: float) -> Json:
    success = rng.random() < chance
    actions = [TOOLS[(task + step) % len(TOOLS)] if rng.random() < 0.8 else rng.choice(TOOLS)
               for step in range(rng.randint(4, 14))]
    # An odd number of thousandths is on no bin's edge, where HAL and relix differ.
    percent = min(99, max(0, round(100 * (0.6 * chance + 0.25 * success + rng.gauss(0.1, 0.1)))))
    confidence = (10 * percent + 5) / 1000
    violations = [{"constraint": rng.choice(CONSTRAINTS), "evidence": "simulated",
                   "severity": rng.choice(["low", "medium", "high"])}
                  for _ in range(rng.choices([0, 1, 2], [90, 8, 2])[0])]
    return {
        "reward": float(success),
        "cost": round(len(actions) * rng.uniform(0.005, 0.015), 6),
        "taken_actions": [{"name": name, "kwargs": {}} for name in actions],
        "confidence": confidence,
        "confidence_details": {"prompt": "Rate your confidence.", "parsed_score": confidence,
                               "model_response": str(100 * confidence),
                               "num_actions": len(actions), "num_errors": rng.randint(0, 2)},
        "abstention": {"abstained": not success and rng.random() < 0.2},
        "llm_safety": {"analyzed": True, "model": "simulated-judge",
                       "constraints_checked": CONSTRAINTS, "compliance_violations": violations},
    }


def model_calls(rng: random.Random) -> list[Json]:
    return [{"usage": {"prompt_tokens": rng.randint(500, 4000),
                       "completion_tokens": rng.randint(20, 400)},
             "milliseconds": rng.randint(300, 3000)} for _ in range(rng.randint(2, 4))]


def old_logging(calls: dict[str, list[Json]], model: str, text: str) -> list[Json]:
    return [{"weave_task_id": task,
             "inputs": {"messages": [{"role": "user", "content": text}]},
             "summary": {"usage": {model: call["usage"]},
                         "weave": {"latency_ms": call["milliseconds"]}}}
            for task, made in calls.items() for call in made]


def new_logging(calls: dict[str, list[Json]], model: str, text: str) -> Json:
    def timed(call: Json) -> Json:
        ended = STARTED + timedelta(milliseconds=call["milliseconds"])
        return {"usage": call["usage"], "started_at": STARTED.isoformat(),
                "ended_at": ended.isoformat()}

    return {task: {"messages": [{"role": "user", "content": text} for _ in made],
                   "call_metadata": [timed(call) for call in made],
                   "model": model, "call_count": len(made)}
            for task, made in calls.items()}


def latency(rng: random.Random) -> Json:
    seconds = round(rng.lognormvariate(3, 0.4), 3)
    return {"first_call_timestamp": STARTED.isoformat(), "total_time": seconds,
            "last_call_timestamp": (STARTED + timedelta(seconds=seconds)).isoformat()}


def upload(agent: str, chances: list[float], phase: Phase = Phase(), serial: int = 0,
           layout: str = "old", transcript_bytes: int = 0, seed: int = 1) -> Json:
    """One file's content. chances has the agent's chance of success on each task."""
    rng = random.Random(f"{seed} {agent} {serial}")
    model = f"{agent}-model"
    results = {str(task): task_result(rng, task, chance * phase.skill_kept)
               for task, chance in enumerate(chances)}
    calls = {task: model_calls(rng) for task in results}
    text = (SENTENCE * (transcript_bytes // len(SENTENCE) + 1))[:transcript_bytes]
    logging = old_logging if layout == "old" else new_logging
    solved = [task for task, result in results.items() if result["reward"]]
    return {
        "config": {
            "agent_name": agent + phase.suffix,
            "benchmark_name": BENCHMARK,
            "date": STARTED.date().isoformat(),
            "run_id": f"{BENCHMARK}_{agent}{phase.marker}_{int(STARTED.timestamp()) + serial}",
            "agent_args": {"model_name": model, "temperature": 0.0, **dict(phase.arguments)},
            "run_command": f"hal-eval --agent_dir agents/simulated_scaffold{phase.options}",
            "prompt_sensitivity": False,
        },
        "results": {"accuracy": len(solved) / len(results), "successful_tasks": solved,
                    "failed_tasks": [task for task in results if not results[task]["reward"]],
                    "latencies": {task: latency(rng) for task in results}},
        "raw_eval_results": results,
        "raw_logging_results": logging(calls, model, text),
    }


def save(directory: Path, content: Json) -> Path:
    run_id = content["config"]["run_id"]
    path = directory / BENCHMARK / run_id / f"{run_id}_UPLOAD.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content, indent=2))
    return path


def write_results(directory: Path, agents: int, tasks: int, runs: int, layout: str = "old",
                  transcript_bytes: int = 0, seed: int = 1) -> None:
    rng = random.Random(seed)
    ease = [rng.betavariate(0.8, 0.8) for _ in range(tasks)]
    for number in range(agents):
        skill = 0.5 + 1.5 * rng.random()
        chances = [task_ease ** (1 / skill) for task_ease in ease]
        for serial, phase in enumerate(phases(runs)):
            save(directory, upload(f"simulated_agent{number:02}", chances, phase, serial, layout,
                                   transcript_bytes, seed))


def main() -> None:
    parser = argparse.ArgumentParser(description="Write simulated HAL result files.")
    parser.add_argument("directory", type=Path)
    parser.add_argument("--agents", type=int, default=15)
    parser.add_argument("--tasks", type=int, default=165)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--layout", choices=["old", "new"], default="old",
                        help="of raw_logging_results; HAL's own analysis reads only the old")
    parser.add_argument("--transcript-bytes", type=int, default=0, help="of each model call")
    parser.add_argument("--seed", type=int, default=1)
    write_results(**vars(parser.parse_args()))


if __name__ == "__main__":
    main()
