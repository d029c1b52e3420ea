"""The manual says what the program does. Pages on one command are run by that command's tests."""
import json
import re

import pytest

from harness import SOURCE, commands, options_of
from manual import code_blocks, shell

pytestmark = pytest.mark.unsanitized
PAGES = [SOURCE / "README.md", *sorted((SOURCE / "docs").glob("*.md"))]


def test_the_first_hour_runs_as_written(private_relix):
    printed = shell(private_relix, "".join(code_blocks("first-hour.md", "sh")))
    assert "0 accepted, 3200 duplicates" in printed and "helper on refunds" in printed
    assert (private_relix.directory / "site/index.html").exists()


def test_what_to_log_covers_every_metric_and_its_run_is_accepted(relix):
    page = SOURCE / "docs/what-to-log.md"
    [example] = code_blocks(page, "json")
    receipt = relix.ingest([json.loads(example)])
    assert (receipt["accepted"], receipt["notices"]) == (1, [])
    names = {re.sub(r"\d+$", "K", row["name"]) for row in relix.sql(
        "SELECT name FROM relix_store.metric_catalog WHERE kind IN ('core', 'extra')")}
    assert len(names) > 25
    assert {name for name in names if f"`{name}`" not in page.read_text()} == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_commands_and_options_exist(page):
    for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
        assert (page.parent / target).exists(), target
    script = "".join(code_blocks(page, "sh")).replace("\\\n", " ")
    for command, rest in re.findall(r"(?:^|[|(/] ?|sudo )relix ([a-z]+)([^|#\n)]*)", script, re.M):
        assert command in commands()
        own = rest.partition(" -- ")[0]
        assert command == "sql" or set(re.findall(r" (--[a-z-]+)", own)) <= options_of(command)


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text()
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name}) |" not in readme] == []
