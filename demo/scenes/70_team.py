"""A team shares through git: small files, and rules that bind only once they are trusted"""

import json

from stage import Stage


def play(stage: Stage) -> None:
    stage.say("One developer's agent learns something, and shares it.")
    text = "Release builds are signed by the nightly job."
    id = json.loads(stage.run("remember", text, "--json"))["id"]
    stage.command("share", id[:8])
    (file,) = (stage.root / ".holdfast" / "memories").glob(f"{id}-*.md")
    stage.quote(file.read_text())

    stage.say("A rule is added by hand beside it, and both are committed.")
    stage.commit({".holdfast/rules/migrations.md":
                  '---\nmatcher: {"command": "alembic downgrade"}\n---\nMigrate only forward.\n'})
    stage.git("clone", "-q", ".", "../teammate")
    own_root, stage.root = stage.root, stage.root.with_name("teammate")
    stage.run("init")

    stage.say("In a teammate's clone, the next command knows the memory, and whose it is.")
    stage.expect(text in stage.command("recall", "who signs release builds"), "it has arrived")

    stage.say("A rule from a repository only warns, until the teammate approves it at a terminal.")
    answer = stage.hook("PreToolUse", "team", tool_name="Bash",
                        tool_input={"command": "alembic downgrade -1"})
    stage.quote(answer["additionalContext"])
    stage.expect("permissionDecision" not in answer, "the call is not stopped")
    stage.command("trust")
    stage.root = own_root
