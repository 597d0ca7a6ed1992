"""Rules that nobody stated outright: from edits, failures, agents and instruction files."""

import json

import pytest

from test_mcp import call
from test_rules import rules

REJECTED = "The user doesn't want to proceed with this tool use. the user said:\nnot like that"


def correct(project, number, wrong="var total = 1;\n", right="const total = 1;\n", path=None):
    """The agent writes a file in a session of its own, and the user changes it."""
    session = project.session(f"session-{number}")
    session.prompt("add a total")
    session.write(path or f"src/{number}.js", wrong)
    session.stop()
    project.write(path or f"src/{number}.js", right)
    return session.prompt("go on").notice


def test_a_repeated_edit_is_proposed_and_climbs(project):
    assert correct(project, 1) == "" and rules(project) == []
    assert "proposed" in correct(project, 2)
    (rule,) = rules(project)
    assert (rule["asserted_by"], rule["wrong"], rule["right"]) == \
        ("tool", "var total = 1;", "const total = 1;")
    for number in (3, 4, 5):
        answer = project.session().try_write("b.js", "var b;")
        assert not answer.stopped and "const" in answer.context
        correct(project, number)
    assert project.session().try_write("b.js", "var b;").decision == "ask"
    assert project.session().try_write("b.go", "var b int").stdout == ""
    project.run("rule", "confirm", rule["id"], terminal=True)
    assert project.session().try_write("b.js", "var b;").decision == "deny"


def test_a_dropped_proposal_does_not_come_back(project):
    correct(project, 1), correct(project, 2)
    project.session().prompt("undo that rule")
    assert correct(project, 3) == "" and rules(project) == []


def test_reverts_and_removed_calls_are_proposed(project):
    for number in (1, 2):
        correct(project, number, "timeout: 99\n", "retries: 5\n", path="ci.yml")
        correct(project, number + 2, "console.log(a);\nsave(a);\n", "save(a);\n")
    assert [rule["matcher"] for rule in rules(project)] == \
        [{"path": "/ci.yml"}, {"content": "console.log", "files": "*.js"}]


def test_the_agents_own_changes_teach_nothing(project):
    session = project.session()
    for number in range(3):
        session.prompt("add a total")
        session.write(f"{number}.js", "var total = 1;\n")
        session.edit(f"{number}.js", "var total = 1;", "const total = 1;")
    session.prompt("go on")
    assert rules(project, "--all") == []


@pytest.mark.parametrize("failed, error, worked", [
    ("python app.py", "bash: python: command not found", "python3 app.py"),
    ("pytest -q", "bash: pytest: command not found", "uv run pytest -q"),
    ("docker-compose up", "bash: docker-compose: command not found", "docker compose up"),
])
def test_a_failure_and_its_remedy_warn_until_refuted(project, failed, error, worked):
    session = project.session()
    session.ran(failed, error, exit_code=127)
    assert "proposed" in session.ran(worked).notice
    later = project.session("later")
    answer = later.try_bash(failed)
    assert not answer.stopped and worked.split()[0] in answer.context
    assert later.try_bash(worked).stdout == ""
    later.ran(failed)
    assert rules(project) == []


def test_unrelated_successes_teach_nothing(project):
    session = project.session()
    session.ran("cat src", "Is a directory", exit_code=1)
    session.ran("ls src")
    session.ran("pytest", "1 failed", exit_code=1)
    session.write("a.py", "x = 1\n")
    session.ran("uv run pytest")
    assert rules(project, "--all") == []


def propose(project, matcher, **arguments):
    failed, text = call(project, "rule", action="add", text="A rule", matcher=json.dumps(matcher),
                        **arguments)
    assert not failed, text
    return rules(project)[-1]


@pytest.mark.parametrize("prompt, quote, matcher, origin", [
    ("Bitte niemals npm verwenden.", "niemals npm verwenden", {"command": "npm"}, "user"),
    ("不要使用npm，用pnpm。", "不要使用npm", {"command": "npm"}, "user"),
    ("Bitte niemals npm verwenden.", "niemals npm verwenden", {"command": "git"}, "agent"),
    ("Bitte niemals npm verwenden.", "niemals yarn verwenden", {"command": "yarn"}, "agent"),
    ("Nunca uses git push --force", "Nunca uses git push --force", {"command": "git push"},
     "agent"),
    ("Warum niemals npm verwenden?", "niemals npm verwenden", {"command": "npm"}, "agent"),
    ("```\nniemals npm verwenden\n```", "niemals npm verwenden", {"command": "npm"}, "agent"),
    ("use pnpm, not npm", "use pnpm, not npm", {"command": "pnpm"}, "agent"),
])
def test_a_proposal_is_the_users_only_with_a_fitting_quote(project, prompt, quote, matcher, origin):
    project.session().prompt(prompt)
    assert propose(project, matcher, quote=quote)["asserted_by"] == origin
    assert project.session().try_bash(matcher["command"]).stopped == (origin == "user")


def test_a_proposal_climbs_by_the_users_corrections_not_by_repetition(project):
    project.configure("[rules]\ndeny_after = 2\n")
    session = project.session()
    for _ in range(3):
        propose(project, {"command": "make deploy"})
    for _ in range(2):
        answer = session.try_bash("make deploy")
        assert not answer.stopped and "only a warning" in answer.context
        session.after("Bash", {"command": "make deploy"}, error=REJECTED)
    assert session.try_bash("make deploy").decision == "deny"


def test_an_agent_cannot_lift_or_weaken_a_users_rule(project):
    project.session().prompt("never use npm")
    (rule,) = rules(project)
    assert call(project, "rule", action="off", id=rule["id"])[0]
    for words in (["off"], ["edit", "--severity", "info"], ["confirm"]):
        refusal = project.run("rule", words[0], rule["id"], *words[1:], status=1).stderr
        assert "only the user" in refusal
    propose(project, {"command": "npm"}, quote="never use npm", severity="info")
    assert project.session().try_bash("npm i").decision == "deny"


GUIDE = """# Guide

Run `npm test` to test.

- **Never** use `--no-verify`.
- Use `uv`, not pip, because the
  lock file is uv's.

## Don'ts

- edit `vendor/`

```sh
# never use curl
```
"""


@pytest.mark.parametrize("content", [GUIDE, "\ufeff" + GUIDE.replace("\n", "\r\n")])
def test_instruction_files_give_rules_that_warn_until_confirmed(project, content):
    project.write("AGENTS.md", content)
    assert len(project.json("rule", "import", "--dry-run")["rules"]) == 3 and rules(project) == []
    project.run("rule", "import")
    assert project.json("rule", "import")["rules"] == []
    assert [rule["asserted_by"] for rule in rules(project)] == ["import"] * 3
    answer = project.session().try_bash("pip install x")
    assert not answer.stopped and "lock file" in answer.context
    project.run("rule", "confirm", rules(project)[1]["id"], terminal=True)
    assert project.session().try_bash("pip install x").decision == "deny"
