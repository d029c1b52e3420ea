"""`relix run`, `proxy` and `serve` with clients that others wrote. `make check-clients` installs
them into the directory RELIX_CLIENTS, and runs this file."""
import json
import os
import pathlib
import shutil
import subprocess
import sys

import pytest

from format_checks import runs
from harness import SOURCE
from serving import serving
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

    with Upstream(lambda body: model.respond(*from_request(body), 0)) as made:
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
    """Under this seed, one model call gets status 500, which each client retries."""
    run(relix, upstream, command, 1, "--repeat", 1, "--fault-rate", 0.3, "--seed", 2)
    runs = relix.sql("SELECT condition, success, reason, actions, resources FROM relix.runs")
    expected = {"baseline": {}, "fault": {"injected_model_error": 1},
                "environment": {"injected_renamed_call": 1, "injected_reshaped_result": 1},
                "prompt": {"injected_reworded_prompt": 1}}
    for one in runs:
        used = one["resources"]
        assert (one["success"], one["actions"], used["tokens"]) == (True, ["get_order"], 36), one
        assert {name: count for name, count in used.items()
                if name.startswith("injected_")} == expected.pop(one["condition"])
    assert expected == {}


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
    index = run(relix, upstream, [*node_agent(), "chat", "stream"], 10, "--repeat", 2,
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


@pytest.mark.parametrize("exporter, compression", [
    ("python", "none"), ("python", "gzip"), ("http", "gzip"), ("proto", "none")])
def test_an_opentelemetry_exporter(relix, exporter, compression):
    program = ([PYTHON, HERE / "otlp_agent.py"] if exporter == "python"
               else ["node", shutil.copy(HERE / "otlp_agent.mjs", CLIENTS), exporter])
    token = relix.run("token", "create", "farm").stdout.strip()
    with serving(relix) as daemon:
        done = subprocess.run(program, capture_output=True, text=True, env={
            "PATH": os.environ["PATH"], **ENVIRONMENT, "OTEL_SERVICE_NAME": "simulated",
            "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": f"{daemon.url}/v1/traces?benchmark=shop",
            "OTEL_EXPORTER_OTLP_HEADERS": f"Authorization=Bearer%20{token}",
            "OTEL_EXPORTER_OTLP_COMPRESSION": compression})
        assert (done.returncode, done.stderr) == (0, "")
        assert [upload["status"] for upload in daemon.events("upload")] == 6 * [200]
    assert runs(relix, "agent, benchmark, trial, success, confidence, actions, "
                "resources -> 'tokens' AS tokens, resources -> 'tool_errors' AS errors") == [
        ("simulated", "shop", trial, not trial, 0.75, ["refund"], 305, trial) for trial in (0, 1)]
