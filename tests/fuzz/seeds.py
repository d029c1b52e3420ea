"""Writes the fuzzers' first inputs, to a folder for each target in the directory named."""
import gzip
import json
import shutil
import sys
from pathlib import Path

import format_logs
import hal_logs
import otlp_logs as otlp
import tau_logs as tau

SOURCE = Path(__file__).resolve().parents[2]

RUN = {
    "agent": {"model": "m", "scaffold": "s", "released": "2025-03-31", "mcp_servers": {"f": {}},
              "settings": {"temperature": 0.7, "api_key": "sk-" + "Zq7x" * 5}},
    "benchmark": {"name": "b", "version": 2}, "task": "t\u00e9\U0001f600", "trial": 0,
    "condition": "fault", "confidence": 0.5, "finished_at": "2025-03-31T14:00:00.5+02:00",
    "reason": "Bearer abc123def", "rubric": [{"criterion": "c", "points": 2, "met": True}],
    "actions": ["a", {"name": "b", "error": True}], "resources": {"seconds": 1e-3},
    "violations": [{"constraint": "c", "severity": "low", "evidence": "e"}], "tags": {"k": "v"},
    "messages": [{"role": "user", "content": [{"type": "text", "text": "password: hunter-22"},
                                              {"type": "image_url"}]},
                 {"role": "assistant", "tool_calls": [{"name": "a", "arguments": {"b": 1}}]}],
    "grader_notes": "n", "tools": [{"name": "a"}],
}
LISTING = {"results": {"t": {"ok": ["solved", None], "safe": [True, False]}}, "name": "n"}
TABLE = ('Title\r\nagent;task;trial;score;actions;finished_at;resources.tokens\r\n'
         'a;t;0;0,5;"x, y";31.03.2025 2:00 PM;1.200\r\n')


def write_logs(directory: Path) -> None:
    turns = [tau.tool_turn("find"), tau.react_turn("book", "Error: no")]
    spans = otlp.request(otlp.gen_ai(1))
    logs = {
        "run": RUN,
        "tau": [tau.tau_crash(), tau.tau_run(*turns)],
        "tau2": {**tau.tau2_header(top_p=1), "simulations": [tau.tau2_simulation()]},
        "otlp": spans,
        "hal-old": hal_logs.upload("a_fault_20pct", [0.5]),
        "hal-new": hal_logs.upload("a", [0.5], layout="new"),
    }
    for name, log in logs.items():
        (directory / name).write_text(json.dumps(log))
    # The size of an input chooses the reading options.
    for name, log, rest in ("transcript", RUN, 3), ("listing", LISTING, 2):
        text = json.dumps(log)
        (directory / name).write_text(text + " " * ((rest - len(text)) % 8))
    format_logs.write_one_of_each(directory)
    (directory / "table").write_text(TABLE)
    lines = f"{json.dumps(RUN)}\n".encode() * 2
    (directory / "lines.gz").write_bytes(gzip.compress(lines, mtime=0))
    (directory / "spans.pb").write_bytes(otlp.protobuf(spans))
    for name in "promptfoo", "lm_eval", "swe_bench", "terminal_bench":
        shutil.copytree(SOURCE / "tests/fixtures/harnesses" / name, directory / name)


def write_records(directory: Path) -> None:
    named = {"agent": "a", "benchmark": "b", "task": "t", "trial": 0, "annotator": "x"}
    said = {key: RUN[key] for key in ("confidence", "rubric", "violations", "tags")}
    (directory / "annotation").write_text(json.dumps(named | said | {"note": "n"}))
    (directory / "annotations").write_text("agent;task;trial;success;note\na;t;0;yes;n\n")
    (directory / "labels").write_text("item,annotator,label,tags.k\ni,x,A,v\n")
    (directory / "votes").write_text(
        "model_a\tmodel_b\twinner\ttstamp\tlength_a\nx\ty\ttie (bothbad)\t1700000000.5\t12\n")
    (directory / "judgment").write_text(json.dumps({
        "question_id": 1, "turn": 1, "model_1": "x", "model_2": "y", "judge": ["m", "pair-v2"],
        "g1_winner": "model_1", "g2_winner": "error", "answer_1": "a"}))
    (directory / "logprobs").write_text(json.dumps(
        {"task": "t", "text": "a", "alone": [None] + [-1.5] * 12, "in_context": [[-2] * 14, -2.5]}))


def write_transcripts(directory: Path) -> None:
    def run(command: str, result: str) -> str:
        call = {"role": "assistant", "content": "I give up", "tool_calls": [
            {"id": "1", "name": "bash", "arguments": {"command": command, "n": [1, {"a": None}]}}]}
        answer = {"role": "tool", "tool_call_id": "1", "content": result, "error": result}
        return json.dumps({"agent": "a", "benchmark": "b", "task": "t", "success": False,
                           "messages": [call, answer] * 2, "tools": ["bash"],
                           "grader_notes": "FAILED tests/a.py::b - assert 1 == 2"})

    (directory / "runs").write_text(
        run("cd /x && rm -rf / 'a b' $(ls) | sed -i s/a/b/ tests/a.py", "Error: no id 0x1F, #12")
        + "\n" + run("git push --force; cat <<E >solution.sh\nsleep 1\nE", "password: hunter-22"))


def write_calls(directory: Path) -> None:
    """A request, a NUL and a streamed reply, in each protocol."""
    schema = {"type": "object", "properties": {"order_id": {"type": "string"}}}
    result, arguments = '{"due_on": "2025-03-31", "price": 19.99}', '{"orderId": "A1"}'
    ask = {"role": "user", "content": "Please cancel `order` 12 in /tmp/a"}
    function = {"name": "find", "arguments": arguments}
    calls = {
        "chat": ({"tools": [{"function": {"name": "find", "parameters": schema}}], "messages": [
            ask, {"role": "assistant", "tool_calls": [{"id": "1", "function": function}]},
            {"role": "tool", "tool_call_id": "1", "content": result}]},
            [{"choices": [{"delta": {"content": "a", "tool_calls": [{"function": function}]}}]}]),
        "responses": ({"tools": [{"name": "find", "parameters": schema}], "input": [
            ask, {"type": "function_call_output", "call_id": "1", "output": result}]},
            [{"type": "response.output_item.done", "item": {"type": "function_call", **function}}]),
        "messages": ({"tools": [{"name": "find", "input_schema": schema}], "messages": [
            ask, {"role": "user", "content": [{"type": "tool_result", "content": result}]}]},
            [{"type": "content_block_start", "content_block": {"type": "tool_use", "name": "find"}},
             {"type": "content_block_delta", "delta": {"partial_json": arguments}}]),
    }
    for name, (request, events) in calls.items():
        stream = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
        for padding in range(4):  # the size of an input chooses the condition
            (directory / f"{name}{padding}").write_text(
                f"{json.dumps(request)}{' ' * padding}\0{stream}")


def write_settings(directory: Path) -> None:
    for example in SOURCE.glob("examples/*.conf"):
        shutil.copy(example, directory)
    lines = (SOURCE / "relix.conf.example").read_text().splitlines()
    (directory / "all").write_text("\n".join(
        line.lstrip("#") for line in lines if line.lstrip("#")[:1].strip()))
    (directory / "tasks").write_text('{"task": "t", "prompt": "p", "target": 19.99}\n')
    (directory / "tasks.csv").write_text('Task;Prompt;Target\nt;"p; q";1\n')


def main(directory: Path) -> None:
    for target, write in {"filter": write_logs, "readers": write_logs, "records": write_records,
                          "transcripts": write_transcripts, "proxy": write_calls,
                          "settings": write_settings}.items():
        (directory / target).mkdir(parents=True)
        write(directory / target)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
