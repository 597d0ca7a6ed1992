"""remember, show, forget and the other operations on single memories."""

import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest


def texts(project, *args):
    return [item["text"] for item in project.json("list", *args)["items"]]


def test_remember_answers_as_the_contract_says(project):
    result = project.json("remember", "Invoices are numbered per tenant")
    assert (result["supersedes"], result["conflicts"], result["duplicate_of"]) == ([], [], None)
    shown = project.json("show", result["id"][:8])
    assert shown["text"] == "Invoices are numbered per tenant"
    assert (shown["kind"], shown["asserted_by"], shown["confirmed"]) == ("fact", "agent", False)


def test_only_a_person_at_a_terminal_is_the_user(project):
    assert project.json("remember", "Ship on Mondays", terminal=True)["asserted_by"] == "user"
    project.env["CLAUDECODE"] = "1"
    assert project.json("remember", "Tabs in C", terminal=True)["asserted_by"] == "agent"


def test_a_decision_keeps_its_reasons_and_rejected_options(project):
    id = project.json("remember", "Queue jobs in Postgres", "--reason", "one less service",
                      "--rejected", "RabbitMQ", "--rejected", "SQS")["id"]
    shown = project.json("show", id)
    assert (shown["kind"], shown["rejected"]) == ("decision", ["RabbitMQ", "SQS"])
    assert "one less service" in project.run("show", id).stdout


def test_topics_come_from_keywords_and_from_the_config(project):
    assert project.json("remember", "The flaky tests need a retry")["topic"] == "testing"
    project.configure("[topics]\nbilling = invoice, credit note\n")
    assert project.json("remember", "A credit note is never deleted")["topic"] == "billing"
    assert project.json("remember", "Mind the gap", "--topic", "trains")["topic"] == "trains"


def test_tags_set_the_kind_and_the_review_and_are_found_by_prefix(project):
    project.env["HOLDFAST_NOW"] = "2026-04-01"
    assert project.json("remember", "[PREFER] Short functions")["kind"] == "preference"
    id = project.json("remember", "[2026-03-09:3m] The vendor caps uploads")["id"]
    assert project.json("show", id)["review_at"] == "2026-06-09T00:00:00Z"
    assert texts(project, "--tag", "2026-03") == ["[2026-03-09:3m] The vendor caps uploads"]
    assert texts(project, "--tag", "[pref") == ["[PREFER] Short functions"]


@pytest.mark.parametrize("text, status", [("  ", 2), ("<private>x</private>", 2), ("x" * 20000, 1)],
                         ids=["blank", "private", "long"])
def test_what_cannot_be_a_memory_is_refused(project, text, status):
    assert project.run("remember", text, status=status).stderr
    assert texts(project) == []


def test_secrets_never_reach_the_store(project):
    token = "ghp_" + secrets.token_hex(18)
    project.run("remember", f"CI pushes with {token}", "--reason", f"{token} was at hand")
    assert token.encode() not in project.stored_bytes()


def test_forget_can_be_undone(project):
    id = project.json("remember", "The cache is cold on Mondays")["id"]
    project.run("forget", id)
    assert texts(project) == []
    project.run("undo")
    assert texts(project) == ["The cache is cold on Mondays"]


@pytest.mark.parametrize("command", [["forget"], ["edit", "Other"], ["unpin"], ["undo"]])
def test_an_agent_cannot_weaken_what_the_user_said(project, command):
    id = project.json("remember", "Releases need two reviews", "--pin", terminal=True)["id"]
    assert "terminal" in project.run(command[0], id, *command[1:], status=1).stderr
    assert texts(project, "--pinned") == ["Releases need two reviews"]


def test_only_the_user_confirms(project):
    id = project.json("remember", "The importer skips drafts")["id"]
    project.run("confirm", id, status=1)
    confirmed = project.json("confirm", id, terminal=True)
    assert (confirmed["asserted_by"], confirmed["confidence"]) == ("user", 1)


def test_edit_keeps_the_old_version_as_history(project):
    project.env["HOLDFAST_NOW"] = "2026-03-01"
    old = project.json("remember", "Ask in the ops channel")["id"]
    project.env["HOLDFAST_NOW"] = "2026-03-05"
    new = project.json("edit", old, "Page whoever is on call")["id"]
    for id in (old, new):
        versions = project.json("history", id)["items"]
        assert [(v["id"], v["valid_to"]) for v in versions] == [
            (old, "2026-03-05T00:00:00Z"), (new, None)]


def test_user_wide_memories_follow_the_user(project, tmp_path):
    id = project.json("remember", "Answer in British English", "--scope", "user")["id"]
    other = type(project)(tmp_path / "other", project.home)
    assert other.json("show", id)["scope"] == "user"
    assert texts(other) == []
    other.run("forget", id)
    assert texts(project, "--scope", "user") == []


def test_entities_have_typed_relations(project):
    project.run("remember", "Retries failed charges", "--entity", "billing",
                "--entity-type", "service")
    project.run("relate", "billing", "depends_on", "ledger")
    project.run("relate", "billing", "depends_on", "mailer")
    billing = project.json("entity", "Billing")
    assert [item["text"] for item in billing["items"]] == ["Retries failed charges"]
    assert [edge["target"] for edge in billing["relations"]] == ["ledger", "mailer"]
    assert project.json("entity")["entities"][0] == {
        "name": "billing", "type": "service", "memories": 3}


def test_an_unknown_id_names_the_remedy(project):
    assert "holdfast list" in project.run("show", "m0000000", status=1).stderr


def test_sixteen_writers_lose_nothing(project):
    wanted = [f"Writer {writer} stored note {n}" for writer in range(16) for n in range(4)]
    with ThreadPoolExecutor(16) as pool:
        list(pool.map(lambda text: project.run("remember", text), wanted))
    assert sorted(texts(project, "--limit", 100)) == sorted(wanted)


def test_status_counts(project):
    project.run("remember", "The tests need Docker", "--pin")
    project.run("forget", project.json("remember", "Soon gone")["id"])
    status = project.json("status")
    assert (status["memories"], status["pinned"], status["advice"]) == (1, 1, [])
    assert status["states"] == {"active": 1, "forgotten": 1}
