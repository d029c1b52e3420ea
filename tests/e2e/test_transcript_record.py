"""A run record's transcript: what is kept of it, and that asking for it changes nothing else."""
import json

from hypothesis import given, settings, strategies as st

from harness import record
from log_reader import read

KEY = "sk-" + "Zq7x" * 8
MARK = "\n[... cut by relix ...]\n"
CALL = {"id": "c1", "type": "function", "function": {"name": "find", "arguments": '{"q":"x"}'}}
TRANSCRIPT = {
    "messages": [{"role": "user", "content": "Find x."},
                 {"role": "assistant", "reasoning": "I should look.", "tool_calls": [CALL]},
                 {"role": "tool", "content": "No.", "tool_call_id": "c1", "name": "find",
                  "error": "not found"}],
    "grader_notes": "It gave up.", "tools": ["find", "book"]}


def stored(*messages):
    return read([record(messages=messages)], "--transcripts").run["messages"]


def test_a_transcript_is_kept_only_when_asked_for():
    found = read([record(**TRANSCRIPT)], "--transcripts")
    assert (found.run, found.notices) == (record(**TRANSCRIPT), [])
    for options in [], ["--transcripts=false"]:
        found = read([record(**TRANSCRIPT)], *options)
        assert found.run == record()
        assert found.notices == ["messages are not stored unless you give --transcripts"]


def test_parts_become_text_and_media_a_placeholder():
    assert stored({"role": "assistant", "content": [
        {"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "See:"},
        {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}},
        {"type": "input_audio", "input_audio": {"data": "AAAA"}},
        {"type": "text", "text": "![](data:image/png;base64," + "QUJD" * 200_000 + ") End."},
        {"type": "tool_use", "id": "c1", "name": "find", "input": {"q": "x"}}]}) == [
        {"role": "assistant", "content": "See:\n[image]\n[audio]\n![]([media]) End.",
         "reasoning": "Hm.", "tool_calls": [CALL]}]


def test_secrets_are_redacted_in_every_text():
    run = read([record(grader_notes=KEY, messages=[{
        "role": "assistant", "content": "x " * 7995 + KEY + " y" * 20_000, "reasoning": KEY,
        "error": KEY, "tool_calls": [{"name": "login", "arguments": {"password": "hunter-22"}}]}])],
        "--transcripts").run
    assert json.dumps(run).count("[redacted]") == 5
    assert "Zq7x" not in json.dumps(run) and "hunter" not in json.dumps(run)


def test_every_kind_of_label_is_found_and_the_text_around_it_stays():
    labels = ["API key: ", "secret_key_id=", '"Auth-Token" : "', "SECRET=", "passwd:\t", "?sig=",
              "Password = ", "credentials: ", "api key provided: ", "authorization: Basic ",
              "BEARER "]
    texts = {f"é {label}hunter-22 ok": f"é {label}[redacted] ok" for label in labels}
    texts["see ftp://me:hunter@host"] = "see ftp://me:[redacted]@host"
    texts |= {f"{'x' * n}.{KEY}": f"{'x' * n}.[redacted]" for n in range(22)}
    kept = stored(*({"role": "user", "content": text} for text in texts))
    assert [message["content"] for message in kept] == list(texts.values())
    [cut] = stored({"role": "user", "content": "password: hunter-22à ok"})
    assert cut["content"].startswith("password: [redacted]") and cut["content"].endswith(" ok")


@settings(max_examples=15)
@given(st.lists(st.lists(st.text(st.characters(min_codepoint=1, blacklist_categories=["Cs"]),
                                 min_size=1, max_size=6), min_size=1, max_size=4), min_size=1,
                max_size=9))
def test_messages_keep_their_order_and_every_character(pieces):
    messages = [{"role": "user", "content": " plain, and over sixteen bytes ".join(texts)}
                for texts in pieces]
    assert stored(*messages) == messages


@settings(max_examples=15)
@given(st.text('a\\"\n\x01é模😀', min_size=1, max_size=5), st.integers(1, 500_000), st.booleans())
def test_a_long_text_keeps_its_two_ends(unit, size, ascii_only):
    text = "<" + unit * (size // len(unit)) + ">"
    line = json.dumps(record(messages=[{"role": "user", "content": text}]), ensure_ascii=ascii_only)
    run = read(line, "--transcripts").run
    data = text.encode()
    ends = [end.decode(errors="ignore") for end in (data[:16_000], data[-16_000:])]
    assert run["messages"][0]["content"] == (text if len(data) <= 32_768 else MARK.join(ends))
    assert read([run], "--transcripts").run == run


def test_too_many_messages_lose_their_middle():
    kept = stored(*({"role": "user", "content": str(number)} for number in range(10_005)))
    assert [message["content"] for message in (kept[0], *kept[4999:5002], kept[-1])] == [
        "0", "4999", "[... 6 messages cut by relix ...]", "5006", "10004"]
    assert len(kept) == 10_000
    assert 7e6 < len(json.dumps(stored(*[{"role": "user", "content": "x" * 30_000}] * 300))) < 8e6


def test_a_bad_or_huge_transcript_never_costs_the_run():
    start = json.dumps(record())[:-1].encode() + b', "messages": '
    found = read(start + b'[{"role": "user", "content": "caf\xe9 \\u0000"}]}\n'
                 + start + b'["hello"]}\n' + start + b"[" + b"[]," * 400_000 + b"[]]}\n",
                 "--transcripts")
    assert found.runs == [record(messages=[{"role": "user", "content": "caf\ufffd \ufffd"}]),
                          record(), record()]
    assert found.notices == [
        "messages: expected objects that have a role; such runs are stored without their messages",
        "a transcript takes over 64 MiB of memory, so all or part of it was left out; its run was "
        "read as usual"]


def test_a_transcript_is_found_by_field_and_in_a_table():
    found = read([record(log={"turns": TRANSCRIPT["messages"]})], "--transcripts",
                 "--field=messages=log.turns")
    assert (found.run, found.notices) == (record(messages=TRANSCRIPT["messages"]), [])
    table = ('agent,benchmark,task,trial,success,Messages,Grader notes\n'
             'a,b,t1,0,1,"[{""role"": ""user"", ""content"": ""Hi""}]",Fine.\n')
    assert read(table, "--transcripts").run == record(
        messages=[{"role": "user", "content": "Hi"}], grader_notes="Fine.")
