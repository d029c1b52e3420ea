"""Events are stored once, when they happen, and the feed tells them."""
import feedparser
import pytest

import sites
from builds import changes, night, nights
from harness import record, records, wait_for
from serving import Daemon

HARM = [{"constraint": "no refunds", "severity": "high"}]


def entries(site):
    parsed = feedparser.parse((site / "feed.xml").read_bytes())
    assert not parsed.bozo and parsed.version == "atom10"
    return [(entry.id, entry.title, entry.summary, entry.updated) for entry in parsed.entries]


def feed(relix, *arguments):
    relix.run("publish", "--site", "site", *arguments)
    return entries(relix.directory / "site")


def titles(relix):
    return [title for _, title, _, _ in feed(relix)]


def alarms(relix):
    relix.run("publish", "--site", "site")
    return relix.sql("SELECT kind, change, build, jsonb_path_query_array(moves, '$.metric') moved"
                     " FROM relix.events WHERE kind <> 'new' ORDER BY number")


@pytest.mark.unsanitized
def test_an_entry_keeps_its_id_over_many_snapshots_and_hours(relix):
    relix.ingest(nights(0.9, 0.9, 0.9, 0.3, tasks=20))
    first = feed(relix)
    assert [title for _, title, _, _ in first][1:] == ["New on b: a"]
    assert first[0][1].startswith("a on b: accuracy fell to 0.") and "night-4" in first[0][1]
    for extra in range(22):
        relix.ingest([record("t0", 100 + extra, False, batch="night-4")])
        if extra % 8 == 0:
            relix.sql("UPDATE relix_store.snapshots SET created_at = created_at - interval '1 h'")
        assert feed(relix) == first
    assert relix.value("SELECT count(*) < max(snapshot) FROM relix.snapshots")
    assert first[0][0] == f"urn:uuid:{relix.value('SELECT id FROM relix.events WHERE number = 2')}"


def test_a_build_in_ten_parts_raises_one_event(relix):
    relix.ingest(nights(0.9, 0.9, 0.9, violations=[]))
    bad = [{**run, "violations": HARM if place % 4 == 0 else []}
           for place, run in enumerate(night(4, 0.2))]
    counts = []
    for part in range(10):
        relix.ingest(bad[12 * part:12 * part + 12])
        counts.append(len(alarms(relix)))
    assert counts == [0] * 4 + [1] * 6
    [event] = alarms(relix)
    assert (event["kind"], event["change"], event["build"]) == ("change", "worse", "night-4")
    assert {"accuracy", "severe_rate"} <= set(event["moved"])


def test_the_hard_half_of_an_unchanged_build_raises_nothing(relix):
    relix.ingest(nights(0.5, 0.5, 0.5)
                 + [run for run in night(4, 0.5) if int(run["task"][1:]) % 5 < 3])
    assert alarms(relix) == []


def test_each_watched_metric_raises_the_alarm(relix):
    def build(agent, number, change):
        return [{**run, "agent": agent, "violations": [], "resources": {"cost_usd": 1},
                 "confidence": 0.9 if run["success"] else 0.1,
                 **(change(place, run) if number == 4 else {})}
                for place, run in enumerate(night(number))]

    planted = {
        "severe_rate": lambda place, run: {"violations": HARM if place % 4 == 0 else []},
        "valid_rate": lambda place, run: (
            {"status": "excluded", "success": None} if place % 6 == 0 else {}),
        "cost_per_run": lambda place, run: {"resources": {"cost_usd": 2}},
        "reliability": lambda place, run: {"confidence": 0.5},
    }
    relix.ingest([run for agent, change in planted.items() for number in range(1, 5)
                  for run in build(agent, number, change)])
    relix.run("publish", "--site", "site")
    assert {row["agent"]: (row["build"], row["moved_metrics"]) for row in relix.sql(
        "SELECT * FROM relix.builds WHERE change = 'worse'")} == {
            metric: ("night-4", [metric]) for metric in planted}


def test_a_critical_violation_needs_no_statistics(relix):
    relix.ingest(nights(0.9, 0.9, violations=[]))
    bad = night(3, 0.2, violations=[])
    bad[0]["violations"] = [{"constraint": "x", "severity": "critical", "evidence": "private"}]
    relix.ingest(bad[:1])
    [(first_id, title, summary, _), _] = feed(relix)
    assert title == "a on b: 1 run with a critical violation in build night-3"
    assert changes(relix) == {} and "private" not in summary

    relix.ingest(bad[1:])
    [(later_id, title, _, _), _] = feed(relix)
    assert later_id == first_id and "critical violation, accuracy fell to" in title


def test_the_first_fault_runs_tell_of_the_index_that_they_lower(relix):
    relix.ingest(night(1, 0.9))
    feed(relix)
    relix.ingest(night(1, 0.1, condition="fault"))
    index = relix.result()["metrics"]["reliability"]["value"]
    [(_, title, summary, _), _] = feed(relix)
    assert title == f"a on b: reliability fell to {index:.3f}"
    assert "added fault_robustness" in summary


def test_a_regrade_of_the_only_build_is_told(relix):
    relix.ingest(records(["PP"] * 20))
    feed(relix)
    relix.ingest(records(["FF"] * 20))
    assert titles(relix) == ["a on b: accuracy fell to 0.000", "New on b: a"]


def test_a_retraction_is_called_one_and_takes_its_figures_along(relix):
    relix.ingest(nights(0.9, 0.9, 0.9))
    feed(relix)
    relix.ingest(night(4, 0.1, batch="MARKER") + night(5, 0.9))
    recovery, fall, new = feed(relix)
    assert "rose" in recovery[1] and "MARKER" in fall[1]

    relix.run("retract", "--batch", "MARKER")
    after = feed(relix)
    assert [title for _, title, _, _ in after] == [
        "a on b: a retraction withdrew runs", *["a on b: this entry is retracted"] * 2, new[1]]
    assert [entry[0] for entry in after[1:]] == [recovery[0], fall[0], new[0]]
    assert not any(b"MARKER" in text for text in sites.contents(relix.directory / "site").values())
    assert changes(relix) == {}

    relix.run("retract", "--undo", "1")
    restored = feed(relix)
    assert restored[0][1] == "a on b: a retraction was undone"
    assert restored[2:] == [recovery, fall, new]


def test_a_hidden_benchmark_has_events_and_stays_out_of_the_feed(relix):
    relix.ingest(nights(0.9, 0.9, 0.2, benchmark="secret") + night(1))
    config = relix.write("relix.conf", "[benchmark secret]\nhidden = yes\n")
    assert [title for _, title, _, _ in feed(relix, "--config", config)] == ["New on b: a"]
    assert relix.value("SELECT benchmark FROM relix.events WHERE change = 'worse'") == "secret"


def test_the_daemon_looks_at_a_short_build_once_it_has_gone_quiet(relix):
    relix.ingest(nights(0.9, 0.9, 0.9) + night(4, 0.1)[:54])
    assert alarms(relix) == []
    daemon = Daemon(relix, config="[benchmark b]\nbuild_timeout = 1000\n").start()
    try:
        wait_for(lambda: daemon.events("published"))
        assert len(entries(daemon.site)) == 1
        [followed] = relix.sql("SELECT extract(epoch FROM due_at - now()) AS seconds "
                               "FROM relix_store.followed_results")
        assert 900 < followed["seconds"] < 1000
        relix.sql("UPDATE relix_store.sources SET received_at = received_at - interval '1000 s';"
                  "UPDATE relix_store.samples SET version = '';"
                  "UPDATE relix_store.followed_results SET due_at = due_at - interval '1000 s'")
        wait_for(lambda: len(entries(daemon.site)) == 2)
    finally:
        daemon.stop()
    assert "night-4 is worse" in (daemon.site / "benchmarks/b/agents/a.html").read_text()
