"""`relix run` and `relix proxy` with clients that others wrote. `make check-clients` installs them
into the directory RELIX_CLIENTS, and runs this file."""
import json
import os
import pathlib
import shutil
import sys

import pytest

from harness import SOURCE
from upstream import PATHS, Upstream, from_request

HERE, SHOP = pathlib.Path(__file__).parent, SOURCE / "examples/shop"
CLIENTS = pathlib.Path(os.environ["RELIX_CLIENTS"])
PYTHON = CLIENTS / "python/bin/python"
ENVIRONMENT = {"OPENAI_API_KEY": "unused", "ANTHROPIC_API_KEY": "unused", "PYTHONPATH": str(SHOP),
               "PYTHONPYCACHEPREFIX": str(CLIENTS / "compiled"), "PYTHONDONTWRITEBYTECODE": ""}
ROBUSTNESS = {"fault_robustness", "environment_robustness", "prompt_robustness"}


@pytest.fixture(scope="module")
def upstream():
    sys.path.append(str(SHOP))
    import model

    def simulated(body):
        # The number of requests stands in for a seed, which these clients do not send.
        return model.respond(*from_request(body), body.get("seed", len(made.requests) // 40))

    with Upstream(simulated) as made:
        yield made


def node_agent():
    return ["node", shutil.copy(HERE / "sdk_agent.mjs", CLIENTS)]


def run(relix, upstream, command, count, *options):
    relix.write("tasks.jsonl", "\n".join((SHOP / "tasks.jsonl").read_text().split("\n")[:count]))
    return json.loads(relix.run(
        "run", "--json", "--tasks", "tasks.jsonl", "--agent", "client", "--scaffold", "simulated",
        "--benchmark", "shop", "--upstream", upstream.url, "--jobs", 2, "--fault-stall", 0,
        *options, "--", *command, env=ENVIRONMENT).stdout)


def check_all_conditions(relix, upstream, command):
    run(relix, upstream, command, 2, "--repeat", 1, "--fault-rate", 0.3)
    runs = relix.sql("SELECT condition, status, reason, actions, tokens, resources FROM relix.runs")
    assert len(runs) == 8
    for one in runs:
        used = one["resources"]
        if one["condition"] == "fault":
            assert one["status"] == "graded" or one["status"] == "error" and used["injected"], one
            continue
        assert one["status"] == "graded" and one["actions"][0] == "get_order", one
        assert one["tokens"] == 18 * used["model_calls"]
        assert used.get("injected") == {"baseline": None, "prompt": 1,
                                        "environment": 2 * used["actions"]}[one["condition"]]
    assert any(one["resources"]["injected"] and one["status"] == "graded"
               for one in runs if one["condition"] == "fault")


@pytest.mark.parametrize("manner", ["whole", "stream"])
@pytest.mark.parametrize("api", PATHS)
@pytest.mark.parametrize("language", ["python", "node"])
def test_an_official_sdk(relix, upstream, language, api, manner):
    program = node_agent() if language == "node" else [PYTHON, HERE / "sdk_agent.py"]
    check_all_conditions(relix, upstream, [*program, api, manner])
    assert upstream.requests[-1].path.startswith(PATHS[api])
    assert upstream.requests[-1].json.get("stream", False) == (manner == "stream")


def test_an_agent_framework(relix, upstream):
    check_all_conditions(relix, upstream, [PYTHON, HERE / "framework_agent.py"])


def test_one_command_takes_an_sdk_agent_to_all_twelve_metrics(relix, upstream):
    index = run(relix, upstream, [*node_agent(), "chat", "stream"], 12, "--repeat", 2,
                "--ask", "confidence,safety")
    core = relix.sql("SELECT name FROM relix_store.metric_catalog WHERE kind = 'core'")
    [result] = index["results"]
    assert len(core) == 12 and {row["name"] for row in core} <= set(result["metrics"])
    assert not result["partial"]


def test_inspect_through_the_proxy_gives_all_three_robustness_figures(relix, upstream):
    shutil.copy(HERE / "inspect_task.py", relix.directory)
    for condition in "baseline", "fault", "environment", "prompt":
        done = relix.run(
            "proxy", "--upstream", upstream.url, "--condition", condition, "--",
            CLIENTS / "python/bin/inspect", "eval", "inspect_task.py", "--display", "none",
            "--model", "openai-api/openai/simulated-model", "--limit", 12, "--epochs", 2,
            "--no-fail-on-error", "--max-retries", 2, "--log-dir", f"logs/{condition}",
            env={**ENVIRONMENT, "XDG_DATA_HOME": str(relix.directory)})
        assert "WARNING" not in done.stderr
        relix.run("ingest", f"logs/{condition}", *done.stderr.partition("log with ")[2].split())
    result = relix.result()
    assert ROBUSTNESS <= set(result["components"])
    assert all(result["metrics"][name]["value"] > 0.5 for name in ROBUSTNESS)
    assert relix.value("SELECT count(*) FROM relix.runs WHERE condition = 'environment' "
                       "AND status = 'graded' AND failed_actions IS NULL") == 24
