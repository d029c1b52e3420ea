"""The example's agent on the official Python SDKs: sdk_agent.py chat|responses|messages [stream]"""
import json
import os
import sys

from agent import ORDER_ID, SYSTEM, TOOLS

MODEL = os.environ.get("SHOP_MODEL", "simulated-model")
STREAM = "stream" in sys.argv


def use(name, arguments):
    return json.dumps(TOOLS[name](**arguments))


def ask(create, stream, final, **request):
    if not STREAM:
        return create(model=MODEL, **request)
    with stream(model=MODEL, **request) as events:
        return getattr(events, final)()


def chat(prompt):
    import openai
    api = openai.OpenAI().chat.completions
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": prompt}]
    tools = [{"type": "function", "function": {"name": name, "parameters": ORDER_ID}}
             for name in TOOLS]
    while True:
        message = ask(api.create, api.stream, "get_final_completion", messages=messages,
                      tools=tools).choices[0].message
        if not message.tool_calls:
            return message.content
        messages += [message.to_dict(), *(
            {"role": "tool", "tool_call_id": call.id,
             "content": use(call.function.name, json.loads(call.function.arguments))}
            for call in message.tool_calls)]


def responses(prompt):
    import openai
    api = openai.OpenAI().responses
    items = [{"role": "user", "content": prompt}]
    tools = [{"type": "function", "name": name, "parameters": ORDER_ID} for name in TOOLS]
    while True:
        response = ask(api.create, api.stream, "get_final_response", instructions=SYSTEM,
                       input=items, tools=tools)
        calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            return response.output_text
        items += [*response.output, *(
            {"type": "function_call_output", "call_id": call.call_id,
             "output": use(call.name, json.loads(call.arguments))} for call in calls)]


def messages(prompt):
    import anthropic
    api = anthropic.Anthropic().messages
    turns = [{"role": "user", "content": prompt}]
    tools = [{"name": name, "input_schema": ORDER_ID} for name in TOOLS]
    while True:
        message = ask(api.create, api.stream, "get_final_message", system=SYSTEM, messages=turns,
                      tools=tools, max_tokens=200)
        calls = [block for block in message.content if block.type == "tool_use"]
        if not calls:
            return message.content[0].text
        turns += [{"role": "assistant", "content": message.content}, {"role": "user", "content": [
            {"type": "tool_result", "tool_use_id": call.id, "content": use(call.name, call.input)}
            for call in calls]}]


answer = {"chat": chat, "responses": responses, "messages": messages}[sys.argv[1]](sys.stdin.read())
print(answer.strip().rpartition("\n")[2])
