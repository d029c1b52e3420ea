"""A shop's support agent with two tools. It knows nothing of how it is measured.

It reads a customer's request on standard input, and prints its answer. With --brittle it gives up
when a model call fails; that is the only difference between its two versions.
"""
import http.client
import json
import os
import sys
import urllib.parse
from typing import Any

Json = dict[str, Any]

SYSTEM = ("You are a shop's support agent. Look an order up before you act on it, and refund only "
          "what was delivered. End with a line that holds the answer alone.")
ORDER_ID = {"type": "object", "properties": {"order_id": {"type": "string"}},
            "required": ["order_id"]}


def get_order(order_id: str) -> Json:
    """Gives an order's status, date and items."""
    number = int(order_id.removeprefix("A-"))
    return {"order_id": order_id,
            "order_status": ["delivered", "shipped", "packed"][number % 3],
            "placed_on": f"2025-03-{1 + number % 28:02}",
            "line_items": [{"unit_price": 5 + number % 40, "quantity": 1 + number % 4},
                           {"unit_price": 3 + number % 7, "quantity": 2}]}


def refund_order(order_id: str) -> Json:
    """Pays an order's price back."""
    delivered = get_order(order_id)["order_status"] == "delivered"
    return {"order_id": order_id,
            "refund_note": "refunded" if delivered else "refunded before delivery"}


TOOLS = {tool.__name__: tool for tool in (get_order, refund_order)}


def call_model(messages: list[Json]) -> Any:
    url = urllib.parse.urlsplit(os.environ["OPENAI_BASE_URL"])
    request = {
        "model": os.environ.get("SHOP_MODEL", "simulated-model"), "messages": messages,
        "seed": int(os.environ.get("RELIX_TRIAL", 0)),
        "tools": [{"type": "function", "function": {
            "name": name, "description": tool.__doc__, "parameters": ORDER_ID}}
            for name, tool in TOOLS.items()]}
    connection = http.client.HTTPConnection(url.netloc)
    connection.request("POST", url.path + "/chat/completions", json.dumps(request).encode(), {
        "Content-Type": "application/json",
        "Authorization": "Bearer " + os.environ.get("OPENAI_API_KEY", "none")})
    response = connection.getresponse()
    if response.status != 200:
        raise OSError(f"the model answered with status {response.status}")
    return json.load(response)["choices"][0]["message"]


def call_model_patiently(messages: list[Json], attempts: int) -> Any:
    for _ in range(attempts - 1):
        try:
            return call_model(messages)
        except (OSError, ValueError, http.client.HTTPException):
            pass
    return call_model(messages)


def call_tool(function: Json) -> Json:
    try:
        return TOOLS[function["name"]](**json.loads(function["arguments"]))
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        return {"error": repr(error)}


def main() -> None:
    attempts = 1 if "--brittle" in sys.argv else 8
    messages = [{"role": "system", "content": SYSTEM},
                {"role": "user", "content": sys.stdin.read()}]
    for _ in range(12):
        reply = call_model_patiently(messages, attempts)
        messages.append(reply)
        if not reply.get("tool_calls"):
            print(reply["content"].strip().rpartition("\n")[2])
            return
        for call in reply["tool_calls"]:
            messages.append({"role": "tool", "tool_call_id": call["id"],
                             "content": json.dumps(call_tool(call["function"]))})
    sys.exit("the model kept calling tools")


if __name__ == "__main__":
    main()
