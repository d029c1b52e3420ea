"""Identity, duplicates, revisions and provenance."""
import os
import pty
import random
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness import figures, jsonl, record, records


def counts(receipt):
    return receipt["accepted"], receipt["duplicates"], receipt["revised"]


def current(relix, column="success"):
    return relix.value(f"SELECT {column} FROM relix.runs")


def test_a_log_sent_again_under_another_name_changes_nothing(relix):
    runs = records(["PF", "PP"])
    assert counts(relix.json("ingest", relix.write("one.jsonl", runs))) == (4, 0, 0)
    first = relix.index()
    assert counts(relix.json("ingest", relix.write("two.jsonl", runs[::-1]))) == (0, 4, 0)
    assert relix.index() == first


def test_logs_that_are_sent_again_take_no_lasting_space(relix):
    def rows():
        return [relix.value(f"SELECT count(*) FROM relix_store.{table}")
                for table in ("sources", "repeats", "rejects")]

    for name in "abc":
        relix.write(f"logs/{name}.jsonl", [record(name), {"agent": "no task"}])
    for _ in range(2):
        relix.run("ingest", "logs", status=1)
        assert rows() == [3, 0, 3]

    growing = [record("growing", trial) for trial in range(4)]
    for length in range(1, 5):
        relix.run("ingest", relix.write("growing", growing[:length]))
        relix.ingest([record("between", length)])
    assert rows() == [11, 1, 3]
    for seed in range(3):
        relix.run("ingest", relix.write("growing", [{**run, "x": seed} for run in growing]))
        assert rows() == [12, 1, 3]
    assert relix.json("retract", "--source", "growing")["runs"] == 4


def test_a_run_is_traced_to_its_file_and_line(relix):
    path = relix.write("runs.jsonl", "\n" + jsonl(records(["PF"])))
    relix.run("ingest", "runs.jsonl")
    assert relix.sql("SELECT source, line FROM relix.runs ORDER BY trial") == [
        {"source": str(path), "line": 2}, {"source": str(path), "line": 3}]
    assert relix.value("SELECT digest FROM relix.sources").startswith("xxh128:")


@pytest.mark.parametrize("difference", [
    {"task": "t2"}, {"trial": 1}, {"batch": "x"}, {"condition": "fault"}, {"variant": "v"},
    {"finished_at": "2026-01-01T00:00:00Z"}, {"agent": "z"}, {"benchmark": "z"}])
def test_what_makes_another_run(relix, difference):
    assert counts(relix.ingest([record(), record(**difference)])) == (2, 0, 0)


def test_a_revision_without_an_id_suggests_a_batch(relix):
    relix.ingest([record()])
    receipt = relix.ingest([record(success=False)])
    assert counts(receipt) == (0, 0, 1) and "--batch" in receipt["notices"][0]
    assert current(relix) is False
    assert relix.value("SELECT count(*) FROM relix.revisions") == 2


def test_a_revision_that_loses_fields_names_them_and_points_to_annotate(relix):
    relix.ingest([record(id="r", actions=[], resources={"seconds": 1, "tokens": 2}, tags={"k": "v"},
                         messages=[{"role": "user", "content": "Hi"}],
                         agent={"name": "a", "model": "m"})], "--transcripts")
    labels = record(id="r", confidence=0.5, resources={"seconds": 3}, tags={"k": "w"})
    [notice] = relix.ingest([labels])["notices"]
    assert "had: actions, the agent's details, resources, messages." in notice
    assert "'relix annotate'" in notice
    assert relix.ingest([{**labels, "violations": []}])["notices"] == []


def test_a_version_that_does_not_become_current_says_so(relix):
    first, regraded = record(id="r"), record(id="r", success=False)
    relix.ingest([first, regraded])
    for run, words in ((record(id="r", status="error", success=None), "1 revised run did not"),
                       (first, "1 duplicate matched an earlier version")):
        [notice] = relix.ingest([run])["notices"]
        assert notice.startswith(words) and "--replace" in notice and "annotate" in notice
    assert relix.ingest([first, regraded])["notices"] == []


def test_logs_that_each_hold_the_same_trial_draw_a_notice(relix):
    def notices(name, trial=0, **fields):
        runs = [record(task, trial, id=name, **fields) for task in "xy"]
        return relix.json("ingest", relix.write(name, runs))["notices"]

    assert notices("polite") == notices("next", trial=1) == notices("night", batch="2") == []
    assert "count as repeats" in notices("rude")[0]


def test_an_id_that_several_trials_share_draws_a_warning(relix):
    runs = [record(id="job", trial=trial) for trial in range(3)]
    for part in (runs[:2], runs[2:]):
        assert "--field id=" in relix.ingest(part)["notices"][0]
    assert counts(relix.ingest(runs, "--field", "id=", "--agent", "again")) == (3, 0, 0)


def test_one_name_for_two_models_draws_a_warning(relix):
    def notices(name, *models):
        return " ".join(relix.ingest([record(id=model, agent={"name": name, "model": model})
                                      for model in models])["notices"])

    assert notices("apart", "wren-1") == ""
    assert "different models" in notices("apart", "wren-2")
    assert "different models" in notices("together", "wren-1", "wren-2")


@pytest.mark.parametrize("field, one, other", [
    ("agent", "wren", "WREN"), ("agent", "caf\u00e9", "cafe\u0301"), ("agent", "a b", "a\u00a0b"),
    ("benchmark", "b1", "\uff42\uff11"), ("task", "refund", "Refund.")])
def test_names_that_look_alike_stay_apart_and_draw_a_warning(relix, field, one, other):
    receipt = relix.ingest([record(**{field: name}) for name in (one, other)])
    assert receipt["accepted"] == 2
    [notice] = receipt["notices"]
    assert f"the {field}s '{one}' and '{other}' look alike" in notice


def test_names_that_differ_draw_no_warning(relix):
    assert relix.ingest([record(task) for task in ("1.1", "11", "1-1", "1.1")])["notices"] == []


@pytest.mark.parametrize("winner, loser", [
    ({"status": "excluded", "reason": "invalidated: leaked answer", "success": None}, {}),
    ({"status": "excluded", "reason": "invalidated", "finished_at": "2026-01-01T00:00:00Z",
      "success": None}, {"finished_at": "2026-02-01T00:00:00Z"}),
    ({}, {"status": "error", "success": None, "finished_at": "2026-02-01T00:00:00Z"}),
    ({}, {"status": "excluded", "reason": "cancelled", "success": None}),
    ({"finished_at": "2026-02-01T00:00:00Z"}, {"finished_at": "2026-01-01T00:00:00Z"})])
@pytest.mark.parametrize("step", [1, -1])
def test_which_version_counts_in_either_order(relix, winner, loser, step):
    for version in [record(id="r", confidence=1, **winner), record(id="r", **loser)][::step]:
        relix.ingest([version])
    assert current(relix, "confidence") == 1


def test_only_replace_brings_back_a_version_seen_before(relix):
    old, new = record(id="r"), record(id="r", success=False)
    relix.ingest([old, new])
    assert counts(relix.ingest([old])) == (0, 1, 0) and current(relix) is False
    assert counts(relix.ingest([old], "--replace")) == (0, 0, 1) and current(relix) is True
    assert counts(relix.ingest([old], "--replace")) == (0, 1, 0)
    assert counts(relix.ingest([new])) == (0, 1, 0) and current(relix) is True


@settings(max_examples=8)
@given(st.lists(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=1, max_size=8),
                min_size=1, max_size=3))
def test_the_store_follows_a_plain_model_however_runs_are_split(new_relix, logs):
    relix, seen, latest = new_relix(), set(), {}
    for log in logs:
        expected = [0, 0, 0]
        for run, score in log:
            expected[1 if (run, score) in seen else 2 if run in latest else 0] += 1
            if (run, score) not in seen:
                latest[run] = score
            seen.add((run, score))
        receipt = relix.ingest([record(id=str(run), score=score) for run, score in log])
        assert list(counts(receipt)) == expected
    stored = relix.sql("SELECT run_id AS id, score FROM relix.runs")
    assert {int(row["id"]): row["score"] for row in stored} == latest and len(stored) == len(latest)


@pytest.mark.threads
def test_identity_holds_across_the_commits_of_one_long_log(relix):
    runs = [record(f"t{n % 50}", n // 50) for n in range(21000)]
    receipt = relix.ingest(runs + [runs[0], {**runs[1], "success": False}])
    assert counts(receipt) == (21000, 1, 1)
    assert relix.sql("SELECT accepted, duplicates, revised FROM relix.sources") == [
        {"accepted": 21000, "duplicates": 1, "revised": 1}]


@pytest.mark.unsanitized
def test_a_long_log_that_is_sent_again_leaves_one_more_source_at_most(relix):
    text = jsonl([record(trial=trial) for trial in range(20001)])
    for _ in range(3):
        relix.ingest(text)
    assert relix.value("SELECT count(*) FROM relix.sources") == 2


def test_concurrent_ingests_of_the_same_runs_store_each_once(relix, new_relix):
    lines = relix.simulate(agents=3, tasks=12, trials=2).splitlines(keepends=True)
    for n in range(4):
        relix.write(f"{n}.jsonl", "".join(random.Random(n).sample(lines, len(lines))))
    workers = [relix.start("ingest", f"{n}.jsonl", "--quiet") for n in range(4)]
    assert [worker.wait() for worker in workers] == [0] * 4
    assert relix.value("SELECT sum(accepted) FROM relix.sources") == len(lines)
    alone = new_relix()
    alone.ingest("".join(lines))
    assert figures(relix.index()) == figures(alone.index())


def test_a_missing_path_stops_it_before_anything_is_read(relix):
    relix.write("runs.jsonl", [record()])
    done = relix.run("ingest", "runs.jsonl", "absent.jsonl", status=2)
    assert done.stderr == "relix: cannot read absent.jsonl: No such file or directory\n"
    assert relix.index()["results"] == []


def test_a_dry_run_tells_what_would_happen_and_stores_nothing(relix):
    relix.ingest(records(["PF"]))
    before = relix.index()
    runs = records(["PF", "PP"], confidence=None) + [record(agent="new")]
    receipt = relix.ingest(runs, "--dry-run")
    assert counts(receipt) == (3, 2, 0) and receipt["dry_run"]
    known, new = receipt["results"]
    assert (known["runs_read"], known["tasks"]) == (4, 2)
    assert "outcome_consistency" in known["metrics"] and "brier" in known["unmeasured"]
    assert "outcome_consistency" in new["unmeasured"]
    assert relix.index() == before and relix.value("SELECT count(*) FROM relix.sources") == 1
    text = relix.run("ingest", "-", "--dry-run", input=jsonl([record(agent="new")])).stdout
    assert "nothing was stored" in text and "Log the agent's confidence" in text
    assert "on 1 task." in text


def test_progress_shows_on_a_terminal_only(relix):
    relix.write("runs.jsonl", [record()])
    screen, terminal = pty.openpty()
    process = relix.start("ingest", "runs.jsonl", stderr=terminal, stdout=subprocess.DEVNULL)
    assert process.wait() == 0
    assert b"reading: " in os.read(screen, 4096)
    os.close(terminal)
    os.close(screen)
    assert relix.run("ingest", "runs.jsonl").stderr == ""
