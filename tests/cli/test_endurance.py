"""kill -9 loses no acknowledged write, and the MCP server does not grow. `make soak` runs these at
their full counts."""

import json
import random
import signal
import sqlite3
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from faults import (assert_sound, at_each_point, count, import_notes, needs_injection, note_rows,
                    query, stored)
from harness import BIN, REPOSITORY

WRITERS = 16


def test_kills_among_sixteen_writers(project):
    project.configure("[hook]\ndeadline_ms = 60000\n")
    kills, acknowledged = [], []
    has_failed = threading.Event()

    def write_once(writer, name, patience):
        payload = project.session(f"writer-{writer}").payload("UserPromptSubmit", prompt=name)
        args = ["hook"] if writer % 2 else ["remember", f"Remember {name}", "--topic", name]
        with subprocess.Popen([BIN, *args], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                              cwd=project.root, env=project.env) as process:
            process.stdin.write(json.dumps(payload).encode() if writer % 2 else b"")
            process.stdin.close()
            time.sleep(patience)
            process.kill()
        return process.returncode

    def write(writer):
        dice = random.Random(writer)
        span = 0.02  # Follows the machine's speed, so that about half of the writes are killed.
        for n in range(10 ** 6):
            if has_failed.is_set() or min(len(kills), len(acknowledged)) >= count(40, 1000):
                return
            name = f"w{writer}n{n}x"
            status = write_once(writer, name, dice.uniform(0, span))
            if status not in (0, -signal.SIGKILL):
                has_failed.set()
            (kills if status else acknowledged).append(name)
            span *= 1.3 if status else 0.77

    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(write, range(WRITERS)))
    assert not has_failed.is_set()
    project.run("sessions")
    assert_sound(project)
    found = stored(project, "SELECT substr(text, 10) FROM memory UNION ALL "
                            "SELECT subject FROM event WHERE kind = 'prompt'")
    assert set(acknowledged) <= set(found) and len(found) == len(set(found))


@needs_injection
def test_kills_during_a_migration(project):
    project.store.mkdir()
    migrations = sorted((REPOSITORY / "sql").glob("*.sql"))
    with closing(sqlite3.connect(project.store / "holdfast.db")) as old:
        old.executescript("PRAGMA journal_mode = WAL;" + migrations[0].read_text() +
                          "INSERT INTO meta VALUES ('kept', 'yes'); PRAGMA user_version = 1")
    for _ in at_each_point(project, "kill", "list"):
        project.run("list")
        assert_sound(project)
        assert stored(project, "PRAGMA user_version") == [len(migrations)]
        for file in ("holdfast.db", "holdfast.db.schema-1.bak"):
            assert query(project.store / file, "SELECT value FROM meta WHERE key = 'kept'") == \
                ["yes"]


@needs_injection
def test_kills_during_upkeep(project, session):
    project.env["HOLDFAST_NOW"] = "2026-03-09"
    import_notes(project, range(50))
    expiring = project.json("remember", "The build is red today.", "--kind", "note")["id"]
    project.env["HOLDFAST_NOW"] = "2028-03-09"
    start = json.dumps(session.payload("SessionStart", source="startup"))
    for _ in at_each_point(project, "kill", "hook", input=start):
        session.start()
        assert_sound(project)
        assert stored(project, "SELECT id FROM memory WHERE valid_to NOT NULL") == [expiring]
        backups = project.json("backup", "--list")["backups"]
        assert backups and all(query(file, "SELECT count(*) FROM memory") == [51]
                               for file in backups)


@needs_injection
def test_kills_during_an_import(project):
    import_notes(project, range(20))
    for _ in at_each_point(project, "kill", "import", "-", "--from", "jsonl",
                           input=note_rows(range(20, 300))):
        assert_sound(project)
        assert len(stored(project, "SELECT text FROM memory")) >= 20
        import_notes(project, range(20, 300))
        texts = stored(project, "SELECT text FROM memory")
        assert len(texts) == len(set(texts)) == 300


@needs_injection
@pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="needs Linux's /proc")
def test_the_mcp_server_stays_flat(project):
    """Only in the static build: a sanitizer holds on to freed memory."""
    project.write("TASKS.md", "- [ ] Rename the ledger\n")
    calls = [("remember", lambda n: {"text": f"Service n{n % 50}x keeps its queue on disk."}),
             ("recall", lambda n: {"query": f"queue of n{n % 50}x"}),
             ("task", lambda n: {"action": "list"}), ("rule", lambda n: {"action": "list"}),
             ("brief", lambda n: {}), ("recall", lambda n: {"query": n}), ("absent", lambda n: {})]
    with subprocess.Popen([BIN, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True,
                          cwd=project.root, env=project.env, bufsize=1) as server:
        def footprint_after(total):
            for n in range(total):
                name, arguments = calls[n % len(calls)]
                print(json.dumps({"jsonrpc": "2.0", "id": n, "method": "tools/call", "params": {
                    "name": name, "arguments": arguments(n)}}), file=server.stdin)
                reply = json.loads(server.stdout.readline())
                assert n % len(calls) >= 5 or not reply["result"]["isError"], reply
            status = Path(f"/proc/{server.pid}/status").read_text()
            return (int(status.split("RssAnon:")[1].split()[0]),
                    len(list(Path(f"/proc/{server.pid}/fd").iterdir())))

        warm_kb, warm_files = footprint_after(count(840, 14_000))
        kb, files = footprint_after(count(280, 100_000))
        server.stdin.close()
    print(f"heap: {warm_kb} kB when warm, {kb} kB at the end")
    assert kb - warm_kb < 256 and files == warm_files
