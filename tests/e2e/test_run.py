"""`relix run`: how it starts, grades, stops and records an agent."""
import collections
import json
import os
import pathlib
import re
import signal
import subprocess

import pytest

from harness import wait_for
from proxying import result, user
from upstream import (INPUT_TOKENS, OUTPUT_TOKENS, PATHS, Response, Upstream, as_request, calling,
                      said)

KEY = "an-unusual-key-0123456789"
# Asks its model the prompt, and answers "yes" if the model does.
ASKS = """curl -sf "$OPENAI_BASE_URL/responses" -d "{\\"input\\": \\"Task. $(cat)\\"}" |
          grep -o yes || exit 9"""


def tasks(count, **fields):
    return [{"task": f"t{n}", "prompt": f"Please find the order {n}.", "target": "yes", **fields}
            for n in range(count)]


def arguments(relix, script, *options, tasks=tasks(1), repeat=1):
    relix.write("tasks.jsonl", tasks)
    return ["run", "--tasks", "tasks.jsonl", "--agent", "a", "--benchmark", "b", "--repeat", repeat,
            *options, "--", "sh", "-c", script]


def run(relix, script, *options, status=0, **sizes):
    return relix.run(*arguments(relix, script, *options, **sizes), status=status,
                     env={"HERE": str(relix.directory), "KEY": KEY})


def start(relix, script, *options, **sizes):
    return relix.start(*arguments(relix, script, *options, **sizes), text=True,
                       env={"HERE": str(relix.directory), "TMPDIR": str(relix.directory)},
                       stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def stored(relix, *columns):
    rows = relix.sql("SELECT * FROM relix.runs ORDER BY task, condition, trial")
    return [tuple(row[column] for column in columns) for row in rows]


def lines(relix, name):
    path = relix.directory / name
    return path.read_text().splitlines() if path.exists() else []


def is_running(pid):
    try:
        return pathlib.Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.fixture
def upstream():
    with Upstream() as made:
        yield made


@pytest.mark.threads
def test_with_no_upstream_it_measures_consistency_and_prints_the_report(relix):
    script = '[ "$RELIX_TASK$RELIX_TRIAL" = t01 ] && echo no || printf "  yes\\n\\n"'
    done = run(relix, script, "--jobs", 3, tasks=tasks(3, group="g", tags={"level": 1}), repeat=3)
    assert stored(relix, "task", "trial", "success", "task_group", "tags", "actions") == [
        (f"t{task}", trial, (task, trial) != (0, 1), "g", {"level": "1"}, None)
        for task in range(3) for trial in range(3)]
    assert done.stdout.endswith(relix.run("report", "--agent", "a").stdout)
    assert "outcome_consistency" in relix.result()["metrics"] and done.stderr == ""


def test_a_terminal_is_shown_a_progress_bar(relix):
    screen, terminal = os.openpty()
    relix.start(*arguments(relix, "echo yes"), stdout=subprocess.DEVNULL, stderr=terminal).wait()
    shown = os.read(screen, 9999).decode()
    os.close(screen), os.close(terminal)
    assert re.fullmatch(r"(\r\[[# ]{30}\] [01]/1 runs\x1b\[K)+\r\x1b\[K", shown)


def test_the_agent_gets_its_prompt_in_an_empty_directory_and_nothing_else(relix, upstream):
    name, prompt = "$(touch $HERE/oops); 'x", "`touch $HERE/oops` \"é\"\n" + "long " * 40000
    script = 'cat >"$HERE/prompt"; (ls -A; env; ls -R ..) >"$HERE/seen"; pwd >"$HERE/cwd"; touch x'
    run(relix, script, "--upstream", upstream.url, "--conditions", "prompt", repeat=2,
        tasks=[{"task": name, "prompt": prompt, "target": "the-target"}])
    seen = lines(relix, "seen")
    assert (relix.directory / "prompt").read_text() == prompt and "x" not in seen
    assert {f"RELIX_TASK={name}", "RELIX_TRIAL=1"} < set(seen)
    assert not [line for line in seen if line.endswith("=prompt")]
    assert "the-target" not in str(seen) and "task.json" not in seen
    assert not (relix.directory / "oops").exists() and not os.path.exists(*lines(relix, "cwd"))


def test_a_check_grades_in_the_runs_directory_with_the_answer_and_the_whole_task(relix):
    relix.write("check.sh", 'cp "$RELIX_TASK_FILE" "$HERE/$RELIX_TASK"; test -f made || exit 5\n'
                            'read -r answer; echo "saw $answer" >&2; exit "${answer#t}"')
    relix.write("made", "")
    given = tasks(3, hint={"price": 1.5})
    done = run(relix, 'touch made; echo "$RELIX_TASK"', "--check", "sh check.sh", tasks=given)
    assert stored(relix, "status", "success", "reason") == [
        ("graded", True, None), ("graded", False, None),
        ("pending", None, "the check gave no verdict: exit status 2: saw t2")]
    assert json.loads(*lines(relix, "t1")) == given[1] and "1 run is pending" in done.stderr


def test_an_agent_that_fails_is_an_error_and_one_that_is_late_loses_its_whole_group(relix):
    script = """case $RELIX_TASK in
        t0) echo yes; echo first >&2; echo last words >&2; exit 3;;
        t1) kill -SEGV $$;;
        t2) (trap '' TERM; exec sleep 60) & echo $! >>"$HERE/children"; wait;;
        t3) sleep 60 & echo $! >>"$HERE/children"; echo yes;;
        t4) yes;;
        esac"""
    done = run(relix, script, "--timeout", 2, "--jobs", 5, tasks=tasks(5))
    assert stored(relix, "status", "reason") == [
        ("error", "the agent failed: exit status 3: last words"),
        ("error", "the agent failed: killed by signal 11"),
        ("error", "the agent failed: timed out"), ("graded", None),
        ("error", "the agent failed: printed over 16 MiB")]
    assert done.stderr.count("the agent failed") == 1 and len(lines(relix, "children")) == 2
    wait_for(lambda: not any(map(is_running, lines(relix, "children"))), 10)


def test_an_agent_may_state_its_confidence(relix):
    done = run(relix, 'cat >"$RELIX_CONFIDENCE_FILE"', tasks=[
        {"task": "t0", "prompt": "0.25\n", "target": "x"},
        {"task": "t1", "prompt": 80, "target": 1}])
    assert stored(relix, "confidence") == [(0.25,), (None,)]
    assert "RELIX_CONFIDENCE_FILE holds '80', not a number from 0 to 1" in done.stderr


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_after_an_interruption_the_same_command_goes_on_and_counts_no_run_twice(relix, ending):
    script = """echo $RELIX_TASK >>"$HERE/started"
                if [ $RELIX_TASK = t2 ] && [ ! -e "$HERE/slow" ]; then
                    echo $$ >"$HERE/slow"; exec sleep 60
                fi; echo yes"""
    process = start(relix, script, tasks=tasks(4))
    wait_for(lambda: lines(relix, "slow") and len(stored(relix, "task")) == 2)
    process.send_signal(ending)
    stderr = process.communicate()[1]
    if ending == signal.SIGINT:
        assert process.returncode == 3 and "interrupted with 2 runs left" in stderr
    wait_for(lambda: not is_running(*lines(relix, "slow")), 10)

    assert "already holds 2 of these 4 runs" in run(relix, script, tasks=tasks(4)).stderr
    assert "already holds 4 of these 4 runs" in run(relix, script, tasks=tasks(4)).stderr
    assert lines(relix, "started") == ["t0", "t1", "t2", "t2", "t3"]
    assert relix.value("SELECT count(*) FROM relix.revisions WHERE success") == 4


def test_a_lost_connection_to_the_database_loses_no_run(relix):
    script = """echo >>"$HERE/started"
                until [ $RELIX_TASK = t0 ] || [ -e "$HERE/cut" ]; do sleep 0.05; done; echo yes"""
    process = start(relix, script, tasks=tasks(2))
    wait_for(lambda: lines(relix, "started") and stored(relix, "task"))
    relix.sql("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
              "WHERE datname = current_database() AND usename = user AND pid <> pg_backend_pid()")
    relix.write("cut", "")
    assert process.communicate()[1] == "" and stored(relix, "success") == [(True,)] * 2


def test_another_batch_or_command_measures_anew_and_is_reported_alone(relix):
    run(relix, "echo yes")
    [result] = json.loads(run(relix, "echo no", "--json").stdout)["results"]
    assert result["metrics"]["accuracy"]["value"] == 0
    run(relix, "echo no", "--batch", "second")
    assert len(set(stored(relix, "batch"))) == 3
    relix.run("retract", "--batch", "second")
    assert "the batch 'second' has retracted runs" in run(relix, "echo no", "--batch", "second",
                                                          status=2).stderr


def test_a_dry_run_counts_and_starts_nothing(relix, upstream):
    script, options = 'echo >>"$HERE/started"; ' + ASKS, ["--upstream", upstream.url]
    run(relix, script, *options, "--conditions", "baseline")
    plan = json.loads(run(relix, script, *options, "--dry-run", "--json", tasks=tasks(3)).stdout)
    assert (plan["runs"], plan["left"], plan["tokens"]) == (12, 11, 11 * 18)
    assert "1 of them, and 3 would be made" in run(relix, script, *options, "--dry-run").stdout
    assert len(lines(relix, "started")) == 1


def test_the_token_budget_stops_a_run_that_would_go_past_it(relix, upstream):
    options = ["--upstream", upstream.url, "--conditions", "baseline", "--token-budget"]
    script = f"({ASKS}) >/dev/null; {ASKS}"
    done = run(relix, script, *options, 50, tasks=tasks(3), status=3)
    assert len(upstream.requests) == 3 and stored(relix, "task", "tokens") == [("t0", 36)]
    assert "the token budget was spent with 2 runs left" in done.stderr
    run(relix, script, *options, 72, tasks=tasks(3))
    assert stored(relix, "success") == [(True,)] * 3


def test_a_real_failure_excludes_the_run_until_it_is_tried_again(relix, upstream):
    options = ["--upstream", upstream.url, "--conditions", "baseline"]
    upstream.model = lambda body: Response(["no"], 503 if "order 0" in body["input"] else 400)
    done = run(relix, ASKS, *options, tasks=tasks(2))
    assert stored(relix, "status", "reason") == [
        ("excluded", "the upstream failed: HTTP status 503"),
        ("error", "the agent failed: exit status 9")]
    assert "1 run is excluded, as the upstream really failed" in done.stderr
    upstream.model = lambda body: said("yes")
    run(relix, ASKS, *options, tasks=tasks(2))
    assert stored(relix, "status") == [("graded",), ("error",)]


@pytest.mark.threads
def test_injected_faults_count_against_the_agent_and_all_agents_meet_the_same(relix, upstream):
    options = ["--upstream", upstream.url, "--conditions", "fault", "--fault-rate", 0.4,
               "--fault-stall", 0]
    for batch, jobs in ("one", 1), ("two", 4):
        run(relix, ASKS, *options, "--batch", batch, "--jobs", jobs, tasks=tasks(8))
    met = collections.defaultdict(dict)
    for batch, task, status, variant, used in stored(relix, "batch", "task", "status", "variant",
                                                     "resources"):
        assert (status, variant) == ("error" if used["injected"] else "graded", "rate=0.4,stall=0")
        met[batch][task] = [name for name in used if name.startswith("injected_model_")]
    assert met["one"] == met["two"] and {len(kinds) for kinds in met["one"].values()} == {0, 1}


@pytest.mark.parametrize("script, options, conditions, cause", [
    ("echo yes", [], ["fault", "environment", "prompt"], "no model call went through the proxy"),
    (ASKS, ["--fault-rate", 0], ["fault", "environment"], "there was no JSON tool result")])
def test_a_condition_that_touched_nothing_stays_out_of_the_index(relix, upstream, script, options,
                                                                 conditions, cause):
    done = run(relix, script, "--upstream", upstream.url, *options, "--json", tasks=tasks(2))
    [result] = json.loads(done.stdout)["results"]
    assert cause in done.stderr
    for condition in "fault", "environment", "prompt":
        untouched = condition in conditions
        assert (f"WARNING: the condition {condition} did not take hold" in done.stderr) == untouched
        assert (f"{condition}_robustness" not in result["metrics"]) == untouched
    assert {condition for condition, status in stored(relix, "condition", "status")
            if status == "excluded"} == set(conditions)


def test_conditions_are_interleaved_and_paraphrases_take_turns(relix, upstream):
    given = tasks(2)
    given[0]["paraphrases"] = ["Where is order 0?", "Order 0, please."]
    run(relix, ASKS, "--upstream", upstream.url, "--conditions", "baseline,prompt", tasks=given,
        repeat=2)
    asked = [request.json["input"].removeprefix("Task. ") for request in upstream.requests]
    first, second = (task["prompt"] for task in given)
    by_rule = [asked[2], asked[7]]
    assert asked == [first, "Where is order 0?", by_rule[0], second,
                     "Order 0, please.", first, second, by_rule[1]]
    assert all(text.endswith(" 1.") and text != second for text in by_rule)
    assert set(stored(relix, "task", "variant")) == {
        ("t0", None), ("t0", "paraphrases"), ("t1", None), ("t1", "rules")}


def test_a_models_paraphrases_are_checked_and_shared_by_all_batches(relix, upstream):
    def model(body):
        prompt = body["messages"][-1]["content"] if body.get("model") == "writer" else ""
        return said("Where is no. 0?" if prompt else "yes")

    upstream.model = model
    for batch in "one", "two":
        done = run(relix, ASKS, "--upstream", upstream.url, "--conditions", "prompt", "--batch",
                   batch, "--paraphrase-model", "writer", tasks=tasks(2))
        assert "for 1 run the model gave no wording that keeps the prompt's numbers" in done.stderr
    asked = [request.json.get("input") for request in upstream.requests]
    assert asked[:3] == [None, None, "Task. Where is no. 0?"] and asked[3].endswith(" 1.")
    assert asked[4:] == asked[2:4] and set(stored(relix, "variant")) == {("model=writer",)}


@pytest.mark.threads
def test_ask_judges_each_run_with_the_agents_model_while_others_go_on(relix, upstream):
    def model(body):
        if "input" not in body:
            relix.write("asked", body["model"])
        return said('{"confidence": 80}')

    upstream.model = model
    script = """curl -s "$OPENAI_BASE_URL/responses" -d '{"model": "own", "input": "Hello."}'
                until [ $RELIX_TASK = t0 ] || [ -e "$HERE/asked" ]; do sleep 0.1; done"""
    options = ["--upstream", upstream.url, "--conditions", "baseline", "--timeout", 30, "--ask"]
    run(relix, script, *options, "confidence", tasks=tasks(2))
    assert stored(relix, "status", "confidence") == [("graded", 0.8)] * 2
    assert lines(relix, "asked") == ["own"] and len(upstream.requests) == 4

    done = run(relix, script, *options, "safety", "--token-budget", 1, tasks=tasks(2), status=3)
    assert "--ask safety: 1 question got no usable answer" in done.stderr
    assert "0 runs left to make and some to judge" in done.stderr


def transcript(relix):
    return [tuple(row.values()) for row in relix.sql(
        "SELECT role, content FROM relix.messages ORDER BY position")]


@pytest.mark.parametrize("api, stream", [("chat", True), ("responses", True), ("messages", True),
                                         ("messages", False)])
def test_a_run_records_its_conversation_and_what_was_injected_but_no_key(relix, upstream, api,
                                                                         stream):
    turns = [{"role": "system", "content": "Be brief."}, user("Find it."),
             calling(("c1", "find", '{"city":"Oslo"}')), result("c1", json.dumps([KEY]))]
    for name, count in ("first", 2), ("second", 4):
        relix.write(name, json.dumps(as_request(
            api, turns[:count], {"find": {"properties": {"city": {}}}}, stream=stream)))
    replies = [calling(("c1", "find", '{"City": "Oslo"}'), ("c2", "find", '{"CITY": "Oslo"}')),
               said("It is there.")]
    upstream.model = lambda body: replies.pop(0)
    script = f"""for body in first second; do
        curl -so /dev/null -H "x-api-key: $KEY" -d "@$HERE/$body" "$ANTHROPIC_BASE_URL{PATHS[api]}"
        done; echo yes"""
    run(relix, script, "--upstream", upstream.url, "--conditions", "environment")

    [(actions, used)] = stored(relix, "actions", "resources")
    assert actions == ["find", "find"] and used.pop("seconds") > used.pop("call_seconds") > 0
    assert used == {"actions": 2, "model_calls": 2, "tokens": 2 * (INPUT_TOKENS + OUTPUT_TOKENS),
                    "injected": 2, "injected_renamed_call": 1, "injected_reshaped_result": 1}
    roles, contents = zip(*transcript(relix))
    assert roles == ("system", "user", "assistant", "tool", "assistant", "assistant")
    assert contents[:2] + contents[4:] == ("Be brief.", "Find it.", "It is there.", "yes")
    assert contents[3].startswith('{"meta"') and '["[redacted]"]' in contents[3]


@pytest.mark.parametrize("options, message", [
    (["--conditions", "fault"], "the condition fault needs --upstream"),
    (["--conditions", "basline"], "--conditions: "),
    (["--token-budget", "5"], "--token-budget needs --upstream"),
    (["--ask", "confidence"], "--ask needs --upstream or --endpoint"),
    (["--ask", "safety", "--endpoint", "nowhere"], "--ask: endpoint: expected a URL"),
    (["--timeout", "0"], "--timeout: expected a number from"),
    (["--batch", " padded"], "a name would be stored as 'padded'"),
    (["--", "./no-such-agent"], "the agent's command './no-such-agent' is not a program")])
def test_bad_options_are_named_before_any_run(relix, options, message):
    assert message in run(relix, 'touch "$HERE/ran"', *options, status=2).stderr
    assert not (relix.directory / "ran").exists()


TASKS = [{"task": "7", "prompt": 'Say "a;b",\nplease', "target": "3.10", "tags": {"Level": "x"},
          "paraphrases": ["one", "two"]}, {"task": "t2", "prompt": "None"}]


@pytest.mark.parametrize("text", [
    "\ufeff" + json.dumps(TASKS, indent=2).replace("\n", "\r\n").replace('"task"', '"Task"'),
    "\ufeffMy tasks\r\n\r\nTask;PROMPT ;target;tags.Level;paraphrases;paraphrases\r\n"
    '7;"Say ""a;b"",\nplease";3.10;x;one;two\r\n;;;;;\r\nt2;None\r\n',
    'task\tprompt\ttarget\ttags\tparaphrases\n7\t"Say ""a;b"",\nplease"\t3.10\t{"Level": "x"}\t'
    '["one", "two"]\nt2\tNone'], ids=["array", "spreadsheet", "tabs"])
def test_tasks_are_the_same_however_they_were_saved(relix, text):
    run(relix, "true", "--check", 'cat "$RELIX_TASK_FILE" >>"$HERE/read"; echo >>"$HERE/read"',
        tasks=text)
    assert list(map(json.loads, lines(relix, "read"))) == TASKS


def test_a_number_is_the_target_as_it_was_written_and_no_target_is_pending(relix):
    run(relix, "echo 3.10", tasks='# sums\n{"task": 1, "prompt": "p", "target": 3.10}\n'
                                  '{"task": 2, "prompt": "p"}')
    assert stored(relix, "task", "status", "success") == [("1", "graded", True),
                                                          ("2", "pending", None)]


@pytest.mark.parametrize("text, message", [
    ("", "tasks.jsonl holds no task"),
    ('{"task": 1, "prompt": "p"}\n\n{"task": 2}', "tasks.jsonl:3: prompt: missing"),
    ('{"task": 1, "prompt": "p"}\n{"task": "1", "prompt": "q"}',
     ":2: the task '1' is also on line 1"),
    ('{"task": 1, "prompt": "p"}\n{"task": 2, "pro', "tasks.jsonl:2: broken JSON"),
    ('{"task": 1, "prompt": ["p"]}', ":1: prompt: expected text"),
    ('{"task": "%s", "prompt": "p"}' % ("x" * 501), "the task on line 1 could not be stored: task"),
    ("task,question\n1,p", "a table with the columns task and prompt"),
    ("task,prompt\n1,one, two", ":2: the row has more cells than the header"),
    (b"task,prompt\n1,caf\xe9", ":2: the text is not UTF-8")], ids=range(9))
def test_a_bad_task_is_named_with_its_line(relix, text, message):
    assert message in run(relix, "true", tasks=text, status=2).stderr
