"""Knowledge that changes, and who may change it"""

from stage import Stage


def play(stage: Stage) -> None:
    stage.env["HOLDFAST_NOW"] = "2026-03-02"
    stage.say("In March an agent notes a fact. A week later another notes that it has changed.")
    stage.command("remember", "The server runs on port 8080")
    stage.env["HOLDFAST_NOW"] = "2026-03-09"
    stage.expect("Supersedes" in stage.command("remember", "We moved the server to port 8765"),
                 "the new port supersedes the old")

    stage.say("The old fact keeps the period in which it was true:")
    stage.expect("8080" in stage.command("recall", "server port", "--as-of", "2026-03-05"),
                 "the old port is found for that date")

    stage.say("The user's own words are kept from the prompt, and no agent can overrule them.")
    prompt = "Remember that audit logs are kept for 7 years."
    stage.line("user", prompt)
    stage.hook("UserPromptSubmit", prompt=prompt)
    stage.expect("Conflicts" in stage.command("remember", "Audit log retention is 90 days"),
                 "the contradiction stays open")
