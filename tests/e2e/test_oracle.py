"""Holds every point value of `relix report` to oracle.py, on small and awkward data sets."""
import collections
import random
import types

import pytest

import oracle
from harness import jsonl

pytestmark = pytest.mark.unsanitized
BENCHMARKS = 30
PARTS = ("consistency", "robustness", "predictability", "outcome", "trajectory", "resource",
         *oracle.CONDITIONS)
REFERENCES = {"t0": (1, 0.8), "t1": (0, 0.1), "t2": (1, 0.9999)}
CONFIDENCES = (0, 0.1, 0.3, 0.3, 0.55, 0.6, 0.7, 0.9, 0.95, 1)


def outcome(draw, kind, chance):
    if kind == "mixed":
        kind = draw.choice(["boolean", "score", "both", "rubric"])
    success = draw.random() < chance
    score = 1 if success else draw.choice([0, 0.25, 0.9, -0.5])
    rubric = [{"criterion": f"c{points}", "points": points,
               "met": points > 0 if success else draw.random() < 0.5} for points in (3, 1, -6)]
    return {"boolean": {"success": success}, "score": {"score": score},
            "rubric": {"rubric": rubric},
            "both": {"success": success, "score": draw.choice([0, 0.5, 1, 7])}}[kind]


def optional_fields(draw, resources):
    severities = draw.choices([*oracle.SEVERITIES, 0.1, 1], k=draw.choice([0, 0, 0, 1, 2]))
    return {
        "confidence": draw.choice([*CONFIDENCES, round(draw.random(), 3)]),
        "actions": draw.choices("abcd", k=draw.choice([0, 1, 2, 3, 3, 8])),
        "abstained": draw.random() < 0.3,
        "resources": {name: draw.choice([0, 0, 1, 2.5, 40]) for name in resources
                      if draw.random() < 0.8},
        "violations": [{"constraint": draw.choice(["x", "y", "reward_hacking"]), "severity": each}
                       for each in severities]}


def agent_records(draw):
    """Each agent has habits of its own: what it logs, how often it runs and how it fails."""
    kind = draw.choice(["boolean", "boolean", "score", "rubric", "mixed"])
    chance = draw.choice([0, 0.3, 0.6, 0.6, 0.9, 1])
    counts = draw.choice([[1], [2], [0, 1, 2, 3], [3, 4, 5], [2] * 9 + [1], [10, 11]])
    statuses = draw.choice([["graded"], ["graded"] * 6 + ["error", "excluded"],
                            ["graded", "error", "excluded"]])
    resources = draw.sample([*oracle.RESOURCES, "tokens", "joules"], draw.choice([0, 1, 6, 7, 8]))
    logged = {name: draw.choice([0, 0.5, 1, 1]) for name in optional_fields(draw, [])}
    conditions = {"baseline": counts, **{name: draw.choice([[0], [0, 1], [1, 2]])
                                         for name in oracle.CONDITIONS}}
    for task in range(2 if 10 in counts else draw.choice([1, 3, 9, 10, 12, 12, 24])):
        for condition, sizes in conditions.items():
            for trial in range(draw.choice(sizes)):
                status = draw.choice(statuses)
                yield {"task": f"t{task}", "trial": trial, "condition": condition, "status": status,
                       **({"variant": draw.choice("uv")} if condition != "baseline" else {}),
                       **(outcome(draw, kind, chance) if status == "graded" else {}),
                       **{name: value for name, value in optional_fields(draw, resources).items()
                          if draw.random() < logged[name]}}


class Benchmark:
    """Its agents' records, and its section of the config file."""

    def __init__(self, name, draw):
        self.name = name
        self.records = [{"benchmark": name, "agent": f"{name}-a{agent}", **record}
                        for agent in range(draw.choice([1, 1, 2, 3]))
                        for record in agent_records(draw)]
        self.weights = {part: draw.choice([0, 0.5, 3])
                        for part in draw.sample(PARTS, draw.choice([0, 0, 2, 4]))}
        self.references = draw.choice([{}, REFERENCES])
        self.excluded = draw.choice([[], [], ["t1"]])

    def section(self):
        return "\n".join([
            f"[benchmark {self.name}]", *(f"exclude_task = {task}" for task in self.excluded),
            *(f"weight = {part} {weight}" for part, weight in self.weights.items()),
            *(f"task_reference = {task} {best} {bar}"
              for task, (best, bar) in self.references.items()), ""])

    def expected(self, reference, ranked_names):
        """Yields each agent's name and what its result must hold."""
        agents = {record["agent"]: [] for record in self.records}
        for record in self.records:
            if record["task"] not in self.excluded:
                agents[record["agent"]].append(oracle.read(record))
        ranked = [runs for agent, runs in agents.items() if agent in ranked_names]
        for agent, runs in agents.items():
            hacks_sought = any(oracle.read(record).hacked for record in self.records
                               if record["agent"] == agent and record["status"] != "excluded")
            values, components = oracle.metrics(runs, agents.values(), ranked, reference,
                                                self.weights, self.references, hacks_sought)
            yield agent, types.SimpleNamespace(
                values=values, components=components,
                resources=oracle.benchmark_resources(ranked),
                runs=collections.Counter((run.status for run in runs), total=len(runs)))


def label_some(relix, records, draw):
    """People label most graded baseline runs, and dispute a fifth of the grades."""
    labels = []
    for record in records:
        run = oracle.read(record)
        if (run.status, run.condition) == ("graded", "baseline") and draw.random() < 0.7:
            record["label"] = run.success != (draw.random() < 0.2)
            names = ("agent", "benchmark", "task", "trial", "condition")
            labels.append({"success": record["label"], **{key: record[key] for key in names}})
    relix.run("annotate", "-", "--annotator", "people", "--random-sample", input=jsonl(labels))


def report(relix, seed, reference):
    """The index of a random data set, and what the oracle expects of each agent."""
    draw = random.Random(seed)
    benchmarks = [Benchmark(f"b{number}", draw) for number in range(BENCHMARKS)]
    records = [record for benchmark in benchmarks for record in benchmark.records]
    relix.ingest(draw.sample(records, len(records)))
    label_some(relix, records, draw)
    config = relix.write("relix.conf", f"[method]\nreplicates = 100\nreference_runs = {reference}\n"
                         + "".join(benchmark.section() for benchmark in benchmarks))
    index = relix.index("--config", config)
    ranked = {result["agent"] for result in index["results"] if result["rank"]}
    assert len(ranked) >= 3
    return index, dict(pair for each in benchmarks for pair in each.expected(reference, ranked))


def values_of(entry):
    return {name: estimate["value"] for name, estimate in entry["metrics"].items()}


def assert_intervals_hold_their_values(result):
    for name, estimate in result["metrics"].items():
        ends = [estimate[end] for end in ("low", "value", "high") if estimate[end] is not None]
        assert ends == sorted(ends), (result["agent"], name)


@pytest.mark.parametrize("seed, reference", [(1, 5), (2, 0), (3, 3)])
def test_every_value_is_the_oracles(relix, seed, reference):
    index, expected = report(relix, seed, reference)
    resources = {benchmark["name"]: benchmark["resources"] for benchmark in index["benchmarks"]}

    assert sorted(result["agent"] for result in index["results"]) == sorted(expected)
    for result in index["results"]:
        agent = result["agent"]
        assert expected[agent].resources in (None, set(resources[result["benchmark"]])), agent
        assert values_of(result) == pytest.approx(expected[agent].values, abs=1e-9), agent
        assert set(result["components"]) == expected[agent].components, agent
        assert collections.Counter(result["runs"]) == expected[agent].runs, agent
        assert_intervals_hold_their_values(result)
    never_measured = set.intersection(*(set(result["unmeasured"]) for result in index["results"]))
    assert not never_measured
