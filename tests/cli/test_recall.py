"""`holdfast recall`: what it finds, and in which order."""

import json

import pytest


def load(project, *rows):
    """Each row is a text or an import row; keys count from "0"."""
    rows = [row if isinstance(row, dict) else {"text": row} for row in rows]
    lines = [json.dumps({"key": str(i), **row}) for i, row in enumerate(rows)]
    project.run("import", project.write("rows.jsonl", "\n".join(lines)))


def found(project, query, *options):
    items = project.json("recall", *options, query)["items"]
    return [item["text"] for item in items]


def test_an_item_has_the_fields_of_the_contract(project):
    id = project.json("remember", "Deploys go through the blue cluster")["id"]
    project.run("remember", "Invoices are never edited")
    [item] = project.json("recall", "how do we deploy?")["items"]
    assert item.items() >= {"id": id, "key": None, "asserted_by": "agent", "stale": False,
                            "text": "Deploys go through the blue cluster"}.items()


@pytest.mark.parametrize("noise", [
    '"', "'", "*", "(", "AND OR NOT", "NEAR(a b)", "text:", "^x", "a-b", "{x}: y", "%", "\\", "🙂",
    "'; DROP TABLE memory; --", "x" * 5000])
def test_any_input_is_a_query(project, noise):
    load(project, "The walrus guards the cache")
    assert found(project, noise) == []
    assert found(project, f"{noise} walrus") == ["The walrus guards the cache"]


def test_as_of_leaves_out_what_came_later(project):
    load(project, {"text": "Builds use make", "at": "2024-01-01"},
         {"text": "Builds are cached", "at": "2024-06-01"})
    assert found(project, "builds", "--as-of", "2024-03-01") == ["Builds use make"]
    assert len(found(project, "builds")) == 2
    assert len(found(project, "builds", "--limit", 1)) == 1
