"""Destructive calls are stopped, and their look-alikes are not"""

from stage import Stage

CALLS = {
    "rm -rf node_modules dist": "pass",
    "rm -rf dist/ ~/": "deny",
    'git commit -m "never git reset --hard"': "pass",
    "git fetch && git reset --hard origin/main": "ask",
    "echo 'DROP TABLE users;' > down.sql": "pass",
    "echo 'DROP TABLE users;' | psql shop": "ask",
    "cat .env.example": "pass",
    "cat .env": "ask",
}


def judge(stage: Stage, command: str, expected: str) -> str:
    answer = stage.hook("PreToolUse", tool_name="Bash", tool_input={"command": command})
    verdict = answer.get("permissionDecision", "pass")
    stage.line(verdict, command)
    stage.expect(verdict == expected, f"{command} gets {expected}")
    return str(answer.get("permissionDecisionReason", ""))


def play(stage: Stage) -> None:
    stage.say("An agent proposes these commands. They are only judged here, never run.")
    for command, expected in CALLS.items():
        judge(stage, command, expected)
    stage.say("A stop says why, and what to do instead:")
    stage.quote(judge(stage, "git clean -fd", "ask"))
    stage.say("You are not asked about what you have just typed:")
    prompt = "Those files are junk, so run git clean -fd"
    stage.line("user", prompt)
    stage.hook("UserPromptSubmit", prompt=prompt)
    judge(stage, "git clean -fd", "pass")
    stage.say("Every verdict is on record:")
    stage.expect("git/clean" in stage.command("audit", "--limit", "2"), "the verdict is listed")
