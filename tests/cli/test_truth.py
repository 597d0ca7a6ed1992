"""Duplicates, contradictions, strategies and conflicts."""

import json

import pytest

OLD = "The server runs on port 8080"
NEW = "The server runs on port 8765"


def holding(project):
    return sorted(item["text"] for item in project.json("list")["items"])


def remember_on(project, day, text, *args, **options):
    project.env["HOLDFAST_NOW"] = f"2026-03-{day:02}"
    return project.json("remember", text, *args, **options)


def test_a_changed_value_supersedes_and_the_old_keeps_its_period(project):
    old = remember_on(project, 1, OLD)["id"]
    assert remember_on(project, 9, NEW)["supersedes"] == [old]
    shown = project.json("show", old)
    assert (shown["valid_from"], shown["valid_to"]) == ("2026-03-01T00:00:00Z",
                                                        "2026-03-09T00:00:00Z")
    then = project.json("recall", "server port", "--as-of", "2026-03-05")["items"]
    assert [item["text"] for item in then] == [OLD]
    project.run("undo")
    assert holding(project) == [OLD]


def test_a_value_can_change_back(project):
    for day, text in enumerate([OLD, NEW, OLD], 1):
        last = remember_on(project, day, text)
    assert holding(project) == [OLD]
    assert len(project.json("history", last["id"])["items"]) == 3


@pytest.mark.parametrize("again", ["the server runs on port `8080`.",
                                   "Port 8080 is where the server listens"])
def test_a_duplicate_adds_a_source(project, again):
    first = project.json("remember", OLD)
    second = project.json("remember", again)
    assert (second["duplicate_of"], second["sources"]) == (first["id"], 2)
    assert 0.6 < project.json("show", first["id"])["confidence"] < 1


def test_an_agent_never_beats_the_user(project):
    users = remember_on(project, 1, OLD, terminal=True)["id"]
    agents = remember_on(project, 2, NEW, "--strategy", "most-recent")
    assert (agents["supersedes"], agents["conflicts"]) == ([], [users])
    [conflict] = project.json("conflicts")["conflicts"]
    assert [side["text"] for side in conflict["sides"]] == [OLD, NEW]
    project.run("resolve", agents["id"], status=1)
    assert project.json("resolve", "--strategy", "most-recent")["open"] == 1
    assert project.json("resolve", agents["id"], terminal=True)["supersedes"] == [users]
    assert holding(project) == [NEW]
    assert project.json("conflicts")["conflicts"] == []


def test_both_sides_can_be_kept(project):
    project.configure("[memory]\nstrategy = manual\n")
    project.run("remember", OLD)
    project.run("resolve", project.json("remember", NEW)["id"], "--both")
    project.run("remember", NEW, "--strategy", "most-recent")
    assert holding(project) == [OLD, NEW]
    assert project.json("status")["conflicts"] == 0


@pytest.mark.parametrize("strategy, winner", [("most-sources", OLD), ("highest-confidence", OLD),
                                              ("most-recent", NEW), ("auto", NEW)])
def test_strategies(project, strategy, winner):
    remember_on(project, 1, OLD)
    remember_on(project, 2, OLD)
    remember_on(project, 3, NEW, "--strategy", strategy)
    assert holding(project) == [winner]


def test_an_imported_row_is_never_superseded(project):
    project.run("import", "-", input=json.dumps({"text": OLD}))
    assert len(project.json("remember", NEW)["conflicts"]) == 1
    assert holding(project) == [OLD, NEW]


def test_superseding_takes_nothing_else_away(project):
    both = project.json("remember", f"{OLD}. It is written in Rust.")["id"]
    assert project.json("remember", NEW)["conflicts"] == [both]


def test_entities_are_different_subjects(project):
    project.run("remember", "Listens on port 80", "--entity", "gateway")
    assert project.json("remember", "Listens on port 81", "--entity", "admin")["supersedes"] == []
    assert project.json("remember", "Listens on port 82", "--entity", "Gateway")["supersedes"]


def test_a_relation_with_one_party_changes(project):
    old = project.json("relate", "billing", "owned_by", "payments")["id"]
    assert project.json("relate", "billing", "owned_by", "platform")["supersedes"] == [old]


def test_the_rival_is_found_among_many_without_a_shared_word(project):
    old = project.json("remember", "We use npm")["id"]
    rows = "".join(json.dumps({"text": f"We switched on feature {n}"}) + "\n" for n in range(200))
    project.run("import", "-", input=rows)
    assert project.json("remember", "We switched to pnpm")["supersedes"] == [old]


def test_what_was_wrongly_superseded_can_be_restored(project):
    old = project.json("remember", OLD)["id"]
    project.run("remember", NEW, terminal=True)
    project.run("restore", old, status=1)
    project.run("restore", old, terminal=True)
    assert holding(project) == [OLD, NEW]
