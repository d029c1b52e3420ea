"""What the tests of harness formats ask of a store."""
import json
import shutil
from typing import Any

import pytest

from harness import Relix


def ingest(relix: Relix, *arguments: Any, **options: Any) -> tuple[int, int, int]:
    """How many runs were new, duplicates and revised."""
    receipt = relix.json("ingest", *arguments, **options)
    return receipt["accepted"], receipt["duplicates"], receipt["revised"]


def refusals(relix: Relix, *arguments: Any, **options: Any) -> list[str]:
    receipt = relix.json("ingest", *arguments, status=1, **options)
    return [reject["message"] for reject in receipt["rejected"]]


def messages(relix: Relix, *arguments: Any) -> str:
    """What ingest tells a person, with its lines unwrapped."""
    return " ".join(relix.run("ingest", *arguments).stderr.split())


def runs(relix: Relix, columns: str) -> list[tuple[Any, ...]]:
    rows = relix.sql(f"SELECT {columns} FROM relix.runs ORDER BY task, trial, condition, run_id")
    return [tuple(row.values()) for row in rows]


def agents_by_task(relix: Relix) -> list[list[str]]:
    """The tasks, grouped by the agent that they were put down to."""
    rows = relix.sql("SELECT array_agg(task ORDER BY task) AS tasks FROM relix.runs GROUP BY agent")
    return sorted(row["tasks"] for row in rows)


def everything_stored(relix: Relix) -> str:
    tables = relix.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'relix_store'")
    return json.dumps([relix.sql(f"SELECT t::text FROM relix_store.{table['tablename']} t")
                       for table in tables])


def need_duckdb() -> None:
    if not shutil.which("duckdb"):
        pytest.skip("Parquet needs the program duckdb, which Debian does not package")


def values(result, *names):
    return [result["metrics"][name]["value"] for name in names]
