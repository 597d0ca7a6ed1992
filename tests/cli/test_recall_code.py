"""Recall and the code that memories are anchored to."""

import pytest
from test_recall import found

CENTS = "Amounts are whole cents"


@pytest.fixture
def shop(project):
    project.write("pay.py", "def charge(amount):\n    return amount\n\n\ndef refund():\n    pass\n")
    project.write("cart.py", "from pay import charge\n\n\ndef checkout():\n    charge(1)\n")
    project.run("remember", CENTS, "--about", "pay.py:charge")
    return project


def test_a_memory_is_marked_stale_wherever_it_is_shown(shop):
    assert not shop.json("recall", "cents")["items"][0]["stale"]
    shop.write("pay.py", "def charge(amount):\n    return amount / 100\n")
    assert shop.json("recall", "cents")["items"][0]["stale"]
    assert "stale" in shop.run("recall", "cents").stdout
    assert "stale" in shop.session("a").prompt("are amounts in cents?").context
    assert "stale" in shop.session("b").read("pay.py").context


def test_a_path_finds_what_is_anchored_there(shop):
    assert found(shop, "", "--path", "pay.py") == found(shop, "what about pay.py?") == [CENTS]
    assert found(shop, "cents", "--path", "cart.py") == []


@pytest.mark.parametrize("touch", [
    lambda session: session.read("pay.py"), lambda session: session.ran("cat pay.py"),
    lambda session: session.try_edit("pay.py", "pass", "return")])
def test_a_files_memories_are_offered_once_in_each_context(shop, touch):
    session = shop.session()
    assert CENTS not in session.read("cart.py").context
    assert CENTS in touch(session).context
    assert CENTS not in touch(session).context
    assert CENTS in touch(session.subagent("helper")).context


def test_only_a_few_are_offered_and_pinned_ones_first(shop):
    shop.run("remember", "Never log a card number", "--about", "pay.py", "--pin", terminal=True)
    for text in ("Retries need a key", "Fees are rounded up", "The sandbox resets on Sundays"):
        shop.run("remember", text, "--about", "pay.py")
    context = shop.session().read("pay.py").context
    assert context.count("\n- [") == 3 and "card number" in context and "all 5" in context


def test_a_symbol_finds_what_is_anchored_to_it_and_one_call_away(shop):
    shop.run("remember", "An empty basket is an error", "--about", "cart.py:checkout")
    shop.run("remember", "It takes five days", "--about", "pay.py:refund")
    shop.run("index")
    assert found(shop, "checkout") == ["An empty basket is an error", CENTS]
    assert found(shop, "charge") == [CENTS, "An empty basket is an error"]
