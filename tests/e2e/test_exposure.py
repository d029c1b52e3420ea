"""`relix exposure`, and windows of task dates."""
import json
import subprocess

import pytest

import harness
from harness import corpus, record
from scripted_model import Raw, scripted_model

CUTOFF = "2024-08-01"


def runs(agent, solved, dated=False, **details):
    """Before the cut-off 30 easy and 10 hard tasks, and from it on 10 easy and 30 hard. `solved`
    has the share that succeeds in each of these four."""
    cells = [("2024-07-31", "easy", 30), ("2023-05-01", "hard", 10),
             (CUTOFF, "easy", 10), ("2025-01-01", "hard", 30)]
    return [record(f"{day}-{n}", 0, n < share * size, agent={"name": agent, **details},
                   tags={"difficulty": level}, **({"task_released": day} if dated else {}))
            for (day, level, size), share in zip(cells, solved) for n in range(size)]


@pytest.fixture(scope="module")
def farm(new_module_relix):
    """Only one agent's runs give the dates, and one task has none."""
    relix = new_module_relix()
    relix.ingest(runs("honest", [0.9, 0.1, 0.9, 0.1], dated=True, cutoff=CUTOFF) +
                 runs("trained", [1, 1, 0.9, 0.1]) + runs("old", [0.8, 0.1, 0.8, 0.1]) +
                 [record("undated", agent="trained")])
    relix.run("agent", "set", "trained", f"cutoff={CUTOFF}")
    return relix


def values(answer, *keys):
    return [answer[key] and round(answer[key]["value"], 6) for key in keys]


def test_livecodebench_gives_its_counted_figures(relix):
    relix.run("ingest", corpus("livecodebench"))
    result = relix.result("--tasks-since", CUTOFF)
    answer = relix.json("exposure", result["agent"], "--cutoff", CUTOFF)
    assert [(answer[key]["successes"], answer[key]["runs"]) for key in ("before", "after")] == [
        (457, 601), (145, 279)]
    for key in "value", "low", "high", "tasks":
        assert result["metrics"]["accuracy"][key] == pytest.approx(answer["after"][key])
    assert answer["difference"]["value"] == pytest.approx(457 / 601 - 145 / 279)


def test_harder_later_tasks_are_not_taken_for_exposure(farm):
    answer = farm.json("exposure", "honest")
    assert values(answer, "before", "after", "difference", "within_tag", "codec") == [
        0.7, 0.3, 0.4, 0, None]
    assert answer["difference"]["low"] > 0 and not answer["suggested_by_date"]
    assert "later tasks may simply be harder" in answer["notes"][0]
    assert farm.json("exposure", "honest", "--within=topic")["suggested_by_date"]


def test_exposure_shows_beyond_a_control_on_the_card_and_in_sql(farm):
    assert "the agent has no cut-off" in farm.run("exposure", "old", status=2).stderr
    farm.run("publish", "--site=site")
    before = [result["metrics"] for result in farm.index()["results"]]
    farm.run("agent", "set", "old", "cutoff=2023-04")
    answer = farm.json("exposure", "trained")
    assert values(answer, "difference", "within_tag", "against_controls") == [0.7, 0.5, 0.35]
    assert (answer["against_controls"]["agents"], answer["undated_tasks"]) == (["old"], 1)
    assert answer["suggested_by_date"] and "not proof" in answer["notes"][0]
    assert values(farm.json("exposure", "old"), "before", "after") == [None, 0.45]

    farm.run("publish", "--site=site")
    cards = farm.directory / "site/benchmarks/b/agents"
    published = json.loads((cards / "trained.json").read_text())["exposure"]
    assert {"agent": "trained", "benchmark": "b", **published} == answer
    assert "<b>+0.350</b>" in (cards / "trained.html").read_text().split('id="exposure"')[1]
    assert farm.value("""
        SELECT json_object_agg(concat_ws(' ', figure, level), round(value::numeric, 6))
        FROM relix.exposure WHERE agent = 'trained' AND figure NOT IN ('before', 'after')""") == {
        "difference": 0.7, "difference easy": 0.1, "difference hard": 0.9, "within_tag": 0.5,
        "against_controls": 0.35}
    assert [result["metrics"] for result in farm.index()["results"]] == before


def test_report_compare_and_gate_take_a_window_of_task_dates(farm):
    window = ["--tasks-since=2024-07-31", "--tasks-until=2024-08"]
    index = farm.index(*window)
    assert index["filters"] == {"tasks_since": "2024-07-31", "tasks_until": "2024-08-31"}
    assert {r["agent"]: (r["tasks"], r["metrics"]["accuracy"]["value"])
            for r in index["results"]} == {
        "honest": (40, 0.9), "trained": (40, 0.975), "old": (40, 0.8)}
    assert "Runs left out for having no task_released: 1." in index["benchmarks"][0]["adjustments"]

    gate = ["gate", "trained@latest", "--require=accuracy>=0.5"]
    farm.run(*gate, status=0)
    printed = " ".join(farm.run(*gate, "--tasks-since", CUTOFF, status=1).stdout.split())
    assert "40 of the 81 runs of trained; 1 is left out for having no task_released" in printed
    compare = ["compare", "honest", "trained", "--metric=accuracy"]
    assert farm.json(*compare)["verdict"] == "better"
    assert farm.json(*compare, "--tasks-since", CUTOFF)["verdict"] == "inconclusive"
    assert "expected a date" in farm.run("report", "--tasks-since=2024", status=2).stderr


def test_a_run_of_format_1_gets_its_date_and_stays_one_run(new_module_relix):
    relix = new_module_relix()
    subprocess.run(["pg_restore", "--no-owner", "--dbname", relix.db,
                    harness.SOURCE / "tests/dumps/schema-1.dump"], check=True)
    stored = [json.loads(line) for line in relix.run("export", "--format=runs").stdout.splitlines()]
    first = [run for run in stored if run["benchmark"] == stored[0]["benchmark"]]
    versions = relix.value("SELECT count(*) FROM relix.revisions")
    agent = relix.value("SELECT min(agent) FROM relix.runs WHERE benchmark = %s",
                        [stored[0]["benchmark"]])
    relix.run("agent", "set", agent, f"cutoff={CUTOFF}")
    relix.ingest(first)
    relix.index()

    receipt = relix.ingest([{**run, "task_released": "2024-01-05"} for run in first])
    assert (receipt["accepted"], receipt["revised"], receipt["duplicates"]) == (0, 0, len(first))
    assert relix.value("SELECT count(*) FROM relix.revisions") == versions
    assert relix.value("SELECT count(task_released) FROM relix.runs") == len(first)
    relix.index()
    assert relix.value("SELECT count(*) FROM relix.exposure WHERE figure = 'before'") > 0
    assert relix.run("exposure", agent, "--benchmark", stored[0]["benchmark"]).stdout.startswith(
        f"Exposure of {agent} (simulated) on")


def test_logged_log_probabilities_give_the_share_that_context_lowers(farm):
    """The context's own tokens, the text's first ten and its last would each turn the sign."""
    own = [None, *[-9] * 10, -1, -1, -9]
    lowered = [None, -0.1, -0.1, *[-0.1] * 10, -1, -1.5, -0.1]
    logged = [{"task": f"t{n}", "alone": own, "in_context": [lowered, lowered]} for n in range(17)]
    logged += [{"task": "means", "alone": -2, "in_context": [-1.5, -3]},
               {"task": "raised", "alone": -2, "in_context": -1},
               {"task": "equal", "alone": -0.1, "in_context": [-0.1] * 3},
               {"task": "short", "alone": own[:12], "in_context": own},
               {"task": "loss", "alone": 2.5, "in_context": 2}]
    path = farm.write("logprobs.jsonl", logged)
    done = farm.run("exposure", "honest", "--logprobs", path, "--json", status=1)
    codec = json.loads(done.stdout)["codec"]
    assert (codec["value"], codec["tasks"], codec["reading"]) == (0.9, 20, "high")
    assert ":22: alone: expected a log-probability" in done.stderr
    assert "left out 1 text of 12 tokens or fewer" in done.stderr

    farm.run("exposure", "honest", "--logprobs", path, status=1)
    farm.index()
    assert farm.value("SELECT value FROM relix.exposure WHERE figure = 'codec'") == 0.9
    assert farm.json("retract", "--source", path)["sources"] == 1
    farm.index()
    assert farm.sql("SELECT value FROM relix.exposure WHERE figure = 'codec'") == []


def echo(request):
    """A word is a token. Context helps with the word `new`, and disturbs any other."""
    prompt = request.body["prompt"]
    if prompt.endswith("huge"):
        return Raw(400, {"error": {"message": "over the context length"}})
    step = 0 if "\n\n" not in prompt else 0.5 if prompt.endswith("new") else -0.5
    logprobs = [None] + [-2 + step] * (len(prompt.split()) - 1) + [-50]
    return Raw(200, {"choices": [{"logprobs": {"token_logprobs": logprobs}}],
                     "usage": {"completion_tokens": 1}})


def test_a_completions_endpoint_is_asked_six_times_for_each_text(relix):
    endings = ["new"] * 18 + ["old"] * 2 + ["huge"]
    texts = [f"{n} {'word ' * (12 + n)}{ending}" for n, ending in enumerate(endings)]
    path = relix.write("tasks.jsonl", [{"task": n, "prompt": text} for n, text in enumerate(texts)])
    ask = ["exposure", "bare", "--texts", path, "--model=m", "--endpoint"]
    with scripted_model(echo) as model:
        done = relix.run(*ask, model.url, status=1)
    assert "task 20: HTTP 400" in done.stderr and "does not clear" in " ".join(done.stdout.split())
    assert {(request.path, request.body["echo"]) for request in model.requests} == {
        ("/v1/completions", True)}
    prompts = [request.body["prompt"].split("\n\n") for request in model.requests]
    for text in texts:
        contexts = {tuple(prompt[:-1]) for prompt in prompts if prompt[-1] == text}
        assert len(contexts) == 6 and () in contexts and (text,) not in contexts
    codec = relix.json("exposure", "bare")["codec"]
    assert (codec["value"], codec["tasks"], codec["reading"]) == (0.1, 20, "low")
    assert relix.sql("SELECT DISTINCT alone, in_context FROM relix.logprobs ORDER BY 2") == [
        {"alone": -2, "in_context": -2.5}, {"alone": -2, "in_context": -1.5}]

    with scripted_model(lambda request: "a chat answer") as model:
        assert "does not echo" in relix.run(*ask, model.url, status=2).stderr
    assert len(model.requests) <= 4 and relix.json("exposure", "bare")["codec"] == codec
