"""The tracker in headless Chromium, served by `relix serve` and opened from disk."""
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

import sites
from harness import SOURCE, wait_for
from serving import Daemon
from transcripts import refunds, say

pytestmark = pytest.mark.unsanitized
BENCHMARK = "benchmarks/sim-support/index.html"
ODD = f"benchmarks/{sites.slug(sites.MARKUP)}"
ODD_PAGES = ["index.html", f"{ODD}/index.html", f"{ODD}/agents/{sites.slug(sites.MARKUP)}.html",
             f"{ODD}/compare/{sites.slug('=1+1')}--vs--{sites.slug(sites.MARKUP)}.html",
             f"agents/{sites.slug(sites.MARKUP)}.html", "method.html", "data.html"]
TABLE = """return [...document.querySelector(arguments[0]).querySelectorAll('tbody tr:not(.group)')]
    .filter(row => row.checkVisibility()).map(row => [row.querySelector('th a').textContent,
        row.dataset.metric, ...[...row.querySelectorAll('td')].map(cell => cell.textContent)])"""
AXE = """const [options, done] = arguments;
    axe.run({preload: false, resultTypes: ['violations'], ...options})
        .then(found => done(found.violations.map(rule => [rule.id, rule.nodes[0].html])))"""


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless=new", "disable-background-networking", "disable-component-update",
                 "disable-sync", "no-first-run", "disable-quic", "disable-dev-shm-usage",
                 "disable-gpu", "disable-extensions", "disable-features=BackForwardCache",
                 *(["no-sandbox"] if os.geteuid() == 0 else [])):
        options.add_argument(f"--{flag}")
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        driver.set_script_timeout(120)
        yield driver


@pytest.fixture(scope="module")
def daemon(new_module_relix):
    relix = new_module_relix()
    relix.ingest(relix.simulate(agents=4, benchmarks=2, tasks=12, trials=2))
    runs = list(sites.odd_runs())
    relix.ingest(runs[::2])
    relix.index()  # a first point of history
    relix.ingest(runs)
    relix.index()
    daemon = Daemon(relix).start()
    try:
        wait_for((daemon.site / "index.json").exists)
        yield daemon
    finally:
        daemon.stop()


def set_scheme(browser, scheme):
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                            {"features": [{"name": "prefers-color-scheme", "value": scheme}]})


@pytest.fixture
def visit(browser, daemon):
    """Opens a page. A test fails if anything reaches the console, a refusal by the policy too."""
    def emulate(command, **settings):
        browser.execute_cdp_cmd(f"Emulation.{command}", settings)

    def open_page(path, width=1280, scripts=True, root=daemon.url):
        emulate("setDeviceMetricsOverride", width=width, height=800, deviceScaleFactor=1,
                mobile=False)
        set_scheme(browser, "light")
        emulate("setScriptExecutionDisabled", value=not scripts)
        browser.get(f"{root}/{path}")

    yield open_page
    assert browser.get_log("browser") == []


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


@pytest.mark.parametrize("path", ODD_PAGES, ids=range(len(ODD_PAGES)))
def test_names_stay_text_on_a_page_that_fits_a_phone(browser, visit, daemon, path):
    visit(path, width=375)
    text, width, requests = browser.execute_script("""return [document.body.innerText,
        document.documentElement.scrollWidth,
        performance.getEntriesByType('resource').map(entry => entry.name)]""")
    assert sites.MARKUP in text and width <= 375
    assert requests and all(url.startswith(daemon.url) for url in requests)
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
        set_scheme(browser, scheme)
        assert browser.execute_async_script(AXE, {"runOnly": ["color-contrast"]}) == []


def test_leaderboards_equal_the_index_without_javascript(browser, visit, index):
    visit("index.html", scripts=False)
    assert not find(browser, ".filter").is_displayed()
    boards = {f"[id='b-{sites.slug(entry['name'])}']": on_benchmark(index, entry["name"])
              for entry in index["benchmarks"]}
    for section, results in {**boards, "#overall": index["overall"]}.items():
        metrics, rows = columns(browser, f"{section} table"), table(browser, f"{section} table")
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


def test_picking_two_agents_opens_their_paired_differences(browser, visit, daemon):
    comparisons = sites.load(daemon.site / "benchmarks/sim-support/comparisons.json")
    visit(BENCHMARK)
    rows = table(browser, ".matrix")
    assert {name: sorted(rows[column][0] for column, cell in enumerate(cells) if cell == "▲")
            for name, _, *cells in rows} == {
        name: sorted(comparisons["surely_better"].get(name, [])) for name, *_ in rows}

    pair = comparisons["pairs"][-1]
    for menu, side in zip(browser.find_elements("css selector", ".picker select"), "ba"):
        Select(menu).select_by_visible_text(pair[side])
    find(browser, ".picker button").click()
    wait_for(lambda: browser.find_elements("css selector", ".differences"))
    assert f"{pair['a']} and {pair['b']}" in browser.title
    rows = table(browser, ".differences")
    assert {row[1] for row in rows} == set(pair["metrics"])
    for _, metric, cell, verdict, *_ in rows:
        check_figure(cell, pair["metrics"][metric])
        assert ("B is" in verdict, "A is" in verdict) == tuple(
            pair["metrics"][metric]["verdict"] == word for word in ("better", "worse"))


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
