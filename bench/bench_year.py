"""A heavy user's store after a year, and one of ten times that size: every hook and the main
operations, beside a minimal SQLite program and the npm package server-memory."""

import json
import sqlite3
import statistics
import subprocess
import time
from collections.abc import Callable
from contextlib import closing

from bench_hooks import measure_hooks, play_session
from bench_recall import Writer
from bench_rules import rule
from workbench import BIN, REPOSITORY, Json, Timing, Workbench, report_timing, workbench

MEMORIES, EVENTS, RULES, CODE_LINES = 10_000, 100_000, 100, 100_000
EVENTS_PER_SESSION = 500
RUNS = 200
MCP_CALLS = 20
SERVER_MEMORY = (REPOSITORY / "tests/clients/node_modules/@modelcontextprotocol/server-memory"
                 / "dist/index.js")


def write_code(bench: Workbench, lines: int) -> None:
    for number in range(lines // 250):
        file = bench.root / f"package{number // 50}" / f"part{number}.py"
        file.parent.mkdir(exist_ok=True)
        file.write_text("".join(
            f"def step_{number}_{n}(order):\n    total = step_{number}_{max(n - 1, 0)}(order)\n"
            f"    order.lines.append(total)\n    return total + {n}\n\n" for n in range(50)))


def copy_history(bench: Workbench, events: int) -> None:
    """Earlier sessions are copies of the recorded one: a million hooks would take an hour."""
    with closing(sqlite3.connect(bench.root / ".git/holdfast/holdfast.db")) as store, store:
        for number in range(events // EVENTS_PER_SESSION):
            store.execute("INSERT INTO session SELECT ?, host, worktree, transcript, parent, "
                          "branch, head, turn, started_at - 1, last_at - 1, last_at - 1, "
                          "'Finished: Refunds' FROM session WHERE id = 'bench'", [f"old{number}"])
            store.execute("INSERT INTO event SELECT NULL, ?, agent, turn, at, kind, subject, "
                          "detail, status, ref, signature FROM event WHERE session = 'bench' "
                          "LIMIT ?", [f"old{number}", EVENTS_PER_SESSION])


def fill(bench: Workbench, scale: int, texts: list[str]) -> None:
    rows = [{"text": text} for text in texts] + [rule(n) for n in range(RULES * scale)]
    (bench.folder / "rows.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    bench.run("import", str(bench.folder / "rows.jsonl"))
    bench.configure("[journal]\nmax_events = 2000000\n")
    write_code(bench, CODE_LINES * scale)
    play_session(bench)
    bench.run("index")
    copy_history(bench, EVENTS * scale)
    bench.run("gc")


def time_mcp(bench: Workbench, command: list[str], calls: list[list[Json]]) -> list[float]:
    """The median milliseconds of each list of calls to one running server."""
    env = {**bench.env, "MEMORY_FILE_PATH": str(bench.folder / "peer.jsonl")}
    with subprocess.Popen(command, cwd=bench.root, env=env, text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        def ask(method: str, params: Json) -> float:
            assert server.stdin and server.stdout
            start = time.perf_counter()
            print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}),
                  file=server.stdin, flush=True)
            line = server.stdout.readline()
            elapsed = time.perf_counter() - start
            assert not json.loads(line)["result"].get("isError"), line
            return elapsed * 1000

        ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {},
                           "clientInfo": {"name": "bench", "version": "1"}})
        return [statistics.median(ask("tools/call", call) for call in kind) for kind in calls]


def compare_mcp(bench: Workbench, writer: Writer, texts: list[str]) -> None:
    if not SERVER_MEMORY.exists():
        print("  server-memory is not installed; `make test-clients` installs it")
        return
    (bench.folder / "peer.jsonl").write_text("".join(
        json.dumps({"type": "entity", "name": f"e{n}", "entityType": "note", "observations": [t]})
        + "\n" for n, t in enumerate(texts)))
    new = [writer.sentence(12) for _ in range(MCP_CALLS)]
    words = writer.words[1000:1000 + MCP_CALLS]

    def calls(name: str, values: list[str], arguments: Callable[[str], Json]) -> list[Json]:
        return [{"name": name, "arguments": arguments(value)} for value in values]

    ours = time_mcp(bench, [str(BIN), "mcp"], [calls("remember", new, lambda t: {"text": t}),
                                               calls("recall", words, lambda w: {"query": w})])
    theirs = time_mcp(bench, ["node", str(SERVER_MEMORY)], [
        calls("add_observations", new,
              lambda t: {"observations": [{"entityName": "e1", "contents": [t]}]}),
        calls("search_nodes", words, lambda w: {"query": w})])
    for name, our_ms, their_ms in zip(("write", "search"), ours, theirs):
        print(f"  MCP {name:<42} {our_ms:7.2f} ms  server-memory {their_ms:.0f} ms: "
              f"{their_ms / our_ms:.0f} times as long")


def measure(scale: int) -> dict[str, Timing]:
    print(f"{MEMORIES * scale:,} memories, {EVENTS * scale:,} events, {RULES * scale:,} rules, "
          f"{CODE_LINES * scale:,} lines of code")
    writer = Writer()
    texts = [writer.sentence(12) for _ in range(MEMORIES * scale)]
    with workbench() as bench:
        fill(bench, scale, texts)
        report_timing("a minimal open, read and commit", bench.time(
            [str(bench.folder / "minimal.db")], [bench.payload("Stop")] * RUNS, "minimal_store"))
        timings = measure_hooks(bench, tool_target=2.5, brief_target=10)
        for command, count in (("remember", 12), ("recall", 4)):
            inputs = [writer.sentence(count) for _ in range(RUNS // 4)]
            report_timing(command, bench.time([command, "-"], inputs))
        report_timing("code callers", bench.time(["code", "callers", "step_7_7"], [""] * 20))
        compare_mcp(bench, writer, texts)
    return timings


def main() -> None:
    usual, large = measure(1), measure(10)
    growth, name = max((large[name].ratio / timing.ratio - 1, name)
                       for name, timing in usual.items() if "ToolUse" in name)
    print(f"  the tool hook that slows most: {name}, by {growth:.0%} (target 20%)")


if __name__ == "__main__":
    main()
