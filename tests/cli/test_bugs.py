"""Fixed bugs: the three ways of recording one, and the edits that meet it."""

import json
import secrets

import pytest
from shops import SHOPS, change, open_shop

BILLING = SHOPS["python"].library
GUARD = "    if cents < 0:\n        raise ValueError('negative')\n"
TOTAL = "    total = cents + 30\n"


@pytest.fixture
def agent(project):
    open_shop(project)
    return project.session()


def stories(project, *path):
    return [bug["story"] for bug in project.json("bugs", *path)["bugs"]]


@pytest.mark.parametrize("language", SHOPS)
def test_a_fix_commit_is_guarded(project, language):
    shop = open_shop(project, language)
    change(project, "+ 30", "+ 35")
    project.commit("fix(billing): the surcharge was too low\n\nThe bank takes 35.")
    agent = project.session()
    agent.start()
    assert agent.try_edit(shop.library, "- 40", "- 41").stdout == ""
    undone = agent.try_edit(shop.library, "+ 35", "+  30")
    assert undone.decision == "ask" and "too low: The bank takes 35." in undone.reason
    nearby = agent.try_edit(shop.library, "+ 35", "+ 36")
    assert not nearby.stopped and "too low" in nearby.context and "risk 70/100" in nearby.context
    assert agent.try_edit(shop.library, "+ 35", "+ 37").stdout == ""


@pytest.mark.parametrize("subject", ["Raise the fee", "Fix typo", "docs: fix the example",
                                     "Use fixed-point fees", "Charge a fixed fee",
                                     "fix: rename the fee", "Add a prefix", 'Revert "Fix the fee"'])
def test_other_commits_are_not_fixes(project, agent, subject):
    change(project, "+ 30", "+ 35")
    project.commit(subject)
    assert stories(project) == []


@pytest.mark.parametrize("committed", [False, True])
def test_a_stated_fix_that_added_a_check(project, agent, committed):
    change(project, TOTAL, GUARD + TOTAL)
    change(project, "- 40", "- 41")
    if committed:
        project.commit()
    project.run("bug", "add", "Negative charges paid the buyer", "--about", f"{BILLING}:charge")
    (bug,) = project.json("bugs", "shop")["bugs"]
    assert bug["places"] == [{"path": BILLING, "symbol": "charge", "in_place": True, "line": 12}]
    assert stories(project, "shop/cart.py") == []
    assert agent.try_edit(BILLING, "- 41", "- 40").stdout == ""
    assert agent.try_edit(BILLING, "'negative')", '\n  "negative",\n)').stdout == ""
    assert agent.try_edit(BILLING, GUARD, "").decision == "ask"
    assert agent.try_write(BILLING, SHOPS["python"].files[BILLING]).decision == "ask"
    assert "risk 35/100" in agent.try_edit(BILLING, "return total", "return total + 1").context
    assert not agent.try_edit(BILLING, "cents < 0", "cents <= 0").stopped
    assert not agent.try_edit(BILLING, GUARD + TOTAL, TOTAL + GUARD).stopped
    assert not agent.try_edit(BILLING, f"def charge(cents):\n{GUARD}{TOTAL}    return total\n",
                              "").stopped


def test_a_fix_that_deleted_a_line(project, agent):
    change(project, "    return total\n", "    total *= 2\n    return total\n")
    project.commit()
    change(project, "    total *= 2\n", "")
    project.commit("Fix double charge")
    agent.ran("git commit -am 'Fix double charge'")
    assert agent.try_edit(BILLING, TOTAL, TOTAL + "    total *= 2\n").decision == "ask"


def test_a_test_that_turns_green_records_the_edits_since_it_failed(project, agent):
    agent.read(BILLING)
    agent.edit(BILLING, "- 40", "- 41")
    agent.ran("pytest -q", "E   assert 37 == 42\nFAILED test_charge", exit_code=1)
    agent.edit(BILLING, "+ 30", "+ 33")
    agent.ran("pytest -q", "E   assert 40 == 42\nFAILED test_charge", exit_code=1)
    agent.edit(BILLING, "+ 33", "+ 35")
    assert stories(project) == []
    agent.ran("pytest", "1 passed")
    assert "assert 37 == 42" in stories(project)[0]
    later = project.session("later")
    assert later.try_edit(BILLING, "+ 35", "+ 30").decision == "ask"
    assert later.try_edit(BILLING, "- 41", "- 40").stdout == ""
    project.git("add", "-A")
    change(project, "- 41", "- 40")
    project.commit("Fix the surcharge")
    assert stories(project) == ["Fix the surcharge"]


def test_tidying_up_after_a_test_turned_green_is_not_stopped(project, agent):
    trace = "    print('cents', cents)\n"
    agent.read(BILLING)
    agent.ran("pytest -q", "E   assert 37 == 42\nFAILED test_charge", exit_code=1)
    agent.edit(BILLING, TOTAL, trace + TOTAL)
    agent.edit(BILLING, "- 40", "- 41")
    agent.ran("pytest", "1 passed")
    another_way = agent.try_edit(BILLING, "- 41", "- 40")
    assert not another_way.stopped and "undoes a bug fix" in another_way.context
    later = project.session("later")
    assert later.try_edit(BILLING, trace, "").stdout == ""
    assert later.try_edit(BILLING, "- 41", "- 40").decision == "ask"


def test_new_code_changed_tests_and_flaky_runs_fix_no_bug(project, agent):
    agent.write("tests/test_void.py", "def test_void():\n    assert 1 == 2\n")
    agent.ran("pytest", "E   assert 1 == 2", exit_code=1)
    agent.edit("tests/test_void.py", "== 2", "== 1")
    agent.edit(BILLING, "def refund", "def void():\n    return 0\n\n\ndef refund")
    agent.ran("pytest", "1 passed")
    agent.edit(BILLING, "+ 30", "+ 35")
    agent.ran("pytest", "E   TimeoutError", exit_code=1)
    agent.ran("pytest", "1 passed")
    assert stories(project) == []


def test_a_forgotten_fix_stays_forgotten(project, agent):
    change(project, "+ 30", "+ 35")
    project.commit("Fix the surcharge")
    project.run("bug", "forget", project.json("bugs")["bugs"][0]["id"][:8])
    assert project.json("bug", "scan")["added"] == 0
    assert agent.try_edit(BILLING, "+ 35", "+ 30").stdout == ""


def test_a_branch_without_the_fix_cannot_undo_it(project, agent):
    linked = project.worktree("linked")
    change(project, TOTAL, GUARD + TOTAL)
    project.run("bug", "add", "Negative charges paid the buyer")
    assert not linked.session("there").try_edit(BILLING, "+ 30", "+ 31").stopped


def test_settings(project, agent):
    change(project, "+ 30", "+ 35")
    project.commit("Fix the surcharge")
    project.configure("[bugs]\nlearn = false\nguard = warn\n")
    assert stories(project) == []
    project.run("bug", "add", "Too low", "--commit", "HEAD")
    answer = agent.try_edit(BILLING, "+ 35", "+ 30")
    assert not answer.stopped and "undoes a bug fix" in answer.context


def test_secrets_stay_out_and_purge_reaches_fixes_and_copies(project, agent):
    token, name = "ghp_" + secrets.token_hex(18), "customer-7" + secrets.token_hex(5)
    change(project, "+ 30", f"+ fee('{token}', '{name}')")
    project.run("bug", "add", f"Used {token} by mistake")
    project.run("bug", "add", "Kept", "--about", f"{BILLING}:refund")
    agent.read(BILLING)
    assert token.encode() not in project.stored_bytes() and name.encode() in project.stored_bytes()
    project.run("forget", project.json("remember", name)["id"], "--purge", terminal=True)
    assert name.encode() not in project.stored_bytes() and "Kept" in stories(project)


@pytest.mark.parametrize("args, message", [
    ([], "found no changed code"), (["--commit", "nowhere"], "no commit 'nowhere'"),
    (["--commit=--output=x"], "no commit"), (["--about", "gone.py"], "has no 'gone.py'")])
def test_bad_input(project, agent, args, message):
    assert message in project.run("bug", "add", "A story", *args, status=1).stderr


def test_a_remembered_fix_is_guarded_too(project, agent):
    change(project, "+ 30", "+ 35")
    project.run("remember", "The fee was too low", "--kind", "fix", "--about", f"{BILLING}:charge")
    assert agent.try_edit(BILLING, "+ 35", "+ 30").decision == "ask"


@pytest.mark.parametrize("command", ["init", "index"])
def test_check_includes_the_fixes_that_setting_up_found(project, agent, command):
    change(project, "+ 30", "+ 35")
    project.commit("Fix the surcharge")
    project.run(command)
    change(project, "+ 35", "+ 30")
    project.git("add", BILLING)
    assert "undoes a bug fix" in project.run("check", "--staged", status=1).stdout


def test_over_mcp(project, agent):
    change(project, "+ 30", "+ 35")
    calls = [{"action": "add", "story": "The fee was too low", "about": [f"{BILLING}:charge"]},
             {"action": "bugs", "path": BILLING}]
    requests = [{"jsonrpc": "2.0", "id": number, "method": "tools/call",
                 "params": {"name": "bug", "arguments": call}} for number, call in enumerate(calls)]
    replies = project.run("mcp", input="".join(json.dumps(each) + "\n" for each in requests))
    listing = json.loads(replies.stdout.splitlines()[1])["result"]["content"][0]["text"]
    assert "[agent" in listing and "too low" in listing and f"{BILLING}:12 charge" in listing
