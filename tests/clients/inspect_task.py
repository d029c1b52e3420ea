"""The example's tasks and tools as an Inspect AI evaluation."""
import json
import pathlib

from inspect_ai import Task, task
from inspect_ai.dataset import FieldSpec, json_dataset
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import ToolDef

import agent


def as_tool(function):
    async def execute(order_id: str) -> str:
        return json.dumps(function(order_id))

    return ToolDef(execute, function.__name__, function.__doc__, {"order_id": "The order's id."})


@task
def shop():
    tasks = pathlib.Path(agent.__file__).with_name("tasks.jsonl")
    return Task(json_dataset(str(tasks), FieldSpec(id="task", input="prompt")),
                solver=[use_tools(*map(as_tool, agent.TOOLS.values())), generate()],
                scorer=includes(), message_limit=30)
