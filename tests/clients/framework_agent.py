"""The example's agent in a framework, the OpenAI Agents SDK."""
import json
import sys

import agents

import agent as shop


@agents.function_tool(failure_error_function=None)
def get_order(order_id: str) -> str:
    return json.dumps(shop.get_order(order_id))


@agents.function_tool(failure_error_function=None)
def refund_order(order_id: str) -> str:
    return json.dumps(shop.refund_order(order_id))


agents.set_tracing_disabled(True)
support = agents.Agent("support", instructions=shop.SYSTEM, model="simulated-model",
                       tools=[get_order, refund_order])
print(agents.Runner.run_sync(support, sys.stdin.read()).final_output.rpartition("\n")[2])
