"""What one session learns, the next one knows"""

from stage import Stage

DECISION = "Amounts are stored as whole cents, because floats lost money in the March export."


def play(stage: Stage) -> None:
    stage.say("One session saves a decision. An agent does this with the MCP tool 'remember'.")
    stage.command("remember", DECISION, "--kind", "decision")

    stage.say("A new session starts with it, marked as an agent's word and not the user's:")
    brief = stage.hook("SessionStart", "later", source="startup").get("additionalContext", "")
    stage.quote(brief)
    stage.expect(any(DECISION in line and "agent" in line for line in brief.splitlines()),
                 "the brief has the decision, with its origin")

    stage.say("It can also be searched for:")
    stage.expect(DECISION in stage.command("recall", "how do we store amounts?"), "recall finds it")
