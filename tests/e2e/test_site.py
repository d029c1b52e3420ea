"""What the published files say. tests/browser has what needs a browser."""
import csv
import re
import xml.etree.ElementTree as xml

import pytest

import sites
from harness import TAU_BENCH, corpus, record, records
from sites import text_of

ATOM = {"": "http://www.w3.org/2005/Atom"}
ADJUSTMENT = "Weights other than 1: consistency 2."


@pytest.fixture(scope="module")
def site(new_module_relix):
    relix = new_module_relix()
    relix.ingest(relix.simulate(agents=3, tasks=12, trials=2))
    relix.ingest(list(sites.odd_runs()))
    relix.write("c", "[site]\nurl = https://example.org/t\n"
                     "[benchmark sim-support]\nweight = consistency=2\n")
    relix.run("publish", "--site", "site", "--config", "c")
    return relix.directory / "site"


def rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def entries(site):
    return [{child.tag.split("}")[1]: child.text or child.get("href") for child in entry}
            for entry in xml.parse(site / "feed.xml").findall("entry", ATOM)]


def test_every_link_leads_somewhere(site):
    sites.check_links(site)


def test_an_action_is_marked_only_when_no_opposite_run_takes_it_at_any_step(relix):
    passing = [["look"] * 70 + ["late"]] + [[name] for name in "aabbc"] + [["rare"], ["rarer"]]
    failing = [["late", "rare", "rarer", "undo", "look", "a", "b", "c"]]
    relix.ingest([record("t", trial, actions in passing, actions=actions)
                  for trial, actions in enumerate(passing + failing)])
    relix.run("publish", "--site", "site")
    card = (relix.directory / "site/benchmarks/b/agents/a.html").read_text()
    assert re.findall(r"<li><mark>(.*?)</mark>", card) == ["undo"]


def test_no_file_holds_markup_or_evidence_from_a_log(site):
    for path, text in sites.contents(site).items():
        assert b"private" not in text, path
        assert path.endswith((".json", ".csv")) or b"<img src=x" not in text, path


def test_each_result_has_its_documents_at_the_stated_addresses(site):
    results = sites.load(site / "index.json")["results"]
    assert len(results) == 7
    for result in results:
        document = sites.load(site / sites.card(result, "json"))
        assert {key: document[key] for key in result} == result
        tasks = rows(site / sites.card(result, "csv"))
        assert len(tasks) == len(document["task_stats"]) == result["tasks"]
        accuracy = sum(int(task["successes"]) / int(task["runs"]) for task in tasks) / len(tasks)
        assert accuracy == pytest.approx(result["metrics"]["accuracy"]["value"])

        badge = "".join(xml.parse(site / sites.card(result, "svg")).getroot().itertext())
        assert result["agent"] in badge
        index = result["metrics"]["reliability"]
        figure = "{value:.3f} ({low:.3f}–{high:.3f})".format(**index)
        assert (figure in badge) == bool(result["rank"]) and result.get("unranked", "") in badge
        assert [word in badge for word in ("partial", "unranked", "· simulated", "adjusted")] == [
            result["partial"], not result["rank"], result["simulated"], bool(result["adjustments"])]


def test_the_csv_equals_the_index_and_starts_no_formula(site):
    keys = ("value", "low", "high", "se", "tasks")
    wanted = {(re.sub("^=", "'=", result["agent"]), result["benchmark"], name):
              [estimate[key] for key in keys]
              for result in sites.load(site / "index.json")["results"]
              for name, estimate in result["metrics"].items()}
    assert {(row["agent"], row["benchmark"], row["metric"]):
            [float(row[key]) if row[key] else None for key in keys]
            for row in rows(site / "index.csv")} == wanted
    for path in site.rglob("*.csv"):
        for row in rows(path):
            assert None not in row and None not in row.values()
            assert not [cell for cell in row.values() if re.match(r"[=+@]|-(?!\d)", cell)]


def test_simulated_and_adjusted_figures_say_so_everywhere(site):
    shown = [*(site / "benchmarks/sim-support").rglob("*.*"), *(site / "agents").glob("sim-*"),
             *(site / name for name in ("index.html", "index.csv", "feed.xml"))]
    assert len(shown) == 38
    for path in shown:
        assert "simulated" in path.read_text() and ADJUSTMENT in path.read_text(), path


def test_the_method_page_explains_every_metric(site):
    page = sites.Page((site / "method.html").read_text())
    result = sites.load(site / "index.json")["results"][0]
    assert {*result["metrics"], *result["unmeasured"]} <= set(page.ids)
    text = (site / "method.html").read_text()
    assert re.findall('<section id="(.*?)"', text)[-4:] == ["overall", "metrics", "sources",
                                                            "settings"]
    assert ADJUSTMENT in text and not re.search(r'class="formula">\s*<', text)


def test_a_heading_that_names_a_metric_links_to_its_definition(site):
    titles = re.findall(r"<dt>(?:<span.*?</span>)*(.*?) <code>", (site / "method.html").read_text())
    assert len(titles) > 40
    bare = re.compile(rf"<(th|dt)\b[^>]*>({'|'.join(map(re.escape, titles))}) ?[<{{]", re.I)
    for path in set(site.rglob("*.html")) - {site / "method.html"}:
        assert not bare.search(path.read_text()), path


def test_the_csv_files_hold_overall_and_the_run_counts(site):
    index = sites.load(site / "index.json")
    for name, results in ("index.csv", index["results"]), ("overall.csv", index["overall"]):
        found = [row for row in rows(site / name) if row["metric"] == "accuracy"]
        assert [float(row["value"]) for row in found] == [
            result["metrics"]["accuracy"]["value"] for result in results]
    assert [[int(row[f"{kind}runs"]) for kind in ("", "graded_", "error_", "excluded_", "pending_")]
            for row in rows(site / "index.csv") if row["metric"] == "accuracy"] == [
        list(result["runs"].values()) for result in index["results"]]


def test_the_feed_links_to_each_new_agent(site):
    assert {entry["link"] for entry in entries(site)} == {
        f"https://example.org/t/{sites.card(result)}"
        for result in sites.load(site / "index.json")["results"]}


def test_the_feed_tells_of_a_slow_drift_but_not_of_noise(relix):
    def publish(failures, batches):
        relix.ingest([run for batch in batches for run in records(
            ["PF" if (task + 7 * batch) % 40 < failures else "PP" for task in range(40)],
            batch=str(batch))])
        relix.run("publish", "--site", "site")
        return entries(relix.directory / "site")

    [new] = publish(8, [0])
    assert new["title"] == "New on b: a"
    assert publish(9, range(1, 12)) == [new]
    assert publish(15, [12]) == [new]
    drift, first = publish(15, range(13, 20))
    assert drift["title"].startswith("a on b: accuracy drifted down to 0.812")
    assert first == new and drift["id"] != new["id"]


def test_sparse_results_get_whole_pages(relix):
    relix.ingest([record(agent="one run"), record(agent="all excluded", status="excluded"),
                  record(agent="only faults", condition="fault"),
                  record(benchmark="nothing counts", status="excluded")]
                 + records(["FF"] * 12, agent="never", resources={"cost_usd": 0})
                 + records(["PP"] * 12, agent="always", resources={"cost_usd": 0}))
    relix.run("publish", "--site", "site")
    site = relix.directory / "site"
    sites.check_links(site)
    for path in site.rglob("*.html"):
        assert not re.search(r'\b(nan|inf|null)\b|<b></b>|="%"', path.read_text()), path
    assert "an agent that always fails" in text_of(site / "index.html")


def test_a_filtered_preview_says_so_on_every_page(relix):
    relix.ingest(records(["PF"] * 12, batch="night") + records(["PP"] * 12, batch="day"))
    relix.ingest(records(["PP"], benchmark="filtered away", batch="day"))
    relix.run("report", "--only-batch", "night", "--site", "site")
    site = relix.directory / "site"
    sites.check_links(site)
    assert all("batch night" in text_of(path) for path in site.rglob("*.html"))
    assert "filtered" in (site / "benchmarks/b/agents/a.svg").read_text()


@pytest.mark.unsanitized
def test_the_front_page_stays_small_with_500_benchmarks(relix):
    names = [f"Some Lab/A Long Benchmark Name, Part {number}" for number in range(500)]
    relix.ingest([record(benchmark=name, agent=f"Scaffold/a long name of model {number}")
                  for number, name in enumerate(names)]
                 + [run for name in names[-6:] for agent in range(13) for run in
                    records(["PP", "PF"] * 5, benchmark=name, agent=f"Scaffold/rival {agent}")])
    relix.run("publish", "--site", "site", "--replicates", 100)
    front = (relix.directory / "site/index.html").read_text()
    assert all(f">{name}</a>" in front for name in names) and 'id="overall"' in front
    assert len(front.encode()) < 150_000


def test_a_large_result_gets_a_card_of_bounded_size(relix):
    relix.ingest(records(["PP"] * 1000 + ["PF" * 30]))
    relix.run("publish", "--site", "site", "--replicates", 100)
    page = relix.directory / "site/benchmarks/b/agents/a.html"
    assert page.stat().st_size < 100_000 and len(rows(page.with_suffix(".csv"))) == 1001
    assert "the other 801" in text_of(page) and "30 of 60 in all" in text_of(page)


def test_the_real_tau_bench_card(relix):
    relix.run("ingest", corpus(TAU_BENCH), "--agent", "gpt-4o", "--benchmark", "airline")
    relix.run("publish", "--site", "site")
    text = text_of(relix.directory / "site/benchmarks/airline/agents/gpt-4o.html")
    for words in ("Reliability partial0.677", "26 sometimes did", "Log the agent's confidence"):
        assert words in text


@pytest.mark.unsanitized
def test_real_outcomes_alone_leave_no_empty_cell(relix):
    relix.run("ingest", corpus("harbor/tb2-leaderboard"))
    relix.run("publish", "--site", "site")
    [benchmark] = (relix.directory / "site/benchmarks").iterdir()
    for page in (relix.directory / "site/index.html", benchmark / "index.html"):
        assert "n/a" not in text_of(page) and "pass^5" in text_of(page)
