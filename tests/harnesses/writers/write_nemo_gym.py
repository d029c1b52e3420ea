"""NeMo Gym: its own collector, with a simulated agent in place of its servers."""
import asyncio
import json
import pathlib
import types

from nemo_gym import rollout_collection
from nemo_gym.reward_profile import compute_aggregate_metrics
from omegaconf import OmegaConf

from stating import MODEL, TASKS, TRIALS, passes, state

SERVERS = OmegaConf.create({
    "riddler": {"responses_api_agents": {"simple_agent": {}}},
    "riddles": {"environment_servers": {"legacy_agent": {
        "agent_server": {"type": "responses_api_agents", "name": "riddler"}}}}})


def rollout(row):
    solved = passes(row["_ng_task_index"], row["_ng_rollout_index"])
    call = {"type": "function_call", "name": "look", "arguments": "{}", "call_id": "c"}
    return {"responses_create_params": row["responses_create_params"], "reward": float(solved),
            "response": {"id": "r", "created_at": 1772359200, "model": MODEL, "output": [call]}}


async def post(server_name, url_path, json):
    answer = (rollout(json) if url_path == "/run"
              else compute_aggregate_metrics(json.verify_responses).model_dump())

    async def read():
        return rollout_collection.orjson.dumps(answer)
    return types.SimpleNamespace(ok=True, status=200, read=read, headers={})


class Collector(rollout_collection.RolloutCollectionHelper):
    def setup_server_client(self, head_server_config=None):
        return types.SimpleNamespace(global_config_dict=SERVERS, post=post)


rollout_collection.get_global_config_dict = lambda: SERVERS
pathlib.Path("riddles.jsonl").write_text("".join(
    json.dumps({"responses_create_params": {"input": [{"role": "user", "content": f"Riddle {n}"}]}})
    + "\n" for n in range(TASKS)))
asyncio.run(Collector().run_from_config(rollout_collection.RolloutCollectionConfig(
    agent_name="riddler", input_jsonl_fpath="riddles.jsonl", num_repeats=TRIALS,
    output_jsonl_fpath="repeats/rollouts.jsonl")))
[summary] = json.loads(pathlib.Path("repeats/rollouts_aggregate_metrics.json").read_text())
state("repeats", TASKS * TRIALS, [summary["agent_metrics"]["mean/reward"]],
      ["--benchmark", "riddles"])
