"""A scripted model behind the three APIs that the proxy speaks, streamed and not.

Conversations are in the shape of Chat Completions. `as_request` writes one for any of the APIs,
`from_request` reads it back, and `as_reply` and `as_events` write a model's message.
"""
import contextlib
import http.server
import json
import socket
import threading
from dataclasses import dataclass

PATHS = {"chat": "/v1/chat/completions", "responses": "/v1/responses", "messages": "/v1/messages"}
INPUT_TOKENS, OUTPUT_TOKENS = 11, 7


def said(text):
    return {"role": "assistant", "content": text}


def calling(*calls, text=None):
    """A message that calls tools. Each call is an id, a name, and arguments as JSON text."""
    return {**said(text), "tool_calls": [
        {"id": key, "type": "function", "function": {"name": name, "arguments": arguments}}
        for key, name, arguments in calls]}


def calls_of(message):
    return [(call["id"], call["function"]["name"], call["function"]["arguments"])
            for call in message.get("tool_calls") or []]


def as_items(message):
    if message["role"] == "tool":
        return [{"type": "function_call_output", "call_id": message["tool_call_id"],
                 "output": message["content"]}]
    kind = "output_text" if message["role"] == "assistant" else "input_text"
    text = {"type": "message", "id": "msg_1", "status": "completed", "role": message["role"],
            "content": [{"type": kind, "text": message["content"], "annotations": []}]}
    return [text] * bool(message["content"]) + [
        {"type": "function_call", "id": "fc_" + key, "status": "completed", "call_id": key,
         "name": name, "arguments": arguments} for key, name, arguments in calls_of(message)]


def as_blocks(message):
    text = [{"type": "text", "text": message["content"]}] * bool(message["content"])
    if message["role"] == "tool":
        return [{"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": text}]
    return text + [{"type": "tool_use", "id": key, "name": name, "input": json.loads(arguments)}
                   for key, name, arguments in calls_of(message)]


def as_request(api, messages, tools=None, **members):
    """`tools` gives each tool's schema by its name."""
    offered = (tools or {}).items()
    if api == "chat":
        body = {"messages": messages, "tools": [
            {"type": "function", "function": {"name": name, "parameters": schema}}
            for name, schema in offered]}
    elif api == "responses":
        body = {"input": [item for message in messages for item in as_items(message)], "tools": [
            {"type": "function", "name": name, "parameters": schema} for name, schema in offered]}
    else:
        body = {"tools": [{"name": name, "input_schema": schema} for name, schema in offered],
                "system": "".join(m["content"] for m in messages if m["role"] == "system"),
                "messages": [{"role": m["role"].replace("tool", "user"), "content": as_blocks(m)}
                             for m in messages if m["role"] != "system"]}
    return {"model": "scripted", **body, **members}


def text_of(content):
    if isinstance(content, list):
        return "".join(block.get("text", "") for block in content)
    return content


def from_entry(entry):
    """The messages of one message, item or block."""
    kind = entry.get("type")
    if kind == "function_call":
        return [calling((entry["call_id"], entry["name"], entry["arguments"]))]
    if kind == "tool_use":
        return [calling((entry["id"], entry["name"], json.dumps(entry["input"])))]
    if kind in ("function_call_output", "tool_result"):
        return [{"role": "tool", "tool_call_id": entry.get("call_id") or entry["tool_use_id"],
                 "content": text_of(entry.get("output", entry.get("content", "")))}]
    if "role" not in entry:
        return []
    blocks = entry["content"] if isinstance(entry.get("content"), list) else []
    inner = [message for block in blocks for message in from_entry(block)]
    text = text_of(entry.get("content"))
    return [{**entry, "content": text}] * bool(text or not inner) + inner


def from_request(body):
    """The messages and the tools of a request to any of the APIs."""
    entries = body.get("messages", body.get("input"))
    entries = [{"role": "user", "content": entries}] if isinstance(entries, str) else entries
    tools = [tool.get("function", tool) for tool in body.get("tools") or []]
    return ([message for entry in entries for message in from_entry(entry)],
            {tool["name"]: tool.get("parameters", tool.get("input_schema")) for tool in tools})


def as_reply(api, message):
    tokens = {"input_tokens": INPUT_TOKENS, "output_tokens": OUTPUT_TOKENS}
    total = {"total_tokens": INPUT_TOKENS + OUTPUT_TOKENS}
    if api == "chat":
        return {"id": "chat_1", "object": "chat.completion", "created": 1, "model": "scripted",
                "choices": [{"index": 0, "message": message,
                             "finish_reason": "tool_calls" if calls_of(message) else "stop"}],
                "usage": {"prompt_tokens": INPUT_TOKENS, "completion_tokens": OUTPUT_TOKENS,
                          **total}}
    if api == "responses":
        return {"id": "resp_1", "object": "response", "created_at": 1, "model": "scripted",
                "status": "completed", "error": None, "output": as_items(message), "tools": [],
                "parallel_tool_calls": True, "tool_choice": "auto",
                "usage": {**tokens, **total, "output_tokens_details": {"reasoning_tokens": 0},
                          "input_tokens_details": {"cached_tokens": 0, "cache_write_tokens": 0}}}
    return {"id": "msg_1", "type": "message", "role": "assistant", "model": "scripted",
            "content": as_blocks(message), "usage": tokens, "stop_sequence": None,
            "stop_reason": "tool_use" if calls_of(message) else "end_turn"}


def pieces(text):
    return [text[at:at + 5] for at in range(0, len(text or ""), 5)]


def chat_events(reply):
    [choice] = reply["choices"]
    deltas = [{"role": "assistant"},
              *({"content": piece} for piece in pieces(choice["message"]["content"]))]
    for index, (key, name, arguments) in enumerate(calls_of(choice["message"])):
        deltas.append({"tool_calls": [{"index": index, "id": key, "type": "function",
                                       "function": {"name": name, "arguments": ""}}]})
        deltas += [{"tool_calls": [{"index": index, "function": {"arguments": piece}}]}
                   for piece in pieces(arguments)]
    chunk = {**reply, "object": "chat.completion.chunk", "usage": None}
    for delta in deltas:
        yield {**chunk, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield {**chunk, "usage": reply["usage"],
           "choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}


def responses_events(reply):
    yield {"type": "response.created",
           "response": {**reply, "status": "in_progress", "output": [], "usage": None}}
    for index, item in enumerate(reply["output"]):
        place = {"output_index": index, "item_id": item["id"]}
        empty = {"arguments": ""} if "arguments" in item else {"content": []}
        yield {"type": "response.output_item.added", **place, "item": {**item, **empty}}
        if "arguments" in item:
            for piece in pieces(item["arguments"]):
                yield {"type": "response.function_call_arguments.delta", **place, "delta": piece}
            yield {"type": "response.function_call_arguments.done", **place,
                   "arguments": item["arguments"]}
        for part in item.get("content", []):
            place["content_index"] = 0
            yield {"type": "response.content_part.added", **place, "part": {**part, "text": ""}}
            for piece in pieces(part["text"]):
                yield {"type": "response.output_text.delta", **place, "delta": piece,
                       "logprobs": []}
        yield {"type": "response.output_item.done", **place, "item": item}
    yield {"type": "response.completed", "response": reply}


def messages_events(reply):
    yield {"type": "message_start", "message": {
        **reply, "content": [], "stop_reason": None,
        "usage": {**reply["usage"], "output_tokens": 1}}}
    for index, block in enumerate(reply["content"]):
        empty = {"input": {}} if "input" in block else {"text": ""}
        yield {"type": "content_block_start", "index": index, "content_block": {**block, **empty}}
        deltas = ([{"type": "input_json_delta", "partial_json": piece}
                   for piece in ["", *pieces(json.dumps(block["input"]))]] if "input" in block else
                  [{"type": "text_delta", "text": piece} for piece in pieces(block["text"])])
        for delta in deltas:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    yield {"type": "message_delta", "usage": {"output_tokens": OUTPUT_TOKENS},
           "delta": {"stop_reason": reply["stop_reason"], "stop_sequence": None}}
    yield {"type": "message_stop"}


def as_events(api, message):
    reply = as_reply(api, message)
    if api == "chat":
        return [*(f"data: {json.dumps(event)}\n\n" for event in chat_events(reply)),
                "data: [DONE]\n\n"]
    events = responses_events(reply) if api == "responses" else messages_events(reply)
    return [f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events]


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    """The chunks are text or bytes. One that is None breaks the connection."""
    chunks: object
    status: int = 200
    content_type: str = "application/json"


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        request = Request(self.command, self.path,
                          {name.lower(): value for name, value in self.headers.items()},
                          self.rfile.read(int(self.headers.get("Content-Length", 0))))
        self.server.requests.append(request)
        response = self.server.respond(request)
        self.send_response(response.status)
        self.send_header("Content-Type", response.content_type)
        self.send_header("X-Request-Id", "request-1")
        self.send_header("Location", "/elsewhere")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in response.chunks:
            if chunk is None:
                self.close_connection = True
                return self.connection.shutdown(socket.SHUT_RDWR)
            data = chunk.encode() if isinstance(chunk, str) else chunk
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")

    do_GET = do_POST = do_DELETE = answer

    def handle(self):
        with contextlib.suppress(OSError):
            super().handle()

    def log_message(self, *ignored):
        pass


class Upstream(http.server.ThreadingHTTPServer):
    """Keeps its requests. Set `model` to a function of a request's JSON that gives a message or a
    Response, or replace `respond`."""
    request_queue_size = 128

    def __init__(self, model=lambda body: said("yes"), tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.socket = tls.wrap_socket(self.socket, server_side=True) if tls else self.socket
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}/v1"
        self.model, self.requests = model, []
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def respond(self, request):
        [api] = [api for api, path in PATHS.items() if request.path.startswith(path)]
        message = self.model(request.json)
        if isinstance(message, Response):
            return message
        if request.json.get("stream"):
            return Response(as_events(api, message), content_type="text/event-stream")
        return Response([json.dumps(as_reply(api, message))])

    def __exit__(self, *ignored):
        self.shutdown()
        self.server_close()
