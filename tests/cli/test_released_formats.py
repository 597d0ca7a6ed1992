"""What a released version stored opens whole. The fixtures are never rewritten."""

import gzip
import json
import shutil
from pathlib import Path

import pytest

FIXTURES = sorted((Path(__file__).parents[1] / "fixtures").glob("schema-*"))


@pytest.fixture(params=FIXTURES, ids=lambda folder: folder.name)
def release(request, project):
    project.env["HOLDFAST_NOW"] = "2026-03-11T10:00:00Z"
    project.write("pay.py", "def charge(amount):\n    return amount * 2\n")
    return request.param


def recalled(project, query, *options):
    return [(item["text"], item["stale"])
            for item in project.json("recall", query, *options)["items"]]


def test_the_store(project, release):
    project.write(".git/holdfast/holdfast.db",
                  gzip.decompress((release / "holdfast.db.gz").read_bytes()))
    now = [json.loads(line) for line in project.run("export").stdout.splitlines()]
    for row in map(json.loads, (release / "export.jsonl").read_text().splitlines()):
        assert any(row.items() <= other.items() for other in now), row
    assert recalled(project, "port") == [("The server runs on port 8765", False)]
    assert recalled(project, "port", "--as-of", "2026-03-09T12:00:00Z")[0][0].endswith("8080")
    assert recalled(project, "net amounts") == [("charge() takes net amounts", True)]
    assert project.session("later").try_bash("npm install").decision == "deny"
    assert "totals differ" in project.run("handoff", "first").stdout
    assert "pricing docs" in project.run("task", "history").stdout
    assert len(project.json("compactions")["compactions"]) == 1


def test_the_team_files(project, release):
    shutil.copytree(release / "team", project.root / ".holdfast")
    project.run("init")
    assert recalled(project, "port") == [("The server runs on port 8765", False)]
    assert recalled(project, "net amounts") == [("charge() takes net amounts", True)]
    [rule] = project.json("rule", "list")["rules"]
    assert rule["text"] == "Use pnpm, not npm."


def test_the_export(project, release):
    project.run("import", release / "export.jsonl")
    assert recalled(project, "port") == [("The server runs on port 8765", False)]
    assert len(project.json("rule", "list")["rules"]) == 1
