"""What must be said beside a figure, or in its place."""
import re

import pytest

import sites
from harness import jsonl, record, records


def text_of(path):
    return " ".join(re.sub(r"<[^>]*>", " ", path.read_text()).split())


def test_an_index_with_no_rank_never_stands_alone(relix):
    relix.ingest(records(["FFF"] * 12))
    result = relix.result("--site", "site")
    index = f"{result['metrics']['reliability']['value']:.3f}"
    assert (index, result["rank"]) == ("1.000", None)

    badge = text_of(relix.directory / "site" / sites.card(result, "svg"))
    card = (relix.directory / "site" / sites.card(result)).read_text()
    [tile] = re.findall(r'<div class="main">.*?</div>', card)
    for shown in badge, tile:
        assert index not in shown and result["unranked"][1:] in shown


def generation(year, always, flaky):
    """Of 60 tasks, `always` pass every time, `flaky` half of the time, and the rest never."""
    outcomes = ["PPPP"] * always + ["PFPF"] * flaky + ["FFFF"] * (60 - always - flaky)
    return records(outcomes, agent={"name": f"a{year}", "released": f"{year}-01-01"})


@pytest.mark.unsanitized
@pytest.mark.parametrize("steps, finding", [
    ([(60 - 12 * n, 4 * n) for n in range(5)], "Both are falling, and accuracy falls faster."),
    ([(60 - 12 * n, 0) for n in range(5)], "Accuracy is falling behind reliability"),
    ([(12 + 12 * n, 0) for n in range(5)], "Accuracy is outpacing reliability."),
    ([(6 + 6 * n, 48 - 12 * n) for n in range(5)], "Reliability is outpacing accuracy.")])
def test_only_what_rises_is_said_to_outpace(relix, steps, finding):
    relix.ingest([run for n, step in enumerate(steps) for run in generation(2020 + n, *step)])
    relix.run("report", "--site", "site", "--replicates", 200)
    assert finding in text_of(relix.directory / "site/benchmarks/b/index.html")


def test_a_period_names_the_benchmarks_that_it_drops_for_having_no_times(relix):
    relix.ingest([record(finished_at="2026-01-02T00:00:00Z"), record(benchmark="secret"),
                  record(benchmark="old", finished_at="2020-01-01T00:00:00Z")]
                 + records(["PF"], benchmark="untimed"))
    period = "--since", "2026-01-01", "--config", relix.write("c", "[benchmark secret]\nhidden=1")
    untimed = [{"name": "secret", "runs": 1}, {"name": "untimed", "runs": 2}]
    assert relix.index(*period, "--site", "site")["untimed_benchmarks"] == untimed
    assert sites.load(relix.directory / "site/index.json")["untimed_benchmarks"] == untimed[1:]
    assert "untimed (2 runs with no time)" in text_of(relix.directory / "site/index.html")
    assert "Left out: untimed." in relix.run("report", *period).stdout
    assert "no finished_at: 2" in relix.run(
        "report", *period, "--benchmark", "untimed", status=2).stderr
    assert "untimed_benchmarks" not in relix.index()


def test_a_report_on_partly_rejected_logs_says_that_it_is_incomplete(relix):
    relix.write("log", jsonl(records(["PF"]) + records(["PP"], agent="z") + [record(trial="x")]))
    done = relix.run("report", "log", "--details", "--quiet", "--site", "site", status=1)
    assert done.stdout.count("Incomplete: part of the input was rejected (1 error)") == 3
    site = relix.directory / "site"
    for document in "index.json", "benchmarks/b/agents/a.json":
        assert sites.load(site / document)["incomplete"] == {"rejected": 1}
    for page in *site.rglob("*.html"), site / "benchmarks/b/agents/a.svg":
        assert "incomplete" in text_of(page)


def test_pending_runs_are_counted_everywhere_and_enter_no_metric(relix):
    waiting = record("t0", 2, None, status="pending")
    relix.ingest(records(["PP"]) + records(["PF"], agent="z") + [waiting])
    result = relix.result("--agent", "a", "--site", "site")
    assert result["runs"] == {"total": 3, "graded": 2, "error": 0, "excluded": 0, "pending": 1}
    assert result["metrics"]["accuracy"]["value"] == 1
    text = relix.run("report", "--details").stdout
    assert "Pending" in text and "0 excluded, 1 pending" in text
    assert relix.json("status")["pending_runs"] == 1
    for total in "pending_runs) FROM relix.leaderboard", "pending_runs) FROM relix.run_counts", \
            "pending) FROM relix.task_stats":
        assert relix.value(f"SELECT sum({total}") == 1

    site = relix.directory / "site"
    assert sites.load(site / sites.card(result, "json"))["outcomes"]["t0"]["baseline"] == "PPN"
    assert 'aria-label="2 of 2 passed"' in (site / sites.card(result)).read_text()
    for page in "index.html", "agents/a.html":
        assert "3 runs, 1 pending" in text_of(site / page)


def test_figures_say_whose_word_they_rest_on(relix):
    relix.ingest([record(violations=[]), record(trial=1)])
    result = relix.result("--site", "site")
    judged = {"field": "violations", "annotator": "log", "method": None, "runs": 1, "share": 0.5}
    assert judged in result["attribution"]
    assert judged in relix.sql(f"SELECT {', '.join(judged)} FROM relix.attribution")
    for text in relix.run("report").stdout, text_of(relix.directory / "site" / sites.card(result)):
        assert "Violations: by the log in 1 of 2 runs." in text
