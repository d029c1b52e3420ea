"""Gaia2's ARE: its default agent on scenarios that ask for one message."""
import itertools
import json

from are.simulation.agents.llm.litellm.litellm_engine import LiteLLMEngine
from are.simulation.apps.agent_user_interface import AgentUserInterface
from are.simulation.multi_scenario_runner import MultiScenarioRunner
from are.simulation.scenarios.config import MultiScenarioRunnerConfig
from are.simulation.scenarios.scenario import Scenario, ScenarioValidationResult
from are.simulation.types import EventRegisterer

from stating import MODEL, TASKS, TRIALS, passes, state

CALL = {"action": "AgentUserInterface__send_message_to_user", "action_input": {"content": "yes"}}


def simulated(engine, messages, *arguments, **options):
    usage = {"prompt_tokens": 5, "completion_tokens": 2, "total_tokens": 7}
    return f"Thought: I know it.\nAction:\n{json.dumps(CALL)}<end_action>", usage


class Riddle(Scenario):
    start_time = 0
    duration = 60
    nb_turns = 1

    def init_and_populate_apps(self, *arguments, **options):
        self.apps = [AgentUserInterface()]

    def build_events_flow(self):
        with EventRegisterer.capture_mode():
            asking = self.apps[0].send_message_to_agent(content="Riddle")
        self.events = [asking.depends_on(None)]

    def validate(self, environment):
        return ScenarioValidationResult(success=passes(int(self.scenario_id[-1]), self.run_number))


def riddle(task, trial):
    scenario = Riddle()
    scenario.scenario_id, scenario.run_number = f"riddle_{task}", trial
    scenario.initialize()
    return scenario


LiteLLMEngine.chat_completion = simulated
config = MultiScenarioRunnerConfig(
    model=MODEL, model_provider="local", agent="default", export=True, trace_dump_format="both",
    output_dir="repeats/standard/execution", enable_caching=False, max_concurrent_scenarios=1)
runs = list(itertools.product(range(TASKS // 2), range(1, TRIALS + 1)))
result = MultiScenarioRunner().run(config, [riddle(*run) for run in runs])
assert not result.exception_count
state("repeats", len(runs), [result.successful_count / len(runs)])
