"""The clients in docs/sending.md, run as they are printed."""
import json
import re
import subprocess
import sys

import pytest

from harness import SOURCE, record, records, wait_for
from serving import serving


def start_example(daemon, language, token):
    [code] = re.findall(rf"```{language}\n(.*?)```", (SOURCE / "docs/sending.md").read_text(), re.S)
    return subprocess.Popen(
        ["sh" if language == "sh" else sys.executable, "-c", code], cwd=daemon.relix.directory,
        env={"PATH": daemon.relix.env["PATH"], "RELIX_URL": daemon.url, "RELIX_TOKEN": token},
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


@pytest.mark.parametrize("language, runs", [("sh", 4), ("python", 1)])
def test_the_client_waits_out_a_busy_daemon_and_gives_up_on_a_bad_token(relix, language, runs):
    relix.write("runs.jsonl", records(["PF", "PP"]))
    token = relix.run("token", "create", "farm").stdout.strip()
    with serving(relix, max_queued_mib=0.001) as daemon:
        with daemon.begin_post(9000, b" " * 2000):
            wait_for(lambda: daemon.metric("relix_queued_bytes") > 2000)
            client = start_example(daemon, language, token)
            wait_for(lambda: daemon.metric('relix_http_responses_total{code="429"}'))
        output = client.communicate()[0]
        assert client.returncode == 0 and re.search(rf"accepted.: ?{runs},", output), output
        assert relix.value("SELECT count(*) FROM relix.runs") == runs

        client = start_example(daemon, language, "wrong")
        assert "this token is unknown" in client.communicate()[0] and client.returncode != 0


def test_the_documented_receipt_and_alerts_name_what_the_daemon_gives(relix):
    page = (SOURCE / "docs/sending.md").read_text()
    shown = re.search(r'^    \{"accepted".*?\}$', page, re.S | re.M)
    with serving(relix) as daemon:
        assert json.loads(shown[0]).keys() == daemon.post([record()]).json.keys()
        metrics = daemon.get("/metrics").body.decode()
    for name in re.findall(r"\brelix_[a-z_]+", (SOURCE / "docs/operating.md").read_text()):
        assert f"# TYPE {name} " in metrics
