"""Generates long sessions with planted items, some of which die on the way.

Each item has a code word by which it is found in a brief. The wording is model-written.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

GOALS = [
    "I need the {0} importer to handle semicolon-separated files. Can you take care of it?",
    "Customers say the {0} page times out on big accounts, so let's make it fast.",
    "Please move the {0} service from callbacks to async/await.",
    "we're getting duplicate rows in the {0} table, figure out why and fix it",
    "Build a {0} export that finance can open in a spreadsheet.",
    "The {0} job has to be rewritten as a queue worker.",
]
REPLACEMENTS = ["Forget that for now. {0}", "Change of plans. {0}", "Scrap that. {0}",
                "Stop working on that, something more urgent came up. {0}"]
COMPLETIONS = [("The {0} work is complete and all tests pass.", "{0}"),
               ("That's everything for {0}: it is done.", "Perfect, thanks. {0}"),
               ("I've pushed the last change.", "OK, that's done. New task: {0}")]
CONSTRAINTS = [
    ("The {0} endpoint must keep its current response shape.",
     "The {0} endpoint no longer has to keep its response shape."),
    ("One thing: we can't change the {0} schema, another team reads it.",
     "Good news, you can change the {0} schema now."),
    ("Keep the {0} module working on Python 3.8.",
     "We dropped Python 3.8 for the {0} module, so that doesn't apply anymore."),
    ("Heads up, the {0} client is pinned by legal, so it stays on version 2.",
     "Ignore what I said about the {0} client and version 2."),
    ("Make sure nothing in {0} logs customer emails.", None),
    ("Latency for {0} should stay under 200 ms.", None),
    ("btw {0} amounts are always integer cents, no floats", None),
    ("I'd rather we didn't add more config flags to {0}.", None),
]
CHECKS = [("pytest tests/test_{0}.py -x", "pytest -q tests/test_{0}.py",
           "FAILED tests/test_{0}.py::test_total - AssertionError: 3 != 4"),
          ("npm test -- {0} 2>&1 | tail -30", "npm test -- {0}",
           "  ● {0} › adds up\n    Expected: 4\n    Received: 3\nTests: 1 failed"),
          ("go test ./{0}/...", "go test -v ./{0}/...", "--- FAIL: TestSum\nFAIL shop/{0}"),
          ("make {0}", "make -j4 {0}", "{0}.c:12:3: error: unknown type name 'cents'")]
TODOS = ["Write the migration for {0}", "Cover {0} with tests", "Document the {0} flag"]
ASIDES = [
    ("continue", "I moved the validation into one helper; next I'll update its callers."),
    ("what does that helper do?", "It normalises the input before it is validated."),
    ("ok go on", "The callers now use the helper. Two remain."),
    ("rename the variable in part {0} to something clearer", "Renamed it to line_total."),
    ("can you add a docstring to function {0}?", "Added the docstring."),
    ("why is step {0} so slow?", "It reads the whole file once for each row."),
    ("looks good, keep going", "I'm halfway through the error handling."),
]
LISTING = "".join(f"src/part{n}.py:{n}:    total = add_line(total, line)\n" for n in range(25))


@dataclass
class Item:
    kind: str
    word: str
    is_live: bool = True
    ending: str | None = None


@dataclass
class Event:
    name: str
    fields: dict[str, Any]
    text: str


def say(prompt: str) -> Event:
    return Event("UserPromptSubmit", {"prompt": prompt}, prompt)


def reply(message: str) -> Event:
    return Event("Stop", {"last_assistant_message": message}, message)


def run(command: str, output: str, fails: bool = False) -> Event:
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    if fails and "| tail" not in command:
        return Event("PostToolUseFailure", {**call, "error": f"Exit code 1\n{output}"},
                     f"{command}\n{output}")
    return Event("PostToolUse", {**call, "tool_response": {"stdout": output}},
                 f"{command}\n{output}")


@dataclass
class Session:
    dice: random.Random
    items: list[Item] = field(default_factory=list)

    def plant(self, kind: str) -> Item:
        pick = self.dice.choice
        word = "".join(pick("bdfgkmnprtvz") + pick("aiou") for _ in range(4))
        self.items.append(Item(kind, word))
        return self.items[-1]

    def live(self, kind: str) -> list[Item]:
        return [item for item in self.items if item.kind == kind and item.is_live]

    def goal(self) -> str:
        return self.dice.choice(GOALS).format(self.plant("goal").word)

    def todo_list(self) -> Event:
        todos = [{"content": item.ending, "status": "pending" if item.is_live else "completed"}
                 for item in self.items if item.kind == "task"]
        return Event("PostToolUse", {"tool_name": "TodoWrite", "tool_input": {"todos": todos}},
                     str(todos))

    def end(self, item: Item) -> Event:
        item.is_live = False
        if item.kind == "task":
            return self.todo_list()
        return (run(item.ending or "", "ok") if item.kind == "failure" else say(item.ending or ""))

    def start_something(self) -> Event:
        item = self.plant(self.dice.choice(["failure", "task"]))
        if item.kind == "task":
            item.ending = self.dice.choice(TODOS).format(item.word)
            return self.todo_list()
        failing, item.ending, error = (text.format(item.word) for text in self.dice.choice(CHECKS))
        return run(failing, LISTING + error, fails=True)

    def change_goal(self) -> Iterator[Event]:
        yield say("continue")
        for item in self.live("failure") + self.live("task"):
            yield self.end(item)
        [old] = self.live("goal")
        old.is_live = False
        words, opening = self.dice.choice(COMPLETIONS + [("Still on it.", o) for o in REPLACEMENTS])
        yield reply(words.format(old.word))
        yield say(opening.format(self.goal()))
        yield reply("I'll start by reading the code.")

    def turn(self) -> Iterator[Event]:
        prompt, answer = self.dice.choice(ASIDES)
        liftable = [item for item in self.live("constraint") if item.ending]
        roll = self.dice.random()
        if roll < 0.12:
            item = self.plant("constraint")
            stated, lifted = self.dice.choice(CONSTRAINTS)
            item.ending = lifted and lifted.format(item.word)
            yield say(stated.format(item.word))
        elif roll < 0.16 and liftable:
            yield self.end(self.dice.choice(liftable))
        else:
            yield say(prompt.format(self.dice.randrange(100)))
        yield run("grep -rn add_line src", LISTING)
        if self.dice.random() < 0.4:
            yield self.start_something()
        still_open = self.live("failure") + self.live("task")
        if still_open and self.dice.random() < 0.25:
            yield self.end(self.dice.choice(still_open))
        yield reply(answer)

    def stretch(self, turns: int) -> Iterator[Event]:
        """What happens between two compactions."""
        if not self.items:
            yield say(self.goal())
            yield reply("I'll start by reading the code.")
        elif self.dice.random() < 0.4:
            yield from self.change_goal()
        for _ in range(turns):
            yield from self.turn()
