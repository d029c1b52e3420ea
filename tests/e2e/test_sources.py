"""Where logs come from: directories, compressed and growing files, and input past the limits."""
import gzip
import json
import os
import subprocess

import pytest

from harness import jsonl, record, records
from log_reader import read

RUNS = records(["PF", "PP"])
TEXT = jsonl(RUNS).encode()
MIB = 1 << 20


def zstd(data):
    return subprocess.run(["zstd", "-1"], input=data, capture_output=True, check=True).stdout


@pytest.mark.parametrize("pack", [gzip.compress, zstd])
def test_compressed_data_is_known_by_content_and_may_be_in_parts(relix, pack):
    packed = pack(TEXT[:100]) + pack(TEXT[100:])
    assert relix.json("ingest", relix.write("no-ending", packed))["accepted"] == 4
    assert relix.json("ingest", "-", input=packed)["duplicates"] == 4


def test_damaged_compressed_data_is_noticed():
    packed = gzip.compress(TEXT)
    assert read(packed[:-8] + bytes(8)).faults == [(5, "damaged gzip data: incorrect data check")]
    cut = read(packed[:-6])
    assert cut.faults == [(5, "the compressed data is cut short")] and cut.sources[0]["cut_short"]


def test_a_directory_is_read_in_name_order_and_only_logs_are_faulted(tmp_path):
    for name, content in {"b/runs.jsonl": TEXT, "a.json": b'{"colour": "red"}', "empty.json": b"",
                          "README.md": b"Example:\n" + TEXT, ".partial.jsonl": b"{"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    (tmp_path / "b/circle").symlink_to(tmp_path)
    (tmp_path / "gone.jsonl").symlink_to("nowhere")
    os.mkfifo(tmp_path / "pipe")

    found = read(tmp_path)
    assert found.runs == RUNS
    assert [(os.path.basename(one["name"]), one["companion"]) for one in found.sources] == [
        ("README.md", True), ("a.json", False), ("runs.jsonl", False), ("empty.json", True),
        ("gone.jsonl", False)]
    assert [message.split(";")[0] for _, message in found.faults] == [
        "unknown format (JSON with the fields colour)",
        f"cannot open {tmp_path}/gone.jsonl: No such file or directory"]
    assert found.notices == [f"skipped {tmp_path}/README.md: it is in no format that relix reads"]


def test_a_file_a_pipe_and_an_upload_have_one_digest(tmp_path):
    many = jsonl(records(["PF"] * 4000)).encode()
    (tmp_path / "runs").write_bytes(many)
    sources = [found.sources[0] for found in (
        read(tmp_path / "runs", "--count"), read(many, "--count"),
        read(tmp_path / "runs", "--count", "--upload"))]
    assert len({source["digest"] for source in sources}) == 1
    assert {(source["bytes"], source["runs"]) for source in sources} == {(len(many), 8000)}


def test_a_growing_file_gives_each_run_once_wherever_it_is_caught(tmp_path):
    path, runs, lines, bookmark = tmp_path / "runs.jsonl", [], [], [0, 0]
    for size in [*range(0, len(TEXT), 11), len(TEXT) - 1, len(TEXT), len(TEXT)]:
        path.write_bytes(TEXT[:size])
        found = read(path, "--from=%d,%d" % tuple(bookmark))
        assert found.rejects == []
        runs, lines, bookmark = runs + found.runs, lines + found.lines, found.sources[0]["resume"]
    assert (runs, lines, bookmark) == (RUNS, [1, 2, 3, 4], [len(TEXT), 5])


def test_a_cut_array_keeps_its_whole_records_and_says_so():
    found = read(json.dumps(RUNS, indent=1)[:-20])
    assert found.runs == RUNS[:3] and found.sources[0]["cut_short"]
    assert found.faults == [(23, "invalid JSON: cut short at line 28")]


def test_stray_lines_cost_only_themselves():
    found = read(b"[INFO] starting\n" + TEXT + b'{"agent": "a", "task": [\n' + TEXT)
    assert found.runs == RUNS * 2
    assert [line for line, _ in found.faults] == [1, 6]


def test_comments_and_a_copied_fence_are_passed_over():
    found = read(b"# nightly\n```json\n" + TEXT + b"```\n")
    assert (found.runs, found.rejects) == (RUNS, [])


def test_nothing_at_all_is_rejected_but_an_empty_array_is_not():
    assert read(" \n").faults == [(0, "it is empty")]
    assert read("[]").faults == []


def with_field(name, pieces):
    """Two good runs around one that has a huge field, compressed so that the test stays small."""
    start = json.dumps(record("huge"))[:-1] + f', "{name}": '
    return b"".join([zstd(jsonl(RUNS[:1]).encode() + start.encode()), *pieces,
                     zstd(b"}\n" + jsonl(RUNS[1:2]).encode())])


def under_memory_cap(content, *options):
    return read(content, *options, memory_cap=100 * MIB)


@pytest.mark.unsanitized
class TestUnderAMemoryCap:
    def test_a_200_mb_transcript_is_no_trouble(self):
        text = [zstd(b'"'), *[zstd(b'said \\"' * (MIB // 7))] * 200, zstd(b'"')]
        found = under_memory_cap(with_field("transcript", text))
        assert (found.lines, found.rejects) == ([1, 2, 3], [])

    def test_deep_nesting_is_refused(self):
        found = under_memory_cap(with_field("transcript", [zstd(b"[" * MIB)] * 20))
        assert (found.lines, found.faults) == ([1, 3], [(2, "nested more than 512 levels deep")])

    def test_an_oversized_record_is_refused(self):
        actions = [zstd(b"["), *[zstd(b'{"name": "x"},' * 100_000)] * 10, zstd(b'"x"]')]
        found = under_memory_cap(with_field("actions", actions))
        assert found.lines == [1, 3] and found.rejects[0]["over_limit"]
        assert found.faults == [(2, "the record is too large: without its transcript it takes over "
                                    "48 MiB of memory")]

    def test_an_oversized_row_is_refused(self):
        found = under_memory_cap(zstd(b"agent,benchmark,task\n") + zstd(b"," * MIB) * 200)
        assert found.faults == [(2, "the row is longer than 16 MiB, or a quote is never closed; "
                                    "what follows was not read")]

    @pytest.mark.parametrize("start", [b"", TEXT])
    def test_a_decompression_bomb_is_refused(self, start):
        found = under_memory_cap(zstd(start) + zstd(b" " * 16 * MIB) * 10_000)
        assert found.faults == [(0, "expands more than 500-fold, as a decompression bomb does; if "
                                    "it is a real log, decompress it first")]

    def test_an_upload_is_held_to_its_expanded_size(self):
        found = under_memory_cap(zstd(TEXT) + zstd(b"\n" * MIB) * 9, f"--max-expanded={MIB}")
        assert found.faults == [(0, f"expands to more than the limit of {MIB} bytes")]
        assert found.rejects[0]["over_limit"]

    def test_endless_nonsense_is_left(self):
        found = under_memory_cap(zstd(TEXT) + zstd(b"x\n" * MIB) * 100, "--count")
        assert found.faults == [
            (0, "100000 records in a row were rejected; the rest was not read")]
