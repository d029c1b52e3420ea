"""Small, simulated logs of each format, but for those of hal_logs.py and tau_logs.py."""
import hashlib
import json
import warnings
import zipfile
from pathlib import Path
from typing import Any, Iterable, Optional

Json = dict[str, Any]

KEY = "sk-test-Zx9Qw8Er7Ty6Ui5Op4As3Df2Gh1"
PLAIN_KEY = "correcthorsebattery"  # which only the name beside it shows to be a secret


def write(path: Path, value: Any) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(value if isinstance(value, str) else json.dumps(value, indent=2))
    return path


def write_lines(path: Path, records: Iterable[Json]) -> Path:
    return write(path, "".join(json.dumps(record) + "\n" for record in records))


def inspect_header(plan: Optional[Json] = None, **changes: Any) -> Json:
    spec = {"task": "chores", "task_version": 0, "task_id": "T1", "run_id": "R1",
            "created": "2026-03-01T10:00:00+00:00", "model": "acme/wren-1", "task_args": {},
            "model_args": {}, "config": {"epochs": 2}, "packages": {"inspect_ai": "0.3.200"}}
    return {"version": 2, "status": "success", "eval": spec | changes,
            "plan": {"steps": [{"solver": "react", "params": {}}], "config": {}} | (plan or {})}


def inspect_sample(task: Any, epoch: int = 1, value: Any = "C", **changes: Any) -> Json:
    events = [{"event": "model", "tools": [{"name": "ls"}], "timestamp": "2026-03-01T10:00:01Z"},
              {"event": "tool", "function": "ls"},
              {"event": "tool", "function": "cat", "error": {"type": "file_not_found"}}]
    return {"id": task, "epoch": epoch, "uuid": f"u-{task}-{epoch}", "input": "a private prompt",
            "scores": {"match": {"value": value}}, "events": events,
            "model_usage": {"acme/wren-1": {"total_tokens": 120, "total_cost": 0.25}},
            "total_time": 9.0, "working_time": 4.0} | changes


def write_eval(path: Path, header: Json, samples: Iterable[Json], finished: bool = True) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as log, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Inspect does write a name twice
        log.writestr("_journal/start.json",
                     json.dumps({key: header[key] for key in ("version", "eval", "plan")}))
        for sample in samples:
            log.writestr(f"samples/{sample['id']}_epoch_{sample['epoch']}.json", json.dumps(sample))
        if finished:
            log.writestr("summaries.json", json.dumps([{"id": "summary", "epoch": 1}]))
            log.writestr("header.json", json.dumps(header))
    return path


def trajectory(*tools: str, **changes: Any) -> Json:
    steps: list[Json] = [{"source": "user", "message": "a private prompt"}]
    steps += [{"source": "agent", "tool_calls": [{"function_name": tool}]} for tool in tools]
    return {"schema_version": "ATIF-v1.6", "agent": {"model_name": "wren-1"},
            "steps": steps} | changes


def harbor_trial(task: str, attempt: int = 1, reward: Optional[float] = 1.0,
                 config: Optional[Json] = None, **changes: Any) -> Json:
    return {
        "id": f"{task}-{attempt}", "task_name": task, "trial_name": f"{task}__{attempt:07}",
        "source": "shell-chores", "task_checksum": "c1",
        "config": {"job_id": "J1", "timeout_multiplier": 1.0,
                   "agent": {"model_name": "acme/wren-1", "kwargs": {}}} | (config or {}),
        "agent_info": {"name": "tiller", "version": "1.0",
                       "model_info": {"name": "wren-1", "provider": "acme"}},
        "agent_result": {"n_input_tokens": 100, "n_cache_tokens": 60, "n_output_tokens": 20,
                         "cost_usd": 0, "metadata": {"n_episodes": 0}},
        "verifier_result": None if reward is None else {"rewards": {"reward": reward}},
        "exception_info": None, "finished_at": "2026-03-01T10:05:00.5",
        "agent_execution": {"started_at": "2026-03-01T10:00:00Z",
                            "finished_at": "2026-03-01T10:01:30Z"}} | changes


def write_trial(job: Path, trial: Json, trace: Optional[Json] = None) -> Path:
    directory = job / trial["trial_name"]
    write(directory / "result.json", trial)
    if trace:
        write(directory / "agent/trajectory.json", trace)
    return directory


def rollout(task: int, trial: int = 0, reward: float = 1.0, params: Optional[Json] = None,
            response: Optional[Json] = None, **changes: Any) -> Json:
    output = [{"type": "function_call", "name": "search"}, {"type": "function_call_output"},
              {"type": "message"}]
    return {
        "responses_create_params": {"input": [{"content": f"question {task}"}], "tools": [],
                                    "metadata": {"dataset_name": "riddles"}} | (params or {}),
        "response": {"id": "resp_1", "model": "wren-1", "created_at": 1772359200.0 + trial,
                     "output": output, "usage": {"total_tokens": 50}} | (response or {}),
        "reward": reward, "_ng_task_index": task, "_ng_rollout_index": trial,
        "agent_ref": {"name": "tiller"}} | changes


def evaluator_result(task: int, repeat: int = 0, reward: float = 1.0, **changes: Any) -> Json:
    return {"problem_idx": task, "repeat": repeat, "reward": reward, "prompt": "a private prompt",
            "scoring_details": {}, "metadata": {}, "tokens": 30, "latency_ms": 1500} | changes


def write_evaluator(directory: Path, results: list[Json], stamp: str = "20260301T100000Z",
                    **config: Any) -> Path:
    config = {"model": "wren-1", "base_url": f"http://host/v1?key={KEY}", "repeats": 2} | config
    run_id = f"eval-{stamp}-sums"
    write(directory / f"{run_id}.json",
          {"run_id": run_id, "config_hash": f"sha256:{config['model']}", "sdk_version": "0.4.0",
           "config": config, "benchmark": {"name": "sums"}})
    return write_lines(directory / "results.jsonl", results)


def gaia2_traces(scenario: str, number: int, success: bool, phase: str) -> tuple[str, Json, Json]:
    """The name of a run's traces, the full one and the lite one."""
    runner = {"model": "wren-1", "agent": "default", "max_turns": len(scenario),
              "output_dir": f"out/{phase}", "endpoint": f"http://host/?key={KEY}",
              "a2a_app_prop": float(phase == "agent2agent"),
              "simulated_generation_time_mode": "measured",
              "tool_augmentation_config":
                  {"tool_failure_probability": 0.1} if phase == "noise" else None}
    digits = hashlib.md5(json.dumps(runner, sort_keys=True).encode()).hexdigest()[:8]
    decision = "Valid" if success else "Invalid"
    events = [{"event_type": kind, "action": {"app": app, "function": function},
               "metadata": {"exception": exception}}
              for kind, app, function, exception in [
                  ("USER", "Chat", "send_message_to_agent", None),
                  ("AGENT", "Mail", "search", "Internal error - Retry again later"),
                  ("AGENT", "Mail", "send", None)]]
    definition = {"scenario_id": scenario, "run_number": number, "tags": ["Search"],
                  "has_tool_augmentation": phase == "noise", "has_exception": False,
                  "has_a2a_augmentation": phase == "agent2agent",
                  "hf_metadata": {"dataset": "some-lab/gaia2", "split": "validation"}}
    full = {"events": events[1:], "completed_events": events, "version": "are_simulation_v1",
            "metadata": {"definition": definition, "runner_config": runner,
                         "simulation": {"agent_id": "default", "model_id": "wren-1"},
                         "annotation": {"validation_decision": decision, "date": 1772359200.5}}}
    lite = {"scenario_id": scenario, "model_id": "wren-1", "main_agent_type": "default",
            "validation_decision": decision, "run_duration": 12.0,
            "per_agent_interaction_histories": {"main": []},
            "per_agent_llm_usage_stats": {"main": {
                "prompt_tokens": [10, 20], "completion_tokens": [1, 2],
                "completion_duration": [1.0, 3.0]}}}
    return f"{scenario}_run_{number}_{digits}.json", full, lite


def gaia2_row(scenario: str, number: int, score: Optional[float], trace: Optional[str] = None,
              **metadata: Any) -> Json:
    return {"task_id": scenario, "trace_id": trace, "score": score,
            "metadata": {"scenario_id": scenario, "run_number": number, "has_exception": False,
                         "status": "success" if score else "failed"} | metadata}


def write_gaia2(out: Path, phase: str, runs: list[tuple[str, int, bool]],
                untraced: Iterable[Json] = ()) -> Path:
    config = "search" if phase == "standard" else "mini"
    directory, rows = out / phase / config, list(untraced)
    for scenario, number, success in runs:
        name, full, lite = gaia2_traces(scenario, number, success, phase)
        write(directory / "hf" / name, full)
        write(directory / "lite" / name, lite)
        rows.append(gaia2_row(scenario, number, float(success),
                              f"/elsewhere/{phase}/{config}/hf/{name}"))
    write_lines(directory / "output.jsonl", rows)
    return directory


def write_gaia2_cli(directory: Path, outcomes: dict[str, Optional[bool]]) -> None:
    write(directory / "run_config.json",
          {"image": "localhost/tiller:3", "model": "wren-1", "provider": "acme"})
    results = [{"scenario_id": scenario, "success": success, "num_agent_events": 1,
                "scenario_file": f"/data/time/{scenario}.json"}
               | ({"error": f"RuntimeError: refused {PLAIN_KEY}"} if success is None else {})
               for scenario, success in outcomes.items()]
    for result in results:
        place = directory / "time" / str(result["scenario_id"])
        write(place / "result.json", result)
        write_lines(place / "events.jsonl", [{"t": 1, "app": "Mail", "fn": "search"},
                                             {"t": 2, "app": "Mail", "fn": "send"}])
        write(place / "agent_response.txt", "done")
    write_lines(directory / "results.jsonl", results)


def eee_row(task: Any, score: float = 1.0, **changes: Any) -> Json:
    return {"schema_version": "0.3.0", "evaluation_id": "quiz/wren-1/1", "model_id": "acme/wren-1",
            "evaluation_name": "quiz", "sample_id": task, "interaction_type": "single_turn",
            "evaluation": {"score": score, "is_correct": score > 0}, "error": None,
            "token_usage": {"total_tokens": 17}, "performance": {"latency_ms": 500}} | changes


def health_answer(prompt: str, text: str, *grades: tuple[int, bool]) -> Json:
    possible = sum(points for points, _ in grades if points > 0)
    return {"score": sum(points for points, met in grades if met) / possible if possible else None,
            "usage": {"total_tokens": 80},
            "rubric_items": [{"criterion": f"criterion {at}", "points": points, "criteria_met": met,
                              "tags": ["level:example", "axis:accuracy"], "explanation": "private"}
                             for at, (points, met) in enumerate(grades)],
            "completion": [{"content": text}], "prompt_id": prompt,
            "completion_id": hashlib.sha256((prompt + text).encode()).hexdigest()}


def write_healthbench(directory: Path, answers: list[Json], time: str = "100000") -> Path:
    return write(directory / f"healthbench_hard_wren_1_20260301_{time}_allresults.json",
                 {"score": 0.5, "metrics": {}, "htmls": ["<p>"],
                  "convos": [answer["completion"] for answer in answers],
                  "metadata": {"example_level_metadata": answers}})


def write_one_of_each(directory: Path) -> dict[str, Path]:
    """A file of two runs for each format that holds several, and of one for the others."""
    samples = [inspect_sample("a"), inspect_sample("b", value="I")]
    gaia2 = write_gaia2(directory / "gaia2", "noise", [("a", 1, True), ("b", 1, False)])
    write_gaia2_cli(directory / "gaia2-cli", {"a": True, "b": False})
    return {
        "inspect-eval": write_eval(directory / "chores.eval", inspect_header(), samples),
        "inspect-json": write(directory / "chores.json",
                              inspect_header(task_id="T2") | {"samples": samples}),
        "harbor": write_trial(directory, harbor_trial("a"), trajectory("ls")) / "result.json",
        "nemo-gym": write_lines(directory / "rollouts.jsonl", [rollout(0), rollout(1, reward=0)]),
        "nemo-evaluator": write_evaluator(directory / "sums",
                                          [evaluator_result(0), evaluator_result(1, reward=0)]),
        "gaia2": gaia2 / "output.jsonl",
        "gaia2-trace": sorted((gaia2 / "hf").iterdir())[0],
        "gaia2-cli": directory / "gaia2-cli/results.jsonl",
        "eee": write_lines(directory / "rows.jsonl", [eee_row("a"), eee_row("b", 0)]),
        "healthbench": write_healthbench(directory, [
            health_answer("a", "rest", (5, True), (-4, False)),
            health_answer("b", "run", (5, False), (-4, True))]),
    }
