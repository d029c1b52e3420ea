"""Writes the fuzzers' first inputs, a small log of each format, to the directory named."""
import gzip
import json
import sys
from pathlib import Path

import format_logs
import hal_logs
import tau_logs as tau

RUN = {
    "agent": {"model": "m", "scaffold": "s", "released": "2025-03-31", "mcp_servers": {"f": {}},
              "settings": {"temperature": 0.7, "api_key": "sk-" + "Zq7x" * 5}},
    "benchmark": {"name": "b", "version": 2}, "task": "t\u00e9\U0001f600", "trial": 0,
    "condition": "fault", "confidence": 0.5, "finished_at": "2025-03-31T14:00:00.5+02:00",
    "reason": "Bearer abc123def", "rubric": [{"criterion": "c", "points": 2, "met": True}],
    "actions": ["a", {"name": "b", "error": True}], "resources": {"seconds": 1e-3},
    "violations": [{"constraint": "c", "severity": "low", "evidence": "e"}], "tags": {"k": "v"},
    "messages": [{"role": "user", "content": [{"type": "text", "text": "password: hunter-22"},
                                              {"type": "image_url"}]},
                 {"role": "assistant", "tool_calls": [{"name": "a", "arguments": {"b": 1}}]}],
    "grader_notes": "n", "tools": [{"name": "a"}],
}
LISTING = {"results": {"t": {"ok": ["solved", None], "safe": [True, False]}}, "name": "n"}
TABLE = ('Title\r\nagent;task;trial;score;actions;finished_at;resources.tokens\r\n'
         'a;t;0;0,5;"x, y";31.03.2025 2:00 PM;1.200\r\n')


def main(directory: Path) -> None:
    turns = [tau.tool_turn("find"), tau.react_turn("book", "Error: no")]
    logs = {
        "run": RUN,
        "tau": [tau.tau_crash(), tau.tau_run(*turns)],
        "tau2": {**tau.tau2_header(top_p=1), "simulations": [tau.tau2_simulation()]},
        "hal-old": hal_logs.upload("a_fault_20pct", [0.5]),
        "hal-new": hal_logs.upload("a", [0.5], layout="new"),
    }
    directory.mkdir(parents=True, exist_ok=True)
    for name, log in logs.items():
        (directory / name).write_text(json.dumps(log))
    # The size of an input chooses the reading options.
    for name, log, rest in ("transcript", RUN, 3), ("listing", LISTING, 2):
        text = json.dumps(log)
        (directory / name).write_text(text + " " * ((rest - len(text)) % 8))
    format_logs.write_one_of_each(directory)
    (directory / "table").write_text(TABLE)
    lines = f"{json.dumps(RUN)}\n".encode() * 2
    (directory / "lines.gz").write_bytes(gzip.compress(lines, mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
