"""forget --purge leaves no copy in any file that holdfast owns."""

import json
import sqlite3

import pytest

from harness import Project

TEXT = "The acquisition of Zanzibarco closes in Quuxville"
MARKS = (b"zanzibar", b"quuxvil")


def assert_gone(project):
    stored = project.stored_bytes().lower()
    assert [mark for mark in MARKS if mark in stored] == []


@pytest.mark.parametrize("text", [
    TEXT,
    'Zanzibarco keeps "plans" in C:\\temp\\new and/or Quuxville',
    "Zanzibarco " + "is a very long story and " * 40 + "ends in Quuxville.\nQuuxville is far away.",
    "收购 Zanzibarco 的交易将在 Quuxville 完成",
], ids=["plain", "escaped", "clipped", "chinese"])
def test_no_file_keeps_the_text(project, session, text):
    project.run("remember", "The port is 80")
    id = project.json("remember", text, "--pin", "--reason", "Zanzibarco asked for silence")["id"]
    session.start()
    session.prompt(f"Work on this: {text}")
    session.stop(f"Noted: {text}")
    session.compact()
    session.end()
    project.run("unpin", id)
    project.run("backup")
    assert all(mark in project.stored_bytes().lower() for mark in MARKS)
    project.run("forget", id, "--purge")
    assert_gone(project)
    assert project.json("show", id)["state"] == "purged"
    project.run("restore", "latest", terminal=True)
    assert_gone(project)
    assert [item["text"] for item in project.json("recall", "port")["items"]] == ["The port is 80"]
    project.json("compactions")


def test_a_captured_memory_goes_with_its_prompt_and_the_spool(project, session):
    project.configure("[hook]\ndeadline_ms = 400\n")
    session.prompt("Remember that the" + TEXT[3:])
    [item] = project.json("list")["items"]
    lock = sqlite3.connect(project.store / "holdfast.db", isolation_level=None)
    lock.execute("BEGIN IMMEDIATE")
    session.send("Stop", may_fault=True, last_assistant_message=TEXT)
    lock.close()
    assert list((project.store / "spool").iterdir())
    project.run("forget", item["id"], "--purge", status=1)
    project.run("forget", item["id"], "--purge", terminal=True)
    assert_gone(project)


def test_a_user_wide_memory_goes_from_every_project(project, tmp_path):
    id = project.json("remember", TEXT, "--scope", "user", "--pin")["id"]
    other = Project(tmp_path / "other", project.home)
    other.run("remember", "Something else")
    assert TEXT in other.session().start().context
    other.run("backup")
    project.run("forget", id, "--purge")
    assert_gone(project)
    assert_gone(other)


def test_similar_memories_are_left_whole(project):
    project.run("remember", "The staging server runs on port 8080")
    new = project.json("remember", "The staging server runs on port 8765")["id"]
    project.run("forget", new, "--purge")
    assert project.json("list", "--state", "superseded")["items"][0]["text"].endswith("port 8080")


def test_an_agent_cannot_purge_words_out_of_the_users_memory(project):
    project.run("remember", "Never deploy on Fridays, whatever happens", terminal=True)
    id = project.json("remember", "whatever happens")["id"]
    project.run("forget", id, "--purge", status=1)
    assert len(project.json("list")["items"]) == 2


def test_copies_out_of_reach_are_listed_and_an_import_does_not_revive_it(project):
    id = project.json("remember", TEXT)["id"]
    exported = project.run("export").stdout
    files = [project.write("CLAUDE.md", f"- {TEXT}\n"),
             project.write(".holdfast/shared/one.json", json.dumps({"text": TEXT}))]
    project.run("backup", "mine.db")
    assert project.json("forget", id, "--purge")["unreached"] == [
        str(file) for file in [project.root / "mine.db", *files]]
    assert project.json("import", "-", input=exported)["imported"] == 0
    assert project.json("import", "-", input=project.run("export").stdout)["bad"] == 0


def test_files_of_others_in_the_home_are_left_alone(project):
    id = project.json("remember", TEXT, "--scope", "user")["id"]
    home = project.home / "holdfast"
    (home / "backups").mkdir()
    files = [home / "backups" / "2026-photos.db", home / "notes.db.bak"]
    for file in files:
        file.write_text(TEXT)
    project.run("forget", id, "--purge")
    assert [file.read_text() for file in files] == [TEXT, TEXT]
