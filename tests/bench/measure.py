"""What the benchmarks share: a durable PostgreSQL, timing with peak memory, and the table."""
import contextlib
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterator, Optional, Sequence

import harness

Command = Sequence[object]
RELIX = harness.BINARY


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


@dataclass(frozen=True)
class Row:
    work: str
    relix: object
    beside: object = ""
    outcome: str = ""
    met: Optional[bool] = None

    def __str__(self) -> str:
        verdict = {None: "", True: "met", False: "MISSED"}[self.met]
        return f"| {self.work} | {self.relix} | {self.beside} | {self.outcome} | {verdict} |"


@dataclass(frozen=True)
class Bench:
    server: harness.Server
    directory: Path
    repeats: int
    peer: Optional[str]

    @contextlib.contextmanager
    def database(self, template: str = "dbname=template1") -> Iterator[str]:
        """The conninfo of a new database, which is a copy of the template."""
        name = f"b{time.monotonic_ns()}"
        original = template.split("dbname=")[1]
        self.server.admin(f"CREATE DATABASE {name} OWNER farm TEMPLATE {original}")
        self.server.admin("CHECKPOINT")
        yield self.server.conninfo(name, "farm")
        self.server.admin(f"DROP DATABASE {name} WITH (FORCE)")

    def new_site(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.directory))

    def simulate(self, **sizes: int) -> Path:
        """A file of agents x benchmarks x tasks x trials x 4 simulated runs."""
        flags = [f"--{name}={value}" for name, value in sizes.items()]
        path = self.directory / ("".join(flags).strip("-") + ".jsonl")
        if not path.exists():
            with path.open("w") as out:
                subprocess.run([RELIX, "simulate", *flags], stdout=out, check=True)
        return path

    def median(self, attempt: Callable[[], Cost]) -> Cost:
        costs = [attempt() for _ in range(self.repeats)]
        return Cost(statistics.median(cost.seconds for cost in costs),
                    max(cost.megabytes for cost in costs))

    def fill(self, db: str, *arguments: object) -> None:
        """Ingests, and gathers the statistics that a server soon would."""
        run([RELIX, "ingest", "--db", db, *arguments])
        harness.query(db, "ANALYZE")

    def first_report(self, logs: Path) -> Cost:
        """From stored runs, with nothing computed yet, to index.json."""
        with self.database() as stored:
            self.fill(stored, logs)

            def attempt() -> Cost:
                with self.database(stored) as db:
                    return run([RELIX, "report", "--db", db, "--json"])

            return self.median(attempt)


def run(command: Command) -> Cost:
    """Peak memory is that of the command's largest process, and so without PostgreSQL's."""
    with tempfile.NamedTemporaryFile("r") as peak:
        started = time.monotonic()
        done = subprocess.run(["time", "-f", "%M", "-o", peak.name, *map(str, command)],
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        seconds = time.monotonic() - started
        if done.returncode != 0:
            raise RuntimeError(f"{shlex.join(map(str, command))}: {done.stderr}")
        return Cost(seconds, int(peak.read()) / 1024)


def number_after(label: str, text: str) -> float:
    found = re.search(re.escape(label) + r"\s*([0-9.]+)", text)
    if not found:
        raise RuntimeError(f"no '{label}' in: {text}")
    return float(found[1])
