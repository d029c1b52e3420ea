"""Watched directories."""
import gzip
import json
import os
import shutil
import signal

import pytest

from harness import figures, jsonl, record, records, wait_for
from format_logs import harbor_trial, trajectory, write, write_one_of_each, write_trial
from serving import holding, serving


@pytest.fixture
def logs(relix):
    (relix.directory / "logs").mkdir()
    return relix.directory / "logs"


def append(path, text):
    with open(path, "a") as file:
        file.write(text)


def count(relix, view="runs"):
    return relix.value(f"SELECT count(*) FROM relix.{view}")


def wait_for_runs(relix, runs):
    wait_for(lambda: count(relix) == runs)


def wait_until_read(daemon, files):
    wait_for(lambda: (daemon.metric("relix_watched_files"),
                      daemon.metric("relix_watched_files_waiting")) == (files, 0))


def readings(relix):
    """(accepted, duplicates, revised, rejected) of each."""
    return [tuple(row.values()) for row in relix.sql(
        "SELECT accepted, duplicates, revised, rejected FROM relix_store.sources ORDER BY id")]


@pytest.mark.threads
def test_old_and_new_files_are_read_at_any_depth_and_left_as_they_are(relix, logs):
    old = relix.write("logs/old.jsonl", [record("old")])
    before = old.stat()
    with serving(relix, "--watch", logs) as daemon:
        wait_for_runs(relix, 1)
        relix.write("logs/.hidden.jsonl", [record("hidden")])
        relix.write("logs/notes.txt", "no log")
        relix.write("logs/a/b/c/deep.json", json.dumps([record("deep")]))
        relix.write("logs/packed.jsonl.gz", gzip.compress(jsonl([record("packed")]).encode()))
        relix.write(os.fsdecode(b"logs/caf\xe9.jsonl"), json.dumps(record("no newline")))
        relix.write("outside/inner/moved.jsonl", [record("moved")]).parent.rename(logs / "inner")
        os.link(relix.write("outside/linked.jsonl", [record("linked")]), logs / "linked.jsonl")
        (logs / "a/circle").symlink_to(logs)
        os.mkfifo(logs / "pipe.jsonl")
        daemon.wait_for_runs(6)
        append(logs / "inner/moved.jsonl", jsonl([record("moved", 1)]))
        daemon.wait_for_runs(7)
    assert sum(duplicates + rejected for _, duplicates, _, rejected in readings(relix)) == 0
    assert (old.stat().st_ctime_ns, old.stat().st_ino) == (before.st_ctime_ns, before.st_ino)


def test_a_growing_file_is_read_from_its_offset_and_half_a_line_waits(relix, logs):
    lines = [jsonl([run]) for run in records(["PFPF"])]
    path = relix.write("logs/runs.jsonl", lines[0] + lines[1][:20])
    with serving(relix, "--watch", logs) as daemon:
        wait_for_runs(relix, 1)
        append(path, lines[1][20:] + "not json\n" + lines[2][:-3])
        wait_for_runs(relix, 2)
        wait_until_read(daemon, 1)
        daemon.kill()
        append(path, lines[2][-3:] + lines[3])
        daemon.start()
        wait_for_runs(relix, 4)
    assert readings(relix) == [(1, 0, 0, 0), (1, 0, 0, 1), (2, 0, 0, 0)]
    assert relix.value("SELECT array_agg(line ORDER BY line) FROM relix_store.runs") == [1, 2, 4, 5]
    assert daemon.events("rejected")[0]["line"] == 3


def test_an_offset_is_recorded_only_after_its_runs_are_committed(relix, logs):
    with serving(relix, "--watch", logs) as daemon:
        with holding(relix, "LOCK relix_store.results IN EXCLUSIVE MODE"):
            relix.write("logs/runs.jsonl", records(["PF"]))
            wait_for(lambda: daemon.metric("relix_watched_reads_total") == 1)
            daemon.kill()
        assert relix.value("SELECT count(*) FROM relix_store.watched_files") == count(relix) == 0
        daemon.start()
        wait_for_runs(relix, 2)


def test_a_rewritten_or_truncated_file_is_read_from_its_start(relix, logs):
    runs = [record(trial=trial, success=None, score=0, padding="x" * 9000) for trial in range(30)]
    path = relix.write("logs/runs.jsonl", runs)
    with serving(relix, "--watch", logs):
        wait_for_runs(relix, 30)
        runs[15]["score"] = 1  # the same length, far from both ends, and the file grows as well
        relix.write("logs/.new", runs + [record("more")]).rename(path)
        wait_for_runs(relix, 31)
        assert relix.value("SELECT success FROM relix.runs WHERE trial = 15")
        with open(path, "r+") as file:
            file.write(jsonl([record("afresh")]))
            file.truncate()
        wait_for_runs(relix, 32)


@pytest.mark.parametrize("name, whole", [
    ("runs.json", json.dumps(records(["PFPF"]), indent=1).encode()),
    ("runs.jsonl.gz", gzip.compress(jsonl(records(["PFPF"])).encode())),
], ids=["json", "gzip"])
def test_a_file_caught_in_mid_write_is_no_reject(relix, logs, name, whole):
    with serving(relix, "--watch", logs, watch_settle=0.2) as daemon:
        relix.write(f"logs/{name}", whole[:len(whole) * 2 // 3])
        wait_for(lambda: daemon.metric("relix_watched_reads_total") == 1)
        relix.write(f"logs/{name}", whole)
        wait_for_runs(relix, 4)
    assert count(relix, "rejects") == 0


def test_a_file_that_stays_cut_becomes_a_reject(relix, logs):
    relix.write("logs/runs.json", json.dumps(records(["PFPF"]), indent=1)[:-40])
    with serving(relix, "--watch", logs, watch_settle=0.01) as daemon:
        wait_for(lambda: count(relix, "rejects"))
        wait_until_read(daemon, 1)
    assert (count(relix), count(relix, "rejects")) == (3, 1)


def test_half_a_row_of_a_table_waits(relix, logs):
    path = relix.write("logs/a.csv", "agent,benchmark,success,trial,task\na,b,1,0,t1")
    relix.write("logs/b.json", json.dumps([record("later")]))
    with serving(relix, "--watch", logs, watch_settle=0.5):
        wait_for(lambda: count(relix))
        append(path, "23\n")
        wait_for(lambda: count(relix) >= 2)
    assert relix.value("SELECT array_agg(task ORDER BY task) FROM relix.runs") == ["later", "t123"]


def test_a_file_that_never_rests_is_read_all_the_same(relix, logs):
    with serving(relix, "--watch", logs, watch_settle=0.1):
        trials = iter(range(10 ** 6))
        wait_for(lambda: append(logs / "runs.log", jsonl([record(trial=next(trials))]))
                 or count(relix))


def test_a_restart_or_a_touch_does_not_read_files_again(relix, logs):
    relix.write("logs/a.jsonl", [record("a")])
    relix.write("logs/bad.json", '{"unknown": 1}')
    touched = relix.write("logs/b.json", json.dumps([record("b")]))
    with serving(relix, "--watch", logs) as daemon:
        wait_until_read(daemon, 3)
        daemon.stop()
        touched.touch()
        relix.write("logs/c.jsonl", [record("c")])
        daemon.start()
        wait_until_read(daemon, 4)
        assert daemon.metric("relix_watched_reads_total") == 1
    assert (count(relix), count(relix, "rejects")) == (3, 1)


def test_scans_find_what_makes_no_event(relix, logs):
    """inotify does not see through a link, as it does not see another host's writes to NFS."""
    target = relix.write("elsewhere/runs.jsonl", [record()])
    (logs / "link.jsonl").symlink_to(target)
    with serving(relix, "--watch", logs, watch_scan_interval=0.1) as daemon:
        wait_until_read(daemon, 1)
        append(target, jsonl([record(trial=1)]))
        wait_for_runs(relix, 2)


def test_nothing_is_lost_when_the_event_queue_overflows(relix, logs):
    room = int(open("/proc/sys/fs/inotify/max_queued_events").read())
    if room > 100000:
        pytest.skip("the event queue is too long to fill quickly")
    noise = [relix.write(f"logs/{name}.txt", "x") for name in "ab"]
    with serving(relix, "--watch", logs, watch_scan_interval=3600) as daemon:
        wait_until_read(daemon, 2)
        daemon.process.send_signal(signal.SIGSTOP)
        for event in range(room + 100):
            os.utime(noise[event % 2])
        relix.write("logs/unseen/runs.jsonl", [record()])
        daemon.process.send_signal(signal.SIGCONT)
        wait_for_runs(relix, 1)


def test_each_directory_has_its_own_options_and_the_site_is_left_out(relix, logs):
    relix.write("top.jsonl", [record()])
    relix.write("logs/plain.csv", "item,n,ok\nx,0,yes\n")
    config = ("[watch tables]\npath = logs\nagent = from config\nbenchmark = b\n"
              "field = task=item\nfield = trial=n\nfield = success=ok\n")
    with serving(relix, "--watch", ".", "--agent", "from flag", config=config) as daemon:
        daemon.wait_for_runs(2)
        assert {r["agent"] for r in daemon.index()["results"]} == {"from config", "from flag"}
        daemon.reload(config.replace("from config", "renamed"))
        daemon.wait_for_runs(3)
    assert relix.value("SELECT count(*) FROM relix_store.sources WHERE name LIKE '%%-site/%%'") == 0


@pytest.mark.threads
def test_two_daemons_read_each_file_once(relix, logs):
    with serving(relix, "--watch", logs) as one, serving(relix, "--watch", logs) as other:
        for number in range(150):
            relix.write(f"logs/.{number}", [record(trial=number)]).rename(logs / f"{number}.jsonl")
        for daemon in (one, other):
            wait_until_read(daemon, 150)
    assert readings(relix) == [(1, 0, 0, 0)] * 150


def test_a_daemon_takes_over_the_file_of_one_that_dies(relix, logs):
    with serving(relix, "--watch", logs) as doomed, serving(relix) as heir:
        with holding(relix, "LOCK relix_store.results IN EXCLUSIVE MODE"):
            relix.write("logs/runs.jsonl", records(["PF"]))
            wait_for(lambda: doomed.metric("relix_watched_reads_total") == 1)
            heir.reload(f"[watch {logs}]\n")
            wait_for(lambda: heir.metric("relix_watched_files_waiting") == 1)
            assert heir.metric("relix_watched_reads_total") == 0
            doomed.kill()
        heir.wait_for_runs(2)


def test_watching_gives_the_index_of_a_single_ingest_in_every_format(relix, new_relix, logs):
    write_one_of_each(logs)
    once = new_relix()
    accepted = once.json("ingest", logs)["accepted"]
    with serving(relix, "--watch", logs) as daemon:
        daemon.wait_for_runs(accepted)
    assert figures(relix.index()) == figures(once.index())


def test_a_trial_is_read_again_when_its_trajectory_comes_late(relix, logs):
    def actions(task):
        return relix.value("SELECT actions FROM relix.runs WHERE task = %s", [task])

    first, second = (write_trial(logs / "job", harbor_trial(task)) for task in "xy")
    with serving(relix, "--watch", logs) as daemon:
        wait_until_read(daemon, 2)
        write(first / "agent/trajectory.json", trajectory("ls"))
        assert "ls" in wait_for(lambda: actions("x"))
        daemon.stop()
        write(second / "agent/trajectory.json", trajectory("cat"))
        daemon.start()
        assert "cat" in wait_for(lambda: actions("y"))


@pytest.mark.threads
def test_an_ungraded_trial_that_harbor_runs_again_is_excluded(relix, logs):
    def statuses():
        return {row["run_id"]: row["status"] for row in relix.sql(
            "SELECT run_id, status FROM relix_store.runs WHERE is_current")}

    for job in ("job", "archived"):
        write(logs / job / "result.json", {"n_total_trials": 4, "stats": {}})
    trials = {task: write_trial(logs / "job", harbor_trial(task, reward=reward)) for task, reward
              in {"resumed": None, "retried": None, "left": None, "graded": 0}.items()}
    write_trial(logs / "archived", harbor_trial("old", reward=None))
    with serving(relix, "--watch", logs, watch_scan_interval=0.05) as daemon:
        wait_until_read(daemon, 7)
        (logs / "archived").rename(relix.directory / "archived")
        shutil.rmtree(trials["graded"])
        shutil.rmtree(trials["resumed"])
        write(trials["retried"] / "result.json", harbor_trial("retried", 2))
        wait_for(lambda: relix.value("SELECT count(*) FROM relix_store.ungraded_trials") == 1)
    assert statuses() == {"resumed-1": "excluded", "retried-1": "excluded", "retried-2": "graded",
                          "left-1": "error", "graded-1": "graded", "old-1": "error"}


@pytest.mark.fresh_database
def test_a_file_that_cannot_be_stored_spares_its_neighbours(relix, logs):
    relix.run("status")
    relix.sql("ALTER TABLE relix_store.runs ADD CONSTRAINT fussy CHECK (task <> 'refused')")
    for task in ("a", "refused", "z"):
        relix.write(f"logs/{task}.jsonl", [record(task)])
    with serving(relix, "--watch", logs, watch_settle=0.01) as daemon:
        wait_for_runs(relix, 2)
        wait_for(lambda: any("refused.jsonl" in event["message"]
                             for event in daemon.events("watch_failed")))
        assert daemon.post([record("refused")]).status == 500
        relix.sql("ALTER TABLE relix_store.runs DROP CONSTRAINT fussy")
        wait_for_runs(relix, 3)


def test_lines_appended_while_a_file_is_read_are_neither_lost_nor_read_twice(relix, logs):
    with serving(relix, "--watch", logs, watch_settle=0.01) as daemon:
        with open(logs / "runs.jsonl", "wb", buffering=0) as file:
            trials = 0
            while trials % 10 or (daemon.metric("relix_watched_reads_total") < 5 and trials < 5000):
                line = jsonl([record(trial=trials)]).encode()
                file.writelines([line[:trials % len(line)], line[trials % len(line):]])
                trials += 1
        wait_for_runs(relix, trials)
    assert [sum(column) for column in zip(*readings(relix))] == [trials, 0, 0, 0]
