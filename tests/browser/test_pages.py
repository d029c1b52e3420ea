"""The tracker in a headless browser, served by `relix serve` and opened from disk.

RELIX_BROWSER=firefox takes Firefox for Chromium, and RELIX_NGINX=1 puts nginx before the daemon.
"""
import csv
import os

import pytest
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

import sites
from browsers import BROWSERS, behind_nginx
from harness import SOURCE, records, wait_for
from serving import Daemon
from transcripts import refunds, say

pytestmark = pytest.mark.unsanitized
BENCHMARK = "benchmarks/sim-support/index.html"
ODD = f"benchmarks/{sites.slug(sites.MARKUP)}"
ODD_PAGES = ["index.html", f"{ODD}/index.html", f"{ODD}/agents/{sites.slug(sites.MARKUP)}.html",
             f"{ODD}/compare/{sites.slug('=1+1')}--vs--{sites.slug(sites.MARKUP)}.html",
             f"{ODD}/tasks/{sites.slug(sites.MARKUP + str(0))}.html",
             f"agents/{sites.slug(sites.MARKUP)}.html", "method.html", "data.html"]
TASK = f"{ODD}/tasks/{sites.slug(sites.MARKUP + '0')}.html"
HEBREW = "סוכן"
ONCE_AGENTS = {"Lab/Grand-Opal-4.6": 12, "pine-5.5": 11, "pine-5.3+d8552d": 2, HEBREW: 1}
TABLE = """return [...document.querySelector(arguments[0]).querySelectorAll('tbody tr:not(.group)')]
    .filter(row => row.checkVisibility()).map(row => [row.querySelector('th a').textContent,
        row.dataset.metric, ...[...row.querySelectorAll('td')].map(cell => cell.textContent)])"""
AXE = """const [options, done] = arguments;
    axe.run({preload: false, resultTypes: ['violations'], ...options})
        .then(found => done(found.violations.map(rule => [rule.id, rule.nodes[0].html])))"""


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def browser(downloads):
    with BROWSERS[os.environ.get("RELIX_BROWSER", "chromium")](downloads) as driver:
        driver.set_script_timeout(120)
        yield driver


@pytest.fixture(scope="module")
def daemon(new_module_relix):
    relix = new_module_relix()
    relix.ingest(relix.simulate(agents=4, benchmarks=2, tasks=12, trials=3))
    runs = list(sites.odd_runs())
    relix.ingest(runs[::2])
    relix.index()  # a first point of history
    relix.ingest(runs + [run for name, passed in ONCE_AGENTS.items() for run in records(
        "P" * passed + "F" * (12 - passed), agent={"name": name, "provider": HEBREW},
        benchmark="once", tags={"path": "long" * 60})])
    relix.index()
    daemon = Daemon(relix).start()
    try:
        wait_for((daemon.site / "index.json").exists)
        yield daemon
    finally:
        daemon.stop()


@pytest.fixture(scope="module")
def home(daemon, tmp_path_factory):
    if not os.environ.get("RELIX_NGINX"):
        yield daemon.url
        return
    with behind_nginx(daemon.url, tmp_path_factory.mktemp("nginx")) as url:
        yield url


@pytest.fixture
def visit(browser, home):
    """Opens a page. A test fails if anything reaches the console, a refusal by the policy too."""
    def open_page(path, width=1280, scripts=True, text_size=16, root=home):
        browser.prepare(width, scripts, text_size)
        browser.set_scheme("light")
        browser.get(f"{root}/{path}")

    yield open_page
    assert browser.take_errors() == []


@pytest.fixture(scope="module")
def index(daemon):
    return sites.load(daemon.site / "index.json")


def find(browser, selector):
    return browser.find_element("css selector", selector)


def table(browser, selector):
    return browser.execute_script(TABLE, selector)


def names(browser, selector):
    return [row[0] for row in table(browser, selector)]


def on_benchmark(index, name):
    return [result for result in index["results"] if result["benchmark"] == name]


def check_figure(text, estimate):
    """A cell gives the estimate and its interval, to the digits that it shows."""
    if estimate is None:
        assert text == "n/a"
        return
    shown = [word for word in text.replace(",", "").replace("–", " ").replace("−", "-").split()
             if word[-1] in "0123456789%"]
    assert len(shown) == 3, text
    first = "difference" if "difference" in estimate else "value"
    for word, key in zip(shown, (first, "low", "high")):
        digits = word.strip("<>%")
        step = 10 ** -len(digits.partition(".")[2]) * (1 if word[0] in "<>" else 0.5001)
        assert float(digits) == pytest.approx(estimate[key] * (100 if "%" in word else 1), abs=step)


def columns(browser, selector):
    return [heading.get_attribute("data-metric") for heading in
            find(browser, selector).find_elements("css selector", "th[data-metric]")]


@pytest.mark.parametrize("path", [*ODD_PAGES, TASK], ids=range(len(ODD_PAGES) + 1))
def test_names_stay_text_on_a_page_that_fits_a_phone_with_large_text(browser, visit, home, path):
    visit(path, width=375, text_size=32)
    text, width, requests = browser.execute_script("""return [document.body.innerText,
        document.documentElement.scrollWidth,
        performance.getEntriesByType('resource').map(entry => entry.name)]""")
    assert sites.MARKUP in text and width <= 375
    assert find(browser, "body").value_of_css_property("font-size").startswith("30")
    assert requests and all(url.startswith(home) for url in requests)
    assert not browser.find_elements("css selector", "[onerror], body script")


@pytest.mark.parametrize("path", ODD_PAGES, ids=range(len(ODD_PAGES)))
def test_axe_finds_nothing(browser, visit, path):
    axe = SOURCE / "node_modules/axe-core/axe.min.js"
    if not axe.exists():
        pytest.skip("axe-core is missing; run npm ci")
    # Contrast is the slow rule and the only one that depends on the scheme. Three pages have every
    # colour between them.
    schemes = ["light", "dark"] if path in ODD_PAGES[1:4] else []
    visit(path)
    browser.execute_script(axe.read_text())
    all_others = {"rules": {"color-contrast": {"enabled": False}}}
    assert browser.execute_async_script(AXE, all_others) == []
    for scheme in schemes:
        browser.set_scheme(scheme)
        assert browser.execute_async_script(AXE, {"runOnly": ["color-contrast"]}) == []


def test_leaderboards_equal_the_index_without_javascript(browser, visit, index):
    shared = [result for result in index["overall"] if result["rank"] and result["benchmarks"][1:]]
    assert len(shared) == 3
    for path, results in (("index.html", shared), (BENCHMARK, on_benchmark(index, "sim-support")),
                          (f"{ODD}/index.html", on_benchmark(index, sites.MARKUP))):
        visit(path, scripts=False)
        assert not find(browser, ".filter").is_displayed()
        metrics, rows = columns(browser, ".board"), table(browser, ".board")
        assert [row[0] for row in rows] == [result["agent"] for result in results]
        assert len(metrics) == 7
        for (_, _, rank, *cells, size), result in zip(rows, results):
            assert rank.split()[0] == str((result["rank"] or {"value": "none"})["value"])
            assert size.split()[0] == str(result["tasks"])
            for cell, metric in zip(cells, metrics):
                check_figure(cell, result["metrics"].get(metric))
    text = find(browser, "main").text
    assert "Partial index" in text and "It has 3 tasks, and a rank needs 10." in text


def test_the_heat_table_and_the_card_equal_the_index(browser, visit, index):
    results = on_benchmark(index, "sim-support")
    visit(BENCHMARK)
    metrics = columns(browser, "#metrics table")
    assert len(metrics) == 12
    for (_, _, *cells), result in zip(table(browser, "#metrics table"), results, strict=True):
        for cell, metric in zip(cells, metrics, strict=True):
            check_figure(cell, result["metrics"][metric])

    visit(sites.card(results[0]))
    rows = table(browser, ".scorecard")
    assert {row[1] for row in rows} == {name for name in results[0]["metrics"]
                                        if not name[-1].isdigit()}
    for _, metric, cell, tasks in rows:
        check_figure(cell, results[0]["metrics"][metric])
        assert int(tasks) == results[0]["metrics"][metric]["tasks"]


def test_marks_stand_where_their_axes_say(browser, visit, index):
    visit(BENCHMARK)
    marks, x_ticks, y_ticks = browser.execute_script("""
        const plot = document.querySelector('.plot');
        const middle = mark => (box => [box.x + box.width / 2, box.y + box.height / 2])(
            mark.getBoundingClientRect());
        return [[...plot.querySelectorAll('circle')].map(middle),
            ...['.x-ticks', '.y-ticks'].map((axis, i) => [...plot.querySelectorAll(axis + ' line')]
                .map(line => [middle(line)[i], Number(line.nextSibling.textContent)]))]""")

    def read(pixel, ticks):
        (first, low), (last, high) = ticks[0], ticks[-1]
        return pytest.approx(low + (pixel - first) / (last - first) * (high - low), abs=0.003)

    assert [(read(x, x_ticks), read(y, y_ticks)) for x, y in marks] == [
        (result["metrics"]["accuracy"]["value"], result["metrics"]["reliability"]["value"])
        for result in on_benchmark(index, "sim-support")]


def test_sorting_keeps_groups_apart_and_filtering_narrows(browser, visit, daemon, index):
    visit(f"{ODD}/index.html", root=daemon.site.as_uri())
    results = on_benchmark(index, sites.MARKUP)
    for sign, order in ((-1, "descending"), (1, "ascending")):
        find(browser, "[data-metric=accuracy] button").send_keys(Keys.ENTER)
        assert find(browser, "[data-metric=accuracy]").get_attribute("aria-sort") == order
        assert names(browser, ".board") == [result["agent"] for result in sorted(
            results, key=lambda result: ((result["rank"] or {"group": 99})["group"],
                                         sign * result["metrics"]["accuracy"]["value"]))]
    find(browser, ".filter").send_keys("模型 a, =1+1")
    assert sorted(names(browser, ".board")) == sorted(names(browser, ".heat")) == ["=1+1", "模型 A"]
    assert find(browser, ".toolbar output").text == "2 found"

    shown = names(browser, ".board")
    browser.refresh()
    assert names(browser, ".board") == shown
    assert find(browser, "[data-metric=accuracy]").get_attribute("aria-sort") == "ascending"
    for panel in ".panels figcaption > a", ".matrix tbody th a", "#slices tbody th a":
        assert visible(browser, panel) == sorted(shown)
    marks = visible(browser, "#leaderboard .marks > :not(.dimmed) > title", "true")
    assert {mark.split(":")[0] for mark in marks} == set(shown)


def visible(browser, selector, test="one.checkVisibility()"):
    return sorted(browser.execute_script(f"""return [...document.querySelectorAll(arguments[0])]
        .filter(one => {test}).map(one => one.textContent)""", selector))


def search(browser, words):
    browser.execute_script("""const input = document.querySelector('.filter');
        input.value = arguments[0]; input.dispatchEvent(new Event('input'))""", words)


def test_the_search_takes_words_in_any_order_and_hides_what_is_empty(browser, visit):
    visit("index.html")
    for words, found in (("opal grand", "Lab/Grand-Opal-4.6"), ("OPAL 4-6", "Lab/Grand-Opal-4.6"),
                         ("pine 5.5", "pine-5.5"), ("pine5.5", "pine-5.5")):
        search(browser, words)
        assert visible(browser, "#agents a") == [found]
        assert visible(browser, ".contest h3") == ["once"] and not visible(browser, "#overall h2")
    search(browser, "support sim")
    assert names(browser, "#benchmarks") == visible(browser, ".contest h3") == ["sim-support"]
    search(browser, "larch")
    assert find(browser, "output").text == "Nothing matches “larch”." and not visible(browser, "h2")
    search(browser, "")
    assert len(names(browser, "#benchmarks")) == 4 and "?" not in browser.current_url


def test_a_heading_leads_to_its_definition_and_sorting_keeps_the_mark(browser, visit):
    visit(f"{ODD}/index.html")
    find(browser, ".heat [data-metric=brier] button").click()
    assert visible(browser, "#metrics th:has(.tag) a") == ["../x"]
    assert visible(browser, "#metrics .tag") == ["not ranked"]
    find(browser, ".heat [data-metric=brier] a").click()
    wait_for(lambda: visible(browser, ":target .formula"))
    assert "one minus the usual Brier score" in find(browser, ":target").text


def download(browser, downloads, section):
    find(browser, f"{section} .download").send_keys(Keys.ENTER)
    [path] = wait_for(lambda: [path for path in downloads.glob("*.csv") if path.stat().st_size])
    with open(path, newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    path.unlink()
    return rows


def test_every_table_is_saved_as_csv_that_starts_no_formula(browser, visit, downloads, index):
    visit(f"{ODD}/index.html")
    results, rows = on_benchmark(index, sites.MARKUP), download(browser, downloads, "#leaderboard")
    for row, result in zip(rows, results, strict=True):
        assert row["Agent"] == result["agent"].replace("=1", "'=1")
        assert ("Not ranked" in row["Group"]) == (not result["rank"])
        assert row["Tasks note"] == f"{result['runs']['total']} runs"
        check_figure(" ".join(row[f"Accuracy{part}"] for part in ("", " low", " high")),
                     result["metrics"]["accuracy"])

    visit(sites.card(on_benchmark(index, "sim-support")[0]))
    assert len(visible(browser, "table", "true")) == len(visible(browser, ".download", "true")) > 6
    rows = download(browser, downloads, "#tasks")
    assert len(rows) == 12 and rows[0]["Caveats"] == "simulated"
    assert rows[0]["baseline"] in ("1 of 3 passed", "2 of 3 passed")


IN_VIEW = """const [selector, scroll] = arguments;
    return [...document.querySelectorAll(selector)].map(cell => {
        const frame = cell.closest('.scroll');
        frame.scrollLeft = scroll;
        const [inner, outer] = [cell, frame].map(one => one.getBoundingClientRect());
        return inner.left >= outer.left && inner.right <= outer.right
            && frame.scrollLeft >= Math.sign(scroll)
    })"""


def test_a_phone_keeps_names_verdicts_and_counts_in_view(browser, visit):
    for path, selector, scroll in ((BENCHMARK, ".scroll:not(:has(.matrix)) tbody .name", 999),
                                   (ODD_PAGES[3], ".differences td:nth-child(2)", 0),
                                   (ODD_PAGES[2], "#violations tbody td:nth-child(-n+5)", 0)):
        visit(path, width=390)
        assert set(browser.execute_script(IN_VIEW, selector, scroll)) == {True}, path


def test_pinned_headings_and_names_cover_no_focused_link(browser, visit):
    visit(BENCHMARK, width=390, text_size=24)
    assert browser.execute_script("""
        const frame = document.querySelector('#metrics .scroll');
        frame.classList.add('long');
        frame.style.height = '260px';
        return ['#metrics tbody a', '.matrix td a'].flatMap(selector =>
            [...document.querySelectorAll(selector)].reverse().filter(link => {
                link.closest('.scroll').scrollIntoView();
                link.focus();
                const box = link.getClientRects()[0];
                return !link.contains(document.elementFromPoint(box.x + 3, box.y + 3));
            }).map(link => link.href))""") == []


def test_long_tag_values_wrap_and_a_hebrew_name_leaves_its_line_in_order(browser, visit):
    visit(sites.card({"benchmark": "once", "agent": HEBREW}), width=390)
    assert set(browser.execute_script(IN_VIEW, "#slices tbody .name", 0)) == {True}
    name, count = browser.execute_script("""const name = document.querySelector('.byline bdi');
        const count = new Range();
        count.setStart(name.nextSibling, 3);
        count.setEnd(name.nextSibling, 5);
        return [name, count].map(one => one.getBoundingClientRect().x)""")
    assert name < count


def test_figures_line_up_in_rows_with_no_index(browser, visit):
    visit("agents/pine-5.5.html")
    starts = browser.execute_script("""return [...document.querySelectorAll('.drawn > span')].map(
        figure => figure.getBoundingClientRect().x - figure.closest('td').getBoundingClientRect().x
            - parseFloat(getComputedStyle(figure.closest('td')).paddingLeft))""")
    assert starts == pytest.approx([0, 0], abs=0.1)


def test_a_missing_page_links_home(browser, visit, home):
    visit("benchmarks/gone/agents/x.html")
    find(browser, "main a").click()
    wait_for(lambda: browser.current_url == f"{home}/index.html")
    assert all("404" in error for error in browser.take_errors())


@pytest.mark.parametrize("first, second", ["ab", "ba"])
def test_picking_two_agents_opens_their_differences_in_that_order(browser, visit, daemon, first,
                                                                  second):
    comparisons = sites.load(daemon.site / "benchmarks/sim-support/comparisons.json")
    visit(BENCHMARK)
    rows = table(browser, ".matrix")
    assert {name: sorted(rows[column][0] for column, cell in enumerate(cells) if cell == "▲")
            for name, _, *cells in rows} == {
        name: sorted(comparisons["surely_better"].get(name, [])) for name, *_ in rows}

    pair = comparisons["pairs"][-1]
    for menu, side in zip(browser.find_elements("css selector", ".picker select"), first + second):
        Select(menu).select_by_visible_text(pair[side])
    find(browser, ".picker button").click()
    wait_for(lambda: browser.find_elements("css selector", ".download[aria-label^=Paired]"))
    heading = find(browser, "#worse h2").text
    assert heading == f"{pair[second]} is surely worse than {pair[first]} on"
    rows, sure = table(browser, ".differences"), []
    assert {row[1] for row in rows} == set(pair["metrics"])
    for title, metric, verdict, a, b, cell, _ in rows:
        change = pair["metrics"][metric]
        change = change if first == "a" else reversed_change(change)
        check_figure(cell, change)
        if metric == "accuracy":
            assert (a, b) == (f"{change['a']:.3f}", f"{change['b']:.3f}")
        assert verdict.startswith("B is") == (change["verdict"] != "inconclusive")
        if verdict.startswith("B is") and not metric[-1].isdigit():
            assert verdict == f"B is {change['verdict']}"
            sure.append(title in visible(browser, f"#{change['verdict']} a"))
    assert sure and all(sure)


def reversed_change(change):
    verdict = {"better": "worse", "worse": "better"}.get(change["verdict"], change["verdict"])
    return {"difference": -change["difference"], "low": -change["high"], "high": -change["low"],
            "a": change["b"], "b": change["a"], "verdict": verdict}


def test_the_grid_leads_to_a_run_and_to_two_side_by_side(browser, visit, relix):
    runs = refunds(grader_notes=sites.MARKUP * 9)
    runs[1]["messages"] += say("assistant", sites.MARKUP, reasoning="Hm.")
    relix.ingest(runs, "--transcripts")
    relix.run("publish", "--site", "site", "--config",
              relix.write("c", "[benchmark b]\npublish_transcripts = yes\n"))
    axe = SOURCE / "node_modules/axe-core/axe.min.js"
    for link, words in ("[aria-label='Run 2: failed']", "Failed"), (".versus", "They part here"):
        visit("benchmarks/b/agents/a.html", width=375, root=(relix.directory / "site").as_uri())
        find(browser, link).click()
        text = wait_for(lambda: browser.find_elements("css selector", "main:has(.entry)"))[0].text
        assert words in text and "amount does not add up" in text and sites.MARKUP in text
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 375
        if axe.exists():
            browser.execute_script(axe.read_text())
            assert browser.execute_async_script(AXE, {}) == []
