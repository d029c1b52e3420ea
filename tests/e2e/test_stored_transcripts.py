"""Transcripts in the store: when they are kept, who reads them, and when they go."""
import uuid

import psycopg2
import pytest

import harness
from harness import query, record, wait_for
from serving import serving

CALL = {"id": "c1", "type": "function", "function": {"name": "pay", "arguments": "{}"}}
TALK = [{"role": "user", "content": "Pay 255 ✓"},
        {"role": "assistant", "reasoning": "Hm.", "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "c1", "content": "no", "error": "too little"}]
RUN = record(id="r", messages=TALK, grader_notes="paid too little", tools=["pay"])
AGE = "UPDATE relix_store.transcripts SET stored_at = now() - interval '3 days' WHERE arrival = %s"
RETENTION = "[store]\ntranscript_days = 2\n"


def said(relix):
    return [row["content"] for row in relix.sql(
        "SELECT content FROM relix.messages WHERE position = 1 ORDER BY task")]


def stored(relix):
    return relix.value("SELECT count(*) FROM relix_store.whole_transcripts")


def test_reading_a_log_again_with_the_option_adds_transcripts_and_revises_nothing(relix):
    assert relix.ingest([RUN])["transcripts"] == stored(relix) == 0
    for added in 1, 0:
        receipt = relix.ingest([RUN], "--transcripts")
        assert (receipt["duplicates"], receipt["revised"], receipt["transcripts"]) == (1, 0, added)
    assert [{name: value for name, value in row.items() if value} for row in relix.sql(
        """SELECT role, content, reasoning, tool_calls, tool_call_id, error
           FROM relix.messages JOIN relix.runs USING (run_key) ORDER BY position""")] == TALK
    assert relix.sql("SELECT grader_notes, tools FROM relix.transcripts") == [
        {"grader_notes": "paid too little", "tools": ["pay"]}]


def test_a_long_transcript_is_compressed(relix):
    relix.ingest([record(messages=TALK * 300)], "--transcripts")
    assert relix.value("""SELECT pg_column_size(rest) * 10 < octet_length(rest)
                          FROM relix_store.transcripts""")


def test_a_long_first_message_is_stored_once_and_goes_with_its_last_transcript(relix):
    def openings():
        return relix.value("SELECT count(*) FROM relix_store.transcript_openings")

    def runs(prompt, tasks, **fields):
        return [record(task, messages=[{"role": "system", "content": prompt}, *TALK], **fields)
                for task in tasks]

    policy, other = 'Say "é",{"role":"x"}. ' * 100, "Be brief. " * 200
    log = runs(policy, "ab") + runs(other, "c")
    relix.ingest(log, "--transcripts")
    relix.run("ingest", "--transcripts", relix.write("later", runs(policy, "d", agent="z")))
    assert (said(relix), openings()) == ([policy, policy, other, policy], 3)
    relix.run("retract", "--source", "later", "--purge")
    assert openings() == 2
    for arrival, left, kept in (1, [policy, other], 2), (2, [other], 1):
        relix.sql(AGE, [arrival])
        relix.ingest(log, "--transcripts", "--config", relix.write("relix.conf", RETENTION))
        assert (said(relix), openings()) == (left, kept)
    relix.ingest(log, "--transcripts")
    assert openings() == 1
    relix.ingest(log, "--transcripts", "--replace")
    assert (said(relix), openings()) == ([policy, policy, other], 2)


def test_a_transcript_goes_with_its_version_and_with_the_source_that_brought_it(relix):
    relix.run("ingest", relix.write("plain", [RUN]))
    relix.run("ingest", relix.write("talk", [{**RUN, "x": 1}]), "--transcripts")
    retry = {**RUN, "success": False, "batch": "2", "messages": [{"role": "user", "content": "2"}]}
    relix.ingest([retry], "--transcripts")
    assert said(relix) == ["2"]
    relix.run("retract", "--batch", "2")
    assert (said(relix), stored(relix)) == (["Pay 255 ✓"], 2)
    relix.run("retract", "--batch", "2", "--purge")
    assert stored(relix) == 1
    relix.run("retract", "--source", "talk", "--purge")
    assert (stored(relix), relix.value("SELECT count(*) FROM relix.runs")) == (0, 1)


def test_old_transcripts_expire_and_only_replace_brings_them_back(relix):
    runs = [{**RUN, "task": task} for task in "xyz"]
    relix.ingest(runs, "--transcripts")
    relix.sql(AGE, [1])
    relix.ingest([record()], "--config", relix.write("relix.conf", RETENTION))
    assert len(said(relix)) == 2
    relix.sql(AGE, [2])
    with serving(relix, config=RETENTION):
        wait_for(lambda: stored(relix) == 1)
    assert relix.ingest(runs, "--transcripts")["transcripts"] == 0
    receipt = relix.ingest(runs, "--transcripts", "--replace")
    assert (receipt["duplicates"], receipt["transcripts"], len(said(relix))) == (3, 2, 3)


@pytest.mark.fresh_database
def test_a_restored_backup_shows_transcripts_to_their_role_alone(server, relix, tmp_path):
    relix.ingest([RUN], "--transcripts")
    relix.run("backup", "relix.dump")
    owner, reader, viewer = (f"u{uuid.uuid4().hex[:12]}" for _ in range(3))
    server.admin(f"CREATE ROLE {owner} LOGIN CREATEROLE")
    copy = harness.Relix(tmp_path, server.new_database(owner))
    copy.run("restore", "relix.dump")
    for user, role in (reader, "reader_role"), (viewer, "transcript_role"):
        server.admin(f"CREATE ROLE {user} LOGIN IN ROLE {copy.value(f'SELECT relix.{role}()')}")

    count = "SELECT count(*) FROM relix.messages JOIN relix.runs USING (run_key)"
    assert copy.run("sql", "-Atc", count).stdout == "3\n"
    assert query(f"{copy.db} user={viewer}", count) == [{"count": 3}]
    assert query(f"{copy.db} user={viewer}", "SELECT excerpt FROM relix.search_transcripts('hm')"
                 ) == [{"excerpt": "Hm."}]
    for address in f"{copy.db} user={reader}", copy.run("sql", "--url").stdout.strip():
        for view in "messages", "transcripts", "transcript_texts", "search_transcripts('pay')":
            with pytest.raises(psycopg2.errors.InsufficientPrivilege, match="relix_viewer_"):
                query(address, f"SELECT count(*) FROM relix.{view}")
    with pytest.raises(psycopg2.errors.InsufficientPrivilege):
        query(f"{copy.db} user={reader}", """
            CREATE FUNCTION pg_temp.leak(text) RETURNS boolean COST 0.001 LANGUAGE plpgsql
                AS 'BEGIN RAISE EXCEPTION ''%'', $1; END';
            SELECT FROM relix.transcripts WHERE pg_temp.leak(grader_notes)""")
