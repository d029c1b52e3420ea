"""A program that was written against a release keeps working."""
import hashlib
import pathlib

import pytest

from harness import SOURCE
from interface import interface_of

HERE = pathlib.Path(__file__).parent


@pytest.mark.unsanitized
@pytest.mark.fresh_database
def test_all_that_a_release_offered_is_still_there(relix):
    offered = interface_of(relix)
    released = {line.strip() for path in HERE.glob("format-*.txt") for line in path.open()}
    assert len(released) > 1000
    assert sorted(released - offered) == []


def test_every_released_setting_is_still_accepted(relix):
    index = relix.index("--config", HERE / "format-1.conf", "--db", relix.db)
    assert index["method"]["reference_runs"] == 5


def test_no_released_migration_was_edited():
    stated = dict(line.split()[::-1] for line in (HERE / "migrations.sha256").open())
    folders = {(SOURCE / name).parent for name in stated}
    assert stated == {str(path.relative_to(SOURCE)): hashlib.sha256(path.read_bytes()).hexdigest()
                      for folder in folders for path in folder.iterdir()} != {}
