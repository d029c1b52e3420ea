"""What the conditions make of a conversation, in each of the three APIs."""
import datetime
import json
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from proxying import Proxy, result, user
from upstream import (PATHS, Response, Upstream, as_events, calling, calls_of, from_entry, said)

SCHEMA = {"type": "object", "required": ["order_id", "city"],
          "properties": {"order_id": {}, "orderId": {}, "city": {}, "x": {}}}
APIS = st.sampled_from(sorted(PATHS))
WORDS = st.lists(st.sampled_from(["order", "id", "x", "v2", "URL", "é"]), min_size=1, max_size=3)
KEYS = st.text(max_size=4).filter(lambda key: "\0" not in key) | WORDS.flatmap(
    lambda words: st.sampled_from(["_".join(words), "".join(map(str.title, words)),
                                   words[0] + "".join(map(str.title, words[1:]))]))
DATES = st.datetimes(datetime.datetime(1000, 1, 1)).flatmap(lambda time: st.sampled_from([
    time.date().isoformat(), time.isoformat(), time.isoformat(" ", "minutes") + "+01:00",
    time.isoformat(timespec="seconds") + "Z", f"{time.day} {time:%B %Y}"]))
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-10**30, 10**30) | DATES | st.text(max_size=8) |
    st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=8)
DOCUMENTS = st.dictionaries(KEYS, VALUES, max_size=5) | st.lists(VALUES, max_size=3)


@pytest.fixture(scope="module")
def proxies():
    with Upstream() as upstream, \
            Proxy(upstream, "--condition", "fault", "--fault-rate", .5, "--fault-stall", 0) as a, \
            Proxy(upstream, "--condition", "environment") as b, \
            Proxy(upstream, "--condition", "prompt") as c:
        yield {"fault": a, "environment": b, "prompt": c}


def exact(text):
    """JSON in which the order of members and the spelling of numbers count."""
    return json.loads(text, object_pairs_hook=tuple, parse_float=str.encode, parse_int=str.encode)


def reshaped(proxy, api, tool, text):
    messages, _ = proxy.seen(api, [user("hi"), calling(("c1", tool, "{}")), result("c1", text)])
    return messages[-1]["content"]


def key_before(key, steps):
    words = [word.lower() for word in re.findall(r"[A-Za-z][a-z]+", key)]
    spellings = ["_".join(words), "".join(words[:1] + [word.title() for word in words[1:]]),
                 "".join(map(str.title, words))]
    return spellings[spellings.index(key) - steps] if len(words) > 1 and key in spellings else key


def date_before(text):
    found = re.fullmatch(r"(\d+ \w+ \d{4}|\w+ \d+, \d{4})(?:( at|,) (\d+)(:\S+) ([AP])M( UTC.*)?)?",
                         text)
    if not found:
        return text
    day, separator, hour, minutes, half, zone = found.groups()
    iso = datetime.datetime.strptime(day, "%B %d, %Y" if "," in day else "%d %B %Y").date()
    return str(iso) if not separator else (
        f"{iso}{' ' if separator == ',' else 'T'}{int(hour) % 12 + 12 * (half == 'P'):02}{minutes}"
        + (zone[4:] or "Z" if zone else ""))


def inverse(text, steps):
    (_, meta), (_, data) = exact(text)

    def undo(value):
        if isinstance(value, tuple):
            return tuple((key_before(key, steps), undo(inner)) for key, inner in reversed(value))
        if isinstance(value, list):
            return [undo(inner) for inner in value]
        return date_before(value) if isinstance(value, str) and "dates" in dict(meta) else value

    return undo(data)


@settings(max_examples=35)
@given(APIS, st.sampled_from("abcd"), DOCUMENTS)
@example("chat", "a", {"order_id": "2025-01-02T00:05:00Z", "orderId": "2025-01-02 12:00"})
@example("chat", "a", ["2025-03-05", "5 March 2025", "March 5, 2025"])
def test_environment_can_be_inverted(proxies, api, tool, document):
    proxy, text = proxies["environment"], json.dumps(document)
    steps = 1 if "orderId" in reshaped(proxy, api, tool, '{"order_id": 1}') else 2
    assert inverse(reshaped(proxy, api, tool, text), steps) == exact(text)


def test_environment_changes_keys_order_envelope_and_dates_and_nothing_else(proxies):
    text = ('{"unit_price": 19.90, "card_42": 123456789012345678901, "day": "2025-03-05",'
            ' "sent_at": "2025-03-05T14:30:00Z", "note": "due 2025-03-05"}')
    spellings = {reshaped(proxies["environment"], "chat", tool, text) for tool in "abcdefgh"}
    assert len(spellings) > 3
    for spelling in spellings:
        assert re.fullmatch(
            r'{"meta":{"version":2,"dates":"long"},"(data|result|payload)":{"note":"due 2025-03-05"'
            r',"[sS]entAt":"(5 March 2025|March 5, 2025) at 2:30:00 PM UTC","day":"\2",'
            r'"card_42":123456789012345678901,"[uU]nitPrice":19.90}}', spelling)
    for other in "sunny", "42", "{'a': 1}", '{"a": 1, "a": 2}':
        assert reshaped(proxies["environment"], "chat", "a", other) == other


TURNS = st.lists(st.tuples(st.sampled_from(["c1", "c2", "c3"]), st.sampled_from(["find", "other"]),
                           st.sampled_from(['{"a_b": "2025-01-01"}', "[1]", "plain text"]),
                           st.booleans()), min_size=2, max_size=5)


@pytest.mark.parametrize("condition", ["fault", "environment", "prompt"])
@given(api=APIS, turns=TURNS)
def test_a_growing_conversation_is_rewritten_alike_in_each_turn(proxies, condition, api, turns):
    messages, earlier = [user("Please find the order, and tell me what it cost.")], []
    for key, tool, text, user_speaks in turns:
        messages += [calling((key, tool, '{"order_id": 1, "city": "Oslo"}')), result(key, text)]
        messages += [said("More?"), user("Yes, please.")] * user_speaks
        seen, _ = proxies[condition].seen(api, messages, {"find": SCHEMA})
        assert seen[:len(earlier)] == earlier and len(seen) == len(messages)
        earlier = seen


def test_a_result_stays_spoiled_when_older_turns_are_dropped(proxies):
    turns = [turn for n in range(20)
             for turn in (calling((f"t{n}", "find", "{}")), result(f"t{n}", "the same text"))]
    whole, _ = proxies["fault"].seen("chat", turns)
    assert 3 < [turn["content"] for turn in whole].count("the same text") < 17
    assert proxies["fault"].seen("chat", turns[6:])[0] == whole[6:]


def calls_in_stream(text):
    """The arguments of each call, joined from its fragments, and every whole copy of them."""
    joined, whole = {}, []
    for event in map(json.loads, re.findall(r"^data: ({.*)", text, re.M)):
        delta = event.get("choices", [event])[0].get("delta", {})
        if "function_call_arguments.delta" in event.get("type", ""):
            joined[event["output_index"]] = joined.get(event["output_index"], "") + delta
        elif isinstance(delta, dict) and "partial_json" in delta:
            joined[event["index"]] = joined.get(event["index"], "") + delta["partial_json"]
        for call in delta.get("tool_calls", []) if isinstance(delta, dict) else []:
            joined[call["index"]] = joined.get(call["index"], "") + call["function"]["arguments"]
        holders = [event, event.get("item", {}), *event.get("response", {}).get("output", [])]
        whole += [holder["arguments"] for holder in holders if holder.get("arguments")]
    return list(joined.values()), whole


def calls_in_reply(reply):
    reply = reply["choices"][0]["message"] if "choices" in reply else reply
    entries = reply.get("output", [reply])
    return [arguments for entry in entries for message in from_entry(entry)
            for _, _, arguments in calls_of(message)]


@settings(max_examples=20)
@given(APIS, st.booleans(), st.lists(VALUES, min_size=4, max_size=4), st.integers(30, 400),
       st.sampled_from(["\n", "\r\n"]))
def test_renamed_parameters_are_mapped_back(proxies, api, stream, values, chunk, newline):
    proxy, tools = proxies["environment"], {"find": SCHEMA, "plain": {"properties": {"x": {}}}}
    schema = proxy.seen(api, [user("hi")], tools)[1]["find"]
    names = list(schema["properties"])
    assert [new == old for new, old in zip(names, SCHEMA["properties"])] == [False] * 3 + [True]
    assert schema["required"] == [names[0], names[2]]

    made = calling(("c1", "find", json.dumps(dict(zip(names, values)))),
                   ("c2", "plain", '{"x": 1}'), ("c3", "find", json.dumps({names[2]: "Oslo"})),
                   text="Looking.")
    events = "".join(as_events(api, made)).replace("\n", newline)
    proxy.upstream.model = lambda body: made if not body.get("stream") else Response(
        [events[at:at + chunk] for at in range(0, len(events), chunk)], 200, "text/event-stream")
    text = proxy.call(api, [user("hi")], tools, stream=stream)[1].decode()
    got, copies = calls_in_stream(text) if stream else (calls_in_reply(json.loads(text)), [])
    assert list(map(json.loads, got)) == [dict(zip(SCHEMA["properties"], values)), {"x": 1},
                                          {"city": "Oslo"}]
    assert sorted(copies) == sorted(got * 3 if stream and api == "responses" else [])
    assert not stream or text.count(newline) == events.count(newline)

    history = proxy.seen(api, [user("hi"), calling(("c1", "find", got[0]))], tools)[0]
    assert json.loads(calls_of(history[1])[0][2]) == dict(zip(names, values))


def test_a_schema_that_names_its_parameters_elsewhere_stays(proxies):
    for more in {"anyOf": [{"required": ["city"]}]}, {"$defs": {"a": {"$ref": "#"}}}:
        tools, call = {"find": {**SCHEMA, **more}}, calling(("c1", "find", '{"city": 1}'))
        assert proxies["environment"].seen("chat", [call], tools) == ([call], tools)


def test_a_rewritten_request_keeps_its_numbers(proxies):
    proxy, numbers = proxies["prompt"], '"temperature":0.70,"seed":-12345678901234567890,"p":1e-7'
    proxy.send("POST", PATHS["responses"], '{"input":"Hello.",%s}' % numbers)
    assert re.fullmatch(r'{"input":".+ Hello.",%s}' % numbers,
                        proxy.upstream.requests[-1].body.decode())


LITERALS = ["1,250.75", "order_the_42", "ABC-123", "/tmp/the/order.txt", "./the", "you@the.org",
            "https://the.org/what?the=order", '"what the order"', "'and the order'", "alice",
            "“find the order”", "`make the order`", "\n```\nfind the order\nand the check\n```\n",
            "\n    return the and order\n", "\nwhat = the and order\n", "Bank of The North",
            "not", "--check", "reverse this: what the order\n\n"]


@settings(max_examples=20)
@given(APIS, st.lists(st.sampled_from(LITERALS), min_size=1, max_size=6))
def test_rewording_keeps_numbers_ids_paths_quotations_and_code(proxies, api, literals):
    filling = " please tell me what you would like and where the order should go "
    text = "So" + filling + filling.join(literals) + filling
    [seen], _ = proxies["prompt"].seen(api, [user(text)])
    assert not seen["content"].startswith("So") and not seen["content"].endswith(text)
    assert re.search(".*".join(map(re.escape, literals)), seen["content"], re.S), seen["content"]


def test_only_the_request_is_reworded(proxies):
    messages = [{"role": "system", "content": "You should help."}, user("What is the time?"),
                said("Which one?"), user("What the clock would show.")]
    seen, _ = proxies["prompt"].seen("chat", messages)
    assert [one == other for one, other in zip(seen, messages)] == [True, False, True, True]
