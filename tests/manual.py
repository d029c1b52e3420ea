"""The passages of code in the manual, and a shell that runs them."""
import os
import re
import subprocess

from harness import BUILD, SOURCE


def code_blocks(page, language):
    """`page` is a name in docs/, or a whole path."""
    text = (SOURCE / "docs" / page).read_text()
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE)


def shell(relix, script, status=0, **variables):
    """Checks the exit status, and returns what was printed."""
    path = os.pathsep.join([str(BUILD), os.environ["PATH"]])
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=relix.directory, text=True,
                          env={**relix.env, "PATH": path, **variables}, capture_output=True)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout
