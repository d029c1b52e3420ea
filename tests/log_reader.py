"""Reads logs with tests/tools/read-logs, which shows all that a reader yields with no database."""
import json
import os
import resource
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import harness

TOOL = harness.BUILD / "tests/tools/read-logs"


@dataclass
class Read:
    runs: list[dict[str, Any]] = field(default_factory=list)
    formers: list[dict[str, Any]] = field(default_factory=list)  # as format 1 read some runs
    lines: list[int] = field(default_factory=list)
    rejects: list[dict[str, Any]] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    sources: list[dict[str, Any]] = field(default_factory=list)

    @property
    def run(self) -> dict[str, Any]:
        """The only run, where nothing was rejected."""
        assert not self.rejects and len(self.runs) == 1, self
        return self.runs[0]

    @property
    def faults(self) -> list[tuple[int, str]]:
        return [(reject["line"], reject["message"]) for reject in self.rejects]


def read(content: Any, *options: str, memory_cap: int = 0, threads: int = 3) -> Read:
    """content is a path, or what to send through a pipe: bytes, text, or a list of JSON lines."""
    def cap_memory() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (memory_cap, memory_cap))

    path, content = (content, b"") if isinstance(content, Path) else ("-", content)
    content = harness.jsonl(content) if isinstance(content, list) else content
    done = subprocess.run([TOOL, *options, path], capture_output=True, timeout=120,
                          input=content.encode() if isinstance(content, str) else content,
                          env={**os.environ, **harness.CHECKED_GLIB, "RELIX_THREADS": str(threads)},
                          preexec_fn=cap_memory if memory_cap else None)
    assert (done.returncode, done.stderr.decode()) == (0, "")
    found = Read()
    for item in map(json.loads, done.stdout.splitlines()):
        for kind, value in item.items():
            getattr(found, kind + "s").append(value)
    return found
