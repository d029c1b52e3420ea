"""relix export: Every Eval Ever, Hugging Face Community Evals and run records."""
import json
import pathlib
import re
import uuid

import jsonschema
import pytest
import yaml
from hypothesis import given, settings, strategies

import harness
from harness import figures, record, records
from manual import code_blocks, shell
from rows import AWKWARD_NAMES, keyed, simulated

DETAILED = {"name": "detailed", "model": "lab/model-1", "scaffold": "loop", "version": "1",
            "released": "2025-03-04", "settings": {"temperature": 0.7, "tools": ["a", "b"]},
            "subagents": ["planner"], "mcp_servers": ["files"], "memory": "none"}
CONFIG = """
[site]
title = Example tracker
url = https://example.org/tracker
[method]
replicates = 200
[benchmark secret]
hidden = yes
[benchmark sim-support]
exclude_task = task-002
"""


def varied_runs(relix):
    runs = simulated(relix, agents=2, tasks=12, trials=3)
    runs += [run for name in AWKWARD_NAMES
             for run in records(["PF", "PP"], agent=name, benchmark=name)]
    runs += records(["PF"], benchmark="secret")
    runs += records(["PF", "FF"], agent=DETAILED, benchmark={"name": "b", "version": "2"},
                    score=-1 / 3, resources={"cost_usd": 1e-5})
    runs += [record("t7", agent={**DETAILED, "version": "2"}, benchmark="b@2", id="x", group="g",
                    success=None, rubric=[{"criterion": "c", "points": 2, "met": True}],
                    violations=[{"constraint": "c", "severity": 0.3, "evidence": "line\nbreak"}]),
             record("t8", agent="detailed", benchmark="b@2", success=None, status="excluded")]
    return runs


@pytest.fixture(scope="module")
def store(new_module_relix):
    relix = new_module_relix()
    relix.env["RELIX_CONFIG"] = str(relix.write("relix.conf", CONFIG))
    relix.ingest(varied_runs(relix))
    relix.document = relix.index()
    relix.results = keyed(relix.document["results"], "agent", "benchmark")
    return relix


def eee_records(store, *arguments):
    lines = store.run("export", "--format", "eee", *arguments).stdout.split("\n")[:-1]
    return [json.loads(line) for line in lines]


def hf_items(store, *arguments):
    return yaml.safe_load(store.run("export", "--format", "hf", *arguments).stdout)


def test_eee_records_pass_the_schema(store):
    schema = json.loads(harness.corpus("eee/schema-0.3.0/eval.schema.json").read_text())
    exported = eee_records(store)
    assert len(exported) == len(store.results) - 1
    for eee in exported:
        jsonschema.Draft7Validator(schema).validate(eee)


def test_eee_records_hold_the_figures_of_the_index(store):
    for eee in eee_records(store):
        scores, model = eee["evaluation_results"], eee["model_info"]["additional_details"]
        result = store.results[model["agent"], scores[0]["evaluation_name"]]
        exported = {}
        for score in scores:
            spread, config = score["score_details"]["uncertainty"], score["metric_config"]
            interval = spread.get("confidence_interval", {})
            exported[score["evaluation_result_id"].rpartition("/")[2]] = {
                "value": score["score_details"]["score"], "tasks": spread["num_samples"],
                "low": interval.get("lower"), "high": interval.get("upper"),
                "se": spread.get("standard_error", {}).get("value")}
            assert float(config["min_score"]) <= score["score_details"]["score"] <= float(
                config["max_score"])
        assert exported == {
            name: {**e, "low": None, "high": None} if None in (e["low"], e["high"]) else e
            for name, e in result["metrics"].items()}
        assert model["simulated"] == json.dumps(result["simulated"])


def test_an_eee_record_says_what_was_measured_and_by_whom(store):
    [eee] = eee_records(store, "--agent", "detailed", "--organization", "Lab",
                        "--metric=Pass^1", "--metric=reliability", "--metric=cost_per_run")
    index, pass_hat, cost = eee["evaluation_results"]
    assert eee["model_info"]["id"] == "lab/model-1"
    assert json.loads(eee["model_info"]["additional_details"]["settings"]) == DETAILED["settings"]
    assert eee["source_metadata"]["source_organization_name"] == "Lab"
    assert index["score_details"]["details"]["partial"] == "true"
    assert pass_hat["metric_config"]["metric_id"] == "pass_hat_k"
    assert pass_hat["metric_config"]["metric_parameters"] == {"k": 1}
    assert cost["metric_config"]["lower_is_better"]
    assert cost["metric_config"]["metric_unit"] == "USD"


@pytest.mark.parametrize("form, layout", [
    ("eee", r"data/(\w[\w.-]*/){3}[\da-f-]{36}\.json"),
    ("hf", r"\w[\w.-]*/\.eval_results/\w[\w.-]*\.yaml")])
def test_each_result_keeps_one_file_inside_the_directory(store, tmp_path, form, layout):
    receipts = [store.json("export", "--format", form, "--output", tmp_path / "out") for _ in "12"]
    files = sorted(path for path in tmp_path.rglob("*") if path.is_file())
    assert receipts[0] == receipts[1] and receipts[0]["exported"] == len(store.results) - 1
    assert files == sorted(map(pathlib.Path, receipts[0]["files"]))
    for path in files:
        assert re.fullmatch(layout, str(path.relative_to(tmp_path / "out")), re.ASCII)
        assert form == "hf" or uuid.UUID(path.stem).version == 4


def test_hf_items_hold_the_figures_of_the_index(store):
    assert [(item["dataset"]["id"], item["dataset"]["task_id"], item["value"])
            for item in hf_items(store)] == [
        (result["benchmark"], name, estimate["value"]) for result in store.document["results"]
        for name, estimate in result["metrics"].items() if result["benchmark"] != "secret"]


def test_hf_items_fit_a_hub_benchmark(store):
    accuracy, cost = hf_items(store, "--benchmark", "b@2", "--dataset", "lab/b", "--percent",
                              "--metric", "accuracy=default", "--metric", "cost_per_run")
    stated = store.results["detailed", "b@2"]["metrics"]["accuracy"]
    assert accuracy == {
        "dataset": {"id": "lab/b", "task_id": "default"}, "value": 50,
        "date": store.document["generated_at"],
        "source": {"url": "https://example.org/tracker", "name": "Example tracker"},
        "notes": "Accuracy of agent detailed (scaffold: loop) on b@2; 95% interval "
                 f"{100 * stated['low']:.4g} to {100 * stated['high']:.4g}; "
                 "tasks: 3; runs in all: 6."}
    assert cost["value"] == 1e-5
    notes = [item["notes"] for item in hf_items(store, "--metric", "reliability")]
    assert sum("Excluded task: task-002." in note for note in notes) == 2
    assert sum("Partial index" in note for note in notes) == len(notes) - 2


def test_results_without_the_metric_are_counted_as_left_out(store):
    done = store.run("export", "--format", "eee", "--metric", "brier")
    assert done.stdout.count("\n") == 2
    assert done.stderr == "relix: left out 6 results in which no metric to export is measured\n"


def test_a_hidden_benchmark_is_exported_when_named(store):
    assert "secret" not in store.run("export", "--format", "eee").stdout
    assert len(eee_records(store, "--benchmark", "secret")) == 1


def test_runs_ingest_back_to_the_same_index(store, relix):
    exported = store.run("export", "--format", "runs").stdout
    done = relix.run("ingest", "-", "--json", input=exported)
    assert done.stderr == "" and json.loads(done.stdout)["revised"] == 0
    assert figures(relix.index("--config", store.env["RELIX_CONFIG"])) == figures(store.document)
    assert store.results["detailed", "b@2"]["details"]["versions"] == ["1", "2"]
    assert store.ingest(exported)["duplicates"] == exported.count("\n")


def test_runs_of_a_real_log_ingest_back_to_the_same_index(new_relix):
    first, second = new_relix(), new_relix()
    first.run("ingest", harness.corpus(harness.TAU_BENCH), "--agent", "a", "--benchmark", "b")
    second.ingest(first.run("export", "--format", "runs").stdout)
    assert figures(second.index()) == figures(first.index())


RUNS = strategies.builds(
    record, task=strategies.sampled_from("xy"), trial=strategies.integers(0, 1),
    success=strategies.booleans(), agent=strategies.sampled_from("abc"),
    id=strategies.sampled_from([None, None, "r"]), batch=strategies.sampled_from([None, "night"]),
    finished_at=strategies.sampled_from([None, None, "2025-01-01T00:00:00.000001Z"]))


@pytest.mark.unsanitized
@settings(max_examples=3)
@given(runs=strategies.lists(RUNS, min_size=25, max_size=40))
def test_runs_of_merged_agents_ingest_back_to_the_same_index(new_relix, runs):
    first, second = new_relix(), new_relix()
    first.ingest(runs + [record("z", agent=name) for name in "abc"])
    index = first.index("--config", first.write("relix.conf", "[agent a]\nalias = b\nalias = c\n"))
    exported = first.run("export", "--format", "runs").stdout
    assert second.ingest(exported)["accepted"] == index["results"][0]["runs"]["total"]
    assert figures(second.index()) == figures(index)


def test_filters_narrow_an_export(relix):
    relix.ingest(records(["PP"], batch="one") + records(["FFF"], batch="two"))
    assert relix.json("export", "--format=runs", "--only-batch=two", "--output=two.jsonl") == {
        "format": "runs", "exported": 3, "files": ["two.jsonl"]}
    assert (relix.directory / "two.jsonl").read_text().count('"two"') == 3
    assert hf_items(relix, "--only-batch", "one", "--metric", "accuracy")[0]["value"] == 1


@pytest.mark.parametrize("arguments, message", [
    ("", "give --format eee, --format hf, --format runs or --format annotations"),
    ("--format runs --agent detaild",
     "there is no agent 'detaild' to export; did you mean 'detailed'?"),
    ("--format hf --metric acuracy",
     "--metric: no metric named 'acuracy'; did you mean 'accuracy'?"),
    ("--format runs --metric accuracy", "--metric does not go with --format runs"),
    ("--format hf --dataset lab/b", "--dataset needs --benchmark, to say which one it is"),
    ("--format eee --relationship x",
     "--relationship is first_party, third_party, collaborative or other"),
    ("--format runs --output /dev/full", "cannot write the runs: No space left on device"),
    ("--format runs --output no/file", "cannot write no/file: No such file or directory")])
def test_mistakes_are_named(store, arguments, message):
    done = store.run("export", *arguments.split(), status=2)
    assert (done.stdout, done.stderr) == ("", f"relix: {message}\n")


@pytest.mark.parametrize("form", ["eee", "runs"])
def test_a_reader_may_stop_early(store, form):
    assert shell(store, f"relix export --format {form} | head -c 1") == "{"


@pytest.mark.unsanitized
def test_the_manuals_commands_work(store):
    shell(store, "".join(code_blocks("export.md", "sh")))
    assert len(list(store.directory.glob("hf/*/.eval_results/sim-support.yaml"))) == 2
