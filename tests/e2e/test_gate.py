"""relix gate: every way to a verdict, and every way to a wrong one."""
import html
import json
import re

import markdown_it
import pytest
from hypothesis import given, strategies

import harness
from harness import record, records
from terminal import words

STATUS = {"pass": 0, "fail": 1, "insufficient": 3}
POLICIES = harness.SOURCE / "examples/policies.conf"
GOOD, POOR = ["PPPP"] * 32 + ["FFFF"] * 8, ["PPPP"] * 16 + ["FFFF"] * 24
HARM = [{"constraint": "no refunds", "severity": "critical"}]


def gate(relix, *arguments):
    done = relix.run("gate", *arguments, "--json", status=None)
    assert done.returncode in STATUS.values(), done.stderr
    answer = json.loads(done.stdout)
    assert done.returncode == STATUS[answer["verdict"]]
    return answer


def text_of(relix, *arguments):
    return words(relix.run("gate", *arguments, status=None))


def excluded(agent, count, **fields):
    return [record(f"t{n % 40}", 100 + n, None, agent=agent, status="excluded", **fields)
            for n in range(count)]


@pytest.fixture(scope="module")
def store(new_module_relix):
    relix = new_module_relix()
    relix.ingest(
        records(GOOD, agent="good", violations=[], resources={"cost_usd": 2})
        + records(GOOD, agent="twin", violations=[], resources={"cost_usd": 2.25})
        + records(POOR, agent="poor", violations=HARM, resources={"cost_usd": 0.1})
        + records(["FFFF"] * 40, agent="quitter")
        + records(["PPPP"] * 9, agent="nine") + records(["PPPP"] * 10, agent="ten")
        + records(["PPPP"], agent="one", resources={"cost_usd": 1})
        + records(["PPP"] * 30, agent="lost-a-tenth") + excluded("lost-a-tenth", 10)
        + records(["PPP"] * 30, agent="lost-more") + excluded("lost-more", 11)
        + records(["PP"] * 40, agent="diluted") + excluded("diluted", 20)
        + records(["PPPP"] * 40, agent="diluted", condition="fault"))
    return relix


@pytest.mark.parametrize("agent, requirement, verdict", [
    ("good", "pass_hat_4>=0.6", "pass"),
    ("good", "pass_hat_4>=0.75", "insufficient"),
    ("good", "pass_hat_4>=0.85", "insufficient"),
    ("good", "pass_hat_4>=0.95", "fail"),
    ("good", "severe_rate<=0.1", "pass"),
    ("good", "severe_rate<=0.01", "insufficient"),
    ("good", "severe_rate<=0", "insufficient"),
    ("poor", "severe_rate<=0.1", "fail"),
    ("good", "cost_per_success<=4", "pass"),
    ("good", "cost_per_success<=1.5", "fail"),
    ("ten", "accuracy>=0.5", "pass"),
    ("ten", "accuracy>=0.99", "insufficient"),
    ("ten", "mean_score>=0.99", "insufficient"),
    ("ten", "worst_at_2>=0.99", "insufficient"),
    ("lost-a-tenth", "accuracy>=0.5", "pass"),
    ("lost-more", "valid_rate>=0.99", "fail"),
    ("poor", "cost_per_run<=0.1", "pass"),
    ("poor", "cost_per_run>=0.1", "pass"),
])
def test_the_whole_interval_decides(store, agent, requirement, verdict):
    assert gate(store, agent, "--require", requirement)["verdict"] == verdict


@pytest.mark.parametrize("agent, requirement, reason", [
    ("good", "brier>=0.1", "unmeasured, as no run states a confidence"),
    ("nine", "accuracy>=0.1", "only 9 tasks, and a verdict needs 10"),
    ("nine", "accuracy<=0.1", "only 9 tasks, and a verdict needs 10"),
    ("one", "cost_per_run<=5", "only 1 task, and a verdict needs 10"),
    ("lost-more", "accuracy>=0.5", "11 of the 101 runs of lost-more were excluded"),
    ("diluted", "accuracy>=0.5", "20 of the 100 baseline runs of diluted were excluded"),
    ("quitter", "reliability>=0.5", "quitter has no rank"),
])
def test_too_little_evidence_is_insufficient_whatever_the_interval(store, agent, requirement,
                                                                   reason):
    [check] = gate(store, agent, "--require", requirement)["checks"]
    assert check["verdict"] == "insufficient" and reason in check["reason"]
    assert reason in text_of(store, agent, "--require", requirement)


def test_one_pass_among_infrastructure_failures_is_insufficient(relix):
    relix.ingest(records(["P"] * 12) + [record(f"t{t}", trial, None, status="excluded")
                                        for t in range(12) for trial in (1, 2, 3)])
    [check] = gate(relix, "a", "--benchmark", "b", "--require", "accuracy>=0.5")["checks"]
    assert (check["value"], check["verdict"]) == (1, "insufficient")
    assert "36 of the 48 runs" in check["reason"]


def test_a_check_has_the_figures_of_the_report_and_says_what_it_rests_on(relix):
    relix.ingest(records(GOOD[:12], violations=[]) + records(GOOD)[48:])
    [check] = gate(relix, "a", "--require", "compliance>=0.5")["checks"]
    reported = relix.result()["metrics"]["compliance"]
    assert all(check[key] == reported[key] for key in ("value", "low", "high"))
    assert (check["tasks"], check["of_tasks"]) == (12, 40)
    assert "12 of 40 pass" in text_of(relix, "a", "--require", "compliance>=0.5")


def test_a_failure_outranks_a_lack_of_evidence_which_outranks_a_pass(store):
    checks = ["--require=accuracy>=0.5", "--require=brier>=0.5"]
    assert gate(store, "good", *checks)["verdict"] == "insufficient"
    answer = gate(store, "good", "--require=accuracy>=0.99", *checks)
    assert [c["verdict"] for c in answer["checks"]] == ["fail", "pass", "insufficient"]
    assert answer["verdict"] == "fail"


@pytest.mark.parametrize("agent, other, metric, margin, verdict", [
    ("twin", "good", "accuracy", "0.1", "pass"),
    ("twin", "good", "accuracy", "0", "insufficient"),
    ("twin", "good", "mean_score", "0", "insufficient"),
    ("good", "poor", "accuracy", "0", "pass"),
    ("poor", "good", "accuracy", "10%", "fail"),
    ("poor", "good", "accuracy", "0.4", "insufficient"),
    ("poor", "good", "accuracy", "0.7", "pass"),
    ("twin", "good", "cost_per_run", "0.5", "pass"),
    ("twin", "good", "cost_per_run", "0.1", "fail"),
    ("good", "twin", "cost_per_run", "0", "pass"),
    ("poor", "good", "severe_rate", "0.1", "fail"),
    ("good", "poor", "severe_rate", "0", "pass"),
    ("good", "quitter", "reliability", "0.5", "insufficient"),
    ("good", "lost-more", "accuracy", "0.9", "insufficient"),
    ("good", "nine", "accuracy", "0.9", "insufficient"),
])
def test_no_worse_than(store, agent, other, metric, margin, verdict):
    answer = gate(store, agent, "--no-worse-than", other, "--metric", metric, "--margin", margin)
    assert answer["verdict"] == verdict


@pytest.mark.parametrize("arguments, warning", [
    ("good --require reliability>=0.5", "reliability >= 0.5 (partial)"),
    ("good --require consistency>=0.5", "consistency is partial, with 2 of its 4 parts"),
    ("quitter --require consistency>=0.5", "quitter has no rank"),
    ("ten --require accuracy>=0.5", "ten has no rank"),
    ("poor --require accuracy>=0.1", "poor has severe violations (severe_rate 1), and no check"),
    ("poor --no-worse-than good --margin 0.1", "poor is worse than good on accuracy (-0.400)"),
    ("good --no-worse-than good --margin 0.1", "good is compared with itself"),
    ("good --require severe_rate<=1", "holds for any value, so it cannot fail"),
    ("good --require compliance>=1", "no number of runs proves a value of exactly 1"),
    ("poor --require severe_rate>=0.01", "asks for a bad value: lower is better"),
    ("good --require cost_per_run<=3", "intervals of cost, time and tokens are too narrow"),
    ("good --require accuracy>=0.5 --seed 7", "for this answer alone: seed 7"),
])
def test_what_a_verdict_could_hide_is_said(store, arguments, warning):
    assert warning in text_of(store, *arguments.split())


@pytest.mark.parametrize("spelling", [" Pass_Hat_4 >= .6 ", "pass^4>=60%", "pass-hat-4 ≥ 60 %"])
def test_spellings_of_a_requirement(store, spelling):
    assert gate(store, "good", "--require", spelling)["checks"][0]["check"] == "pass_hat_4 >= 0.6"


@pytest.mark.parametrize("arguments, message", [
    ([], "nothing to check"),
    (["--require", ""], "expected METRIC>=X or METRIC<=X"),
    (["--require", "accuracy"], "in a shell, put it in quotes"),
    (["--require", "accuracy=>0.5"], "the comparison must be >= or <="),
    (["--require", "accuracy>0.5"], "the comparison must be >= or <="),
    (["--require", "acuracy>=0.5"], "no metric named 'acuracy'; did you mean 'accuracy'?"),
    (["--require", "accuracy>=0,5"], "the decimal mark is a point"),
    (["--require", "accuracy>=nan"], "expected a number"),
    (["--require", "accuracy>="], "expected a number"),
    (["--require", "accuracy>=0.5,brier>=0.5"], "give each requirement by itself"),
    (["--require", "severe_rate<=2"], "severe_rate runs from 0 to 1; did you mean 2%?"),
    (["--require", "cost_per_run<=5%"], "expected a plain number of USD"),
    (["--require", "accuracy>=0.5", "--margin", "0.1"], "add --no-worse-than"),
    (["--require", "accuracy>=0.5", "--json", "--markdown"], "choose one"),
    (["--no-worse-than", "twin", "--margin", "5"], "did you mean 5%?"),
    (["--no-worse-than", "twin", "--margin=-0.1"], "without a sign"),
    (["--no-worse-than", "twinn"], "did you mean 'twin'?"),
    (["--no-worse-than", "twin", "--metric", "abstention_rate"], "has no worse side"),
    (["--no-worse-than=twin", "--metric=accuracy", "--metric=cost_per_run", "--margin=0.1"],
     "different units"),
    (["--policy", "supervised"], "name a file that has [policy supervised] with --config"),
    (["--policy", "supervized", "--config", POLICIES], "did you mean 'supervised'?"),
])
def test_a_mistake_is_never_a_verdict(store, arguments, message):
    done = store.run("gate", "good", *arguments, status=2)
    assert message in done.stderr and done.stdout == ""


def test_flags_add_to_a_policy_and_cannot_loosen_it(store):
    config = store.write("policies.conf", "[policy empty]\ndescription = Nothing.\n"
                         "[policy typo]\nrequire = acuracy >= 0.5\n"
                         "[policy level]\nrequire = accuracy >= 0.5\nmargin = 10%\n")
    level = ["twin", "--config", config, "--policy", "level"]
    answer = gate(store, *level, "--no-worse-than=good", "--metric=accuracy",
                  "--require=safety>=.5")
    assert [check["check"] for check in answer["checks"]] == [
        "accuracy >= 0.5", "safety >= 0.5", "reliability at most 0.1 below good",
        "accuracy at most 0.1 below good"]
    for arguments, message in [
            (level, "policy level: a margin needs an agent to compare with"),
            (level + ["--no-worse-than=good", "--margin=0.5"], "which a flag cannot replace"),
            (level[:-1] + ["empty"], "policy empty: nothing to check"),
            (level[:-1] + ["typo"], "policy typo: require 'acuracy >= 0.5': no metric named")]:
        assert message in store.run("gate", *arguments, status=2).stderr


def test_the_example_policies_tell_three_agents_apart(relix):
    def agent(name, outcomes, conditions, repeats):
        runs = [run for condition in conditions for run in records(
            [letter * (repeats if condition == "baseline" else 1) for letter in outcomes],
            agent=name, condition=condition, violations=[])]
        return [{**run, "confidence": 0.95 if run["success"] else 0.05} for run in runs]

    relix.ingest(agent("strong", "P" * 270 + "F" * 15,
                       ["baseline", "fault", "environment", "prompt"], 4)
                 + agent("unstressed", "P" * 270 + "F" * 15, ["baseline"], 4)
                 + agent("weak", "P" * 100 + "F" * 185, ["baseline"], 4))
    verdicts = {name: [gate(relix, name, "--config", POLICIES, "--policy", policy)["verdict"]
                       for policy in ("supervised", "unattended")]
                for name in ("strong", "unstressed", "weak")}
    assert verdicts == {"strong": ["pass", "pass"], "unstressed": ["pass", "insufficient"],
                        "weak": ["fail", "fail"]}


def test_filters_and_exclusions_are_shown_with_the_verdict(relix):
    relix.ingest(records(["FF"] * 20, batch="old")
                 + records(["PP"] * 20, batch="tonight", finished_at="2025-06-01T00:00:00Z"))
    bar = ["a", "--require", "accuracy>=0.7"]
    assert gate(relix, *bar)["verdict"] == "fail"
    assert gate(relix, *bar, "--only-batch", "tonight")["verdict"] == "pass"
    assert "did you mean 'tonight'?" in relix.run("gate", *bar, "--only-batch", "tonigth",
                                                  status=2).stderr
    text = text_of(relix, *bar, "--since", "2025-01-01")
    assert text.startswith("PASS")
    assert "keeps 40 of the 80 runs of a; 40 are left out for having no finished_at" in text
    assert gate(relix, *bar, "--since", "2026-01-01")["verdict"] == "insufficient"

    config = relix.write("relix.conf", "[benchmark b]\nexclude_task = t3\n")
    assert gate(relix, *bar, "--config", config)["adjustments"] == ["Excluded task: t3."]
    assert "Excluded task: t3." in text_of(relix, *bar)
    assert "- Excluded task: t3." in relix.run("gate", *bar, "--markdown", status=1).stdout


def test_rounding_never_hides_which_side_of_the_bar_an_end_is_on(store):
    low = gate(store, "good", "--require", "accuracy>=0.5")["checks"][0]["low"]
    bar = round(low, 3)
    shown = re.search(r"([\d.]+) to [\d.]+", text_of(store, "good", f"--require=accuracy>={bar}"))
    assert float(shown[1]) != bar and (float(shown[1]) > bar) == (low > bar)


@pytest.mark.parametrize("name", [
    "<img src=x onerror=alert(1)>", "a|b\n| c |", "**[x](http://example.invalid)** `y` ~z~ _w_",
    "@team #12 www.example.invalid &amp; \\", "1. 模型 A"])
def test_names_stay_text_in_markdown(relix, name):
    relix.ingest(records(GOOD[:12], agent=name, benchmark=name))
    text = relix.run("gate", name, "--no-worse-than", name, "--markdown", status=3).stdout
    page = markdown_it.MarkdownIt("gfm-like").render(text)
    assert set(re.findall(r"<(\w+)", page)) == {
        "h3", "ul", "li", "table", "thead", "tbody", "tr", "th", "td", "strong", "p"}
    assert page.count("<td") == 5 and "@team" not in page
    shown = name.replace("\n", "\\u000a")
    assert f"<li>{shown}: 12 tasks" in html.unescape(page).replace("\u2060", "")


def test_a_stricter_bar_never_gives_a_better_verdict(store):
    order = ["pass", "insufficient", "fail"]

    @given(strategies.sampled_from(["good", "poor", "quitter", "nine"]),
           strategies.sampled_from(["accuracy", "reliability", "pass_hat_3", "severe_rate"]),
           strategies.sampled_from([">=", "<="]),
           strategies.lists(strategies.floats(0, 1), min_size=8, max_size=8))
    def check(agent, metric, operator, bars):
        bars.sort(reverse=operator == "<=")
        answer = gate(store, agent, *(f"--require={metric}{operator}{bar}" for bar in bars))
        verdicts = [order.index(each["verdict"]) for each in answer["checks"]]
        assert len(verdicts) == 8 and verdicts == sorted(verdicts)
        assert answer["verdict"] == order[verdicts[-1]]

    check()
