"""What the tests of SQL, backups and exports share."""
import collections
import json
import os
import re
import subprocess

import harness

AWKWARD_NAMES = ["o'brien \"x\" \\ {a,b}", "模型 A 🙂", "../x", "a: b # c\u2028d", "NULL"]


def simulated(relix, **sizes):
    return [json.loads(line) for line in relix.simulate(**sizes).splitlines()]


def agent_of(run):
    return run["agent"]["name"] if isinstance(run["agent"], dict) else run["agent"]


def grouped(items, key):
    groups = collections.defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def keyed(rows, *columns):
    """Rows by the values of some columns, which must tell them apart."""
    table = {tuple(row[column] for column in columns): row for row in rows}
    assert len(table) == len(rows)
    return table


def pick(row, *columns):
    return {column: row[column] for column in columns}


def code_blocks(page, language):
    text = (harness.SOURCE / "docs" / page).read_text()
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", text, re.DOTALL | re.MULTILINE)


def shell(relix, script, **variables):
    """Runs a passage of the manual, and returns what it printed."""
    path = os.pathsep.join([str(harness.BUILD), os.environ["PATH"]])
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", script], cwd=relix.directory, text=True,
                          env={**relix.env, "PATH": path, **variables}, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
