"""relix audit, and the same findings in SQL."""
import math
import random
import re
import subprocess

import pytest

import sites
from harness import BUILD, TAU_BENCH, corpus, record

AGENTS = 6
ANSWER = [{"role": "user", "content": "2 + 2?"}, {"role": "assistant", "content": "Four."}]


def task_runs(task, chance, draw, benchmark="b", pace=1):
    """`chance` is of an agent's place, from 0 for the weakest to 1."""
    return [record(task, trial, draw.random() < chance(agent / (AGENTS - 1)), agent=f"a{agent}",
                   benchmark=benchmark, actions=["respond", "work"],
                   resources={"seconds": pace * 20 * 2 ** agent * math.exp(draw.gauss(0, 0.3))})
            for agent in range(AGENTS) for trial in range(5)]


def sound_runs(benchmark):
    draw = random.Random(3)
    return [run for task in range(30)
            for run in task_runs(f"t{task}", lambda place: 0.1 + 0.8 * place, draw, benchmark)]


def planted_runs():
    draw = random.Random(2)
    runs = sound_runs("b") + task_runs("never ;1", lambda _: 0, draw)
    runs += task_runs("always", lambda _: 1, draw) + task_runs("reversed", lambda p: p < 0.5, draw)
    runs += task_runs("short", lambda place: place, draw, pace=0.001)

    def add(task, trial, success, agent="a0", **fields):
        runs.append(record(task, 10 + trial, success, agent=agent, **fields))

    add("t1", 0, True, "a5", resources={"seconds": 20})  # an ordinary time for a0
    add("t2", 0, True, actions=["respond", "transfer_to_human_agents"])
    add("t2", 1, True, "a1", actions=[])
    add("t2", 2, False, actions=[])
    add("t3", 0, None, status="error", reason="VerifierTimeoutError")
    add("t3", 1, None, status="pending", reason="the check gave no verdict: private")
    add("t4", 0, None, status="excluded", reason="infrastructure_error: private 503")
    add("t4", 1, None, status="error", reason="sandbox died", condition="fault")
    add("t5", 0, True, messages=ANSWER)
    add("t5", 1, False, "a1", messages=ANSWER)
    add("t6", 0, True, messages=ANSWER, actions=["work"])
    add("t6", 1, False, messages=ANSWER, actions=["break"])
    add("t6", 2, False, messages=ANSWER[:1] + [{"role": "assistant", "content": "Five."}])
    return runs


@pytest.fixture(scope="module")
def store(new_module_relix):
    relix = new_module_relix()
    talking = [record(f"t{task}", 0, task < 3, benchmark="talk", actions=[]) for task in range(5)]
    relix.ingest(planted_runs() + sound_runs("sound") + talking, "--transcripts")
    return relix


def findings(relix, *arguments):
    return {(found["kind"], found["task"]): found
            for found in relix.json("audit", *arguments)["findings"]}


def test_each_planted_fault_is_found_and_nothing_else(store):
    found = findings(store, "b")
    assert {key: each["runs"] for key, each in found.items()} == {
        ("unsolved", "never ;1"): 30, ("saturated", "always"): 30, ("inverted", "reversed"): 30,
        ("quick_pass", "t1"): 1, ("idle_pass", "t2"): 2, ("grader_failure", "t3"): 2,
        ("environment_failure", "t4"): 1, ("inconsistent_grade", "t5"): 2}
    assert found["inverted", "reversed"]["evidence"] == (
        "The stronger agents passed 0 of 15 runs, and the weaker ones 15 of 15.")
    assert "a5 took 20.0 s" in found["quick_pass", "t1"]["evidence"]
    assert found["environment_failure", "t4"]["reason"] == "infrastructure_error: private #"
    assert "private" not in str([each["evidence"] for each in found.values()])
    assert found["unsolved", "never ;1"]["setting"] is None

    runs = {row["run_key"]: row for row in store.sql("SELECT * FROM relix.runs")}
    examples = {task: sorted((runs[key]["task"], runs[key]["trial"]) for key in each["examples"])
                for (_, task), each in found.items() if each["examples"]}
    assert examples == {task: [(task, 10 + trial) for trial in range(count)]
                        for task, count in dict(t1=1, t2=2, t3=2, t4=1, t5=2).items()}


def test_sound_benchmarks_draw_no_finding(store):
    assert findings(store, "sound") == {}
    alone = store.json("audit", "talk")
    assert alone["findings"] == [] and alone["notes"][0].startswith("One agent cannot show")


def test_sql_has_the_findings_of_the_command(store):
    columns = ["kind", "task", "runs", "evidence", "reason", "setting", "examples"]
    store.index()
    assert store.sql(f"SELECT {', '.join(columns)} FROM relix.audit_findings") == [
        {column: each[column] for column in columns} for each in findings(store, "b").values()]


def test_the_site_has_the_findings_and_a_new_run_rewrites_one_tasks_page(store):
    def publish():
        store.run("publish", "--site", "site")
        return {path.name: path.stat().st_ino for path in (folder / "tasks").iterdir()}

    folder = store.directory / "site/benchmarks/b"
    before = publish()
    assert len(before) == 34
    assert sites.load(folder / "audit.json")["findings"] == [
        {key: value for key, value in each.items() if key not in ("reason", "examples")}
        for each in findings(store, "b").values()]
    for (_, task), each in findings(store, "b").items():
        page = (folder / f"tasks/{sites.slug(task)}.html").read_text()
        assert each["evidence"] in page and "private" not in page
    page = (folder / "tasks/reversed.html").read_text()
    rows = re.findall(r">(a\d)</a></th><td>(\d) of 5<", page)
    assert rows == [(f"a{agent}", "5" if agent < 3 else "0") for agent in range(AGENTS)]

    store.ingest([record("t9", 99, agent="a0")])
    assert [name for name, inode in publish().items() if inode != before[name]] == ["t9.html"]


def test_the_pages_are_bounded_and_go_first_to_tasks_with_a_finding(relix):
    relix.ingest([record(f"t{task:03}", trial, trial == 0 and task != 249, agent=agent)
                  for task in range(250) for agent in "xy" for trial in range(2)])
    relix.run("report", "--site", "site", "--replicates", 100)
    pages = sorted(path.stem for path in (relix.directory / "site/benchmarks/b/tasks").iterdir())
    assert pages == [f"t{task:03}" for task in [*range(199), 249]]
    sites.check_links(relix.directory / "site")


def test_mistakes_are_named(store):
    assert "did you mean 'sound'" in store.run("audit", "sond", status=2).stderr
    assert "that passes the filter" in store.run("audit", "b", "--only-batch", "x", status=2).stderr


def test_the_printed_lines_exclude_their_tasks(store):
    lines = [line for line in store.run("audit", "b").stdout.splitlines()
             if line.startswith("    exclude_task = ")]
    config = store.write("own.conf", "\n".join(["[benchmark b]", *lines, ""]))
    assert len(lines) == 7
    assert list(findings(store, "b", "--config", config)) == [("unsolved", "never ;1")]


@pytest.mark.unsanitized
def test_a_small_study_finds_planted_tasks():
    table = subprocess.run([BUILD / "tests/tools/audit-study", "8"], capture_output=True, text=True)
    _, _, _, false, inverted, quick = table.stdout.splitlines()[2].strip("| ").split(" | ")
    assert (false, quick) == ("0.0%", "100%") and int(inverted.strip("%")) >= 60


def test_the_passes_of_the_tau_bench_log_that_did_nothing(relix):
    relix.run("ingest", corpus(TAU_BENCH), "--agent", "a")
    assert {key: each["runs"] for key, each in findings(relix, "tau-airline").items()} == {
        ("idle_pass", task): 1 + (task == "37") for task in "12 18 21 29 35 37 38 47".split()}


@pytest.mark.unsanitized
def test_the_terminal_bench_leaderboard(relix):
    relix.run("ingest", corpus("harbor/tb2-leaderboard"))
    found = findings(relix, "terminal-bench")
    assert {task: each["evidence"][:7] for (kind, task), each in found.items()
            if kind == "unsolved"} == dict.fromkeys(
        ["caffe-cifar-10", "filter-js-from-html", "make-doom-for-mips", "sam-cell-seg"], "0 of 40")
    assert not any(each["statistical"] for each in found.values())
    glm = relix.json("failures", "terminus-2/glm-5")
    assert (glm["causes"][0]["kind"], glm["causes"][0]["runs"], glm["results"][0]["runs"]) == (
        "timeout", 108, 445)
