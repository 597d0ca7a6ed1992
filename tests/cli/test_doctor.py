"""`doctor`, `pause`, `resume` and HOLDFAST_DISABLE."""

import json
import sqlite3

import pytest

SETTINGS = ".claude/settings.local.json"


@pytest.fixture
def installed(project):
    project.run("init")
    return project


def findings(project, status):
    report = project.json("doctor", status=1 if status == "fault" else 0)
    found = [check for check in report["checks"] if check["status"] == status]
    assert all(check["fix"] for check in found)
    return "\n".join(f"{check['message']} -> {check['fix']}" for check in found)


def change_settings(project, change):
    settings = json.loads((project.root / SETTINGS).read_text())
    change(settings)
    project.write(SETTINGS, json.dumps(settings))


def query(project, sql):
    store = sqlite3.connect(project.store / "holdfast.db")
    rows = store.execute(sql).fetchall()
    store.close()
    return rows


def point_hooks_at(project, script):
    program = project.write("bin/holdfast", f"#!/bin/sh\n{script}\n")
    program.chmod(0o755)

    def change(settings):
        for groups in settings["hooks"].values():
            groups[0]["hooks"][0]["command"] = str(program)
    change_settings(project, change)


def test_a_sound_set_up_passes_and_the_check_leaves_no_trace(installed, tmp_path):
    (tmp_path / "tmp").mkdir()
    installed.env["TMPDIR"] = str(tmp_path / "tmp")
    report = installed.json("doctor")
    assert report["ok"] and {check["status"] for check in report["checks"]} == {"ok"}
    assert {"store", "hooks", "mcp", "config"} <= {check["check"] for check in report["checks"]}
    assert b"holdfast-doctor" not in installed.stored_bytes()
    assert list((tmp_path / "tmp").iterdir()) == []


def test_a_linked_worktree_is_judged_by_the_first_ones_set_up(installed):
    installed.commit()
    assert f"{installed.root}/{SETTINGS}" in installed.worktree("side").run("doctor").stdout


def test_no_set_up_is_a_fault(project):
    assert "run 'holdfast init'" in findings(project, "fault")
    assert not project.store.exists()


@pytest.mark.parametrize("change, said", [
    (lambda s: s["hooks"].pop("PreCompact"), "PreCompact in"),
    (lambda s: s["hooks"]["Stop"].append(s["hooks"]["Stop"][0]), "more than once"),
    (lambda s: s["hooks"]["PreToolUse"][0].update(matcher="Bash"), "matcher"),
])
def test_init_repairs_the_hook_faults_that_it_is_named_for(installed, change, said):
    change_settings(installed, change)
    found = findings(installed, "fault")
    assert said in found and "run 'holdfast init'" in found
    installed.run("init")
    installed.run("doctor")


@pytest.mark.parametrize("script, said", [
    ("echo broken >&2; exit 3", "status 3: broken"), ("exit 0", "recorded nothing")])
def test_the_hooks_are_really_run(installed, script, said):
    point_hooks_at(installed, script)
    assert said in findings(installed, "fault")


def test_a_program_that_the_repository_names_is_not_run(installed):
    point_hooks_at(installed, f"touch '{installed.root}/ran'")
    installed.git("add", "-f", SETTINGS)
    assert "git tracks" in findings(installed, "fault")
    assert not (installed.root / "ran").exists()


@pytest.mark.parametrize("path, content, said", [
    (SETTINGS, '{\n"hooks": }', "invalid JSON at line 2"),
    (".claude/settings.json", '{"disableAllHooks": true}', "switches all hooks off"),
    (".mcp.json", "{}", "not registered"),
    (".mcp.json", "{", "invalid JSON"),
    (".git/holdfast/config.ini", "[hook]\ndeadline = 5\n", "config.ini:2"),
])
def test_a_wrong_file_is_named(installed, path, content, said):
    installed.write(path, content)
    assert said in findings(installed, "fault")


@pytest.mark.parametrize("offset", [0, -4096])
def test_a_damaged_store_is_a_fault_and_stays_as_it_is(installed, offset):
    query(installed, "PRAGMA wal_checkpoint(TRUNCATE)")
    file = installed.store / "holdfast.db"
    content = bytearray(file.read_bytes())
    start = offset % len(content)
    content[start:start + 4096] = b"\xa5" * 4096
    file.write_bytes(content)
    assert "holdfast.db" in findings(installed, "fault")
    assert file.read_bytes() == content


def test_a_newer_store_is_a_fault(installed):
    query(installed, "PRAGMA user_version = 9999")
    assert "upgrade" in findings(installed, "fault")


def test_a_hooks_recent_fault_is_a_warning(installed):
    installed.env["HOLDFAST_NOW"] = "2026-03-01T10:00:00Z"
    installed.run("hook", input='{"cut')
    assert "cut short" in findings(installed, "warning")
    installed.env["HOLDFAST_NOW"] = "2026-03-20T10:00:00Z"
    assert findings(installed, "warning") == ""


@pytest.mark.parametrize("scope", ["project", "user"])
def test_pause_and_resume_act_at_once(installed, session, scope):
    assert installed.json("pause", "--scope", scope)["paused"]
    session.prompt("Rename the walrus module.")
    assert "holdfast resume" in findings(installed, "warning")
    assert not installed.json("resume", "--scope", scope)["paused"]
    session.prompt("Rename the otter module.")
    assert b"otter" in installed.stored_bytes() and b"walrus" not in installed.stored_bytes()


def test_resume_says_what_still_holds_holdfast_off(installed):
    installed.run("pause", "--scope", "user")
    assert "resume --scope user" in installed.run("resume").stdout


def test_the_environment_switches_holdfast_off(installed, session):
    installed.env["HOLDFAST_DISABLE"] = "1"
    session.prompt("Rename the walrus module.")
    assert b"walrus" not in installed.stored_bytes()
    assert "unset HOLDFAST_DISABLE" in findings(installed, "warning")
