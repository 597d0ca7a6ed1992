"""No task is lost: the prompt, the agent's todos and TASKS.md stay in step"""

from stage import Stage

BEFORE = "# Tasks\n\n* [ ] T-1 Batch the inserts\n* [ ] T-2 Retry failed uploads (P1)\n"


def play(stage: Stage) -> None:
    file = stage.root / "TASKS.md"
    file.write_text(BEFORE)
    stage.say("The project has a TASKS.md, and the user says: 'Remind me to rotate the keys.'")
    stage.hook("UserPromptSubmit", "tasks", prompt="Remind me to rotate the keys.")

    stage.say("The agent finishes one todo and leaves another. The file now reads:")
    todos = [{"content": "Batch the inserts", "status": "completed"},
             {"content": "Profile the parser", "status": "pending"}]
    stage.hook("PostToolUse", "tasks", tool_name="TodoWrite", tool_input={"todos": todos})
    stage.hook("SessionEnd", "tasks")
    stage.quote(file.read_text())
    stage.expect(file.read_text() == BEFORE.replace("[ ] T-1", "[x] T-1")
                 + "* [ ] T-3 rotate the keys\n", "one line is ticked and one added, in its style")

    stage.say("The unfinished todo does not crowd the file. It waits in the inbox:")
    stage.expect("Profile the parser" in stage.command("task", "inbox"), "the todo was kept")
    file.unlink()
