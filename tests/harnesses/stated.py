"""Holds relix to the figures that a harness stated of its own logs; see writers/stating.py."""
import json

import pytest


def check_stated_figures(directory, new_relix):
    for name, case in json.loads((directory / "stated.json").read_text()).items():
        relix = new_relix()
        receipt = relix.json("ingest", directory / name, *case["options"], "--transcripts")
        assert not [notice for notice in receipt["notices"] if " states " in notice], name
        results = relix.index("--replicates", 100)["results"]
        assert sum(result["runs"]["total"] for result in results) == case["runs"], name
        assert sorted(result["metrics"]["accuracy"]["value"] for result in results) == (
            pytest.approx(case["accuracies"], abs=1e-4)), name
        again = relix.json("ingest", directory / name, *case["options"])
        assert (again["accepted"], again["revised"]) == (0, 0), name
