"""`rule ...` and `check` at the command line."""

import json

import pytest

from test_rules import rules


def add(project, *args):
    return project.json("rule", "add", *args, terminal=True)["id"]


def test_add_edit_show_and_off(project):
    id = add(project, "Deploys are CI's job", "--command", "make deploy", "--instead", "open a PR")
    session = project.session()
    assert "open a PR" in session.try_bash("make deploy").reason
    session.try_bash("gh pr create")
    session.ran("gh pr create")
    shown = project.json("rule", "show", id[:6])
    assert shown["counts"]["denied"] == 1 and shown["verdicts"][0]["next"] == "gh pr create"
    project.run("rule", "edit", id, "--severity", "warning", "--command", "make ship",
                terminal=True)
    assert session.try_bash("make ship").decision == "ask"
    assert session.try_bash("make deploy").stdout == ""
    project.run("rule", "off", id, terminal=True)
    assert session.try_bash("make ship").stdout == ""
    assert [rule["state"] for rule in rules(project, "--all")] == ["off"]


@pytest.mark.parametrize("args, status, message", [
    (["be nice"], 2, "give a matcher"),
    (["x", "--regex", "("], 1, "("),
    (["x", "--regex", "(a+)+$"], 1, "(a+)+$"),
    (["x", "--matcher", '{"comand": "npm"}'], 1, "command"),
    (["x", "--command", "a", "--path", "b"], 2, "only one"),
    (["x" * 3000, "--command", "a"], 1, "shorten"),
])
def test_a_bad_rule_is_refused(project, args, status, message):
    assert message in project.run("rule", "add", *args, status=status).stderr
    assert rules(project, "--all") == []


def test_a_secret_in_a_rule_is_not_stored(project):
    token = "ghp_" + "aB3dE6gH9" * 4
    project.session().prompt(f"never run `deploy --token {token}`")
    project.run("rule", "add", "x", "--content", token, status=1)
    assert token.encode() not in project.stored_bytes()


def test_replay_shows_what_a_rule_would_have_stopped(project):
    session = project.session()
    for command in ("git push", "pytest", "git push origin x", "npm i", "echo npm"):
        session.ran(command)
    stopped = project.json("rule", "test", "never use npm")["stopped"]
    assert [hit["call"] for hit in stopped] == ["npm i"]
    id = add(project, "run the tests before you push")
    assert [hit["call"] for hit in project.json("rule", "test", id)["stopped"]] == ["git push"]


def test_check_explains_commands_files_and_diffs(project):
    project.write("src/old.js", "console.log(0);\n")
    project.commit()
    add(project, "never use npm")
    add(project, "no console.log in src/")
    assert "never use npm" in project.run("check", "npm install", status=1).stdout
    assert project.json("check", "pnpm install")["verdict"] == "pass"
    assert "src/old.js:1: deny" in project.run("check", "src/old.js", status=1).stdout
    project.write("src/old.js", "console.log(0);\nsave();\n")
    project.git("add", "-A")
    project.run("check", "--staged")
    project.write("src/new.js", "save();\nconsole.log(1);\n")
    project.git("add", "-A")
    assert "src/new.js:2: deny" in project.run("check", "--staged", status=1).stdout
    project.run("check", "--diff", "-", input=project.git("diff", "--cached"), status=1)
    project.commit()
    project.run("check", "--base", "HEAD~1", status=1)
    assert "no unified diff" in project.run("check", "--diff", "-", input="hello", status=1).stderr
    project.run("check", status=2)


def test_export_and_import_keep_rules_and_trust_only_on_request(project, tmp_path):
    project.session().prompt("never push to main. run the tests before you commit")
    export = tmp_path / "export.jsonl"
    export.write_text(project.run("export").stdout)
    wary = type(project)(tmp_path / "wary", project.home)
    wary.run("import", export)
    answer = wary.session().try_bash("git push origin main")
    assert not answer.stopped and "imported" in answer.context
    trusting = type(project)(tmp_path / "trusting", project.home)
    trusting.run("import", export, "--trust", terminal=True)
    assert rules(trusting) == rules(project)


def test_a_teammates_rule_warns_however_often_it_was_corrected(project, tmp_path):
    row = {"type": "rule", "text": "no npm", "matcher": {"command": "npm"}, "asserted_by": "team",
           "corrections": 99}
    (tmp_path / "team.jsonl").write_text(json.dumps(row))
    project.run("import", tmp_path / "team.jsonl", "--trust", terminal=True)
    answer = project.session().try_bash("npm i")
    assert not answer.stopped and "teammate" in answer.context
