"""An edit from memory is stopped once when the code has moved on"""

from stage import Json, Stage

BILLING = "def charge(dollars):\n    return gateway.send(round(dollars * 100))\n"
CHANGED = "def charge(cents):\n    return gateway.send(cents)\n"
CART = "from billing import charge\n\n\ndef checkout(cart):\n    return charge(cart.dollars)\n"


def try_edit(stage: Stage, new: str) -> Json:
    stage.line("agent", f"Edit cart.py: charge({new})")
    edit = {"file_path": str(stage.root / "cart.py"), "old_string": "cart.dollars",
            "new_string": new}
    return stage.hook("PreToolUse", tool_name="Edit", tool_input=edit)


def play(stage: Stage) -> None:
    stage.commit({"billing.py": BILLING, "cart.py": CART})
    stage.say("The agent reads billing.py, and notes what it learned.")
    stage.hook("PostToolUse", tool_name="Read",
               tool_input={"file_path": str(stage.root / "billing.py")})
    stage.command("remember", "charge() takes dollars.")

    stage.say("A colleague changes charge(). The agent edits its caller from memory:")
    stage.write("billing.py", CHANGED)
    answer = try_edit(stage, "cart.dollars + 4.99")
    stage.quote(answer.get("permissionDecisionReason", ""))
    stage.expect(answer.get("permissionDecision") == "deny", "the edit is stopped")

    stage.say("The next attempt passes, and the note is no longer served as true:")
    stage.expect(not try_edit(stage, "cart.cents + 499"), "the second edit passes")
    stage.expect("stale" in stage.command("recall", "charge"), "the memory is labelled stale")
