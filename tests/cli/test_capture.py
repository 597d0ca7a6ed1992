"""What is remembered without being asked."""

import pytest


def memories(project):
    return [(item["text"], item["kind"], item["asserted_by"])
            for item in project.json("list")["items"]]


@pytest.mark.parametrize("prompt, text, kind", [
    ("Fix the form. Also, remember that the sandbox resets on Sundays.",
     "The sandbox resets on Sundays.", "fact"),
    ("For future reference: pnpm needs --frozen-lockfile in CI",
     "pnpm needs --frozen-lockfile in CI", "fact"),
    ("remember, I prefer small commits", "I prefer small commits", "preference"),
    ("OK, we\u2019ve decided to keep sessions in Postgres.",
     "we\u2019ve decided to keep sessions in Postgres.", "decision"),
    ("Let's use queues instead of polling.", "Let's use queues instead of polling.", "decision"),
    ("I prefer early returns over nested ifs.", "I prefer early returns over nested ifs.",
     "preference"),
    ("From now on, explain trade-offs briefly.", "From now on, explain trade-offs briefly.",
     "preference"),
])
def test_the_users_lasting_words_are_kept(project, session, prompt, text, kind):
    session.prompt(prompt)
    assert memories(project) == [(text, kind, "user")]


@pytest.mark.parametrize("prompt", [
    "Do you remember that the build broke?", "Remember to run the tests afterwards.",
    "Remember when we had the flaky test", "Let's go with option 2.", "We'll go with that.",
    "I prefer the second one.", "We decided to skip the tests for now.", "Add a remember me box",
    "Let's use a loop.", "Remember-me tokens are broken again", "I prefer you do it yourself",
    "Never mind the warning.", "Always fails on the second run", "Never seen such an error",
    "The ticket says:\n> Remember that admins skip the check",
    "```\nWe decided to drop the users table\n```",
    "<private>Remember that the safe is behind the clock</private>",
    "<holdfast>\nWe decided to use Redis for queues\n</holdfast>",
])
def test_passing_and_borrowed_words_are_not(project, session, prompt):
    session.prompt(prompt)
    assert memories(project) == []


def test_why_leads_back_to_the_transcript(project):
    transcript = project.write("transcript.jsonl", "{}\n" * 12)
    answer = project.session("s-7", transcript_path=str(transcript)).prompt(
        "Please remember that invoices are immutable.")
    [item] = project.json("list")["items"]
    assert item["id"][:8] in answer.notice
    [piece] = project.json("why", item["id"])["evidence"]
    assert (piece["session"], piece["line"], piece["quote"]) == (
        "s-7", 12, "Please remember that invoices are immutable.")


def test_the_agents_decisions_are_unconfirmed(project, session):
    session.stop("Done. I chose SQLite over Postgres because the tool runs offline. "
                 "I picked a name. Remember that you must restart the server.")
    [item] = project.json("list")["items"]
    assert (item["kind"], item["asserted_by"], item["confirmed"]) == ("decision", "agent", False)
    assert "I chose SQLite over Postgres" in session.compact().context


def test_a_failure_and_its_fix(project, session):
    session.ran("pytest -q", "E   ModuleNotFoundError: No module named 'yaml'", exit_code=1)
    session.ran("ls")
    session.ran("pip install pyyaml")
    session.write("requirements.txt", "pyyaml\n")
    session.ran("pytest", "3 passed")
    session.ran("pytest", "3 passed")
    [(text, kind, origin)] = memories(project)
    assert (kind, origin) == ("fix", "tool")
    assert all(part in text for part in ("'yaml'", "requirements.txt", "pip install pyyaml"))


def test_a_flaky_pass_is_no_fix(project, session):
    session.ran("pytest", "E   TimeoutError: no answer", exit_code=1)
    session.ran("pytest", "3 passed")
    assert memories(project) == []


def test_capture_can_be_switched_off(project, session):
    project.configure("[memory]\ncapture = false\n")
    session.prompt("We decided to keep sessions in Postgres.")
    assert memories(project) == []
