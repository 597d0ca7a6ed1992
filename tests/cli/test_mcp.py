"""`holdfast mcp`, message by message. tests/clients has the real clients."""

import json
import random

import pytest

REVISION = "io.modelcontextprotocol/protocolVersion"
PING = {"jsonrpc": "2.0", "id": "last", "method": "ping"}


def request(method, **params):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}


def exchange(project, *messages):
    """The replies to `messages`; a ping after them shows that the server went on."""
    lines = [m if isinstance(m, bytes) else json.dumps(m).encode() for m in (*messages, PING)]
    output = project.run("mcp", input=b"\n".join(lines)).stdout
    *replies, pong = map(json.loads, output.split("\n")[:-1])
    assert pong == {"jsonrpc": "2.0", "id": "last", "result": {}}
    return replies


def call(project, tool, meta=None, **arguments):
    (reply,) = exchange(project, request("tools/call", name=tool, arguments=arguments,
                                         _meta=meta or {}))
    return reply["result"]["isError"], reply["result"]["content"][0]["text"]


@pytest.mark.parametrize("wanted, agreed", [
    ("2024-11-05", "2024-11-05"), ("2025-03-26", "2025-03-26"), ("2025-06-18", "2025-06-18"),
    ("2025-11-25", "2025-11-25"), ("1999-01-01", "2025-11-25")])
def test_the_handshake_agrees_on_a_revision(project, wanted, agreed):
    (reply,) = exchange(project, request("initialize", protocolVersion=wanted),
                        {"jsonrpc": "2.0", "method": "notifications/initialized"})
    assert reply["result"]["protocolVersion"] == agreed
    assert not project.store.exists()


def test_a_stateless_request_of_an_unknown_revision_is_told_the_known_ones(project):
    (reply,) = exchange(project, request("tools/list", _meta={REVISION: "2099-01-01"}))
    assert reply["error"]["code"] == -32022 and "2026-07-28" in reply["error"]["data"]["supported"]


@pytest.mark.parametrize("message, code", [
    (b'{"cut', -32700), (b"\xff\xfe", -32700), (b"[" * 10000, -32700), (b"7", -32600),
    (b"[]", -32600), ({"id": 1, "method": "ping"}, -32600), ({**PING, "id": None}, -32600),
    (request("resources/list"), -32601), ({**PING, "params": []}, -32602),
    (request("tools/call"), -32602), (request("tools/call", name="init"), -32602),
    (request("tools/call", name="recall", arguments="x"), -32602),
], ids=range(12))
def test_a_wrong_message_gets_its_error(project, message, code):
    assert [reply["error"]["code"] for reply in exchange(project, message)] == [code]


def test_a_message_past_the_limit_is_refused(project):
    (reply,) = exchange(project, b"x" * (17 << 20))
    assert "over 16 MB" in reply["error"]["message"]


def test_a_batch_is_answered_as_one(project):
    (replies,) = exchange(project, [request("ping"), {"jsonrpc": "2.0", "method": "note"},
                                    {**PING, "id": 2}])
    assert [reply["id"] for reply in replies] == [1, 2]


def test_damaged_messages_never_end_the_server(project):
    chance = random.Random(7)
    sound = json.dumps(request("tools/call", name="recall", arguments={"query": "a", "limit": 3}))
    damaged = []
    for _ in range(300):
        at = chance.randrange(len(sound))
        noise = bytes(chance.choices(b'{}[]",:\\0-9e \x00\xc3\xff', k=chance.randrange(3)))
        damaged.append(sound[:at].encode() + noise + sound[at + chance.randrange(4):].encode())
    replies = exchange(project, *damaged)
    assert len(replies) > 250 and all(("result" in r) != ("error" in r) for r in replies)


def test_a_wrong_argument_is_a_result_that_the_agent_can_act_on(project):
    assert call(project, "recall", query=5) == (True, "'query' is 5, but must be a string")
    failed, text = call(project, "memory", action="polish")
    assert failed and "'action' must be one of" in text


def test_a_call_is_credited_to_the_session_that_made_it(project):
    caller = project.session("the-caller")
    caller.before("mcp__holdfast__remember", text="Builds need 8 GB.")
    project.session("a-bystander").before("mcp__holdfast__recall", query="builds")
    call(project, "remember", {"claudecode/toolUseId": caller.call_id}, text="Builds need 8 GB.")
    exported = project.run("export").stdout
    assert "the-caller" in exported and "a-bystander" not in exported


def test_while_paused_nothing_is_stored(project):
    project.run("pause")
    failed, text = call(project, "remember", text="The walrus is load-bearing.")
    assert failed and "paused" in text and b"walrus" not in project.stored_bytes()


def test_an_unknown_profile_is_wrong_usage(project):
    assert "default" in project.run("mcp", "--profile", "guess", status=2).stderr
