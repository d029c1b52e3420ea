"""How `relix publish` treats its directory."""
import fcntl
import resource
import shutil
import subprocess

import pytest

import sites
from harness import record, records, wait_for

OUTCOMES = ["PPF", "PPP", "FFP"] * 4


@pytest.fixture
def site(relix):
    for benchmark in ("one", "two"):
        relix.ingest(records(OUTCOMES, benchmark=benchmark)
                     + records(OUTCOMES[::-1], agent="z", benchmark=benchmark))
    relix.run("publish", "--site", "site")
    return relix.directory / "site"


def add_run(relix, trial=9):
    relix.ingest([record("t0", trial, benchmark="one")])


def test_it_needs_a_directory_and_takes_the_config_files(relix):
    assert "--site DIR" in relix.run("publish", status=2).stderr
    relix.write("c", "[site]\ndirectory = deep/er\ntitle = Our <lab>\ndescription = A & B\n")
    assert relix.json("publish", "--config", "c")["results"] == 0
    front = (relix.directory / "deep/er/index.html").read_text()
    assert "<h1>Our &lt;lab&gt;</h1>" in front and "A &amp; B" in front
    assert "No results yet" in front
    sites.check_links(relix.directory / "deep/er")
    assert "cannot write to c/x: Not a directory" in relix.run(
        "publish", "--site", "c/x", status=2).stderr


def test_the_current_directory_stays_in_place(relix):
    inode = relix.directory.stat().st_ino
    for trial in (1, 2):
        add_run(relix, trial)
        relix.run("publish", "--site", ".")
    assert relix.directory.stat().st_ino == inode
    assert sites.load(relix.directory / "index.json")["results"][0]["runs"]["total"] == 2
    assert not [path for path in relix.directory.rglob("*") if path.is_symlink()]


def test_only_its_own_stale_files_go(relix, site):
    theirs = {"CNAME": b"a", "benchmarks/two/notes.txt": b"b"}
    for path, text in theirs.items():
        (site / path).write_bytes(text)
    (site / "benchmarks/two/history.csv").write_text("edited")
    relix.write("c", "[benchmark two]\nhidden = yes\n")
    done = relix.run("publish", "--site", "site", "--config", "c", "--quiet")
    assert "removed site/benchmarks/two/history.csv although it was edited" in done.stderr
    files = sites.contents(site)
    assert {path: files[path] for path in files if "two" in path or path == "CNAME"} == theirs
    assert not (site / "benchmarks/two/agents").exists()
    assert not [path for path, text in files.items()
                if any(word in text for word in (b'"two"', b"/two/", b">two<", b" two:"))]


@pytest.mark.parametrize("path", ["index.html", "benchmarks/one/agents/a.svg"])
def test_someone_elses_file_is_not_overwritten(relix, site, path):
    (site / path).write_bytes((site / path).read_bytes().upper())
    before = sites.contents(site)
    add_run(relix)
    assert f"site/{path} is not as relix wrote it" in relix.run(
        "publish", "--site", "site", status=2).stderr
    assert sites.contents(site) == before
    (site / path).unlink()
    relix.run("publish", "--site", "site")


def test_a_full_disk_leaves_the_last_site(relix, site):
    before = sites.contents(site)
    add_run(relix)
    room = len(before["benchmarks/one/agents/a.json"]) + 2000  # for the first file, but not for all
    publish = relix.start(
        "publish", "--site", "site", stderr=subprocess.PIPE, text=True, restore_signals=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    assert "File too large" in publish.communicate()[1] and publish.returncode == 2
    assert sites.contents(site) == before and not (site / ".relix/stage").exists()
    assert "File too large" in relix.run("status", "--json", status=None).stdout


def test_unchanged_benchmarks_are_kept_and_the_site_equals_a_fresh_one(relix, site):
    # A file of the right size is not read while its benchmark stands, so this one shows a render.
    canary = site / "benchmarks/two/index.html"
    original = canary.read_bytes()
    canary.write_bytes(original.upper())
    add_run(relix)
    relix.run("publish", "--site", "site")
    canary.write_bytes(original)
    relix.run("publish", "--site", "fresh")
    assert sites.contents(site) == sites.contents(relix.directory / "fresh")

    shutil.rmtree(site / "benchmarks/two/agents")
    relix.run("publish", "--site", "site")
    assert sites.contents(site) == sites.contents(relix.directory / "fresh")


def test_new_settings_and_details_reach_every_page(relix, site):
    relix.write("c", "[site]\ntitle = Renamed\n")
    relix.run("publish", "--site", "site", "--config", "c")
    assert all("Renamed" in path.read_text() for path in site.rglob("*.html"))
    relix.run("agent", "set", "z", "provider=Example Lab")
    relix.run("publish", "--site", "site", "--config", "c")
    assert "Example Lab" in (site / "benchmarks/two/agents/z.html").read_text()


def test_nothing_changes_under_a_reader_that_holds_the_lock(relix, site):
    before = sites.contents(site)
    add_run(relix)
    with open(site / ".relix/switch") as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        publish = relix.start("publish", "--site", "site", "--quiet")
        wait_for((site / ".relix/proposed.json").exists)
        assert sites.contents(site) == before
    assert publish.wait() == 0 and sites.contents(site) != before


@pytest.mark.threads
def test_rival_publishers_leave_the_latest_site(relix, site):
    rivals = []
    for trial in range(10, 14):
        add_run(relix, trial)
        rivals.append(relix.start("publish", "--site", "site", "--quiet"))
    assert [rival.wait() for rival in rivals] == [0] * 4
    relix.run("publish", "--site", "fresh")
    assert sites.contents(site) == sites.contents(relix.directory / "fresh")
