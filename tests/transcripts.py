"""Run records with transcripts, written in few words."""
import json

from harness import record


def say(role, content, **fields):
    return [{"role": role, "content": content, **fields}]


def call(tool, result="ok", error=None, **arguments):
    """The message that calls a tool, and the one that answers it."""
    function = {"name": tool, "arguments": json.dumps(arguments)}
    return [{"role": "assistant", "tool_calls": [{"id": "c", "function": function}]},
            {"role": "tool", "tool_call_id": "c", "content": result, "error": error}]


def talk(task, trial, success, *parts, **fields):
    """A run whose messages are the parts, each from say() or call()."""
    return record(task, trial, success, messages=sum(parts, []), **fields)


def refunds(**fields):
    """A passing and a failing run that part over an amount."""
    start = say("user", "Refund order 7.") + call("find_order", '{"total": 40}', id=7)
    return [talk("refund", 0, True, start, call("refund", order=7, amount=40), **fields),
            talk("refund", 1, False, start,
                 call("refund", "amount does not add up", True, amount=45, order=7), **fields)]
