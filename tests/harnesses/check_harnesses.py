"""Installs real harnesses, has each write logs, and holds relix to its figures. `make
check-harnesses` runs this file. They are installed in RELIX_HARNESSES, by default under ~/.cache.
Some need python3.13 on PATH, and promptfoo needs Node.js 22."""
import json
import os
import pathlib
import shutil
import subprocess
import sys

import pytest

from harness import SOURCE
from stated import check_stated_figures

HOME = pathlib.Path(os.environ.get("RELIX_HARNESSES", "~/.cache/relix/harnesses")).expanduser()
FIXTURES = SOURCE / "tests/fixtures/harnesses"
RELEASES = {
    "inspect": (sys.executable, "inspect-ai==0.3.298"),
    "lm_eval": (sys.executable, "lm-eval==0.4.13"),
    "lighteval": (sys.executable, "lighteval==0.13.0", "xxhash<3.6", "duckdb-cli==1.5.6"),
    "are": (sys.executable, "meta-agents-research-environments==1.2.0"),
    "swe_bench": (sys.executable, "swebench==5.0.2"),
    "nemo_evaluator": ("python3.13", "nemo-evaluator==0.3.0", "scipy"),
    "nemo_gym": ("python3.13", "nemo-gym==0.7.0"),
    "harbor": ("python3.13", "harbor==0.26.0"),
    "terminal_bench": ("python3.13", "terminal-bench==0.2.18"),
    "promptfoo": ("node", "promptfoo@0.123.1"),
}
OFFLINE = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "PROMPTFOO_DISABLE_TELEMETRY": "1",
           "PROMPTFOO_DISABLE_UPDATE": "1", "LITELLM_LOCAL_MODEL_COST_MAP": "True"}


def run(*command, **options):
    subprocess.run(command, check=True, **options)


def install(name):
    """Returns the directory of its programs."""
    program, *packages = RELEASES[name]
    if program == "node":
        if not (HOME / name / "node_modules").exists():
            run("npm", "install", "--silent", "--no-audit", "--prefix", HOME / name, *packages)
        return HOME / name / "node_modules/.bin"
    run(SOURCE / "build-aux/python-env", program, HOME / name, *packages)
    return HOME / name / "bin"


def keep(directory, fixture):
    """Copies the logs, without the paths of the machine that wrote them."""
    shutil.rmtree(fixture, ignore_errors=True)
    for case in json.loads((directory / "stated.json").read_text()):
        shutil.copytree(directory / case, fixture / case)
    shutil.copy(directory / "stated.json", fixture)
    for path in fixture.rglob("*.json*"):
        text = path.read_text().replace(str(directory), "/work").replace(str(HOME), "/harnesses")
        path.write_text(text)


@pytest.mark.parametrize("name", RELEASES)
def test_relix_gives_the_figures_that_the_harness_states(name, new_relix, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{install(name)}:{os.environ['PATH']}")
    directory = shutil.copytree(SOURCE / "tests/harnesses/writers", tmp_path / "written")
    run("python3", f"write_{name}.py", cwd=directory, timeout=900,
        env=os.environ | OFFLINE | {"HOME": str(directory), "PYTHONPATH": "",
                                    "PYTHONDONTWRITEBYTECODE": ""})
    if os.environ.get("KEEP_FIXTURES"):
        keep(directory, FIXTURES / name)
    check_stated_figures(directory, new_relix)
