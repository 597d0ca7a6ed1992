"""`digest`: the week across projects."""

import pytest

from harness import Project
from transcripts import answer, append


def set_day(project, day):
    project.env["HOLDFAST_NOW"] = f"2026-03-{day:02}T12:00:00Z"


@pytest.fixture(autouse=True)
def today(project):
    set_day(project, 9)


def work_a_day(project):
    """Returns the session, and all that holdfast said to the agent."""
    session = project.session()
    said = [session.start(), session.prompt("Speed up the invoice importer."),
            session.prompt("Never use npm, use pnpm instead."),
            session.try_bash("npm install"), session.try_bash("npm test"), session.try_bash("ls")]
    done, reopened = (project.json("task", "add", title)["id"]
                      for title in ("Batch the inserts", "Drop the old index"))
    for command in (("done", done), ("done", reopened), ("reopen", reopened)):
        project.run("task", *command)
    said.append(session.send("PreCompact", trigger="auto"))
    said.append(session.start("compact"))
    session.send("PostCompact", trigger="auto", compact_summary="Nothing of note.")
    return session, "".join(one.context + one.reason if one.json else one.stdout for one in said)


def test_an_empty_week(project):
    assert "No sessions in these days" in project.run("digest").stdout
    assert not project.store.exists()


def test_the_week_across_projects(project, tmp_path):
    _, said = work_a_day(project)
    append(project, answer(1_000_000, cwd=str(project.root), effort="high",
                           tools=["Bash", "Bash", "Read", "mcp__holdfast__recall"]))
    append(project, answer(100_000, effort="low"), name="other/two.jsonl")
    elsewhere = Project(tmp_path / "elsewhere", project.home, git=False)
    set_day(elsewhere, 15)
    digest = elsewhere.json("digest")
    ours, shop = digest["projects"]
    assert (digest["since"], digest["until"]) == ("2026-03-09", "2026-03-15")
    assert (shop["project"], shop["sessions"]) == ("/srv/shop", 1)
    assert "Speed up the invoice importer." in ours["work"]
    assert (ours["tasks_done"], len(ours["tasks_added"])) == (["Batch the inserts"], 2)
    [rule] = ours["rules_learned"]
    assert "npm" in rule and ours["stopped"] == [{"name": rule, "calls": 2}]
    assert ours["compactions"] == 1 and ours["restored_items"] > 0
    assert digest["injected_tokens"] == pytest.approx(len(said) / 4, rel=0.15)
    assert digest["tools"] == [{"name": "Bash", "calls": 2}, {"name": "Read", "calls": 1}]
    assert digest["mcp_servers"] == [{"name": "holdfast", "calls": 1}]
    assert [(row["key"], row["cost_usd"]) for row in digest["efforts"]] == \
        [("high", 3), ("low", 0.3)]
    text = elsewhere.run("digest").stdout
    assert "2 projects, 2 sessions, 1,100,000 tokens, $3.30." in text and f"2 × {rule}" in text
    assert [row["project"] for row in project.json("digest", "--here")["projects"]] == \
        [str(project.root)]


@pytest.mark.parametrize("args, stopped", [
    ([], 0), (["--days", 8], 2), (["--since", "2026-03-09"], 2), (["--until", "2026-03-09"], 2),
    (["--until", "2026-03-08"], 0)])
def test_only_the_chosen_days_count(project, args, stopped):
    work_a_day(project)
    set_day(project, 16)
    digest = project.json("digest", *args)
    assert digest["calls_stopped"] == stopped
    assert bool(digest["injected_tokens"]) == bool(digest["projects"]) == bool(stopped)


def test_a_fork_does_not_double_the_stopped_calls(project):
    work_a_day(project)
    set_day(project, 10)
    project.session("fork").start("fork")
    assert project.json("digest")["calls_stopped"] == 2


@pytest.mark.parametrize("effort, tools, output, small", [
    ("max", ["Read"], 100, 3), ("medium", ["Read"], 100, 0), ("high", ["Read"] * 3, 100, 0),
    ("high", ["Read"], 5000, 0), ("high", ["Agent"], 100, 0)])
def test_the_hint_is_for_small_jobs_at_high_effort(project, effort, tools, output, small):
    for _ in range(3):
        append(project, answer(10, 10, effort=effort, tools=tools),
               answer(10, 10, effort=effort, agentId="a1"), answer(10, output, effort=effort))
    assert project.json("digest")["small_high_effort_jobs"] == small
    assert ("3 of 3 jobs at high effort" in project.run("digest").stdout) == bool(small)


def test_stored_text_is_text_in_markdown(project):
    project.session().prompt("Fix the <img src=x> and ![logo](logo.png) in the header.")
    append(project, answer(1, effort="a|b"))
    page = project.run("digest", "--markdown").stdout
    assert r"- Fix the \<img src=x\> and !\[logo\](logo.png) in the header." in page
    assert "|---|--:|--:|--:|\n" + r"| a\|b | 1 |" in page


def test_a_damaged_store_does_not_hide_the_other_projects(project, tmp_path):
    other = Project(tmp_path / "other", project.home)
    other.session().start()
    for file in other.store.glob("holdfast.db*"):
        file.write_bytes(b"rubbish" * 1000)
    project.session().prompt("Speed up the invoice importer.")
    shown = project.run("digest")
    assert "Speed up the invoice importer." in shown.stdout and str(other.store) in shown.stderr
