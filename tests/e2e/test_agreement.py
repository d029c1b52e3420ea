"""relix agreement, its sheet, and the accuracy that people's labels correct."""
import collections
import csv
import io
import json
import random

import pytest
from hypothesis import given, settings, strategies as st

from harness import Relix, corpus, jsonl, record
from manual import code_blocks, shell

TASKS, TRIALS = 100, 3


def table(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def sheet(relix, size, *arguments):
    text = relix.run("agreement", "--sample", size, *arguments).stdout
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def truly_succeeds(run):
    return (int(run["task"][1:]) + int(run["trial"])) % 2 == 0


def hand_in(relix, rows, annotator="alice"):
    filled = [{**row, "success": "Yes" if truly_succeeds(row) else "no"} for row in rows]
    return relix.json("annotate", "-", "--annotator", annotator, input=table(filled))


def judged_runs(agent, false_passes, **fields):
    """Half truly succeed, and the log also passes a share of the rest."""
    chance = random.Random(agent)
    runs = [record(f"t{task}", trial, agent=agent, tags={"half": str(task % 2)}, **fields)
            for task in range(TASKS) for trial in range(TRIALS)]
    return [{**run, "success": truly_succeeds(run) or chance.random() < false_passes}
            for run in runs]


def results(relix, *arguments):
    return {each["agent"]: each for each in relix.index(*arguments)["results"]}


@pytest.fixture(scope="module")
def labelled(new_module_relix):
    """Two equal agents; the log is lenient to one. `before` is from before the labels."""
    relix = new_module_relix()
    relix.ingest(judged_runs("fair", 0) + judged_runs("favoured", 0.6))
    relix.before = results(relix)
    assert hand_in(relix, sheet(relix, 240))["notices"] == []
    return relix


def test_labels_correct_accuracy_and_leave_the_index_alone(labelled):
    after = results(labelled)
    for agent, before in labelled.before.items():
        assert "no random sample" in before["unmeasured"]["accuracy_corrected"]
        assert before["metrics"].items() <= after[agent]["metrics"].items()
        corrected = after[agent]["metrics"]["accuracy_corrected"]
        assert corrected["low"] < 0.5 < corrected["high"] < 0.65
    assert after["favoured"]["metrics"]["accuracy"]["low"] > 0.7
    assert {"field": "labels", "annotator": "alice", "runs": 120}.items() <= \
        after["fair"]["attribution"][-1].items()
    assert labelled.value("SELECT value FROM relix.metrics WHERE (agent, metric) = "
                          "('favoured', 'accuracy_corrected')") == \
        after["favoured"]["metrics"]["accuracy_corrected"]["value"]


def test_agreement_shows_which_agent_the_judge_favours(labelled):
    answer = labelled.json("agreement", "--truth", "alice", "--judge", "log")
    wrong = answer["confusion"]["failure"]["success"]
    assert (answer["items"], answer["representative"]) == (240, True)
    assert answer["agreement"]["value"] == pytest.approx(1 - wrong / 240)
    assert answer["true_positive_rate"]["value"] == 1 > answer["true_positive_rate"]["low"]
    assert [(row["agent"], row["truth"], truly_succeeds(labelled.sql(
        "SELECT task, trial FROM relix.runs WHERE run_key = %s", [row["run_key"]])[0]))
        for row in answer["disagreements"]] == [("favoured", "failure", False)] * wrong
    assert [(tag["tag"], tag["value"]) for tag in answer["tags"]] == [("half", "0"), ("half", "1")]
    assert sum(tag["items"] for tag in answer["tags"]) == 240

    fair, favoured = answer["agents"]
    assert (fair["confusion"]["failure"]["success"], favoured["confusion"]["failure"]["success"]) \
        == (0, wrong)
    assert fair["kappa"]["value"] == 1 and favoured["favour_is_sure"]
    assert favoured["favour"]["value"] == pytest.approx(wrong / 120)
    on_card = results(labelled)["favoured"]["metrics"]
    for name in ("agreement", "kappa", "false_positive_rate"):
        assert favoured[name]["value"] == pytest.approx(on_card[f"judge_{name}"]["value"])
    assert labelled.sql("SELECT false_positives, kappa FROM relix.agreement WHERE "
                        "(agent, truth, judge) = ('favoured', 'alice', 'log')") == [
        {"false_positives": wrong, "kappa": pytest.approx(favoured["kappa"]["value"])}]
    text = " ".join(labelled.run("agreement", "--truth", "alice", "--judge", "log").stdout.split())
    assert "log treats favoured unlike the other agents" in text
    assert "log treats fair" not in text and f"And {wrong - 10} more" in text


def test_a_gate_on_plain_accuracy_says_that_the_judge_is_biased(labelled):
    def gate(agent, requirement, status):
        return " ".join(labelled.json("gate", agent, "--require", requirement,
                                      status=status)["notes"])

    assert "The judge of favoured is surely biased" in gate("favoured", "accuracy>=0.68", 0)
    assert "biased" not in gate("favoured", "accuracy_corrected>=0.68", 1)
    assert "biased" not in gate("fair", "accuracy>=0.4", 0)
    plain, corrected = (labelled.json("compare", "fair", "favoured", "--metric", metric)
                        for metric in ("accuracy", "accuracy_corrected"))
    assert (plain["verdict"], corrected["verdict"]) == ("better", "inconclusive")
    assert "surely biased" in " ".join(plain["notes"])


def test_a_sheet_follows_its_seed_and_grows_at_its_end(labelled):
    short, long = sheet(labelled, 240), sheet(labelled, 260)
    assert long[:240] == short != sheet(labelled, 240, "--seed", 2)
    assert sheet(labelled, 260, "--unlabelled") == long[240:]


def test_only_a_complete_random_sample_gives_a_figure(relix):
    def corrected(*arguments):
        result = relix.result(*arguments)
        return result["metrics"].get("accuracy_corrected", {}).get("value") or \
            result["unmeasured"]["accuracy_corrected"]

    runs = judged_runs("a", 0.6, batch="one")
    disputed = {(run["task"], str(run["trial"])) for run in runs
                if run["success"] != truly_succeeds(run)}
    relix.ingest(runs)
    rows = sheet(relix, 120)
    hand_in(relix, [row for row in rows if (row["task"], row["trial"]) in disputed])
    assert "no random sample of these runs" in corrected()
    answer = relix.json("agreement", "--truth", "alice", "--judge", "log")
    assert not answer["representative"] and "picked by hand" in answer["notes"][0]

    hand_in(relix, rows)
    value = corrected()
    assert value == pytest.approx(0.5, abs=0.1)

    # People who overrule the judge, on the sheet or after reading it, hide none of its errors.
    relix.run("annotate", "-", "--annotator", "bob", input=jsonl(
        {"run_key": row["run_key"], "success": row["truth"]} for row in answer["disagreements"]))
    plain = relix.result()["metrics"]["accuracy"]["value"]
    for grader in ("alice", "bob"):
        config = relix.write("g.conf", f"[benchmark b]\ngraders = {grader}\n")
        assert corrected("--config", config) == value
        assert relix.result()["metrics"]["accuracy"]["value"] < plain - 0.05

    relix.ingest(judged_runs("a", 1, batch="two"))
    assert "no random sample of these runs" in corrected()
    assert corrected("--only-batch", "one") == value
    hand_in(relix, sheet(relix, 240, "--unlabelled"))
    assert corrected() == pytest.approx(0.5, abs=0.1)
    relix.run("retract", "--annotator", "alice")
    assert "people have labelled no random sample" in corrected()


def test_people_who_grade_pending_runs_first_are_not_taken_for_the_judge(relix):
    runs = judged_runs("a", 0.6)
    relix.ingest([{**run, "success": None, "status": "pending"} for run in runs])
    hand_in(relix, sheet(relix, 120))
    relix.run("annotate", "-", "--annotator", "model", input=jsonl(
        {**run, "violations": [] if run["trial"] else "rude: low"} for run in runs))
    metrics = relix.result()["metrics"]
    assert metrics["judge_false_positive_rate"]["low"] > 0.3
    assert metrics["accuracy_corrected"]["value"] == pytest.approx(0.5, abs=0.1)

    relix.run("annotate", "-", "--annotator", "bob", input=jsonl(
        {**run, "violations": []} for run in runs))
    answer = relix.json("agreement", "--truth", "model", "--judge", "bob", "--on", "violations")
    assert answer["confusion"]["violation"] == {"clean": TASKS, "violation": 0}


def test_the_sheet_hides_the_grade_and_survives_a_spreadsheet(relix):
    said = [{"role": "user", "content": '=1+1, "né"\nnext'}, {"role": "assistant", "content": "ok"}]
    relix.ingest([record(task, 0, False, agent="=cmd", score=0.123, messages=messages,
                         grader_notes="VERDICT") for task, messages in
                  [("007", said), ("@SUM(A1)", said * 3000), ("-x", said)]]
                 + [record("f", agent="=cmd", condition="fault"),
                    record("e", agent="=cmd", success=None, status="error")], "--transcripts")
    text = relix.run("agreement", "--sample", 9).stdout
    assert text.startswith("\ufeffdraw,") and "VERDICT" not in text and "0.123" not in text
    rows = {row["task"]: row for row in sheet(relix, 9)}
    assert set(rows) == {"007", "'@SUM(A1)", "'-x"}
    assert {(row["agent"], row["success"]) for row in rows.values()} == {("'=cmd", "")}
    assert rows["007"]["messages"] == '[user]\n=1+1, "né"\nnext\n[assistant]\nok'
    assert 30000 < len(rows["'@SUM(A1)"]["messages"]) < 32767

    rows["007"].update(task="7", success="WAHR")
    rows["'@SUM(A1)"].update(success="0")
    saved = table(list(rows.values()), delimiter=";").encode("cp1252")
    receipt = relix.json("annotate", "-", "--annotator", "alice", input=saved)
    assert receipt["accepted"] == 2 and "in 1 of the records, the sheet is not filled in" in \
        receipt["notices"][0]
    assert relix.sql("SELECT task, success, draw FROM relix.annotations ORDER BY 1") == [
        {"task": "007", "success": True, "draw": "seed-1"},
        {"task": "@SUM(A1)", "success": False, "draw": "seed-1"}]


@pytest.fixture(scope="module")
def storeless(tmp_path_factory):
    relix = Relix(tmp_path_factory.mktemp("tables"))
    yield relix
    assert not (relix.directory / "state").exists()


@settings(max_examples=10)
@given(st.lists(st.lists(st.sampled_from(["win", "Win", "2", "2.0", "tie", ""]), min_size=3,
                         max_size=3), max_size=30))
def test_a_tables_figures_are_those_of_counting(storeless, items):
    items = items + [["win"] * 3, ["tie"] * 3]
    rows = [{"Label": label, "ITEM": item, "annotator": name}
            for item, labels in enumerate(items) for name, label in zip("abj", labels)]
    answer = storeless.json("agreement", "-", "--truth", "a,b", "--judge", "j", "--positive", "WIN",
                            input=table(rows))
    pairs = []
    for *votes, judge in ([label.lower().removesuffix(".0") for label in each] for each in items):
        if judge and len(set(votes) - {""}) == 1:
            pairs.append((max(votes), judge))
    observed = sum(truth == judge for truth, judge in pairs) / len(pairs)
    chance = sum(truth == judge for truth, _ in pairs for _, judge in pairs) / len(pairs) ** 2
    wins = [judge == "win" for truth, judge in pairs if truth == "win"]
    assert answer["items"] == len(pairs)
    assert answer["kappa"]["value"] == pytest.approx((observed - chance) / (1 - chance))
    assert answer["true_positive_rate"]["value"] == pytest.approx(sum(wins) / len(wins))
    assert collections.Counter(pairs) == +collections.Counter(
        {(truth.lower().removesuffix(".0"), judge.lower().removesuffix(".0")): count
         for truth, row in answer["confusion"].items() for judge, count in row.items()})


@pytest.mark.parametrize("rows, arguments, message", [
    ("1,ann,x\n1,bob,x", "--truth anne --judge bob", "named 'anne'; did you mean 'ann'?"),
    ("1,ann,x\n2,bob,x", "--truth ann --judge bob", "no item has a label both from"),
    ("1,ann,x\n1,bob,x", "--truth ann --judge ann", "the annotator 'ann' is named twice"),
    ("1,ann,x\n1,bob,x", "--truth ann --judge bob --positive y", "no label named 'y'"),
    ("", "--truth ann --judge bob", "the table holds no label"),
    ("1,ann,x", "--sample 5", "--sample is for stored runs"),
    ("".join(f"{n},ann,{n}\n{n},bob,1\n" for n in range(60)), "--truth ann --judge bob",
     "more than 50 different labels")], ids=range(7))
def test_a_mistake_is_named(storeless, rows, arguments, message):
    assert message in storeless.run("agreement", "-", *arguments.split(), status=2,
                                    input=f"item,annotator,label\n{rows}\n").stderr


def test_a_bad_row_costs_no_other(storeless):
    rows = [{"item": 1, "annotator": "a", "label": True}, {"annotator": "a", "label": True},
            {"item": "1.0", "annotator": "j", "label": "pass"}]
    done = storeless.run("agreement", "-", "--truth", "a", "--judge", "j", "--json", status=1,
                         input=jsonl(rows))
    answer = json.loads(done.stdout)
    assert ":2: item: missing" in done.stderr and "Incomplete" in answer["notes"][-1]
    assert (answer["agreement"]["value"], answer["kappa"]) == (1, None)


def test_pandalms_published_agreement(storeless):
    def labels(file, *names):
        return [{"item": item["idx"], "annotator": name, "label": item[name],
                 "tags.app": item.get("motivation_app", "")}
                for item in json.loads(corpus(f"judge-vs-human/{file}v1.json").read_text())
                for name in names]

    def against_people(judge, rows):
        answer = storeless.json("agreement", "-", "--truth", ",".join(people), "--judge", judge,
                                input=table(labels("testset-", *people) + rows))
        return answer, (round(answer["agreement"]["value"], 4), round(answer["kappa"]["value"], 4))

    people = ["annotator1", "annotator2", "annotator3"]
    answer, figures = against_people("pandalm_result", labels("pandalm-7b-testset-",
                                                              "pandalm_result"))
    assert figures == (0.6677, 0.4354) and len(answer["disagreements"]) == 999 - 667
    assert [round(pair["kappa"]["value"], 4) for pair in answer["among_truth"]] == [
        0.8520, 0.8789, 0.8617]
    assert [sum(answer["confusion"][label].values()) for label in "012"] == [105, 422, 472]
    gpt = labels("gpt-3.5-turbo-testset-", "gpt_result")
    for ties, expected in [({"Tie"}, (0.6977, 0.4755)), ({"Tie", "garbage"}, (0.7107, 0.4958))]:
        assert against_people("gpt_result", [{**row, "label": 0} if row["label"] in ties else row
                                             for row in gpt])[1] == expected


@pytest.mark.unsanitized
def test_the_manual_runs_as_written(relix):
    draw, check, on_table = code_blocks("agreement.md", "sh")
    relix.ingest(judged_runs("support-bot", 0.5))
    relix.write("labels.csv", *code_blocks("agreement.md", "csv"))
    shell(relix, draw)
    rows = csv.DictReader((relix.directory / "sheet.csv").open())
    relix.write("sheet.csv", table([{**row, "success": truly_succeeds(row)} for row in rows]))
    printed = shell(relix, check + on_table)
    assert "log against alice, on 200 runs" in printed and "on 2 items" in printed
