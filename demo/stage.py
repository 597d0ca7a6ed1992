"""What a scene plays on: a throw-away repository, the real binary, and a way to tell the story."""

import json
import os
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

DEMO = Path(__file__).resolve().parent
BIN = os.environ.get("HOLDFAST_BIN", str(DEMO.parent / "build" / "holdfast"))
WIDTH = 100
Json = dict[str, Any]


class SceneFailed(Exception):
    """The scene did not show what it says."""


def styled(text: str, code: int) -> str:
    plain = not sys.stdout.isatty() or "NO_COLOR" in os.environ
    return text if plain else f"\033[{code}m{text}\033[0m"


class Stage:
    def __init__(self, folder: Path) -> None:
        self.root = folder / "project"
        self.root.mkdir()
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
        self.git("init", "-q", "-b", "main")
        self.run("init")

    def execute(self, command: list[str], input: str = "", status: int = 0) -> str:
        process = subprocess.run(command, input=input, cwd=self.root, env=self.env,
                                 capture_output=True, encoding="utf-8")
        if process.returncode != status:
            raise SceneFailed(f"{shlex.join(command)} failed: {process.stderr}")
        return process.stdout

    def git(self, *args: str) -> None:
        self.execute(["git", "-c", "user.name=Demo", "-c", "user.email=demo@example.com", *args])

    def write(self, path: str, content: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(content)

    def commit(self, files: dict[str, str]) -> None:
        for path, content in files.items():
            self.write(path, content)
        self.git("add", "-A")
        self.git("commit", "-q", "-m", "Start")

    def run(self, *args: str, input: str = "", status: int = 0) -> str:
        """Runs holdfast without showing it."""
        return self.execute([BIN, *args], input, status)

    def command(self, *args: str, status: int = 0) -> str:
        """Runs holdfast, and shows the command and its output."""
        output = self.run(*args, status=status)
        print(f"  $ holdfast {shlex.join(args)}")
        self.quote(output)
        return output

    def hook(self, event: str, session: str = "demo", **fields: Any) -> Json:
        """Sends Claude Code's payload; returns the `hookSpecificOutput` of the answer."""
        return self.send({"hook_event_name": event, "session_id": session, "cwd": str(self.root),
                          **fields})

    def send(self, payload: Json) -> Json:
        output = self.run("hook", input=json.dumps(payload))
        answer: Json = json.loads(output) if output.startswith("{") else {}
        return dict(answer.get("hookSpecificOutput", {}))

    def load_recording(self, name: str) -> list[Json]:
        """Commits the recording's files, and returns its payloads."""
        text = (DEMO / "recordings" / f"{name}.jsonl").read_text()
        text = text.replace("/project", json.dumps(str(self.root))[1:-1])
        head, *payloads = map(json.loads, text.splitlines())
        self.commit(head["files"])
        return payloads

    def replay(self, payload: Json) -> Json:
        """Sends a recorded payload, after making the edit that it reports. No command is run."""
        if payload["hook_event_name"] == "PostToolUse" and payload["tool_name"] == "Edit":
            edit = payload["tool_input"]
            file = Path(edit["file_path"])
            file.write_text(file.read_text().replace(edit["old_string"], edit["new_string"], 1))
        return self.send(payload)

    def say(self, text: str) -> None:
        print(f"\n{textwrap.fill(text, WIDTH)}\n")

    def line(self, speaker: str, text: str) -> None:
        print(textwrap.fill(text.replace(f"{self.root}/", ""), WIDTH,
                            initial_indent=f"  {speaker:<7}", subsequent_indent=" " * 9))

    def quote(self, text: str) -> None:
        for line in text.splitlines():
            print(styled(textwrap.fill(line, WIDTH, initial_indent="  | ",
                                       subsequent_indent="  |   "), 36))

    def expect(self, holds: object, claim: str) -> None:
        """Fails the scene unless `holds` is true."""
        if not holds:
            raise SceneFailed(f"expected that {claim}")
