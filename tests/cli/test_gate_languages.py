"""What must and must not stop an edit, in each language, with no index."""

import pytest
from shops import SHOPS, change, open_shop


@pytest.fixture(params=SHOPS)
def shop(request, project):
    return open_shop(project, request.param)


@pytest.fixture
def agent(project, shop):
    session = project.session()
    for path in shop.files:
        session.read(path)
    return session


def edit_checkout(agent, shop):
    return agent.try_edit(shop.user, "* 2", "* 3")


def test_a_changed_callee_stops_the_edit_once(project, shop, agent):
    change(project, "+ 30", "+ 31")
    answer = edit_checkout(agent, shop)
    assert answer.decision == "deny"
    assert "charge`" in answer.reason.lower() and f"reread {shop.library}:" in answer.reason
    removed, added = (line for line in answer.reason.splitlines() if line[0] in "+-")
    assert removed[0] == "-" and "+ 30" in removed and "+ 31" in added
    assert edit_checkout(agent, shop).stdout == ""


def test_a_changed_constant_stops_it(project, shop, agent):
    change(project, " 25", " 26")
    assert "FEE`" in edit_checkout(agent, shop).reason


def test_a_changed_type_stops_it(project, shop, agent):
    change(project, *shop.field)
    assert "Order`" in edit_checkout(agent, shop).reason


def test_a_change_to_the_edited_function_stops_it(project, shop, agent):
    change(project, "(7)", "(8)")
    assert "checkout`, which this edit changes" in edit_checkout(agent, shop).reason


def test_a_renamed_callee_stops_it(project, shop, agent):
    change(project, "harge", "ollect", shop.library)
    assert "was removed or renamed" in edit_checkout(agent, shop).reason


def test_a_callee_that_the_edit_brings_in_counts(project, shop, agent):
    change(project, "+ 30", "+ 31")
    call = next(word for word in shop.files[shop.user].split() if word.endswith("(7)"))
    assert agent.try_edit(shop.user, "* 9", "* 8").stdout == ""
    assert agent.try_edit(shop.user, "* 9", f"* {call}").decision == "deny"


def test_unrelated_changes_pass(project, shop, agent):
    change(project, "- 40", "- 41")
    change(project, "* 9", "* 8")
    for path, text in shop.files.items():
        for quoted in ("'order'", '"order"'):
            if quoted in text:
                change(project, quoted, '"an order"', path)
    assert edit_checkout(agent, shop).stdout == ""


def test_comments_layout_and_line_ends_pass(project, shop, agent):
    for path in (shop.library, shop.user):
        text = shop.files[path].replace(" + ", "+").replace("(7)", "( 7 )").replace("'", '"')
        text = text.replace("\n", f"  {shop.comment} reviewed\r\n")
        project.write(path, f"{shop.comment} Header\r\n\r\n{text}")
    assert edit_checkout(agent, shop).stdout == ""


def test_the_agents_own_change_passes(shop, agent):
    agent.edit(shop.library, "+ 30", "+ 31")
    assert edit_checkout(agent, shop).stdout == ""


def test_a_reread_lets_it_pass(project, shop, agent):
    change(project, "+ 30", "+ 31")
    agent.read(shop.library)
    assert edit_checkout(agent, shop).stdout == ""


def test_a_changed_signature_lists_the_callers(shop, agent):
    header = next(line for line in shop.files[shop.library].splitlines() if "harge" in line)
    answer = agent.try_edit(shop.library, header, header.replace("cents", "amount"))
    assert not answer.stopped
    assert "changes the signature" in answer.context and f"checkout ({shop.user}:" in answer.context
