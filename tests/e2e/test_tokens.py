"""Who may send runs."""
import pytest

from harness import jsonl, record, wait_for
from serving import read_answer, serving


def create(relix, *arguments):
    return relix.run("token", "create", *arguments).stdout.strip()


@pytest.mark.threads
def test_a_token_works_from_its_creation_to_its_revocation(relix):
    with serving(relix) as daemon:
        assert daemon.post([record()]).status == 200
        token = create(relix, "farm one")
        refused = daemon.post([record(trial=1)])
        assert (refused.status, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert daemon.post([record(trial=1)], token[:-1]).json == {"error": "this token is unknown"}
        assert daemon.post([record(trial=2)], token, {"Origin": "https://ci.example"}).status == 200
        assert daemon.get("/index.json").status == 200

        relix.run("token", "revoke", "farm one")
        assert daemon.post([record(trial=3)], token).json == {"error": "this token is revoked"}
        assert daemon.post([record(trial=3)]).status == 401, "revoking the last must not open it"
    assert relix.sql("SELECT sender FROM relix_store.sources ORDER BY id") == [
        {"sender": "127.0.0.1"}, {"sender": "farm one"}]
    assert relix.value("SELECT array_agg(trial ORDER BY trial) FROM relix.runs") == [0, 2]
    assert token[6:] not in daemon.log_path.read_text()
    assert token[6:] not in str(relix.sql("SELECT * FROM relix_store.tokens"))


@pytest.mark.threads
def test_a_token_is_checked_before_the_body_and_again_after_it(relix):
    body = jsonl([record()]).encode() + b" " * 200_000
    with serving(relix) as daemon:
        def begin(token, *headers):
            connection = daemon.connect()
            connection.sendall("\r\n".join([
                "POST /v1/runs HTTP/1.1", f"Authorization: Bearer {token}",
                f"Content-Length: {len(body)}", *headers, "", ""]).encode())
            return connection

        token = create(relix, "farm")
        for headers in (["Expect: 100-continue"], []):
            with begin("guess", *headers) as connection:
                assert connection.recv(12) == b"HTTP/1.1 401"
        assert daemon.post(body * 50, "guess").json == {"error": "this token is unknown"}

        with begin(token) as connection:
            connection.sendall(body[:-1])
            wait_for(lambda: daemon.metric("relix_queued_bytes") > len(body))
            relix.run("token", "revoke", "farm")
            connection.sendall(body[-1:])
            assert read_answer(connection).json == {"error": "this token is revoked"}
        assert daemon.post(body, create(relix, "farm")).counts() == (200, 1, 0, 0)


def test_a_token_can_be_limited_to_a_benchmark(relix):
    token = create(relix, "limited", "--benchmark", "b")
    with serving(relix) as daemon:
        answer = daemon.post([record(), record(benchmark="other")], token)
        assert answer.counts() == (422, 1, 0, 0)
        assert daemon.post([record(trial=1)], token, benchmark="other").counts() == (422, 0, 0, 0)
    assert relix.sql("SELECT benchmark FROM relix.runs") == [{"benchmark": "b"}]


def test_a_web_page_or_a_proxy_cannot_post_without_a_token(relix):
    with serving(relix) as daemon:
        for headers in ({"Origin": "https://page.example", "Content-Type": "text/plain"},
                        {"Origin": "null"}, {"Sec-Fetch-Site": "cross-site"},
                        {"Host": f"page.example:{daemon.port}"}, {"Host": "127.0.0.1.page.example"},
                        {"X-Forwarded-For": "192.0.2.1"}):
            assert daemon.post([record()], headers=headers).status == 403, headers
        assert relix.value("SELECT count(*) FROM relix.runs") == 0
        for host in ("localhost", f"LOCALHOST:{daemon.port}", f"[::1]:{daemon.port}", "[::1]"):
            assert daemon.post([record()], headers={"Host": host}).status == 200, host
        assert daemon.post([record()], headers={"Authorization": "Bearer "}).status == 200


def test_listening_beyond_loopback_needs_a_token(relix):
    def refusal():
        return relix.run("serve", "--listen", "0.0.0.0:0", status=2).stderr

    assert "listening beyond loopback needs a token" in refusal()
    create(relix, "gone")
    relix.run("token", "revoke", "gone")
    assert "listening beyond loopback needs a token" in refusal()
    token = create(relix, "farm")
    with serving(relix, listen="0.0.0.0:0") as daemon:
        assert (daemon.post([record()]).status, daemon.post([record()], token).status) == (401, 200)


def test_the_command_lists_tokens_and_explains_mistakes(relix):
    made = relix.json("token", "create", "nightly", "--benchmark", "b")
    assert "there is a token 'nightly'" in relix.run("token", "create", "nightly", status=2).stderr
    assert "did you mean 'nightly'?" in relix.run("token", "revoke", "nigthly", status=2).stderr
    assert "did you mean 'revoke'?" in relix.run("token", "revok", "x", status=2).stderr
    assert "relix token create NAME" in relix.run("token", "create", status=2).stderr
    relix.run("token", "revoke", "nightly")
    assert create(relix, "nightly") != made["token"]
    listed = [(token["name"], token["benchmark"], bool(token["revoked_at"]))
              for token in relix.json("token", "list")]
    assert listed == [("nightly", "b", True), ("nightly", None, False)]
    listing = relix.run("token", "list").stdout
    assert "(any)" in listing and made["token"] not in listing
