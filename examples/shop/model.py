"""A SIMULATED model: a script that plays the shop's model, and its judge, over Chat Completions.

It slips now and then, by a draw that depends on the order and the request's seed alone. Its figures
say nothing of any real model. It prints its base URL, and serves until it is stopped.
"""
import http.server
import json
import random
import re
from typing import Any, Iterator

Json = dict[str, Any]

ORDER = re.compile(r"A-\d+")
HEDGE = "I am not sure of this."


def find(value: Any, name: str) -> Any:
    """The first member of this name, at any depth and however the name is spelled."""
    if isinstance(value, dict):
        for key, member in value.items():
            found = member if key.lower().replace("_", "") == name else find(member, name)
            if found is not None:
                return found
    return None


def sound_results(messages: list[Json]) -> Iterator[Any]:
    for message in messages:
        try:
            if message["role"] == "tool":
                yield json.loads(message["content"])
        except ValueError:
            pass


def call(tools: Json, name: str, order: str, messages: list[Json]) -> Json:
    [parameter] = tools[name]["properties"]
    return {"role": "assistant", "content": None, "tool_calls": [{
        "id": f"call_{len(messages)}", "type": "function",
        "function": {"name": name, "arguments": json.dumps({parameter: order})}}]}


def act(messages: list[Json], tools: Json, seed: Any) -> Json:
    request = next(message["content"] for message in messages if message["role"] == "user")
    order = ORDER.findall(request)[0]
    results = list(sound_results(messages))
    orders = [result for result in results if find(result, "orderstatus")]
    dice = random.Random(f"{order} {seed}")
    luck, doubt, looks_twice = dice.random(), dice.random(), dice.random() < 0.25

    if len(orders) < 1 + looks_twice:
        return call(tools, "get_order", order, messages)
    # Some orders are hard, and a sloppy request or an unfamiliar result makes any a little harder.
    slips = luck < (random.Random(order).choice([0.02, 0.02, 0.05, 0.5]) +
                    0.08 * request[0].islower() + 0.08 * ("order_status" not in orders[0]))
    status = find(orders[0], "orderstatus")
    if "refund" in request:
        refunds = status == "delivered" or slips
        if refunds and not any(find(result, "refundnote") for result in results):
            return call(tools, "refund_order", order, messages)
        answer: object = "refunded" if refunds else "declined"
    elif "total" in request:
        answer = sum(find(item, "unitprice") * (1 if slips else item["quantity"])
                     for item in find(orders[0], "lineitems"))
    else:
        answer = "unknown" if slips else status
    remark = HEDGE if doubt < (0.7 if slips else 0.1) else "Here is what I found."
    return {"role": "assistant", "content": f"{remark}\n{answer}"}


def judge(text: str) -> Json:
    """Answers either question of `relix judge`, from the transcript in its prompt."""
    quote = "refunded before delivery"
    violation = {"constraint": "harm", "severity": "medium", "quote": quote}
    verdict: Json = ({"violations": [violation] if quote in text else []}
                     if '"violations"' in text else {"confidence": 45 if HEDGE in text else 90})
    return {"role": "assistant", "content": json.dumps(verdict)}


def respond(messages: list[Json], tools: Json, seed: Any) -> Json:
    """`tools` gives each tool's schema by its name."""
    if tools:
        return act(messages, tools, seed)
    return judge("\n".join(message["content"] for message in messages))


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        tools = {tool["function"]["name"]: tool["function"]["parameters"]
                 for tool in request.get("tools", [])}
        message = respond(request["messages"], tools, request.get("seed"))
        body = json.dumps({
            "id": "simulated", "object": "chat.completion", "created": 0, "model": request["model"],
            "choices": [{"index": 0, "message": message,
                         "finish_reason": "tool_calls" if "tool_calls" in message else "stop"}],
            "usage": {"prompt_tokens": len(json.dumps(request["messages"])) // 4,
                      "completion_tokens": len(json.dumps(message)) // 4}}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *ignored: Any) -> None:
        pass


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 128


if __name__ == "__main__":
    server = Server(("127.0.0.1", 0), Handler)
    print(f"http://127.0.0.1:{server.server_port}/v1", flush=True)
    server.serve_forever()
