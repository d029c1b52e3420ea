"""`relix preferences`: storing votes once, and rating the agents by them."""
import json
import math
import random

import pytest
from hypothesis import Phase, given, settings, strategies as st

from harness import corpus, jsonl, records
from sites import MARKUP


def table(votes, header="left,right,winner"):
    return header + "\n" + "".join(",".join(map(str, vote)) + "\n" for vote in votes)


def store(relix, name, content, *options, **checks):
    return relix.json("preferences", relix.write(name, content), *options, **checks)


def counts(answer):
    receipt = answer["receipt"]
    return (receipt["accepted"], receipt["duplicates"], receipt["revised"],
            sum(benchmark["votes"] for benchmark in answer["benchmarks"]))


def by_agent(answer):
    return {row["agent"]: row for row in answer["agents"]}


def outcomes(row):
    return row["wins"], row["losses"], row["ties"]


@pytest.fixture(scope="module")
def shared(new_module_relix):
    """Each test keeps to benchmarks of its own."""
    relix = new_module_relix()
    relix.run("status")
    return relix


def test_the_arena_gives_its_counted_figures(shared):
    answer = shared.json("preferences", corpus("arena-votes/crowd-comparisons.csv"),
                         "--benchmark=crowd")
    [votes], agents = answer["benchmarks"], by_agent(answer)
    assert [votes[key] for key in ("votes", "first_wins", "second_wins", "ties", "tasks")] == [
        8931, 2911, 2549, 3471, 13]
    assert [(row["agent"], round(row["strength"], 4)) for row in answer["agents"][:3]] == [
        ("GPT 4", 0.0412), ("Platypus-2 Instruct (70B)", 0.0292), ("command", 0.0289)]
    last = answer["agents"][58]
    assert (last["agent"], round(last["strength"], 4)) == ("Dolly v2 (3B)", 0.0063)
    assert (outcomes(agents["GPT 4"]), outcomes(last)) == ((110, 20, 28), (28, 99, 112))

    [model] = shared.json("preferences", corpus("arena-votes/gpt4-crowd-comparisons.csv"),
                          "--benchmark=model")["benchmarks"]
    assert (model["first_wins"], model["second_wins"], model["ties"]) == (943, 1130, 66)
    crowd, judged = (shared.sql("SELECT vote_id, judge, winner FROM relix.votes "
                                "WHERE benchmark = %s", [name]) for name in ("crowd", "model"))
    verdicts = {vote["vote_id"]: vote["winner"] for vote in judged}
    assert (len(verdicts), len({vote["judge"] for vote in crowd})) == (2139, 124)
    assert sum(vote["winner"] == verdicts[vote["vote_id"]] for vote in crowd) == 3705


def test_a_directory_of_fastchat_judgments_gives_its_counted_figures(shared):
    answer = shared.json("preferences", corpus("fastchat-pairs"), "--benchmark=fastchat")
    [votes] = answer["benchmarks"]
    assert (votes["votes"], votes["same_in_both_orders"]) == (480, 432)
    assert [outcomes(row) for row in answer["agents"] if "davinci" not in row["agent"]] == [
        (56, 12, 12), (37, 34, 9), (22, 48, 10), (11, 60, 9), (8, 66, 6), (7, 65, 8)]


def test_two_orders_that_differ_are_a_tie_and_an_error_is_set_apart(shared):
    verdicts = [("model_1", "model_1")] * 5 + [("model_1", "model_2"), ("tie", "model_2"),
                                               ("model_2", "model_2"), ("error", "model_1")]
    answer = store(shared, "pairs/gpt.jsonl", [
        {"question_id": n, "model_1": "a", "model_2": "b", "g1_winner": one, "g2_winner": other,
         "judge": ["m", "pair-v2"], "turn": 1, "tstamp": 1.7e9, "answer_1": "né", "answer_2": "no!"}
        for n, (one, other) in enumerate(verdicts)], "--benchmark=orders")
    a = by_agent(answer)["a"]
    assert (outcomes(a), answer["benchmarks"][0]["set_apart"]) == ((5, 1, 2), 1)
    assert (a["strength"], a["rating"]) == pytest.approx((0.75, 1000 + 200 * math.log10(3)))
    assert (a["rank"], a["rank_low"], a["rank_high"]) == (1, 1, 2)
    assert shared.sql("SELECT DISTINCT judge, first_length, second_length, voted_at::date::text "
                      "FROM relix.votes WHERE benchmark = 'orders'") == [
        {"judge": "m", "first_length": 2, "second_length": 3, "voted_at": "2023-11-14"}]


@settings(max_examples=4, phases=[Phase.generate])
@given(st.lists(st.tuples(st.permutations("pqrs"), st.sampled_from(["left", "right", "tie"])),
                max_size=40), st.randoms(use_true_random=False))
def test_ratings_expect_each_agents_own_score_whatever_the_order(shared, drawn, rng):
    votes = [(a, b, winner) for (a, b, _, _), winner in drawn]
    votes += [("p", other, "tie") for other in "qrs" * 2]
    benchmark = f"--benchmark={len(shared.sql('SELECT 1 FROM relix.sources'))}"
    answer = shared.json("preferences", "-", benchmark, input=table(votes))
    strength = {row["agent"]: row["strength"] for row in answer["agents"]}
    assert sum(strength.values()) == pytest.approx(1)
    for row in answer["agents"]:
        own = strength[row["agent"]]
        expected = sum(own / (strength[a] + strength[b])
                       for a, b, _ in votes if row["agent"] in (a, b))
        assert expected == pytest.approx(row["wins"] + row["ties"] / 2)
        assert row["low"] < row["rating"] < row["high"]
    rng.shuffle(votes)
    again = shared.json("preferences", "-", benchmark, "--seed=1", input=table(votes))
    assert (again["receipt"]["duplicates"], again["agents"]) == (len(votes), answer["agents"])


def test_agents_that_cannot_be_rated_say_why(shared):
    votes = [("p", "q", "left"), ("q", "r", "left"), ("r", "p", "left"), ("top", "p", "left"),
             ("q", "bottom", "left"), ("x", "y", "tie")]
    answer = store(shared, "apart.csv", table(votes), "--benchmark=apart")
    assert [(row["agent"], row["rank"], row["rating"]) for row in answer["agents"]] == [
        ("p", 1, 1000), ("q", 1, 1000), ("r", 1, 1000),
        *[(name, None, None) for name in ("bottom", "top", "x", "y")]]
    agents = by_agent(answer)
    assert "never lost" in agents["top"]["unrated"] and "never won" in agents["bottom"]["unrated"]
    printed = " ".join(shared.run("preferences", "--benchmark=apart").stdout.split())
    assert "x has no rating: the votes do not connect it" in printed
    assert "4 of the 7 have no" in printed


def test_votes_on_one_task_count_as_one_unit(shared):
    votes = [(task, "p", "q", "left" if task % 4 else "right") for task in range(40)]
    header = "prompt,left,right,winner"
    [once, _], [often, _] = (
        store(shared, "units.csv", table(votes * times, header), f"--benchmark=x{times}")["agents"]
        for times in (1, 20))
    assert (once["rank_high"], often["wins"], often["tasks"]) == (1, 600, 40)
    assert often["se"] == pytest.approx(once["se"], rel=0.15)


def test_each_judges_bias_is_told_from_strength(shared):
    """The better agent mostly comes first and writes more, which is no bias."""
    rng, votes = random.Random(1), []
    for judge, position, length in ("fair", 0, 0), ("hasty", 1, 0), ("wordy", 0, 1):
        for task in range(1500):
            first, longer = (1 if rng.random() < 0.8 else -1 for _ in range(2))
            longer *= first
            wins = rng.random() < 1 / (1 + math.exp(-(1.5 * first + position + length * longer)))
            votes.append((judge, task, *("good", "bad")[::first], "left" if wins else "right",
                          5 + longer, 5))
    store(shared, "bias.csv", table(votes, "judge,task,left,right,winner,length_a,length_b"),
          "--benchmark=bias")
    biased = 1 / (1 + math.exp(-1))
    for judge, *truths in ("fair", 0.5, 0.5), ("hasty", biased, 0.5), ("wordy", 0.5, biased):
        answer = shared.json("preferences", "--benchmark=bias", "--only-judge", judge)
        [found] = answer["benchmarks"]
        for bias, truth in zip(("position_bias", "length_bias"), truths):
            assert truth - 0.1 < found[bias]["low"] < truth < found[bias]["high"] < truth + 0.1
        assert sum("surely favour" in note for note in found["notes"]) == (judge != "fair")
    assert shared.json("preferences", "--benchmark=bias")["benchmarks"][0]["length_bias"][
        "value"] == shared.value(
        "SELECT value FROM relix.judge_biases WHERE (benchmark, bias) = ('bias', 'length')")


def test_a_bias_is_unmeasured_where_one_agent_always_comes_first(shared):
    votes = [("p", "q", "left")] * 40 + [("p", "q", "right")] * 10
    [found] = store(shared, "fixed.csv", table(votes), "--benchmark=fixed")["benchmarks"]
    assert (found["position_bias"], found["length_bias"]) == (None, None)


def test_equal_rows_all_count_and_none_counts_twice(relix):
    monday = [("p", "q", "left")] * 3 + [("p", "q", "right")]
    tuesday = [("p", "q", "left")] * 2 + [("q", "p", "tie")] * 3
    assert counts(store(relix, "mon.csv", table(monday))) == (4, 0, 0, 4)
    assert counts(store(relix, "mon.csv", table(monday))) == (0, 4, 0, 4)
    assert counts(store(relix, "mon.csv", table(monday + monday[:1]))) == (1, 4, 0, 5)
    assert counts(store(relix, "copy.csv", table(monday + monday[:2]))) == (1, 5, 0, 6)
    assert counts(store(relix, "tue.csv", table(tuesday))) == (5, 0, 0, 11)
    assert counts(store(relix, "tue.csv", table(tuesday), "--batch=again")) == (5, 0, 0, 16)
    assert relix.value("SELECT count(*) FROM relix.sources") == 5


def test_votes_are_corrected_retracted_and_purged(relix):
    def votes(numbers, winner="left"):
        return table([(n, "p", "q", winner) for n in numbers], "id,model_a,model_b,winner")

    def standing():
        return relix.value("SELECT string_agg(vote_id || left(winner, 1), ' ' ORDER BY vote_id) "
                           "FROM relix.votes")

    store(relix, "one.csv", votes([1, 2, 3]))
    assert counts(store(relix, "two.csv", votes([3, 4]))) == (1, 1, 0, 4)
    assert counts(store(relix, "fix.csv", votes([1], "tie (bothbad)"))) == (0, 0, 1, 4)
    assert standing() == "1t 2f 3f 4f"
    relix.run("retract", "--source=fix.csv")
    assert relix.json("preferences", "fix.csv")["receipt"]["withdrawn"] == 1
    assert "0 runs and 2 votes of 1 source" in relix.run("retract", "--source=one.csv").stdout
    again = store(relix, "renamed.csv", votes([1, 2, 3]))
    assert (again["receipt"]["withdrawn"], standing()) == (2, "3f 4f")
    relix.run("retract", "--undo=2")
    store(relix, "night.csv", votes([5, 6], "model_b"), "--batch=night")
    assert relix.json("retract", "--batch=night")["votes"] == 2
    assert outcomes(by_agent(relix.json("preferences"))["p"]) == (4, 0, 0)
    assert relix.json("retract", "--batch=night", "--purge")["deleted_votes"] == 2
    relix.run("retract", "--source", relix.directory, "--purge")
    assert "no vote is stored" in relix.run("preferences", status=2).stderr
    assert relix.value("SELECT count(*) FROM relix_store.votes") == 0
    assert relix.sql("SELECT * FROM relix.preferences") == []


def test_a_bad_vote_is_rejected_with_its_line_and_the_rest_is_stored(shared):
    text = "Votes of May\n\nOne;Other;Choice\np;q;LEFT\np;q;maybe\n;q;tie\np;q;\nq;p;q\n"
    path = shared.write("typed.csv", text)
    assert "none has the columns left" in shared.run("preferences", path, status=1).stderr
    answer = shared.json("preferences", path, "--benchmark=typed", "--field=first=one",
                         "--field=second=other", "--field=winner=choice", status=1)
    rejects = answer["receipt"]["rejected"]
    assert [(reject["line"], reject["message"][:20]) for reject in rejects] == [
        (5, "winner: expected lef"), (6, "the vote does not na"), (7, "winner: missing")]
    assert outcomes(answer["agents"][0]) == (1, 1, 0)
    done = shared.run("preferences", "-", "--benchmark=alike", input=table(
        [("mine", "q", "tie", '"1,200"', '"1,250.5"'), ("Mine", "q", "tie", 3, 4)],
        "left,right,winner,length_a,length_b"))
    assert "'mine' and 'Mine' look alike" in done.stderr
    assert "'relix preferences' reads" in shared.run(
        "ingest", shared.write("plain.csv", table([("p", "q", "tie")])), status=1).stderr


def test_the_page_shows_ratings_beside_reliability(relix):
    relix.ingest(jsonl(records(["PP", "PF"] * 6, agent="p") + records(["PP"] * 12, benchmark="h")))
    config = relix.write("relix.conf", "[agent p]\nalias = old\n[benchmark h]\nhidden = yes\n")
    page = relix.directory / "site/benchmarks/b/index.html"
    relix.run("publish", "--site=site", "--config", config)
    before = relix.index()["results"]
    assert 'id="preferences"' not in page.read_text()

    votes = [{"left": "old", "right": MARKUP, "winner": "left" if n % 4 else "right"}
             for n in range(8)]
    store(relix, "votes.jsonl", votes, "--benchmark=h")
    answer = store(relix, "votes.jsonl", votes, "--benchmark=b")
    relix.run("publish", "--site=site")
    section = page.read_text().split('id="preferences"')[1].split("</section>")[0]
    reliability = before[0]["metrics"]["reliability"]["value"]
    assert "<b>1,095</b>" in section and f"<b>{reliability:.3f}</b>" in section
    assert MARKUP not in section and relix.index()["results"] == before
    assert len(list(relix.directory.glob("site/benchmarks/*/preferences.json"))) == 1
    assert json.loads((page.parent / "preferences.json").read_text())["agents"] == answer["agents"]
    assert relix.value("SELECT rating FROM relix.preferences WHERE (agent, benchmark) = ('p', 'b')"
                       ) == answer["agents"][0]["rating"]
