"""publish_transcripts: which runs get pages, what those show, and when they go."""
import html
import re

import pytest

import sites
from harness import record, wait_for
from serving import serving
from sites import MARKUP
from transcripts import call, refunds, say, talk

ON = "[benchmark b]\npublish_transcripts = yes\n"
CARD = "benchmarks/b/agents/a.html"


def publish(relix, config, *arguments):
    relix.run("publish", "--site", "site", "--config", relix.write("c", config), *arguments)
    return relix.directory / "site"


def pages(site):
    return {path.stem: path.read_text() for path in site.glob("benchmarks/*/runs/*")}


def keys(relix, where="true"):
    return [row["run_key"] for row in relix.sql(
        f"SELECT run_key FROM relix.runs WHERE {where} ORDER BY task, trial")]


def test_the_grid_links_each_run_and_a_pair_and_transcripts_stay_text(relix):
    odd = talk("odd", 0, False, say(MARKUP, MARKUP, reasoning=MARKUP),
               call(MARKUP, MARKUP, MARKUP, **{MARKUP: MARKUP}), grader_notes=MARKUP, batch=MARKUP,
               violations=[{"constraint": "ask first", "severity": "high", "evidence": "private"}])
    relix.run("ingest", "--transcripts", relix.write("private/runs.jsonl", [
        *reversed(refunds()), record("refund", 2), odd, *refunds(benchmark="other"),
        talk("left out", 0, True, say("user", "private"))]))
    [odd_key], [passing, failing, _] = keys(relix, "task = 'odd'"), keys(
        relix, "(task, benchmark) = ('refund', 'b')")
    relix.run("annotate", "--annotator", "ann", relix.write("notes.jsonl", [
        {"run_key": odd_key, "note": "private",
         "violations": [{"constraint": "be kind", "severity": "low", "evidence": "private"}]}]))
    site = publish(relix, ON + "exclude_task = left out\n")

    sites.check_links(site)
    pair = f"{passing}--vs--{failing}"
    assert set(pages(site)) == {passing, failing, pair, odd_key}
    assert re.findall(r'runs/([\w-]+)\.html" aria-label="Run (\d): (\w+)', (site / CARD).read_text()
                      ) == [(passing, "1", "passed"), (failing, "2", "failed"),
                            (odd_key, "1", "failed")]
    assert re.findall(r"<mark>(\d+)</mark>", pages(site)[pair]) == ["40", "45"]
    assert "amount does not add up" in pages(site)[failing]
    assert html.unescape(pages(site)[odd_key]).count(MARKUP) == 10
    assert "ask first" in pages(site)[odd_key]
    for path, text in sites.contents(site).items():
        assert b"private" not in text, path
        assert b"<img src=x" not in text or str(path).endswith(".json"), path


def test_pages_are_off_by_default_and_go_when_their_reason_does(relix):
    relix.run("ingest", relix.write("plain", refunds(batch="1")))
    relix.run("ingest", "--transcripts", relix.write("talk", refunds(batch="1", more=1)))
    assert pages(publish(relix, "[method]\n")) == {}
    said = relix.run("report", "--config", relix.write("on", ON)).stderr
    assert "storing them would publish the transcripts of 'b'" in said
    assert pages(publish(relix, "")) == {}

    for config in "[method]\n", ON + "hidden = yes\n":
        assert len(pages(publish(relix, ON))) == 3
        assert pages(publish(relix, config)) == {}
    relix.ingest([talk("new", 0, True, say("user", "Hi."), batch="2")], "--transcripts")
    assert len(pages(publish(relix, ON))) == 4
    assert list(pages(publish(relix, ON + "window = 1 build\n"))) == keys(relix, "batch = '2'")
    relix.run("retract", "--batch", "2")
    assert len(pages(publish(relix, ON))) == 3
    relix.run("retract", "--source", "talk", "--purge")
    site = publish(relix, ON)
    assert pages(site) == {} and len(keys(relix)) == 2
    sites.check_links(site)


@pytest.mark.threads
def test_a_daemon_follows_transcripts_that_come_and_expire_without_a_new_figure(relix):
    relix.ingest(refunds())
    with serving(relix, config=ON) as daemon:
        daemon.wait_for_runs(2)
        daemon.post(refunds(), transcripts="true")
        wait_for(lambda: len(list(daemon.site.glob("benchmarks/b/runs/*"))) == 3)
        relix.sql("UPDATE relix_store.transcripts SET stored_at = now() - interval '3 days'"
                  "WHERE arrival = 2")
        relix.ingest(refunds(), "--config", relix.write("r", "[store]\ntranscript_days = 2\n"))
        wait_for(lambda: len(list(daemon.site.glob("benchmarks/b/runs/*"))) == 1)
        assert list(pages(daemon.site)) == keys(relix, "success")


@pytest.mark.unsanitized
def test_the_pages_are_bounded_and_the_flaky_tasks_get_a_pair_first(relix):
    relix.ingest([talk(f"t{task:03}", trial, task < 60 or trial < 2, say("user", "Hi."))
                  for task in range(150) for trial in range(3)], "--transcripts")
    relix.run("report", "--site", "site", "--config", relix.write("c", ON), "--replicates=100")
    names = list(pages(relix.directory / "site"))
    pairs = [name for name in names if "--vs--" in name]
    assert (len(names) - len(pairs), len(pairs)) == (200, 90)
