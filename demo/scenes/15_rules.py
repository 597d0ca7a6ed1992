"""A correction, said once, is enforced in the next session"""

from stage import Stage

CORRECTION = "use pnpm, not npm"


def attempt(stage: Stage, command: str) -> str:
    stage.line("agent", command)
    answer = stage.hook("PreToolUse", "next-day", tool_name="Bash", tool_input={"command": command})
    return str(answer.get("permissionDecisionReason", ""))


def play(stage: Stage) -> None:
    stage.say("The user corrects the agent, in an ordinary prompt.")
    stage.line("user", CORRECTION)
    stage.hook("UserPromptSubmit", "first-day", prompt=CORRECTION)
    stage.expect(CORRECTION in stage.command("rule", "list"), "it has become a rule")

    stage.say("In a new session the agent has forgotten, and the call is stopped before it runs:")
    reason = attempt(stage, "cd web && npm install zod")
    stage.quote(reason)
    stage.expect(CORRECTION in reason, "the denial gives the user's own words")

    stage.say("The right tool passes, and so does a mere mention of the wrong one:")
    stage.expect(not attempt(stage, "pnpm add zod") and not attempt(stage, "grep npm README.md"),
                 "neither is stopped")
