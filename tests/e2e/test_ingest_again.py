"""Ingesting the same paths again: when the files are not read, and that nothing is lost by it."""
import json
import os
import random
import shutil
import subprocess
import time

import pytest

import harness
from format_logs import harbor_trial, trajectory, write, write_one_of_each, write_trial
from harness import record, records

RUNS = "SELECT task, trial, success, batch, actions FROM relix.runs ORDER BY 1, 2, 3, 4"


def ingest(relix, *arguments):
    """Whether it read the files, and all that it gave. Each reading takes a source's number."""
    number = "SELECT max(last_value) FROM pg_sequences WHERE sequencename = 'sources_id_seq'"
    time.sleep(0.03)  # relix does not rely on the times of a file that has only just changed
    before = relix.value(number)
    done = relix.run("ingest", *arguments, "--json", status=None)
    return relix.value(number) != before, (done.returncode, json.loads(done.stdout), done.stderr)


def reads_once_more(relix, *arguments):
    """Checks that the files are read this time and not the next, and returns the receipt."""
    was_read, (_, receipt, _) = ingest(relix, *arguments)
    assert was_read and not ingest(relix, *arguments)[0]
    return receipt


def test_unchanged_logs_of_every_format_give_a_readings_answer_unread(relix, tmp_path):
    logs = tmp_path / "logs"
    write_one_of_each(logs)
    relix.write("logs/bad.jsonl", [record(), record("t2", confidence=90)])
    relix.write("logs/notes.txt", "Not a log.")
    _, (_, first, _) = ingest(relix, logs)
    was_read, answer = ingest(relix, logs)
    assert not was_read and ingest(relix, logs, "--reread") == (True, answer)
    status, receipt, _ = answer
    assert (status, receipt["accepted"], receipt["duplicates"]) == (1, 0, first["accepted"])
    assert receipt["rejected"] == first["rejected"] != [] != receipt["notices"]
    assert relix.run("ingest", logs, status=1).stdout == relix.run(
        "ingest", logs, "--reread", status=1).stdout


def test_other_options_bytes_or_programs_are_read(relix, tmp_path):
    said = [{"role": "user", "content": "Hi"}]
    log = relix.write("logs/runs.jsonl", [record(score=0.1, messages=said)])
    reads_once_more(relix, "logs")
    assert reads_once_more(relix, "logs", "--batch", "2")["accepted"] == 1
    assert reads_once_more(relix, "logs", "--transcripts")["transcripts"] == 1
    reads_once_more(relix, "logs")
    assert ingest(relix, "logs", "--replace")[0] and ingest(relix, "logs", "--replace")[0]

    old = log.stat()
    log.write_text(log.read_text().replace("0.1", "0.2"))
    os.utime(log, ns=(old.st_atime_ns, old.st_mtime_ns))
    assert reads_once_more(relix, "logs")["revised"] == 1

    subprocess.run([shutil.copy(harness.BINARY, tmp_path), "ingest", "logs"], cwd=tmp_path,
                   env=relix.env, check=True)
    reads_once_more(relix, "logs")
    assert relix.json("ingest", "logs", "-", input=harness.jsonl([record("t2")]))["accepted"] == 1
    assert relix.json("ingest", "logs", "-", input=harness.jsonl([record("t3")]))["accepted"] == 1


@pytest.mark.parametrize("named", ["the job", "the file", "a link"])
def test_a_log_is_read_again_when_a_file_that_it_draws_on_comes(relix, tmp_path, named):
    result = write_trial(tmp_path / "job", harbor_trial("t")) / "result.json"
    path = {"the job": "job", "the file": result, "a link": "links"}[named]
    (tmp_path / "links").mkdir()
    (tmp_path / "links/trial").symlink_to(result.parent)
    reads_once_more(relix, path)
    write(result.parent / "agent/trajectory.json", trajectory("bash"))
    assert reads_once_more(relix, path)["revised"] == 1
    if named == "a link":
        write(tmp_path / "job/result.json", {"n_total_trials": 2, "stats": {}})
        reads_once_more(relix, path)


def test_a_purged_log_is_stored_again_and_leaves_no_receipt_meanwhile(relix):
    relix.write("logs/runs.jsonl", records(["PF"]))
    reads_once_more(relix, "logs")
    relix.run("retract", "--source", "logs", "--purge")
    assert relix.value("SELECT count(*) FROM relix_store.finished_ingests") == 0
    assert reads_once_more(relix, "logs")["accepted"] == 2


@pytest.mark.unsanitized
def test_whatever_happens_between_two_ingests_reading_would_give_the_same(new_relix, tmp_path):
    rng, (quick, careful), unread = random.Random(4), (new_relix(), new_relix()), 0
    logs = tmp_path / "logs"
    logs.mkdir()

    def runs():
        return harness.jsonl(record(task, success=rng.random() < 0.5, batch="b")
                             for task in rng.sample("abcd", 2))

    for _ in range(14):
        name, sent = logs / rng.choice(["x.jsonl", "y.jsonl"]), runs()
        command = rng.choice([None, None, ["ingest", "-"], ["ingest", "-", "--replace"],
                              ["retract", "--source", name], ["retract", "--batch", "b"],
                              ["retract", "--source", name, "--purge"],
                              ["retract", "--undo", rng.randint(1, 2)]])
        for relix in (quick, careful) if command else ():
            relix.run(*command, input=sent, status=None)
        if not command or not name.exists():
            name.write_text(sent)
        for _ in range(2):
            was_read, answer = ingest(quick, logs)
            unread += not was_read
            assert answer == ingest(careful, logs, "--reread")[1]
        assert quick.sql(RUNS) == careful.sql(RUNS)
    assert unread >= 7
