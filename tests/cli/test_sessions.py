"""Starting, resuming, forking, handing over and looking back."""

import json
import os
import time

import pytest

GOAL = "Add refunds to the billing service."


def work(session):
    session.start()
    session.prompt(GOAL)
    session.write("refund.py", "x = 1\n")
    session.ran("pytest", "E   AssertionError: totals differ", 1)
    session.stop("The model is written.")


def test_an_empty_store_injects_nothing(session):
    for source in ("startup", "resume", "compact", "clear", "fork"):
        assert session.start(source).stdout == ""


@pytest.mark.parametrize("source", ["startup", "clear"])
def test_a_new_session_gets_a_pointer_but_no_working_state(project, session, source):
    work(session)
    session.end()
    brief = project.session("second").start(source).context
    assert "holdfast handoff session-" in brief
    assert "efund" not in brief and "totals" not in brief
    project.configure("[brief]\nstartup = false\n")
    assert project.session("third").start(source).stdout == ""


def test_a_new_session_hears_what_recent_days_finished(project, session):
    project.env["HOLDFAST_NOW"] = "2026-03-09T10:00:00Z"
    session.prompt(GOAL)
    session.stop("Refunds are implemented and all tests pass.")
    session.prompt("Now migrate the logger to structlog.")
    session.end()
    brief = project.session("second").start().context
    assert "finished on 2026-03-09" in brief and GOAL in brief and "structlog" not in brief
    project.env["HOLDFAST_NOW"] = "2026-03-13T10:00:00Z"
    assert GOAL not in project.session("third").start().context


def test_resume_says_what_changed_meanwhile(project, session):
    project.commit()
    work(session)
    assert "meanwhile" not in session.start("resume").context
    project.git("checkout", "-q", "-b", "hotfix")
    project.write("tax.py", "rate = 7\n")
    project.git("add", "tax.py")
    project.git("commit", "-q", "-m", "Raise the tax rate")
    os.utime(project.write("refund.py", "x = 2\n"), (time.time() + 5,) * 2)
    brief = session.start("resume").context
    meanwhile = brief.split("Changed meanwhile:")[1]
    assert GOAL in brief and "totals differ" in brief and "Branch hotfix" in brief
    assert "was main" in meanwhile and "Raise the tax rate" in meanwhile
    assert "refund.py, tax.py" in meanwhile


def test_a_fork_carries_on_from_its_parent_and_leaves_it_alone(project, session):
    work(session)
    project.session("unrelated").prompt("Translate the landing page into Dutch.")
    transcript = project.write("t.jsonl", json.dumps({"forkedFrom": {"sessionId": session.id},
                                                      "sessionId": "fork"}))
    fork = project.session("fork", transcript_path=str(transcript))
    assert GOAL in fork.start("fork").context
    fork.ran("pytest", "ok")
    assert "totals differ" not in fork.compact().context and GOAL in fork.compact().context
    assert "totals differ" in session.compact().context


def test_a_fork_without_a_transcript_follows_the_latest_session(project, session):
    work(session)
    assert GOAL in project.session("fork").start("fork").context


def test_an_agent_that_runs_handoff_takes_the_work_over(project, session):
    work(session)
    second = project.session("second")
    second.prompt("Pick up where we left off, but skip the docs for refunds.")
    for _ in range(2):
        second.try_bash("holdfast handoff")
        assert "totals differ" in project.run("handoff").stdout
    brief = second.compact().context
    assert brief.count(GOAL) == 1 and "totals differ" in brief and "skip the docs" in brief


def test_ended_and_abandoned_sessions_have_summaries(project, session):
    project.env["HOLDFAST_NOW"] = "2026-03-09T10:00:00Z"
    work(session)
    project.env["HOLDFAST_NOW"] = "2026-03-10T10:00:00Z"
    second = project.session("second")
    second.start()
    second.prompt("Translate the landing page into Dutch.")
    second.end()
    sessions = project.json("sessions")["sessions"]
    assert [s["state"] for s in sessions] == ["ended", "abandoned"]
    for line in ("Goal: " + GOAL, "Changed: refund.py", "totals differ", "model is written"):
        assert line in sessions[1]["summary"]
    assert [day["date"] for day in project.json("log")["days"]] == ["2026-03-10", "2026-03-09"]
    kinds = [event["kind"] for event in project.json("session", "show", "sess")["events"]]
    assert kinds == ["prompt", "edit", "command", "checkpoint"]
    assert "holdfast sessions" in project.run("session", "show", "nope", status=1).stderr


def test_retention_drops_the_journal_and_keeps_the_summary(project, session):
    project.env["HOLDFAST_NOW"] = "2026-03-09T10:00:00Z"
    work(session)
    project.env["HOLDFAST_NOW"] = "2026-04-20T10:00:00Z"
    project.session("second").start()
    shown = project.json("session", "show", session.id)
    assert shown["events"] == [] and GOAL in shown["summary"]


def test_the_event_limit_spares_a_running_sessions_goal(project, session):
    project.configure("[journal]\nmax_events = 100\n")
    session.prompt(GOAL)
    for lap in range(3):
        session.ran("touch " + " ".join(f"f{lap}_{n}" for n in range(90)))
    assert GOAL in session.compact().context
    assert len(project.json("session", "show")["events"]) <= 101
