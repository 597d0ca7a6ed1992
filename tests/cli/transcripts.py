"""Writes transcripts in Claude Code's form."""

import itertools
import json

IDS = itertools.count(1)


def answer(input=0, output=0, read=0, write=0, hour=0, model="claude-sonnet-4-5", id=None,
           at="2026-03-09T12:00:00Z", tools=(), usage=None, **fields):
    """One line. `hour` is the part of `write` that is cached for an hour."""
    id = id or f"msg_{next(IDS)}"
    content = [{"type": "tool_use", "id": f"{id}_{name}_{n}", "name": name, "input": {}}
               for n, name in enumerate(tools)] or [{"type": "text", "text": "Private words."}]
    counts = {"input_tokens": input, "output_tokens": output, "cache_read_input_tokens": read,
              "cache_creation_input_tokens": write,
              "cache_creation": {"ephemeral_1h_input_tokens": hour,
                                 "ephemeral_5m_input_tokens": write - hour}, **(usage or {})}
    message = {"id": id, "role": "assistant", "model": model, "usage": counts, "content": content}
    return json.dumps({"type": "assistant", "message": message, "requestId": f"req_{id}",
                       "timestamp": at, "cwd": "/srv/shop", **fields}) + "\n"


def folder(project):
    return project.home / ".claude" / "projects"


def append(project, *lines, name="shop/one.jsonl"):
    path = folder(project) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as file:
        file.write(b"".join(line if isinstance(line, bytes) else line.encode() for line in lines))
    return path
