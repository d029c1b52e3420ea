"""What all commands share: help, mistakes, and where output goes."""
import os
import pty
import re
import subprocess

import pytest

from harness import BINARY, SOURCE, commands, options_of, records


def test_help_groups_the_commands_by_task(private_relix):
    groups = private_relix.run("--help").stdout.split("\n\n")
    [diagnosis] = [group for group in groups if group.startswith("Find the cause:")]
    assert re.findall(r"^  (\w+)", diagnosis, re.M) == ["explain", "failures", "show", "audit"]


def test_every_command_has_help_with_an_example(private_relix):
    assert {"ingest", "serve", "gate"} < set(commands())
    for command in commands():
        text = private_relix.run(command, "--help").stdout
        assert f"relix {command}" in text.split("Example:")[1]
        assert max(map(len, text.splitlines())) <= 80
        assert private_relix.run("help", command).stdout == text


@pytest.mark.parametrize("arguments, message", [
    (["reprot"], "unknown command 'reprot'; did you mean 'report'?"),
    (["report", "--sit", "x"], "report has no option --sit; did you mean '--site'?"),
    (["report", "--site"], "--site needs its DIR"),
    (["report", "--site", "a", "--site=b"], "--site is given twice"),
    (["report", "--json=no"], "--json takes no value"),
    (["report", "--batch", "x"],
     "--batch says how to read a log, and no log is named; did you mean --only-batch?"),
    (["ingest"], "usage: relix ingest PATH...; see 'relix ingest --help'"),
    (["simulate", "now"], "simulate does not expect 'now'; see 'relix simulate --help'"),
    (["simulate", "--tasks", "0"], "--tasks: expected a whole number from 1 to 10000000, not '0'")])
def test_a_mistake_is_named_before_any_database_starts(private_relix, arguments, message):
    done = private_relix.run(*arguments, status=2)
    assert (done.stdout, done.stderr) == ("", f"relix: {message}\n")
    assert list(private_relix.directory.iterdir()) == []


def test_common_options_may_stand_before_the_command(relix):
    done = relix.run("--db", relix.db, "--json", "report", env={"RELIX_DB": ""})
    assert '"results": []' in done.stdout


def on_terminal(relix, *arguments, **env):
    screen, terminal = pty.openpty()
    process = relix.start(*arguments, stdout=terminal, env={"TERM": "xterm", "NO_COLOR": "", **env})
    shown = os.read(screen, 4096)
    process.wait()
    os.close(terminal)
    os.close(screen)
    return shown


def test_colour_is_for_terminals_without_no_color(relix):
    relix.ingest(records(["PF"]))
    assert b"\x1b[" in on_terminal(relix, "report")
    assert b"\x1b" not in on_terminal(relix, "report", NO_COLOR="1")
    assert "\x1b" not in relix.run("report").stdout


def test_a_full_disk_is_an_error_and_a_closed_pipe_is_not(private_relix):
    with open("/dev/full", "w") as full:
        for arguments in (["simulate"], ["--help"]):
            failing = private_relix.start(*arguments, stdout=full, stderr=subprocess.PIPE)
            assert b"cannot write the output" in failing.communicate()[1]
            assert failing.returncode == 2
    piped = private_relix.start("simulate", stdout=subprocess.PIPE)
    piped.stdout.close()
    assert piped.wait() == 0


def test_simulated_runs_follow_their_seed(private_relix):
    runs = private_relix.simulate(agents=2, tasks=3, trials=2, seed=5)
    assert runs.count("\n") == 2 * 3 * 2 * 4 == runs.count('"scaffold":"simulated"')
    assert runs == private_relix.simulate(agents=2, tasks=3, trials=2, seed=5)
    assert runs != private_relix.simulate(agents=2, tasks=3, trials=2, seed=6)


def completed(*words):
    script = ('. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _relix "$1" "${!#}";'
              'echo "${COMPREPLY[@]}"')
    return subprocess.check_output(
        ["bash", "-c", script, SOURCE / "packaging/relix.bash", BINARY, *words], text=True).split()


def test_completion_offers_commands_and_their_options():
    assert completed("") == commands()
    assert completed("ingest", "--dr") == ["--dry-run"]
    assert set(completed("gate", "-")) == options_of("gate")


@pytest.mark.unsanitized
def test_relix_1_has_every_command_and_option_and_no_other():
    page = (SOURCE / "man/relix.1").read_text()
    sections = dict(re.findall(r"^\.Ss (\w+)\n(.*?)(?=^\.S[sh] )", page, re.M | re.S))
    groups = page.split(".Sh OPTIONS")[1].split(".Sh COMMANDS")[0]
    shared = {"-" + flag for flag in re.findall(r"Fl (-[a-z-]+)", groups)}

    def documented(text):
        return {"-" + flag for flag in re.findall(r"^\.It .*?Fl (-[a-z-]+)", text, re.M)}

    assert list(sections) == commands()
    for command, text in sections.items():
        assert documented(text) <= options_of(command) <= documented(text) | shared
    assert shared <= set().union(*map(options_of, commands()))


@pytest.mark.unsanitized
def test_the_man_pages_are_clean():
    pages = sorted((SOURCE / "man").iterdir())
    assert len(pages) == 5
    said = subprocess.run(["mandoc", "-Tlint", *pages], capture_output=True, text=True).stdout
    # mandoc looks for the pages that one refers to among those that are installed.
    assert [line for line in said.splitlines() if "referenced manual not found" not in line] == []
