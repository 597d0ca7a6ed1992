"""The agent keeps its place through a compaction"""

from stage import Json, Stage

FACTS = {
    "the goal": "Make invoice totals round half up",
    "the constraint": "Do not change the signature of total()",
    "the changed file": "billing/invoice.py",
    "the failing test": "test_half_cent_rounds_up",
    "the step in progress": "Switch to Decimal",
    "the next step": "Add a line to the changelog",
}


def narrate(stage: Stage, payload: Json) -> None:
    event = payload["hook_event_name"]
    if event == "UserPromptSubmit":
        stage.line("user", payload["prompt"])
    elif event.startswith("PostToolUse"):
        call = payload["tool_input"]
        active = [t["content"] for t in call.get("todos", []) if t["status"] == "in_progress"]
        subject = call.get("command") or call.get("file_path") or f"now: {active[0]}"
        outcome = " (fails)" if "error" in payload else ""
        stage.line("agent", f"{payload['tool_name']} {subject}{outcome}")


def play(stage: Stage) -> None:
    stage.say("This session was recorded from Claude Code, with a scripted model. Its hook events "
              "now go through holdfast.")
    brief = summary = ""
    for payload in stage.load_recording("compaction"):
        narrate(stage, payload)
        answer = stage.replay(payload)
        if payload.get("source") == "compact":
            brief = answer.get("additionalContext", "")
        summary = payload.get("compact_summary", summary)

    stage.say("The context is full, so the conversation is replaced by a summary. This one was "
              "scripted to be a poor one:")
    stage.quote(summary)
    stage.say("holdfast puts this beside it:")
    stage.quote(brief)

    print(f"\n  {'':<24}{'summary':<10}with holdfast")
    for name, words in FACTS.items():
        stage.expect(words not in summary, f"the summary lost {name}")
        stage.expect(words in brief, f"the brief has {name}")
        print(f"  {name:<24}{'lost':<10}back")
    stage.say("Every compaction is audited:")
    stage.expect("auto" in stage.command("compactions"), "the compaction is listed")
