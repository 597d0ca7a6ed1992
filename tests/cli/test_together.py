"""Rules, tasks and memories where they meet: in one prompt, in git, and behind a lock."""

import secrets
import sqlite3

import pytest


def rules(project):
    return [rule["text"] for rule in project.json("rule", "list")["rules"]]


def tasks(project):
    return [task["title"] for task in project.json("task", "list")["tasks"]]


def inbox(project):
    return [item["title"] for item in project.json("task", "inbox")["inbox"]]


def memories(project):
    return [item["text"] for item in project.json("list")["items"]]


@pytest.mark.parametrize("prompt", [
    "Add this to the backlog: use uv instead of pip.",
    "Add these to the backlog:\n- use uv instead of pip\n- don\u2019t use npm",
    "TODO: stop using pip",
    "Note for later: the docs for the CLI are out of date",
    "Add these to the backlog:\n- Always validate uploads\n- Never log emails",
])
def test_work_for_later_is_no_rule_or_memory_for_now(project, session, prompt):
    session.prompt(prompt)
    assert tasks(project)
    assert rules(project) == memories(project) == []


def test_one_prompt_gives_a_rule_a_decision_and_a_task(project, session):
    session.prompt("Use pnpm, not npm. We decided to keep amounts in cents. "
                   "Add this to the backlog: use uv instead of pip.")
    assert rules(project) == ["Use pnpm, not npm."]
    assert memories(project) == ["We decided to keep amounts in cents."]
    assert tasks(project) == ["use uv instead of pip"]


def test_what_a_spooled_prompt_taught_is_told_once(project, session):
    session.start()
    session.may_fault = True
    project.configure("[hook]\ndeadline_ms = 1200\n")
    db = sqlite3.connect(project.store / "holdfast.db", isolation_level=None)
    db.execute("BEGIN IMMEDIATE")
    assert session.prompt("Use pnpm, not npm.").notice == ""
    db.close()
    project.configure("")
    assert rules(project) == ["Use pnpm, not npm."]
    assert "learned rule" in session.stop().notice
    assert session.prompt("Go on.").notice == ""


@pytest.fixture
def spoken(project, session):
    project.write("TASKS.md", "- [ ] Ship it\n")
    project.commit()
    session.prompt("Remind me to rotate the keys.")
    session.stop()


@pytest.mark.parametrize("rollback", ["checkout -- .", "reset --hard", "stash"])
def test_a_task_that_git_rolls_back_is_kept(project, session, spoken, rollback):
    project.git(*rollback.split())
    session.stop()
    assert "rotate the keys" in project.session("next").start().context
    assert (tasks(project), inbox(project)) == (["Ship it"], ["rotate the keys"])
    project.run("task", "promote", "--all")
    project.git(*rollback.split())
    assert inbox(project) == ["rotate the keys"]


def test_a_task_that_is_on_a_branch_or_was_edited_out_is_not_kept(project, session, spoken):
    project.git("checkout", "-q", "-b", "keys")
    project.commit()
    project.git("checkout", "-q", "main")
    session.prompt("Remind me to renew the domain.")
    project.write("TASKS.md", "- [x] Ship it\n")
    session.stop()
    assert inbox(project) == []


def test_uncommitted_tasks_outlive_their_worktree(project):
    project.commit()
    worktree = project.worktree("side")
    there = worktree.session("there")
    there.prompt("Remind me to renew the domain.")
    worktree.commit()
    there.prompt("Remind me to rotate the keys.")
    project.session("before").start()
    assert inbox(project) == []
    project.git("worktree", "remove", "--force", str(worktree.root))
    project.session("after").start()
    assert inbox(project) == ["rotate the keys"]


@pytest.mark.parametrize("earlier, later", [
    ("We decided to use Kafka.", "We no longer use Kafka."),
    ("We decided to use Kafka.", "We switched from Kafka to SQS."),
    ("I prefer small commits.", "I don't prefer small commits anymore."),
    ("I prefer small commits.", "I prefer large commits."),
    ("Always write docstrings.", "Don't write docstrings anymore."),
    ("From now on, answer in French.", "From now on, answer in English."),
    ("Remember that the server runs on port 8080.", "The server now runs on port 9000."),
])
def test_a_later_prompt_replaces_a_memory(project, earlier, later):
    project.session("first").prompt(earlier)
    assert "that replaces" in project.session("second").prompt(later).notice
    assert memories(project) == [later]


@pytest.mark.parametrize("prompt", [
    "The server no longer runs.",
    "Check whether the server now runs on port 9000.",
    "If the server now runs on port 9000, stop it.",
    "The server now runs on port 9000. That's a bug, revert it.",
    "Change the config so the server now runs on port 9000.",
    "Update the README: the server now runs on port 9000.",
    "Now run the server on port 9000.",
    "The login page no longer loads.",
    "Forget that for a moment.",
])
def test_a_fault_or_a_supposition_replaces_nothing(project, session, prompt):
    project.session("first").prompt("Remember that the server runs on port 8080.")
    session.prompt(prompt)
    assert memories(project) == ["The server runs on port 8080."]


def test_a_denied_fact_is_put_to_the_agent_and_can_be_forgotten(project, session):
    project.session("first").prompt("Remember that staging is reset every night.")
    assert "makes this untrue" in session.prompt("Staging is no longer reset every night.").context
    assert "forgot" in session.prompt("Forget that staging is reset every night.").notice
    assert memories(project) == []


def test_a_decision_taken_back_in_the_same_prompt_is_not_kept(project, session):
    session.prompt("We decided to use Kafka. No wait, scratch that, we decided to use Celery.")
    assert memories(project) == ["We decided to use Celery."]


def test_a_preference_for_all_projects_and_a_passing_fact(project, session):
    session.prompt("In all my projects, I prefer British English. "
                   "Remember that the tests are failing right now. "
                   "Remember, you need to finish this today.")
    found = project.json("recall", "British tests finish")["items"]
    assert sorted((item["kind"], item["scope"]) for item in found) == \
        [("note", "project"), ("preference", "user")]


@pytest.mark.parametrize("earlier, later", [
    ("We decided to use npm for packages.", "Use pnpm, not npm."),
    ("Remember that we use pnpm, not npm.", "Use npm, not pnpm."),
    ("Remember to never run terraform apply.", "Undo that rule."),
])
def test_no_memory_outlives_the_rule_that_reverses_it(project, session, earlier, later):
    session.prompt(earlier)
    assert len(memories(project)) == 1
    session.prompt(later)
    assert memories(project) == []


@pytest.mark.parametrize("fact, rule", [
    ("CI runs terraform apply on merge", "Never run terraform apply."),
    ("The docs site uses npm", "Use pnpm, not npm."),
    ("We use npm", "For now, use pnpm, not npm."),
])
def test_a_rule_leaves_other_facts_alone(project, session, fact, rule):
    project.run("remember", fact)
    assert "learned rule" in session.prompt(rule).notice
    assert memories(project) == [fact]


def test_a_todo_that_is_taken_up_again_reopens_only_its_own_tick(project, session):
    project.write("TASKS.md", "- [ ] Add CSV export\n- [x] Add PDF export\n")
    session.todos(("Add CSV export", "completed"), ("Add PDF export", "completed"))
    assert tasks(project) == []
    session.todos(("Add CSV export", "in_progress"), ("Add PDF export", "pending"))
    assert tasks(project) == ["Add CSV export"]


def test_a_fork_does_not_tick_a_reopened_task_again(project, session):
    project.write("TASKS.md", "- [ ] Add CSV export\n")
    session.prompt("Export the data.")
    session.todos(("Add CSV export", "completed"))
    project.write("TASKS.md", "- [ ] Add CSV export\n")
    fork = project.session("fork")
    fork.start("fork")
    fork.todos(("Add CSV export", "completed"), ("Tidy up", "pending"))
    assert tasks(project) == ["Add CSV export"]


def test_a_title_that_opens_with_a_status_is_added(project):
    project.write("TASKS.md", "- [ ] T-1 `DONE: x` is misread\n")
    project.run("task", "add", "DONE: state is lost")
    assert "DONE: state is lost" in tasks(project)[1]


def test_an_expired_memory_is_found_for_the_time_when_it_held(project, session):
    project.env["HOLDFAST_NOW"] = "2026-01-01T00:00:00Z"
    project.run("remember", "The server runs on port 8080")
    project.env["HOLDFAST_NOW"] = "2026-06-01T00:00:00Z"
    session.start()
    assert project.json("recall", "port")["items"] == []
    assert len(project.json("recall", "port", "--as-of", "2026-02-01")["items"]) == 1


def test_tasks_and_rules_are_anchored_to_the_code_that_they_name(project, session):
    project.write("billing.py", "def old_charge():\n    return 1\n")
    session.prompt("Remind me to speed up old_charge(). Never call `old_charge()`. "
                   "Never edit billing.py.")
    assert "stale" not in project.session("before").start().context
    project.write("billing.py", "def old_charge():\n    return 2\n")
    stale = [line.split("] ")[1] for line in project.session("after").start().context.splitlines()
             if "stale" in line]
    assert stale == ["Never call `old_charge()`.", "speed up old_charge()"]


def test_a_secret_in_the_task_file_is_not_shown_again(project):
    token = "ghp_" + secrets.token_hex(18)
    project.write("TASKS.md", f"- [ ] T-1 Revoke {token}\n- [!] T-2 Ship (blocked: {token})\n")
    for command in "list", "next", "show T-1", "claim T-1", "release T-1", "done T-1":
        for form in [], ["--json"]:
            shown = project.run("task", *command.split(), *form).stdout
            assert "T-1" in shown and token not in shown
    assert (project.root / "TASKS.md").read_text().count(token) == 2
