"""Claude Code reports a rejected call only in PostToolBatch; its transcript says who rejected."""

import json

import pytest

WORDS = "Keep scripts under tools/"
RESULT = ("The user doesn't want to proceed with this tool use. To tell you how to proceed, the "
          f"user said:\n{WORDS}\n\nNote: The user's next message may contain a correction.")
BY_USER = {"decision": "reject", "source": "user_reject"}


def report(session, transcript, decision):
    if decision:
        record = {"message": {"content": [{"tool_use_id": "t2"}]}, "permissionDecision": decision}
        session.project.write(transcript, json.dumps(record, separators=(",", ":")) + "\n")
    session.send("PostToolBatch", transcript_path=session.path("log.jsonl"), tool_calls=[
        {"tool_name": "Bash", "tool_input": {"command": "ls"}, "tool_use_id": f"t{number}",
         "tool_response": response} for number, response in [(1, "a.py"), (2, RESULT)]])


def feedback(project):
    events = project.json("session", "show", "session-1")["events"]
    return [event["subject"] for event in events if event["kind"] == "feedback"]


@pytest.mark.parametrize("decision, recorded", [
    (BY_USER, [WORDS]), ({"decision": "accept", "source": "config"}, []),
    ({"decision": "reject", "source": "hook"}, []), (None, [])])
def test_only_the_users_own_rejection_is_their_word(project, session, decision, recorded):
    session.prompt("Speed up the importer.")
    report(session, "log.jsonl", decision)
    assert feedback(project) == recorded


def test_a_subagents_call_is_looked_up_in_its_own_transcript(project, session):
    report(session.subagent("a1"), "log/subagents/agent-a1.jsonl", BY_USER)
    assert feedback(project) == [WORDS]


def test_an_mcp_servers_error_is_not_the_users_word(project, session):
    session.after("mcp__tracker__search", {}, error=RESULT)
    assert feedback(project) == []
