"""Fifty sessions over a backlog of 130 tasks, checked against a model of what should be there."""

import itertools
import json
import os
import random
import subprocess
import time
from collections import Counter

import pytest

from harness import BIN

VERBS = "Add Fix Document Profile Translate Rename".split()
AREAS = "billing search upload login export report gallery calendar mailer router".split()
PARTS = "cache parser form index dialog schema banner wizard widget limiter".split()


class Simulation:
    def __init__(self, project, seed):
        self.project = project
        self.random = random.Random(seed)
        names = [" ".join(words) for words in itertools.product(VERBS, AREAS, PARTS)]
        self.names = iter(self.random.sample(names, len(names)))
        self.done = {next(self.names): False for _ in range(130)}  # What the file must hold.
        self.loose = set()  # What the inbox must hold.
        self.kills = 0
        self.write([f"- [ ] {title}" for title in self.done])
        self.ids = {task["title"]: task["id"] for task in self.tasks()}

    def tasks(self):
        return self.project.json("task", "list", "--all")["tasks"]

    def lines(self):
        return (self.project.root / "TASKS.md").read_bytes().decode().split("\r\n")[2:-1]

    def write(self, lines):
        self.project.write("TASKS.md", "\r\n".join(["# Tasks", "", *lines, ""]))

    def pick(self, done=False):
        return self.random.choice([title for title, state in self.done.items() if state == done])

    def interrupt(self, *args, payload=None):
        """Runs a command and kills it at a random moment, so it may or may not have had effect."""
        process = subprocess.Popen([BIN, *args], cwd=self.project.root, env=self.project.env,
                                   stdin=subprocess.PIPE, stdout=subprocess.DEVNULL)
        process.stdin.write(json.dumps(payload).encode())
        process.stdin.close()
        time.sleep(self.random.uniform(0, 0.006))
        process.kill()
        self.kills += process.wait() < 0

    def speak(self, session, todos):
        title = next(self.names)
        prompt = self.random.choice(["Remind me to {}.", 'Add "{}" to the queue.']).format(title)
        if self.random.random() < 0.5:
            self.interrupt("hook", payload=session.payload("UserPromptSubmit", prompt=prompt))
        session.prompt(prompt)
        self.done[title] = False

    def tick_by_command(self, session, todos):
        title = self.pick()
        self.interrupt("task", "done", title)
        self.project.run("task", "done", title)
        self.done[title] = True

    def finish_todo(self, session, todos):
        title = self.pick()
        if title not in todos:
            todos[title] = "completed"
            session.todos(*todos.items())
            self.done[title] = True

    def plan(self, session, todos):
        """A step that only resembles a task is finished, and an unfinished one is dropped."""
        scratch, dropped = f"Inspect {next(self.names)}", self.pick()
        todos.update({scratch: "pending", f"Plan how to {self.pick()}": "completed"})
        session.todos(*todos.items(), *([] if dropped in todos else [(dropped, "in_progress")]))
        session.todos(*todos.items())
        self.loose.add(scratch)

    def delegate(self, session, todos):
        title = next(self.names)
        session.subagent(f"a{len(self.loose)}").send(
            "SubagentStop", last_assistant_message=f"All good.\n\nFollow-ups:\n- {title}\n")
        self.loose.add(title)

    def promote(self, session, todos):
        items = [item for item in self.project.json("task", "inbox")["inbox"]
                 if item["title"] not in todos]
        for item in items[:1]:
            self.project.run("task", "promote", item["id"])
            self.loose.remove(item["title"])
            self.done[item["title"]] = False

    def compact(self, session, todos):
        assert f"{Counter(self.done.values())[False]} unfinished" in session.compact().context

    def edit_by_hand(self, session, todos):
        lines = self.lines()
        self.random.shuffle(lines)
        old, flipped, new = self.pick(), self.pick(), next(self.names)
        if True in self.done.values() and self.random.random() < 0.5:
            flipped = self.pick(done=True)
        self.done[flipped] = not self.done[flipped]
        box = "x" if self.done[flipped] else " "
        lines = [f"- [{box}] {flipped}" if line[6:] == flipped else line for line in lines]
        if old in self.ids and old not in todos and len(old.split()) == 3:
            lines = [f"{line} properly" if line[6:] == old else line for line in lines]
            self.done[f"{old} properly"] = self.done.pop(old)
            self.ids[f"{old} properly"] = self.ids.pop(old)
        self.write([*lines, f"- [ ] {new}"])
        self.done[new] = False

    def play(self, number):
        session = self.project.session(f"session-{number}")
        session.start()
        todos = {}
        actions = [self.speak, self.tick_by_command, self.finish_todo, self.plan, self.delegate,
                   self.promote, self.compact, self.edit_by_hand]
        for action in self.random.sample(actions, 5):
            action(session, todos)
        if self.random.random() < 0.7:
            session.end()
        else:
            self.interrupt("hook", payload=session.payload("SessionEnd"))


@pytest.mark.parametrize("seed", range(int(os.environ.get("HOLDFAST_SEEDS", 1))))
def test_no_task_is_lost_duplicated_or_wrongly_closed(project, seed):
    simulation = Simulation(project, seed)
    for number in range(50):
        simulation.play(number)
    project.session("last").start()
    project.run("task", "add", "Last one")

    expected = [f"- [{'x' if done else ' '}] {title}" for title, done in simulation.done.items()]
    assert sorted(simulation.lines()) == sorted([*expected, "- [ ] Last one"])
    assert sorted(i["title"] for i in project.json("task", "inbox")["inbox"]) == \
        sorted(simulation.loose)
    assert simulation.ids.items() <= {t["title"]: t["id"] for t in simulation.tasks()}.items()
    assert sorted(os.listdir(project.root)) == [".git", "TASKS.md"]
    assert simulation.kills > 0
