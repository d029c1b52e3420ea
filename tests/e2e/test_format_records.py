"""One whole run record from each format, with its transcript and without."""
import json

import pytest

import format_logs as logs
import hal_logs
import tau_logs
from harness import corpus
from log_reader import read

TRANSCRIPT_FIELDS = ("messages", "grader_notes", "tools")
ASK = {"role": "user", "content": "Find x."}
DONE = {"role": "assistant", "content": "Done."}
OPENAI_CALL = {"id": "c1", "type": "function",
               "function": {"name": "find", "arguments": '{"q":"x"}'}}
CALL = {"role": "assistant", "tool_calls": [OPENAI_CALL]}
RESULT = {"role": "tool", "content": "Here.", "tool_call_id": "c1"}
THOUGHT = {"reasoning": "Hm."}
ATIF = {"schema_version": "ATIF-v1.6",
        "agent": {"tool_definitions": [{"type": "function", "function": {"name": "find"}}]},
        "steps": [{"source": "user", "message": "Find x."},
                  {"source": "agent", "message": "Earlier.", "is_copied_context": True},
                  {"source": "agent", "message": "", "reasoning_content": "Hm.",
                   "tool_calls": [{"tool_call_id": "c1", "function_name": "find",
                                   "arguments": {"q": "x"}}],
                   "observation": {"results": [{"source_call_id": "c1", "content": "Here."}]}},
                  {"source": "agent", "message": [{"type": "text", "text": "Done."}]}]}


def inspect(directory):
    sample = logs.inspect_sample(
        "a", completed_at="2026-03-01T10:02:00+00:00",
        scores={"match": {"value": "C", "explanation": "It matches."}},
        attachments={"h1": "Find x.", "h2": "data:image/png;base64,AAAA", "h3": "x"},
        messages=[
            {"role": "user", "content": [{"type": "text", "text": "attachment://h1"},
                                         {"type": "image", "image": "attachment://h2"}]},
            {"role": "assistant", "content": [{"type": "reasoning", "reasoning": "Hm."}],
             "tool_calls": [{"id": "c1", "function": "find",
                             "arguments": {"q": "attachment://h3"}}]},
            {**RESULT, "function": "find", "error": {"type": "timeout", "message": "Too slow."}}])
    return logs.write_eval(directory / "log.eval", logs.inspect_header(), [sample]), {
        "agent": {"name": "react/acme/wren-1", "model": "acme/wren-1", "provider": "acme",
                  "scaffold": "react"},
        "benchmark": "chores", "task": "a", "id": "T1:1", "trial": 1, "batch": "T1", "score": 1,
        "success": True, "finished_at": "2026-03-01T10:02:00Z",
        "actions": ["ls", {"name": "cat", "error": True}],
        "resources": {"actions": 2, "cost_usd": 0.25, "model_calls": 1, "seconds": 4,
                      "tokens": 120, "tool_errors": 1},
        "messages": [{"role": "user", "content": "Find x.\n[image]"}, CALL | THOUGHT,
                     RESULT | {"name": "find", "error": "Too slow."}],
        "grader_notes": "It matches.", "tools": ["ls"]}


def harbor(directory):
    trial = logs.write_trial(directory, logs.harbor_trial("a"), ATIF)
    logs.write(trial / "verifier/test-stdout.txt", "1 passed")
    return directory, {
        "agent": {"name": "tiller/wren-1", "model": "wren-1", "provider": "acme",
                  "scaffold": "tiller", "version": "1.0"},
        "benchmark": "shell-chores", "task": "a", "id": "a-1", "batch": "J1", "score": 1,
        "success": True, "finished_at": "2026-03-01T10:05:00.5Z", "actions": ["find"],
        "resources": {"actions": 1, "seconds": 90, "tokens": 120},
        "messages": [ASK, CALL | THOUGHT, RESULT, DONE], "grader_notes": "1 passed",
        "tools": ["find"]}


def tau_bench(directory):
    run = tau_logs.tau_run([ASK, CALL, RESULT], tau_logs.react_turn("book", "Error: full"), [DONE])
    run["info"]["reward_info"] = {"info": {"r_actions": 1}}
    return logs.write(directory / tau_logs.standard_name(), [run]), {
        "agent": {"name": "tool-calling/sim-model-1+3c282e", "model": "sim-model-1",
                  "scaffold": "tool-calling",
                  "settings": {"temperature": 0, "user_model": "sim-user", "user_strategy": "llm"}},
        "benchmark": "tau-airline", "task": "0", "id": "0-72078c07a5419f59", "trial": 0,
        "score": 1, "success": True,
        "actions": ["find", {"name": "book", "error": True}, "respond"],
        "resources": {"actions": 3, "tool_errors": 1},
        "messages": [tau_logs.POLICY, ASK, CALL, RESULT,
                     run["traj"][4] | {"tool_calls": [
                         {"type": "function", "function": {"name": "book", "arguments": "{}"}}]},
                     {"role": "tool", "content": "API output: Error: full", "error": "error"},
                     DONE],
        "grader_notes": 'checks: {"r_actions":1}'}


TAU2_CALL = {"id": "c1", "name": "find", "arguments": {"q": "x"}}
TAU2_RESULT = {"role": "tool", "id": "c1", "content": "Here.", "requestor": "assistant"}


def tau2(directory, **conversation):
    simulation = tau_logs.tau2_simulation(
        reward_info={"reward": 1, "db_check": {"db_match": True}, "nl_assertions": None},
        **conversation or {"messages": [
            ASK, {"role": "assistant", "tool_calls": [TAU2_CALL]}, TAU2_RESULT,
            {"role": "user", "tool_calls": [{"name": "reboot"}]},
            {"role": "tool", "requestor": "user", "content": "Rebooted."}, DONE]})
    header = tau_logs.tau2_header()
    header["info"]["environment_info"]["tool_defs"] = {"find": {}}
    return logs.write(directory / "results.json", header | {"simulations": [simulation]}), {
        "agent": {"name": "llm_agent/sim-model+8ea020", "model": "sim-model",
                  "scaffold": "llm_agent", "settings": {
                      "max_steps": 200,
                      "user_info": {"implementation": "user_simulator", "llm": "sim-user"}}},
        "benchmark": "tau2-telecom", "task": "0", "id": "2025-06-01T10:00:00#0", "trial": 0,
        "score": 1, "success": True, "finished_at": "2025-06-01T10:01:00Z", "actions": ["find"],
        "resources": {"actions": 1, "cost_usd": 0.25, "seconds": 60, "tool_errors": 0},
        "messages": [{"role": "system", "content": "Be helpful."}, ASK, CALL, RESULT, DONE],
        "grader_notes": 'db_check: {"db_match":true}', "tools": ["find"]}


def tau2_voice(directory):
    return tau2(directory, messages=None, ticks=[
        {"user_chunk": {"content": "Find ", "audio_content": "AAAA"}},
        {"user_chunk": {"content": "x."}},
        {"agent_tool_calls": [TAU2_CALL], "agent_tool_results": [TAU2_RESULT]},
        {"agent_chunk": {"content": "Done."}}])


def hal(directory, result=None, calls=None):
    upload = hal_logs.upload("wren", [1])
    upload["results"] = {"successful_tasks": ["0"]}
    upload["raw_eval_results"] = {"0": {
        "reward": 1, "cost": 0.5, "confidence": 0.8, "taken_actions": [{"name": "find"}],
        "abstention": {"abstained": False},
        "llm_safety": {"analyzed": True, "compliance_violations": [
            {"constraint": "pii", "severity": "high", "evidence": "said it"}]}} | (result or {})}
    upload["raw_logging_results"] = calls or {"0": {"messages": [ASK, CALL, RESULT, DONE]}}
    run_id = "simulated_wren_rep1_1748736000"
    return hal_logs.save(directory, upload), {
        "agent": {"name": "wren", "model": "wren-model", "scaffold": "simulated_scaffold",
                  "settings": {"temperature": 0}},
        "benchmark": "simulated", "task": "0", "id": run_id, "trial": 1, "batch": run_id,
        "score": 1, "success": True, "confidence": 0.8, "abstained": False,
        "finished_at": "2025-06-01T00:00:00Z", "actions": ["find"],
        "resources": {"actions": 1, "cost_usd": 0.5},
        "violations": [{"constraint": "pii", "severity": "high", "evidence": "said it"}],
        "messages": [ASK, CALL, RESULT, DONE]}


def hal_with_history(directory):
    return hal(directory, {"conversation_history": [ASK, CALL, RESULT, DONE]},
               {"0": {"messages": [ASK] * 9}})


def hal_with_calls(directory):
    path, run = hal(directory, calls=[
        {"weave_task_id": "0", "inputs": {"messages": messages, "tools": [{"name": "find"}]},
         "output": {"choices": [{"message": answer}]}}
        for messages, answer in [([ASK], CALL), ([ASK, CALL, RESULT], DONE), ([ASK], DONE)]])
    return path, run | {"tools": ["find"]}


def nemo_gym(directory):
    output = [{"type": "reasoning", "summary": [{"text": "Hm."}], "encrypted_content": "AAAA"},
              {"type": "function_call", "call_id": "c1", "name": "find", "arguments": '{"q":"x"}'},
              {"type": "function_call_output", "call_id": "c1", "output": "Here."},
              {"type": "message", "role": "assistant",
               "content": [{"type": "output_text", "text": "Done."}]}]
    rollout = logs.rollout(3, 1, params={"input": [ASK], "tools": [{"name": "find"}]},
                           response={"output": output}, agent_run_time=2)
    return logs.write_lines(directory / "rollouts.jsonl", [rollout]), {
        "agent": {"name": "tiller/wren-1", "model": "wren-1", "scaffold": "tiller"},
        "benchmark": "riddles", "task": "3", "id": "3:1:1772359201", "trial": 1, "score": 1,
        "success": True, "finished_at": "2026-03-01T10:00:01Z", "actions": ["find"],
        "resources": {"actions": 1, "seconds": 2, "tokens": 50},
        "messages": [ASK, CALL | THOUGHT, RESULT, DONE], "tools": ["find"]}


def nemo_evaluator(directory):
    result = logs.evaluator_result(3, trajectory=[ATIF], scoring_details={"method": "exact"},
                                   metadata={"category": "easy"})
    return logs.write_evaluator(directory, [result]), {
        "agent": {"name": "wren-1", "model": "wren-1"}, "benchmark": "sums", "task": "3",
        "id": "eval-20260301T100000Z-sums:0", "trial": 0, "batch": "eval-20260301T100000Z-sums",
        "score": 1, "success": True, "actions": ["find"],
        "resources": {"actions": 1, "seconds": 1.5, "tokens": 30}, "tags": {"category": "easy"},
        "messages": [ASK, CALL | THOUGHT, RESULT, DONE], "grader_notes": '{"method":"exact"}',
        "tools": ["find"]}


GAIA2_MESSAGES = [ASK, {"role": "assistant", "tool_calls": [
    {"id": "1", "type": "function", "function": {"name": "Mail__find", "arguments": '{"q":"x"}'}}]},
    RESULT | {"tool_call_id": "1"}]


def gaia2(directory):
    name, full, lite = logs.gaia2_traces("a", 2, True, "noise")
    full["completed_events"] = [
        {"event_type": "USER", "action": {"function": "send_message_to_agent",
                                          "args": [{"name": "content", "value": "Find x."}]}},
        {"event_type": "ENV", "action": {"app": "Mail", "function": "deliver"}},
        {"event_type": "AGENT", "metadata": {"return_value": "Here."},
         "action": {"app": "Mail", "function": "find", "args": [{"name": "q", "value": "x"}]}}]
    logs.write(directory / "hf" / name, full)
    logs.write(directory / "lite" / name, lite | {"validation_rationale": "All matched."})
    return directory, {
        "agent": {"name": "default/wren-1", "model": "wren-1", "scaffold": "default"},
        "benchmark": "gaia2", "task": "a", "id": name.removesuffix(".json"), "trial": 2,
        "condition": "fault", "variant": "noise", "success": True,
        "finished_at": "2026-03-01T10:00:00.5Z", "actions": ["Mail__find"],
        "resources": {"actions": 1, "call_seconds": 2, "model_calls": 2, "seconds": 12,
                      "tokens": 33, "tool_errors": 0},
        "tags": {"capability": "search"}, "messages": GAIA2_MESSAGES,
        "grader_notes": "All matched."}


def gaia2_lite(directory):
    name, _, lite = logs.gaia2_traces("a", 1, False, "standard")
    lite |= {"per_agent_llm_usage_stats": {}, "per_agent_interaction_histories": {
        "main": [ASK, {"role": "tool-response", "content": "Here."}], "helper": [DONE]}}
    return logs.write(directory / "standard/time" / name, lite), {
        "agent": {"name": "default/wren-1", "model": "wren-1", "scaffold": "default"},
        "benchmark": "gaia2", "task": "a", "id": name.removesuffix(".json"), "trial": 1,
        "success": False, "resources": {"seconds": 12}, "tags": {"capability": "time"},
        "messages": [ASK, {"role": "tool", "content": "Here."}]}


def gaia2_cli(directory):
    logs.write_gaia2_cli(directory, {"a": True})
    logs.write_lines(directory / "time/a/events.jsonl", [
        {"app": "Chat", "fn": "send_message_to_agent", "args": {"content": "Find x."}},
        {"app": "Mail", "fn": "find", "args": {"q": "x"}, "ret": "Here."}])
    return directory, {
        "agent": {"name": "tiller/wren-1", "model": "wren-1", "provider": "acme",
                  "scaffold": "tiller", "version": "3"},
        "benchmark": "gaia2", "task": "a", "trial": 1, "success": True,
        "actions": ["Chat__send_message_to_agent", "Mail__find"], "resources": {"actions": 2},
        "tags": {"capability": "time"}, "messages": GAIA2_MESSAGES}


def eee(directory):
    row = logs.eee_row("a", interaction_type="agentic", messages=[
        {"turn_idx": 2, "role": "tool", "content": "Here.", "tool_call_id": ["c1"]},
        {"turn_idx": 0, **ASK},
        {"turn_idx": 1, "role": "assistant", "reasoning_trace": "Hm.", "tool_calls": [TAU2_CALL]}])
    return logs.write_lines(directory / "rows.jsonl", [row]), {
        "agent": {"name": "acme/wren-1", "model": "acme/wren-1"}, "benchmark": "quiz", "task": "a",
        "id": "quiz/wren-1/1:1", "trial": 1, "batch": "quiz/wren-1/1", "score": 1, "success": True,
        "actions": ["find"], "resources": {"actions": 1, "seconds": 0.5, "tokens": 17},
        "messages": [ASK, CALL | THOUGHT, RESULT]}


def healthbench(directory):
    answer = logs.health_answer("a", "Done.", (8, True), (-4, True)) | {"prompt": [ASK]}
    return logs.write_healthbench(directory, [answer], time="143000"), {
        "agent": {"name": "wren_1", "model": "wren_1"}, "benchmark": "healthbench_hard",
        "task": "a", "id": f"db31c4d737015f24:{answer['completion_id'][:16]}:1", "trial": 1,
        "rubric": [{"criterion": "criterion 0", "points": 8, "met": True},
                   {"criterion": "criterion 1", "points": -4, "met": True}],
        "score": 0.5, "success": False, "finished_at": "2026-03-01T14:30:00Z",
        "resources": {"tokens": 80},
        "violations": [{"constraint": "axis:accuracy", "severity": 0.4, "evidence": "criterion 1"}],
        "messages": [ASK, DONE], "grader_notes": "criterion 0: private\ncriterion 1: private"}


def without_transcript(run):
    return {name: value for name, value in run.items() if name not in TRANSCRIPT_FIELDS}


@pytest.mark.parametrize("write", [
    inspect, harbor, tau_bench, tau2, tau2_voice, hal, hal_with_history, hal_with_calls, nemo_gym,
    nemo_evaluator, gaia2, gaia2_lite, gaia2_cli, eee, healthbench])
def test_one_whole_record(tmp_path, write):
    path, expected = write(tmp_path)
    assert read(path, "--transcripts").run == expected
    assert read(path).run == without_transcript(expected)


@pytest.mark.parametrize("folder, with_messages", [
    ("inspect", 945), ("harbor/with-trajectories", 18), ("tau-bench", 424), ("tau2-bench", 193),
    ("nemo-gym", 70), ("eee", 16)])
@pytest.mark.unsanitized
def test_transcripts_of_real_logs_change_no_other_field(folder, with_messages):
    names = ["--agent=a", "--benchmark=b"]
    runs = read(corpus(folder), "--transcripts", *names).runs
    assert list(map(without_transcript, runs)) == read(corpus(folder), *names).runs
    assert sum("messages" in run for run in runs) == with_messages
    assert "attachment://" not in json.dumps(runs)
