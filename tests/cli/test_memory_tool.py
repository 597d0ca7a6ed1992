"""The backend of Anthropic's memory tool. tests/clients compares it with the SDK's own."""

import hashlib
import json
import secrets
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import Project
from http_rig import READ_TOKEN, Server

PLAN = "/memories/plan.md"


def call(project, command, status=0, **fields):
    return project.json("memory-tool", "call", "-", status=status,
                        input=json.dumps({"command": command, **fields}))


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def test_every_version_is_kept_across_a_rename_and_a_deletion(project):
    first = call(project, "create", path=PLAN, file_text="Ship on Friday\n")
    assert first["sha256"] == sha256("Ship on Friday\n")
    project.run("memory-tool", "str_replace", PLAN, "Friday", "Monday")
    project.run("memory-tool", "rename", PLAN, "/memories/done/plan.md")
    project.run("memory-tool", "delete", "/memories/done")
    versions = call(project, "history", path="/memories/done/plan.md")["versions"]
    assert [(v["path"], v["state"]) for v in versions] == [
        (PLAN, "superseded"), (PLAN, "superseded"), ("/memories/done/plan.md", "deleted")]
    assert "Friday" in call(project, "view", path=PLAN, version=first["version"])["content"]
    project.run("undo")
    assert "Monday" in call(project, "view", path="/memories/done/plan.md")["content"]


def test_recall_finds_only_the_present_version(project):
    call(project, "create", path=PLAN, file_text="The launch is in Lisbon")
    call(project, "str_replace", path=PLAN, old_str="Lisbon", new_str="Porto")
    assert [(i["key"], i["text"]) for i in project.json("recall", "launch")["items"]] == [
        (PLAN, "The launch is in Porto")]


@pytest.mark.parametrize("command, fields", [
    ("create", {"path": PLAN, "file_text": "x"}),
    ("str_replace", {"path": PLAN, "old_str": "one", "new_str": "x"}),
    ("insert", {"path": PLAN, "insert_line": 0, "insert_text": "x"}),
    ("delete", {"path": PLAN}),
    ("rename", {"old_path": PLAN, "new_path": "/memories/x"}),
])
def test_a_precondition_stops_a_change_to_other_content(project, command, fields):
    call(project, "create", path=PLAN, file_text="one")
    assert sha256("one") in call(project, command, 1, if_sha256=sha256("two"), **fields)["error"]
    assert call(project, "view", path=PLAN)["sha256"] == sha256("one")
    call(project, command, if_sha256=sha256("one"), **fields)


def test_of_writers_with_one_precondition_exactly_one_wins(project):
    call(project, "create", path=PLAN, file_text="start")
    with ThreadPoolExecutor(6) as pool:
        results = list(pool.map(lambda n: call(project, "create", None, path=PLAN, file_text=str(n),
                                               if_sha256=sha256("start")), range(6)))
    assert sum("error" not in result for result in results) == 1


@pytest.mark.parametrize("path", [
    "", "notes", "/notes", "/memoriesX", "/memories/../x", "/memories/a/../../memories/x",
    "/memories/..\\x", "/memories/%2e%2e/x", "/memories/a\nb", "/memories/" + "a" * 2000])
def test_no_path_leaves_the_root(project, path):
    call(project, "create", path=PLAN, file_text="one")
    assert "The path" in call(project, "create", 1, path=path, file_text="x")["error"]
    assert "The path" in call(project, "rename", 1, old_path=PLAN, new_path=path)["error"]


def test_secrets_are_not_stored_and_the_model_is_told(project):
    token = "ghp_" + secrets.token_hex(18)
    assert "not stored" in call(project, "create", path=PLAN, file_text=f"Use {token}")["content"]
    call(project, "create", 1, path=f"/memories/{token}", file_text="x")
    assert token.encode() not in project.stored_bytes()


def test_an_agent_cannot_change_a_file_that_the_user_wrote(project):
    project.run("memory-tool", "create", "/memories/a/mine", "Mine", terminal=True)
    call(project, "create", path="/memories/a/its", file_text="Its")
    assert "user's own" in call(project, "delete", 1, path="/memories/a")["error"]
    assert "/memories/a/its" in call(project, "view", path="/memories")["content"]


def test_files_survive_an_export(project, tmp_path):
    for path, text in ((PLAN, "  [2020-01-01] one\r\n\n"), ("/memories/empty", "")):
        call(project, "create", path=path, file_text=text)
    other = Project(tmp_path / "other", tmp_path / "home2")
    other.run("import", "-", input=project.run("export").stdout)
    for path in ("/memories", PLAN):
        assert call(other, "view", path=path) == call(project, "view", path=path)


def test_over_http_a_read_only_token_only_views(project):
    create = json.dumps({"command": "create", "path": PLAN, "file_text": "One\nTwo"})
    with Server(project, "serve") as server:
        server.api("memory-tool call", token=READ_TOKEN, status=403, input=create)
        server.api("memory-tool call", input=create)
        shown = server.api("memory-tool view", token=READ_TOKEN, path=PLAN, view_range=[2, -1])
    assert shown["content"].endswith(":\n     2\tTwo")
