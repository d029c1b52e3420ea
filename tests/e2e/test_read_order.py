"""A directory's files are parsed side by side, and must count as if read one after the other."""
import json
import random

import pytest

from hal_logs import upload
from harness import jsonl, record
from log_reader import read

pytestmark = pytest.mark.threads


def hal_file(tasks, model="m"):
    content = upload("a", [0.5] * tasks)
    content["config"]["agent_args"]["model_name"] = model
    return json.dumps(content)


def write_mixed_tree(root, seed):
    """Slow files among quick ones, of every kind that takes its turn in another way."""
    rng = random.Random(seed)
    kinds = [hal_file(60), hal_file(1), hal_file(1, "other"), hal_file(9)[:-200], "", "prose",
             '{"colour": "red"}', jsonl([record(), {"task": 1}, record(trial=1)])]
    for number in range(80):
        path = root / f"d{rng.randrange(4)}" / f"f{number}{rng.choice(['.json', '.txt'])}"
        path.parent.mkdir(exist_ok=True)
        if rng.random() < 0.05:
            path.symlink_to("nowhere")
        else:
            path.write_text(rng.choice(kinds))


@pytest.mark.parametrize("seed", range(4))
def test_any_number_of_threads_reads_the_same(tmp_path, seed):
    write_mixed_tree(tmp_path, seed)
    alone = read(tmp_path, threads=1)
    assert len(alone.sources) == 80 and alone.runs and alone.rejects and alone.notices
    assert read(tmp_path, threads=2) == read(tmp_path, threads=8) == alone


def test_a_slow_first_file_still_has_the_first_claim_to_a_name(tmp_path):
    (tmp_path / "1.json").write_text(hal_file(400, "first"))
    (tmp_path / "2.json").write_text(hal_file(1, "second"))
    found = read(tmp_path)
    assert {run["agent"]["model"] for run in found.runs} == {"first"}
    assert [source["runs"] for source in found.sources] == [400, 0]


def test_each_of_thousands_of_files_is_read_once_and_the_last_revision_counts(relix):
    for number in range(2049):
        relix.write(f"logs/{number:04}.jsonl", [record(score=number)])
    receipt = relix.json("ingest", "logs", env={"RELIX_THREADS": "8"})
    assert (receipt["sources"], receipt["accepted"], receipt["revised"]) == (2049, 1, 2048)
    assert relix.value("SELECT score FROM relix.runs") == 2048


def test_a_store_that_fails_stops_every_thread_and_is_named(relix):
    for number in range(12):
        relix.write(f"logs/{number:02}.jsonl", [record(f"t{number}", n) for n in range(5000)])
    relix.ingest([record("earlier")])
    relix.sql("ALTER TABLE relix_store.runs ADD CONSTRAINT refusing CHECK (task <> 't0')")
    try:
        done = relix.run("ingest", "logs", env={"RELIX_THREADS": "4"}, status=2)
    finally:
        relix.sql("ALTER TABLE relix_store.runs DROP CONSTRAINT refusing")
    assert done.stderr.count("refusing") == 1
    assert relix.value("SELECT task FROM relix.runs") == "earlier"
