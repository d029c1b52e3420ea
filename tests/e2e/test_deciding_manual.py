"""The commands of docs/deciding.md run as written, and so does the study behind its table."""
import re
import shlex
import shutil
import subprocess

import pytest

import harness
from manual import code_blocks, shell

pytestmark = pytest.mark.unsanitized
MANUAL = (harness.SOURCE / "docs/deciding.md").read_text()
SCRIPTS = code_blocks("deciding.md", "sh")


def test_each_command_gives_an_answer(relix):
    runs = relix.simulate(agents=2, benchmarks=1, tasks=12, trials=4)
    relix.ingest(runs.replace("sim-aspen", "production").replace("sim-birch", "candidate"))
    lines = [line for script in SCRIPTS if "$" not in script for line in script.splitlines()]
    assert {line.split()[1] for line in lines} == {"gate", "compare", "plan", "explain"}
    for line in lines:
        done = relix.run(*shlex.split(line)[1:], status=None)
        assert done.returncode != 2 and "candidate (simulated)" in done.stdout, done.stderr


def test_the_ci_step_judges_each_build_by_itself(relix):
    [script] = (script for script in SCRIPTS if "$" in script)
    shutil.copy(harness.SOURCE / "examples/policies.conf", relix.directory)

    def build(number, outcomes, status):
        relix.write("logs/runs.jsonl", [
            {**run, "confidence": 0.9 if run["success"] else 0.2}
            for run in harness.records(outcomes, agent="candidate", violations=[])])
        shell(relix, script, status, BUILD=str(number), GITHUB_STEP_SUMMARY="summary.md")

    build(1, ["PFFF"] * 80, status=1)
    build(2, ["PPPF"] * 80, status=0)
    assert re.findall(r"### (\w+)", (relix.directory / "summary.md").read_text()) == [
        "FAIL", "PASS"]


def test_looking_after_every_batch_passes_more_agents_than_looking_once():
    table = subprocess.run([harness.BUILD / "tests/tools/peeking-study", "30"], check=True,
                           capture_output=True, text=True).stdout.splitlines()
    assert table[0] in MANUAL
    once, repeatedly, allowed_for = map(float, re.findall(r"([\d.]+)%", table[2]))
    assert once < repeatedly < 30 and allowed_for <= once
