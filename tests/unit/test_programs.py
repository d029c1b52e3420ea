"""Runs each cmocka program that `make check` has built."""
import os
import subprocess

import pytest

from harness import BUILD, CORPUS, SOURCE


def programs():
    listed = subprocess.run(["make", "-s", "--no-print-directory", "-C", BUILD, "list-unit-tests"],
                            check=True, capture_output=True, text=True, env={"PATH": os.defpath})
    return listed.stdout.split()


@pytest.mark.parametrize("program", programs())
def test_unit_program(program, tmp_path):
    done = subprocess.run([BUILD / program], cwd=tmp_path, capture_output=True, text=True,
                          errors="replace",
                          env={**os.environ, "RELIX_SOURCE": SOURCE, "RELIX_CORPUS": CORPUS,
                               "G_SLICE": "always-malloc"})
    assert done.returncode == 0, done.stdout + done.stderr
    if "[  SKIPPED ]" in done.stdout:
        pytest.skip("part of it needs the corpus; set RELIX_CORPUS")
    assert "[       OK ]" in done.stdout
