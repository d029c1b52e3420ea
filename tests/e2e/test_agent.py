"""relix agent: what an operator says of an agent outranks its logs."""
import pytest

from harness import records

LOGGED = {"name": "a", "provider": "Logged", "model": "m1"}


@pytest.fixture(scope="module")
def store(new_module_relix):
    relix = new_module_relix()
    relix.ingest(records(["P"], agent=LOGGED)
                 + records(["P"], agent={**LOGGED, "model": "m2"}, benchmark="c")
                 + records(["P"], agent={"name": "toy", "scaffold": "simulated"}))
    return relix


def test_list_and_show(store):
    assert [agent["agent"] for agent in store.json("agent", "list")] == ["a", "toy"]
    assert "toy (simulated)" in store.run("agent").stdout
    agent = store.json("agent", "show", "a")
    assert "model" not in agent["details"] and agent["details"]["provider"] == "Logged"
    assert [result["details"]["model"] for result in agent["results"]] == ["m1", "m2"]
    assert "benchmark c model m2" in " ".join(store.run("agent", "show", "a").stdout.split())


def test_what_is_set_reaches_the_index_outlasts_new_logs_and_can_be_taken_back(relix):
    relix.ingest(records(["P"], agent=LOGGED))
    assert relix.result()["details"]["provider"] == "Logged"
    relix.run("agent", "set", "a", "released=2025-03-14")
    assert "(from relix agent set)" in relix.run("agent", "set", "a", "provider=O'Neil=x").stdout
    relix.ingest(records(["PP"], agent=LOGGED))
    assert relix.result()["details"] == {
        "model": "m1", "provider": "O'Neil=x", "released": "2025-03-14"}
    assert relix.json("agent", "set", "a", "provider=")["overrides"] == {"released": "2025-03-14"}
    assert relix.result()["details"]["provider"] == "Logged"


@pytest.mark.parametrize("typed", ["Released = 2025/03/14", "released=14.03.2025",
                                   "released=2025-03-14T10:00:00Z"])
def test_spellings_of_a_date(store, typed):
    assert store.json("agent", "set", "toy", typed)["details"]["released"] == "2025-03-14"


@pytest.mark.parametrize("arguments, message", [
    (["set", "tyo", "provider=x"], "did you mean 'toy'?"),
    (["set", "a", "relased=2025-01-01"], "did you mean 'released'?"),
    (["set", "a", "provider=x", "released=2025-02-30"], "released: "),
    (["set", "a", "released=03/04/2025"], "released: "),
    (["set", "a", "released=2025"], "released: "),
    (["set", "a", "provider"], "expected KEY=VALUE"),
    (["set", "a"], "relix agent set NAME KEY=VALUE"),
    (["set", "toy", "scaffold=real"], "'toy' is simulated"),
    (["shwo", "a"], "did you mean 'show'?"),
])
def test_a_mistake_changes_nothing(store, arguments, message):
    assert message in store.run("agent", *arguments, status=2).stderr
    assert store.json("agent", "show", "a")["overrides"] == {}


def test_an_alias_is_pointed_to_its_published_name(relix):
    relix.ingest(records(["P"]))
    config = relix.write("relix.conf", "[agent alpha]\nalias = a\n")
    assert relix.json("agent", "show", "alpha", "--config", config)["aliases"] == ["a"]
    assert "'a' is an alias; use 'alpha'" in relix.run("agent", "show", "a", status=2).stderr
