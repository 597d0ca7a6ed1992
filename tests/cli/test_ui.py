"""`holdfast ui`: its link, whose word a change is, and the operations behind the page."""

import json
import os
import secrets
import time

import pytest

from http_rig import WRITE_TOKEN, Server


def ui(project, env=(), terminal=True):
    return Server(project, "ui", "--no-open", env=dict(env), terminal=terminal)


def test_a_person_confirms_on_the_page(project):
    id = project.json("remember", "The ledger listens on port 7040")["id"]
    with ui(project) as server:
        server.api("confirm", server.sign_in(server.started["url"]).json["token"], id=id)
    assert project.json("show", id)["asserted_by"] == "user"


@pytest.mark.parametrize("env, terminal", [({}, False), ({"CLAUDECODE": "1"}, True)])
def test_an_agent_that_runs_ui_stays_an_agent(project, env, terminal):
    with ui(project, env, terminal) as server:
        token = server.sign_in(server.started["url"]).json["token"]
        id = server.api("remember", token, text="The ledger listens on port 7040")["id"]
        server.api("confirm", token, status=403, id=id)
    assert project.json("show", id)["asserted_by"] == "agent"


def test_no_token_from_the_environment_speaks_for_the_user(project):
    env = {"HOLDFAST_TOKEN": WRITE_TOKEN}
    with ui(project, env) as server:
        server.api("list", status=401)
    with Server(project, "serve", env=env, terminal=True) as server:
        id = server.api("remember", text="The ledger listens on port 7040")["id"]
        server.api("confirm", status=403, id=id)


def test_a_link_works_once_and_enter_gives_another(project):
    with ui(project) as server:
        link = server.started["url"]
        server.api("list", link.split("#code=")[1], status=401)
        assert server.sign_in(link).status == 200
        assert server.sign_in(link).status == 401
        os.write(server.keyboard, b"\n")
        assert server.sign_in(server.announcement()["url"]).json["origin"] == "user"


def test_the_browser_is_given_the_link(project, tmp_path):
    browser = tmp_path / "browser"
    browser.write_text('#!/bin/sh\nprintf %s "$1" > "$0.new" && mv "$0.new" "$0.link"\n')
    browser.chmod(0o755)
    with Server(project, "ui", env={"BROWSER": str(browser)}) as server:
        for _ in range(3000):
            if browser.with_suffix(".link").exists():
                break
            time.sleep(0.01)
        assert browser.with_suffix(".link").read_text() == server.started["url"]


def test_the_page_allows_nothing_inline_or_foreign(project):
    with ui(project) as server:
        policy = server.request("GET", "/").headers["Content-Security-Policy"]
        assert server.request("GET", "/../CMakeLists.txt").status == 401
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy and "*" not in policy


def test_pages_hold_every_memory_once(project):
    rows = [json.dumps({"text": f"Note {number}"}) for number in range(120)]
    project.run("import", project.write("notes.jsonl", "\n".join(rows)))
    texts, page = [], {"next": 1 << 40}
    while "next" in page:
        page = project.json("page", "memories", "--origin", "import", "--before", page["next"])
        texts += [item["text"] for item in page["items"]]
        project.run("remember", f"Widget w{len(texts)} came between two pages")
    assert texts == [f"Note {number}" for number in reversed(range(120))]


RATES = "def rate():\n    return 19\n\n\ndef name():\n    return 'VAT'\n"


def test_a_stale_memory_shows_only_its_symbols_diff(project):
    project.write("tax.py", RATES)
    project.commit()
    id = project.json("remember", "The rate is 19", "--about", "tax.py:rate")["id"]
    assert project.json("page", "changes", id) == {"stale_reason": None, "changes": []}
    project.write("tax.py", RATES.replace("19", "20"))
    project.commit()
    project.write("tax.py", RATES.replace("19", "21").replace("VAT", "GST"))
    [change] = project.json("page", "changes", id)["changes"]
    assert change["exact"]
    assert change["diff"] == "  def rate():\n-     return 19\n+     return 21\n"


def test_a_diff_says_when_git_never_had_the_anchored_text(project):
    project.write("tax.py", RATES)
    project.commit()
    project.write("tax.py", RATES.replace("19", "20"))
    id = project.json("remember", "The rate is 20", "--about", "tax.py")["id"]
    secret = "ghp_" + secrets.token_hex(18)
    project.write("tax.py", RATES.replace("VAT", secret))
    [change] = project.json("page", "changes", id)["changes"]
    assert not change["exact"] and "+     return" in change["diff"]
    assert secret not in change["diff"]
