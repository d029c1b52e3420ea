"""What holds for every harness's logs."""
import gzip
import json
import random
import re
import subprocess

import pytest

import format_logs as logs
import hal_logs
import tau_logs
from format_checks import everything_stored, ingest, runs
from harness import SOURCE


@pytest.fixture
def files(relix):
    return logs.write_one_of_each(relix.directory / "logs")


def test_the_manual_has_a_row_for_each_format():
    sources = "".join(path.read_text() for path in SOURCE.glob("daemon/logs/formats/**/*.c"))
    names = re.findall(r'struct format format_\w+ = {\s+\.name = "(.+)"', sources)
    table = (SOURCE / "docs/formats.md").read_text().partition("\n## ")[0]
    rows = "".join(re.findall(r"^\| (`[^-].*?) \|", table, re.MULTILINE))
    assert sorted(re.findall("`(.+?)`", rows)) == sorted(names) != []


def test_a_tree_of_all_formats_needs_no_flag_and_is_stored_once(relix, files):
    assert ingest(relix, "logs") == (17, 0, 0)
    assert set(runs(relix, "agent, benchmark")) == {
        ("react/acme/wren-1", "chores"), ("tiller/wren-1", "shell-chores"),
        ("tiller/wren-1", "riddles"), ("wren-1", "sums"), ("default/wren-1", "gaia2"),
        ("tiller/wren-1", "gaia2"), ("acme/wren-1", "quiz"), ("wren_1", "healthbench_hard")}
    (relix.directory / "logs").rename(relix.directory / "moved")
    assert ingest(relix, "moved") == (0, 17, 0)


def test_a_file_named_alone_gives_the_runs_that_its_tree_does(relix, files):
    ingest(relix, "logs")
    assert ingest(relix, *files.values()) == (0, 18, 0)


@pytest.mark.parametrize("suffix", [".gz", ".zst"])
def test_compressed_logs_and_companions_give_the_same_runs(relix, files, suffix):
    ingest(relix, "logs")
    plain = [path for path in (relix.directory / "logs").rglob("*") if path.is_file()]
    subprocess.run((["gzip"] if suffix == ".gz" else ["zstd", "-q", "--rm"]) + plain, check=True)
    accepted, duplicates, revised = ingest(relix, "logs")
    assert (accepted, revised) == (0, 0) and duplicates >= 17


def test_standard_input_gives_the_same_runs(relix, files):
    needs = {"nemo-evaluator": ["--batch", "eval-20260301T100000Z-sums"]}
    for name, path in files.items():
        names = ["--agent", name, "--benchmark", "b"]
        stored, _, _ = ingest(relix, path, *names)
        piped = ingest(relix, "-", *names, *needs.get(name, []),
                       input=gzip.compress(path.read_bytes()))
        assert (piped[0], sum(piped)) == (0, stored) and stored, name


def numbers_as_text(value):
    if isinstance(value, dict):
        return {key: part if key == "runner_config" else numbers_as_text(part)
                for key, part in reversed(value.items())}
    if isinstance(value, list):
        return [numbers_as_text(part) for part in value]
    return str(value) if type(value) in (int, float) else value


def write_hal_and_tau(directory):
    for serial, layout in enumerate(["old", "new"]):
        upload = hal_logs.upload("wren", [0.9, 0.1], serial=serial, layout=layout)
        hal_logs.save(directory, upload | {"wall_clock_times": {"0": 31.5}})
    reworded = hal_logs.upload("wren", [0.5], serial=2)
    reworded["raw_eval_results"] = {"0": [{"variation_id": at, "score": at % 2} for at in range(3)]}
    hal_logs.save(directory, reworded)
    logs.write(directory / "tau2.json",
               tau_logs.tau2_header() | {"simulations": [tau_logs.tau2_simulation()]})
    logs.write(directory / tau_logs.standard_name(),
               [tau_logs.tau_run(tau_logs.tool_turn("find"), reward=0.9999999)])


def test_numbers_as_text_and_members_in_another_order_give_the_same_runs(new_relix, relix, files):
    columns = "benchmark, task, trial, status, success, score, actions, resources, violations"
    columns += ", condition, variant, confidence"
    write_hal_and_tau(relix.directory / "logs")
    assert ingest(relix, "logs") == (26, 0, 0)
    for path in (relix.directory / "logs").rglob("*.json*"):
        texts = path.read_text().splitlines() if path.suffix == ".jsonl" else [path.read_text()]
        logs.write_lines(path, [numbers_as_text(json.loads(text)) for text in texts])
    other = new_relix()
    ingest(other, relix.directory / "logs")
    assert sorted(map(repr, runs(other, columns))) == sorted(map(repr, runs(relix, columns)))


def test_a_bad_line_is_rejected_with_its_place_and_its_neighbours_are_stored(relix, files):
    broken = [path for path in files.values() if path.suffix == ".jsonl"]
    for path in broken:
        first, second = path.read_text().splitlines()
        path.write_text(f'{first}\n{{"unrelated": 1}}\n{{"cut": \n{second}\n')
    receipt = relix.json("ingest", *broken, status=1)
    assert receipt["accepted"] == 2 * len(broken)
    assert sorted((reject["source"], reject["line"]) for reject in receipt["rejected"]) == sorted(
        (str(path), line) for path in broken for line in (2, 3))


def spoil(value, chance):
    """A copy in which a few values, at any depth, have another type."""
    if chance.random() < 0.03:
        return chance.choice([None, "", "../x", -1, 1e300, True, [], {}, [[None]], {"name": []}])
    if isinstance(value, dict):
        return {key: spoil(part, chance) for key, part in value.items()}
    return [spoil(part, chance) for part in value] if isinstance(value, list) else value


def test_values_of_the_wrong_type_never_stop_the_reading(relix, files):
    chance, root = random.Random(1), relix.directory / "logs"
    for path in sorted(root.rglob("*.json*")):
        texts = path.read_text().splitlines() if path.suffix == ".jsonl" else [path.read_text()]
        for copy in range(25):
            logs.write_lines(relix.directory / f"spoilt/{copy}" / path.relative_to(root),
                             [spoil(json.loads(text), chance) for text in texts])
    last = logs.write_lines(relix.directory / "spoilt/z.jsonl", [logs.eee_row("last")])
    assert relix.json("ingest", "spoilt", status=1)["rejected"]
    assert ingest(relix, last) == (0, 1, 0)


def test_no_key_or_transcript_reaches_the_database(relix, files):
    secrets = {"api_key": logs.PLAIN_KEY, "note": logs.KEY, "base_url": f"http://u:{logs.KEY}@h/",
               "extra_headers": {"X-Pass": logs.PLAIN_KEY}, "temperature": 0.125}
    failure = f"AuthenticationError('{logs.PLAIN_KEY} is not valid')"
    place = relix.directory / "logs"
    logs.write_eval(place / "keys.eval",
                    logs.inspect_header({"steps": [{"solver": "s", "params": secrets}]},
                                        model="none/none", model_args=secrets, task_args=secrets),
                    [logs.inspect_sample("a", scores=None, error={"message": failure})])
    logs.write_trial(place, logs.harbor_trial("b", config={"agent": {
        "kwargs": secrets, "env": {"ACME_API_KEY": logs.PLAIN_KEY, "LOGIN": logs.PLAIN_KEY},
        "mcp_servers": [{"name": "atlas", "url": f"http://h/{logs.PLAIN_KEY}"}]}}))
    logs.write_lines(place / "keys.jsonl", [logs.rollout(5, params={"metadata": {
        "dataset_name": "riddles", "extra_body": json.dumps(secrets)}})])
    logs.write_lines(place / "failed.jsonl", [logs.eee_row("c", 0, error=failure)])
    logs.write_gaia2_cli(place / "failed", {"c": None})
    assert ingest(relix, "logs") == (22, 0, 0)
    stored = everything_stored(relix)
    assert "0.125" in stored and "atlas" in stored and "AuthenticationError" in stored
    assert [word for word in (logs.KEY, logs.PLAIN_KEY, "private") if word in stored] == []
