"""relix gate: the checks that need no asking, slices, several looks, and JUnit XML."""
import xml.etree.ElementTree as xml

import pytest

from harness import records

HARM = [{"constraint": "no refunds", "severity": "high"}]
ODD = "<a b=\"&\">\x1b\uffff"


@pytest.fixture(scope="module")
def store(new_module_relix):
    relix = new_module_relix()

    def agent(name, solved, severe=0):
        """As consistent as can be, whatever it solves."""
        return [{**run, "tags": {"domain": "a>b" if int(run["task"][1:]) < 30 else "refunds"},
                 "violations": HARM if int(run["task"][1:]) < severe else []}
                for run in records(["PP"] * solved + ["FF"] * (60 - solved), agent=name)]

    relix.ingest(agent("old", 48) + agent("same", 48) + agent("dull", 33) + agent("rash", 48, 15)
                 + agent(ODD, 48)
                 + records(["PF"] * 40, agent="old", condition="fault", variant="timeout")
                 + records(["F"] * 40, agent="old", condition="prompt", variant="terse"))
    return relix


def checks(relix, *arguments, status):
    return [(check["check"], check["verdict"])
            for check in relix.json("gate", *arguments, status=status)["checks"]]


def test_with_no_metric_an_agent_that_is_surely_worse_on_the_basics_fails(store):
    against = ["--no-worse-than", "same", "--margin", "0.3"]
    index = ("reliability at most 0.3 below same", "pass")
    assert checks(store, ODD, *against, status=0) == [index]
    assert checks(store, "dull", *against, status=1) == [index, ("accuracy not below same", "fail")]
    assert checks(store, "rash", *against, status=1) == [
        index, ("severe_rate not above same", "fail")]
    assert checks(store, "dull", *against, "--looks", "10", status=1)[1][1] == "fail"
    assert checks(store, "dull", *against, "--metric", "reliability", status=0) == [index]


@pytest.mark.parametrize("typed, name, value", [
    ("domain=refunds", "domain", "refunds"), (" domain = a>b ", "domain", "a>b"),
    ("condition=fault", "condition", "fault"), ("fault", "condition", "fault"),
    ("variant=timeout", "fault", "timeout"), ("prompt=terse", "prompt", "terse"),
])
def test_a_check_on_a_slice_has_the_figure_of_that_slice(store, typed, name, value):
    [check] = store.json("gate", "old", "--require", f"accuracy[{typed}] >= 0.4",
                         status=None)["checks"]
    store.run("report")
    [row] = store.sql("SELECT value, low, high, tasks FROM relix.slices WHERE agent = 'old' AND "
                      "metric = 'accuracy' AND slice_name = %s AND slice_value = %s", (name, value))
    assert {key: check[key] for key in row} == pytest.approx(row)


def test_a_comparison_on_a_slice_sees_only_that_slice(store):
    assert checks(store, "dull", "--no-worse-than", "same", "--margin", "0.2", "--metric",
                  "accuracy[domain=a>b]", "--metric", "accuracy[domain=refunds]", status=1) == [
        ("accuracy[domain=a>b] at most 0.2 below same", "pass"),
        ("accuracy[domain=refunds] at most 0.2 below same", "fail")]


@pytest.mark.parametrize("agent, check, reason", [
    ("old", "accuracy[domain=refund]>=0", "did you mean 'domain=refunds'?"),
    ("same", "accuracy[condition=fault]>=0", "no slice named 'condition=fault'"),
    ("old", "consistency[fault]>=0", "a condition has no consistency"),
])
def test_a_slice_without_runs_cannot_pass(store, agent, check, reason):
    assert reason in store.json("gate", agent, "--require", check, status=3)["checks"][0]["reason"]


@pytest.mark.parametrize("arguments, message", [
    (["--require", "accuracy[domain=x>=0.5"], "lacks its closing ]"),
    (["--require", "accuracy[]>=0.5"], "expected a slice in brackets"),
    (["--require", "accuracy>=0.5", "--looks", "0"], "expected a whole number from 1 to 100"),
    (["--require", "accuracy>=0.5", "--junit", "--markdown"], "choose one of"),
])
def test_a_mistyped_check_is_refused(store, arguments, message):
    assert message in store.run("gate", "old", *arguments, status=2).stderr


def test_more_looks_need_more_evidence(store):
    def widths(looks):
        answer = store.json("gate", "dull", "--require", "accuracy>=0.4", "--no-worse-than", "same",
                            "--metric", "accuracy", "--margin", "0.5", "--looks", looks,
                            status=None)
        return answer["verdict"], [check["high"] - check["low"] for check in answer["checks"]]

    (once, narrow), (often, wide) = widths(1), widths(10)
    assert (once, often) == ("pass", "insufficient")
    assert wide == pytest.approx([width * 2.807 / 1.96 for width in narrow], rel=0.1)
    assert "99.5% interval" in store.run("gate", "same", "--require", "accuracy>=0.1",
                                         "--looks", "10").stdout


def test_junit_has_a_case_for_each_check_and_fails_all_that_do_not_pass(store):
    done = store.run("gate", ODD, "--require", "accuracy>=0.5", "--require", "accuracy>=0.8",
                     "--require", "accuracy>=0.99", "--junit", status=1)
    [suite] = xml.fromstring(done.stdout)
    assert (suite.get("name"), suite.get("tests"), suite.get("failures")) == (
        "<a b=\"&\">\\u001b\\uffff on b", "3", "2")
    assert [(case.get("name"), [failure.get("type") for failure in case.findall("failure")])
            for case in suite.findall("testcase")] == [
        ("accuracy >= 0.5", []), ("accuracy >= 0.8", ["insufficient"]),
        ("accuracy >= 0.99", ["fail"])]
