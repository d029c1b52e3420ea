"""The logs that real harnesses wrote for check_harnesses.py give those harnesses' own figures."""
import pytest

from format_checks import need_duckdb
from harness import SOURCE
from stated import check_stated_figures

WRITERS = sorted((SOURCE / "tests/harnesses/writers").glob("write_*.py"))


@pytest.mark.parametrize("name", [path.stem.removeprefix("write_") for path in WRITERS])
def test_a_kept_log_gives_the_figures_that_its_harness_stated(name, new_relix):
    if name == "lighteval":
        need_duckdb()
    check_stated_figures(SOURCE / "tests/fixtures/harnesses" / name, new_relix)
