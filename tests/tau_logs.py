"""Small simulated logs in the layouts of tau-bench and tau2-bench."""
import json
from typing import Any

Json = dict[str, Any]

POLICY = {"role": "system", "content": "# Airline Agent Policy\n\nBe helpful."}


def standard_name(strategy: str = "tool-calling", model: str = "sim-model-1",
                  temperature: float = 0.0, stamp: str = "0102030405") -> str:
    return f"{strategy}-{model}-{temperature}_range_0--1_user-sim-user-llm_{stamp}.json"


def tool_turn(*names: str, result: str = "done") -> list[Json]:
    calls = [{"function": {"name": name, "arguments": "{}"}} for name in names]
    return [{"role": "assistant", "content": None, "tool_calls": calls},
            {"role": "tool", "content": result}]


def text_turn(text: str, reply: str = "Thanks") -> list[Json]:
    return [{"role": "assistant", "content": text}, {"role": "user", "content": reply}]


def react_turn(name: str, result: str = "done", thought: str = "Hm.") -> list[Json]:
    action = json.dumps({"name": name, "arguments": {}})
    return text_turn(f"Thought:\n{thought}\nAction:\n{action}", f"API output: {result}")


def tau_run(*turns: list[Json], task: int = 0, trial: int = 0, reward: float = 1.0) -> Json:
    return {"task_id": task, "reward": reward, "trial": trial,
            "info": {"task": {"actions": [{"name": "expected"}]}, "reward_info": None},
            "traj": [POLICY, *(message for turn in turns for message in turn)]}


def tau_crash(task: int = 0) -> Json:
    return {"task_id": task, "reward": 0.0, "trial": 0, "traj": [],
            "info": {"error": "rate limit", "traceback": "Traceback: simulated"}}


def tau2_header(**llm_args: Any) -> Json:
    return {"timestamp": "2025-06-01T10:00:00", "tasks": [{"id": "0"}],
            "info": {"git_commit": "abc", "max_steps": 200,
                     "user_info": {"implementation": "user_simulator", "llm": "sim-user"},
                     "agent_info": {"implementation": "llm_agent", "llm": "sim-model",
                                    "llm_args": llm_args},
                     "environment_info": {"domain_name": "telecom", "policy": "Be helpful."}}}


def tau2_simulation(task: str = "0", **fields: Any) -> Json:
    calls = [{"name": "find"}, {"name": "fix"}]
    usage = {"prompt_tokens": 100, "completion_tokens": 20}
    return {
        "id": f"uuid-{task}", "task_id": task, "trial": 0, "termination_reason": "user_stop",
        "start_time": "2025-06-01T10:00:00", "end_time": "2025-06-01T10:01:00", "duration": 60.0,
        "agent_cost": 0.25, "reward_info": {"reward": 1.0},
        "messages": [
            {"role": "assistant", "tool_calls": calls, "usage": usage},
            {"role": "tool", "requestor": "assistant", "error": False},
            {"role": "tool", "requestor": "assistant", "error": True},
            {"role": "user", "tool_calls": [{"name": "reboot"}], "usage": usage},
            {"role": "tool", "requestor": "user", "error": True},
            {"role": "assistant", "content": "Done.", "tool_calls": None, "usage": None}],
        **fields}
