"""Simulated OpenTelemetry traces, in both of OTLP's encodings."""
import json
import struct

START = 1772359200 * 10 ** 9
ASKED = "Please refund order 101"


def any_value(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": pairs(value)}}
    if isinstance(value, list):
        return {"arrayValue": {"values": [any_value(part) for part in value]}}
    key = {str: "string", bool: "bool", int: "int", float: "double"}[type(value)] + "Value"
    return {key: str(value) if key == "intValue" else value}


def pairs(attributes):
    return [{"key": key, "value": any_value(value)} for key, value in attributes.items()
            if value is not None]


def span(trace, number, parent, attributes, failed=False, events=()):
    """Spans begin in the order of their numbers, and all end together."""
    return {"traceId": f"{trace:032x}", "spanId": f"{number:016x}", "name": f"span {number}",
            "parentSpanId": f"{parent:016x}" if parent else "",
            "startTimeUnixNano": str(START + number * 10 ** 9),
            "endTimeUnixNano": str(START + 11 * 10 ** 9), "attributes": pairs(attributes),
            "status": {"code": 2 if failed else 0},
            "events": [{"name": name, "attributes": pairs(values)} for name, values in events]}


def root(trace, **fields):
    fields = {"task": f"t{trace}", "benchmark": "shop", "success": True, **fields}
    return span(trace, 1, None, {f"eval.{name}": value for name, value in fields.items()})


def gen_ai(trace, **fields):
    """Each vocabulary tells of one run: two model calls, 30 tokens, and a call of `refund`."""
    ask = {"role": "user", "parts": [{"type": "text", "content": ASKED}]}
    call = {"role": "assistant", "parts": [
        {"type": "tool_call", "id": "c1", "name": "refund", "arguments": {"order": 101}}]}
    result = {"role": "tool", "parts": [
        {"type": "tool_call_response", "id": "c1", "response": "no"}]}
    done = {"role": "assistant", "parts": [{"type": "text", "content": "Done"}]}

    def chat(number, said, answer):
        return span(trace, number, 2, {
            "gen_ai.operation.name": "chat", "gen_ai.request.model": "wren-1",
            "gen_ai.usage.input_tokens": 10, "gen_ai.usage.output_tokens": 5,
            "gen_ai.input.messages": json.dumps(said), "gen_ai.output.messages": [answer]})

    return [chat(3, [ask], call),
            span(trace, 4, 2, {"gen_ai.operation.name": "execute_tool",
                               "gen_ai.tool.name": "refund",
                               "gen_ai.tool.call.arguments": ASKED}, failed=True),
            chat(5, [ask, call, result], done),
            span(trace, 2, 1, {"gen_ai.operation.name": "invoke_agent",
                               "gen_ai.usage.input_tokens": 20, "gen_ai.usage.output_tokens": 10}),
            root(trace, **fields)]


def openinference(trace):
    ask, done = {"role": "user", "content": ASKED}, {"role": "assistant", "content": "Done"}
    call = {"role": "assistant", "tool_calls.0.tool_call.id": "c1",
            "tool_calls.0.tool_call.function.name": "refund",
            "tool_calls.0.tool_call.function.arguments": '{"order":101}'}
    result = {"role": "tool", "tool_call_id": "c1", "contents.0.message_content.type": "text",
              "contents.0.message_content.text": "no"}

    def llm(number, said, answer):
        return span(trace, number, 1, {
            "openinference.span.kind": "LLM", "llm.model_name": "wren-1", "input.value": ASKED,
            "llm.token_count.prompt": 10, "llm.token_count.completion": 5,
            **{f"llm.{side}_messages.{at}.message.{key}": value
               for side, messages in (("input", said), ("output", [answer]))
               for at, message in enumerate(messages) for key, value in message.items()}})

    return [llm(2, [ask], call), llm(3, [ask, call, result], done), root(trace)]


def vercel(trace):
    ask = {"role": "user", "content": [{"type": "text", "text": ASKED}]}
    call = {"type": "tool-call", "toolCallId": "c1", "toolName": "refund", "input": {"order": 101}}
    result = {"type": "tool-result", "toolCallId": "c1", "output": {"type": "text", "value": "no"}}
    usage = {"ai.model.id": "wren-1", "ai.usage.promptTokens": 10, "ai.usage.completionTokens": 5}
    step = {"ai.operationId": "ai.generateText.doGenerate", **usage}
    said = [ask, {"role": "assistant", "content": [call]}, {"role": "tool", "content": [result]}]
    return [span(trace, 3, 2, {**step, "ai.prompt.messages": json.dumps([ask]),
                               "ai.response.toolCalls": json.dumps([call])}),
            span(trace, 4, 2, {"ai.operationId": "ai.toolCall", "ai.toolCall.name": "refund"},
                 failed=True),
            span(trace, 5, 2, {**step, "ai.prompt.messages": json.dumps(said),
                               "ai.response.text": "Done"}),
            span(trace, 2, 1, {"ai.operationId": "ai.generateText", **usage}), root(trace)]


def request(spans, resource=None):
    attributes = pairs(resource or {"service.name": "bot"})
    return {"resourceSpans": [{"resource": {"attributes": attributes},
                               "scopeSpans": [{"spans": spans}]}]}


NUMBERS = {"resourceSpans": 1, "resource": 1, "scopeSpans": 2, "spans": 2, "traceId": 1,
           "spanId": 2, "parentSpanId": 4, "name": 5, "startTimeUnixNano": 7, "endTimeUnixNano": 8,
           "attributes": 9, "events": 11, "status": 15, "code": 3, "key": 1, "value": 2,
           "stringValue": 1, "boolValue": 2, "intValue": 3, "doubleValue": 4, "arrayValue": 5,
           "kvlistValue": 6, "values": 1,
           "resource.attributes": 1, "events.name": 2, "events.attributes": 3}


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(number, key, value):
    if key in ("code", "boolValue", "intValue"):
        return varint(number << 3) + varint(int(value) % 2 ** 64)
    if key == "doubleValue" or key.endswith("Nano"):
        return varint(number << 3 | 1) + (struct.pack("<d", value) if key == "doubleValue"
                                          else struct.pack("<Q", int(value)))
    data = (protobuf(value, key) if isinstance(value, dict)
            else bytes.fromhex(value) if key.endswith("Id") else value.encode())
    return varint(number << 3 | 2) + varint(len(data)) + data


def protobuf(message, within=""):
    return b"".join(field(NUMBERS.get(f"{within}.{key}", NUMBERS[key]), key, one)
                    for key, value in message.items()
                    for one in (value if isinstance(value, list) else [value]))


def framed(message):
    """As the Collector's file exporter writes protobuf."""
    return struct.pack(">I", len(protobuf(message))) + protobuf(message)
