"""OpenTelemetry traces, from the Collector's files and at POST /v1/traces."""
import base64
import concurrent.futures
import gzip
import json
import random
import urllib.parse

import pytest

from format_checks import everything_stored, ingest, messages, refusals, runs
from harness import Relix, corpus, jsonl, wait_for
from otlp_logs import (ASKED, framed, gen_ai, openinference, protobuf, request, root, span, varint,
                       vercel)
from serving import serving

PROTOBUF = {"Content-Type": "application/x-protobuf"}
WHOLE = {"seconds": 10, "model_calls": 2, "tokens": 30, "actions": 1, "tool_errors": 1}
AGE = "UPDATE relix_store.spans SET received_at = now() - %s * interval '1 day'"


def export(daemon, body, headers=None, **query):
    """`body` is a list of spans, which goes as protobuf, or bytes."""
    body = protobuf(request(body)) if isinstance(body, list) else body
    return daemon.request("POST", "/v1/traces?" + urllib.parse.urlencode(query), body,
                          {**PROTOBUF, **(headers or {})})


def read(relix, spans, *options, name="traces.jsonl"):
    return ingest(relix, relix.write(name, [request(spans)]), *options)


def stored_spans(relix):
    return relix.value("SELECT count(*) FROM relix_store.spans")


@pytest.mark.parametrize("name", ["vercel.otlp.json", "vercel.otlp.pb"])
def test_the_vercel_sdks_own_traces(relix, new_relix, name):
    columns = "agent, benchmark, task, success, actions, failed_actions, resources -> 'tokens'"
    expected = new_relix()
    ingest(expected, corpus("otlp/vercel.expected-runs.jsonl"))
    assert ingest(relix, corpus(f"otlp/{name}"), "--benchmark", "prod") == (2, 0, 0)
    assert sorted(map(repr, runs(relix, columns))) == sorted(map(repr, runs(expected, columns)))
    assert runs(relix, "trial, success, actions, resources -> 'tokens'") == [
        (0, True, ["find_order", "refund"], 405), (1, False, ["find_order", "refund"], 405)]


def test_each_vocabulary_and_encoding_gives_the_run_and_its_transcript(relix):
    whole = request(gen_ai(1) + openinference(2) + vercel(3))
    assert ingest(relix, relix.write("a.json", [whole])) == (3, 0, 0)
    asked_for = {key: value for key, value in WHOLE.items() if key != "tool_errors"}
    assert runs(relix, "agent, run_id, success, actions, resources") == [
        ("bot", f"{trace:032x}", True, ["refund"], used)
        for trace, used in enumerate([WHOLE, asked_for, WHOLE], 1)]
    assert ASKED not in everything_stored(relix)

    relix.write("more/b.pb", protobuf(whole))
    relix.write("more/c.gz", gzip.compress(framed(request(gen_ai(1))) + framed(request(vercel(3)))))
    assert ingest(relix, "more") == (0, 5, 0)
    relix.write("first.pb", protobuf(request(gen_ai(1))))
    for name, added in ("first.pb", 1), ("a.json", 2):
        assert relix.json("ingest", name, "--transcripts")["transcripts"] == added
    said = relix.sql("SELECT messages FROM relix.transcripts")
    assert said == 3 * [{"messages": [
        {"role": "user", "content": ASKED},
        {"role": "assistant", "tool_calls": [{"id": "c1", "type": "function", "function": {
            "name": "refund", "arguments": '{"order":101}'}}]},
        {"role": "tool", "content": "no", "tool_call_id": "c1"},
        {"role": "assistant", "content": "Done"}]}]


def test_where_task_and_grade_come_from(relix):
    def judged(trace, **result):
        event = {f"gen_ai.evaluation.score.{key}": value for key, value in result.items()}
        return [root(trace, success=None),
                span(trace, 2, 1, {}, events=[("gen_ai.evaluation.result", event)])]

    in_base64 = root(5, success=None, score=0.1 + 0.2, confidence=0.5)
    in_base64["traceId"] = base64.b64encode(bytes.fromhex(in_base64["traceId"])).decode()
    ordinary = [span(6, 1, None, {"ticket": "t6", "ok": True, "eval.benchmark": "shop"})]
    log = relix.write("t.jsonl", [
        {"resourceMetrics": []}, request(judged(1, value=1.0) + judged(2, label="Fail")),
        request([root(3, success=None), in_base64, *ordinary]),
        request([span(4, 1, None, {"gen_ai.agent.name": "planner", "eval.success": False})],
                {"service.name": "bot", "eval.task": "t4", "eval.benchmark": "shop"})])
    assert "dropped 1 trace with no task" in messages(relix, log)
    assert runs(relix, "task, agent, status, success IS TRUE") == [
        ("t1", "bot", "graded", True), ("t2", "bot", "graded", False),
        ("t3", "bot", "pending", False), ("t4", "planner", "graded", False),
        ("t5", "bot", "graded", False)]
    assert stored_spans(relix) == 7
    assert read(relix, [span(5, 2, 1, {})]) == (0, 1, 0)
    assert read(relix, [root(4, success=None, task=None)]) == (0, 0, 0)

    read(relix, ordinary, "--field", "task=attr:ticket", "--field", "success=attr:ok")
    verdict = dict(agent="bot", benchmark="shop", task="t3", id=f"{3:032x}", success=True)
    relix.run("annotate", "-", "--annotator", "ann", input=jsonl([verdict]))
    assert [row for row in runs(relix, "task, status, success") if row[0] in ("t3", "t6")] == [
        ("t3", "graded", True), ("t6", "graded", True)]


@pytest.mark.threads
def test_spans_in_any_order_with_repeats_and_a_kill_give_each_run_once(relix):
    chance = random.Random(1)
    spans = [one for trace in range(1, 9) for one in gen_ai(trace)]
    spans += chance.sample(spans, 10)
    chance.shuffle(spans)
    requests = [spans[at:at + 2] for at in range(0, len(spans), 2)]
    for part in requests[:12], requests[12:]:
        with serving(relix) as daemon, concurrent.futures.ThreadPoolExecutor(4) as senders:
            answers = senders.map(lambda some: export(daemon, some, transcripts="true"), part)
            assert {(answer.status, answer.body) for answer in answers} == {(200, b"")}
            if len(part) == 12:
                daemon.kill()
    assert runs(relix, "resources") == 8 * [(WHOLE,)]
    assert stored_spans(relix) == 40
    assert relix.value("SELECT count(*) FROM relix.messages") == 8 * 4


def test_answers_tokens_and_limits(relix):
    as_json = {"Content-Type": "application/json", "Content-Encoding": "gzip"}
    with serving(relix) as daemon:
        rootless = request(gen_ai(1)[:-1])
        answer = export(daemon, gzip.compress(json.dumps(rootless).encode()), as_json)
        assert (answer.status, answer.json, stored_spans(relix)) == (200, {}, 4)
        assert ASKED not in everything_stored(relix)

        partly = request([root(2), root(3, confidence=90), root(0)])
        answer = export(daemon, gzip.compress(json.dumps(partly).encode()), as_json)
        message = "traceId: expected 32 hexadecimal digits, not all 0"
        assert answer.json == {"partialSuccess": {"rejectedSpans": 2, "errorMessage": message}}
        answer = export(daemon, protobuf(partly))
        assert (answer.status, answer.headers["Content-Type"]) == (200, PROTOBUF["Content-Type"])
        assert answer.body == b"\x0a\x36\x08\x02\x12\x32" + message.encode()

        assert export(daemon, protobuf(partly)[:-9]).json == {
            "error": "it ends in the middle of a request"}
        assert export(daemon, b"spans").status == 400
        assert export(daemon, b"\x0a" + varint(2 ** 40)).status == 413

        token = relix.run("token", "create", "farm", "--benchmark", "shop").stdout.strip()
        limited = {"Authorization": f"Bearer {token}"}
        assert export(daemon, [root(4)]).status == 401
        assert b"only runs of 'shop'" in export(daemon, [root(4, benchmark="other")], limited).body
        assert export(daemon, [root(1)], limited).status == 200
    assert runs(relix, "task, resources") == [("t1", {"seconds": 10}), ("t2", {"seconds": 10})]


def test_a_watched_file_that_grows_and_is_rotated(relix):
    spans = gen_ai(1)
    log = relix.write("logs/traces.jsonl", [request(spans[:2])])
    with serving(relix, "--watch", "logs"):
        wait_for(lambda: stored_spans(relix) == 2)
        with open(log, "a") as more:
            more.write(jsonl([request(spans[2:4])]))
        wait_for(lambda: stored_spans(relix) == 4)
        relix.write("logs/traces-2.jsonl", [request(spans[4:])])
        assert wait_for(lambda: runs(relix, "resources")) == [(WHOLE,)]


def test_retraction_and_purge_cover_spans(relix):
    early = relix.write("early", [request(gen_ai(1)[:-1])])
    relix.run("ingest", "--dry-run", early, relix.write("late", [request([root(1)])]))
    assert stored_spans(relix) == 0
    assert "ends before the root span of 1 trace" in messages(relix, early, "--transcripts")
    ingest(relix, early, "--transcripts")
    assert ASKED in everything_stored(relix)
    relix.run("retract", "--source", "early")
    ingest(relix, "late", "--transcripts")
    assert runs(relix, "resources") == [({"seconds": 10},)]
    relix.run("retract", "--source", "early", "--purge")
    assert stored_spans(relix) == 1 and ASKED not in everything_stored(relix)

    options = "--transcripts", "--batch", "night"
    read(relix, gen_ai(2)[:-1] + gen_ai(3)[:-1], *options)
    read(relix, [root(2)], *options, name="roots")
    relix.run("retract", "--batch", "night", "--purge")
    assert stored_spans(relix) == 1 and ASKED not in everything_stored(relix)


def test_a_purge_takes_the_transcript_that_was_made_of_the_sources_spans(relix):
    read(relix, gen_ai(1)[:-1], "--transcripts", name="early")
    read(relix, [root(1)], "--transcripts", name="late")
    assert relix.value("SELECT count(*) FROM relix.transcripts") == 1
    relix.run("retract", "--source", "early", "--purge")
    assert ASKED not in everything_stored(relix)


def test_a_backup_holds_the_spans_that_wait(relix, server):
    read(relix, gen_ai(1)[:-1])
    relix.run("backup", "store.dump")
    other = Relix(relix.directory, server.new_database())
    other.run("restore", "store.dump")
    read(other, [root(1)])
    assert runs(other, "resources") == [(WHOLE,)]


def test_messages_and_traces_with_no_run_expire(relix):
    with_messages = "SELECT count(messages) FROM relix_store.spans"
    read(relix, gen_ai(1) + gen_ai(2)[:-1], "--transcripts")
    relix.sql(AGE, [6])
    read(relix, [])
    assert (stored_spans(relix), relix.value(with_messages)) == (9, 4)
    read(relix, [], "--config", relix.write("relix.conf", "[store]\ntranscript_days = 5\n"))
    assert (stored_spans(relix), relix.value(with_messages)) == (9, 0)
    relix.sql(AGE, [8])
    assert read(relix, [root(1)], "--transcripts") == (0, 1, 0)
    assert stored_spans(relix) == 5


def test_damaged_and_deep_input_is_refused_and_loses_nothing_else(relix):
    deep = 1
    for _ in range(60):
        deep = [deep]
    log = framed(request([root(1)])) + framed(request([span(2, 1, None, {"deep": deep})]))
    assert refusals(relix, relix.write("deep", log)) == ["a span is nested over 100 levels deep"]
    circle = [span(1, 2, 3, {"llm.token_count.total": 1}), span(1, 3, 2, {})]
    assert sum(read(relix, circle)) == len(runs(relix, "task")) == 1

    chance = random.Random(1)
    whole = request(gen_ai(3) + openinference(4) + vercel(5))
    for number in range(60):
        spoilt = bytearray(protobuf(whole) if number % 2 else json.dumps(whole).encode())
        for _ in range(3):
            spoilt[chance.randrange(len(spoilt))] = chance.randrange(128)
        relix.write(f"spoilt/{number}", bytes(spoilt))
    receipt = relix.json("ingest", "spoilt", "--transcripts", status=1)
    assert receipt["accepted"] >= 3 and receipt["rejected"]
