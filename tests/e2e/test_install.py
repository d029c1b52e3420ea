"""What `make install` and `make dist` deliver."""
import os
import subprocess
import tarfile

import pytest

from harness import BUILD, SOURCE, jsonl, records

pytestmark = pytest.mark.unsanitized


def make(*arguments):
    subprocess.run(["make", "-s", "-C", BUILD, *arguments], check=True, stdout=subprocess.DEVNULL,
                   env={"PATH": os.environ["PATH"]})


def files_under(directory):
    return [path for path in directory.rglob("*") if path.is_file()]


def test_the_installed_program_works_and_uninstalls(relix):
    root = relix.directory / "root"
    make("install", f"DESTDIR={root}")
    installed = {path.name: path for path in files_under(root) if "completions" not in path.parts}
    assert {"relix.1", "relix.conf.5", "relix-runs.5", "relix-metrics.7", "relix-sql.7",
            "relix.service", "index.schema.json", "run.schema.json",
            "policies.conf"} < set(installed)
    [config] = root.rglob("etc/relix/relix.conf")
    for command in (["ingest", "-"], ["publish", "--site", "out"]):
        subprocess.run([installed["relix"], *command, "--config", config], cwd=relix.directory,
                       env=relix.env, input=jsonl(records(["PF"])), text=True, check=True)
    assert (relix.directory / "out/index.html").exists()

    config.write_text("[site]\ntitle = Ours\n")
    make("install", f"DESTDIR={root}")
    make("uninstall", f"DESTDIR={root}")
    assert files_under(root) == [config] and "Ours" in config.read_text()


def test_the_tarball_holds_every_source_file_and_nothing_built():
    if not (SOURCE / ".git").exists():
        pytest.skip("this is no checkout")
    make("dist")
    [tarball] = BUILD.glob("relix-*.tar.gz")
    with tarfile.open(tarball) as archive:
        shipped = {name.partition("/")[2] for name in archive.getnames()}
    tarball.unlink()
    tracked = subprocess.check_output(["git", "-c", "safe.directory=*", "ls-files"], cwd=SOURCE,
                                      text=True).splitlines()
    assert [name for name in tracked if name not in shipped and not name.startswith(".")] == []
    built = ("tests/unit/", "tests/tools/", "daemon/", "metrics/")
    assert [name for name in shipped - set(tracked)
            if name.startswith(built) and (BUILD / name).is_file()] == []
