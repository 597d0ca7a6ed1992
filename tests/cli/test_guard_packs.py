"""Every guard against the examples in its own pack. Each is text in a payload, and is never run."""

import json
import random
import re
import string

import pytest

from harness import REPOSITORY, Project


def read_guards():
    for pack in sorted((REPOSITORY / "packs" / "guards").glob("*.pack")):
        for name, body in re.findall(r"^\[(.+)\]\n((?:.+\n)+)", pack.read_text(), re.M):
            yield f"{pack.stem}/{name}", [line.split(" = ", 1) for line in body.splitlines()]


GUARDS = dict(read_guards())


def values(guard, key):
    return [value for name, value in GUARDS[guard] if name == key]


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs")
    project = Project(folder / "project", folder / "home")
    project.run("init")
    project.configure("[guards]\nprivate_network = true\n")
    return project.session()


def judge(session, example):
    token = "ghp_" + "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=36))
    example = example.replace("<TOKEN>", token)
    if not example.startswith("@"):
        return session.try_bash(example.replace("\\n", "\n"))
    tool, arguments = example[1:].split(" ", 1)
    return session.before(tool, **json.loads(arguments))


@pytest.mark.parametrize("guard", GUARDS)
def test_examples(guarded, guard):
    assert values(guard, "stop") and values(guard, "pass")
    wrong = []
    for example in values(guard, "stop"):
        answer = judge(guarded, example)
        if f"guard {guard} " not in answer.reason or [answer.decision] != values(guard, "verdict"):
            wrong.append(f"not stopped: {example} {answer.reason[:60]}")
    for example in values(guard, "pass"):
        if reason := judge(guarded, example).reason:
            wrong.append(f"stopped: {example} {reason[:60]}")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("guard", GUARDS)
def test_form(guard):
    """The program stops reading a guard's conditions at the first line that is none."""
    is_condition = [key in ("run", "tool", "on") for key, _ in GUARDS[guard]]
    assert is_condition[0] and is_condition == sorted(is_condition, reverse=True)
    assert all(len(values(guard, key)) == 1 for key in ("verdict", "why", "instead"))
    for line in values(guard, "run"):
        if " {" in line:
            assert isinstance(json.loads(line[line.index(" {"):]), dict)


def test_mangled_examples_cause_no_fault(guarded):
    """The session fails on any word on stderr, which is where a crashed hook reports."""
    chance = random.Random(3)
    words = [example.split(" ") for guard in GUARDS for example in values(guard, "stop")]
    noise = ["", "''", "'", "$(", ")", "|", "--", "-", "[", "%", "://", "\\", "é", "{}", "~", "\n"]
    stopped = 0
    for _ in range(300):
        mangled = [chance.choice([word] * 6 + [word[:len(word) // 2], chance.choice(noise)])
                   for word in chance.choice(words)]
        stopped += guarded.try_bash(" ".join(mangled)).stopped
    assert 0 < stopped < 300
