"""What the tests of sharing and syncing say to a project."""

import json


def remember(project, text, *options, by_user=False):
    return project.json("remember", text, *options, terminal=by_user)["id"]


def add_rule(project, text="never run npm install"):
    known = {rule["id"] for rule in project.json("rule", "list")["rules"]}
    project.run("rule", "add", text, terminal=True)
    (id,) = {rule["id"] for rule in project.json("rule", "list")["rules"]} - known
    return id


def holding(project):
    """The memories that hold now: text to origin."""
    rows = [json.loads(line) for line in project.run("export").stdout.splitlines()]
    return {row["text"]: row["asserted_by"] for row in rows
            if row["type"] == "memory" and row["state"] == "active"}


def verdict(project, command="npm install"):
    answer = project.session().try_bash(command)
    return answer.decision or ("warn" if "holdfast rule" in answer.context else None)
