"""Each hook against an empty process, in a session that has run for 60 turns."""

from typing import Any

from workbench import Workbench, report_timing, workbench

RUNS = 300
OUTPUT = "tests/test_cart.py ........\n" * 40
FAILURE = f"Exit code 1\n{OUTPUT}E   AssertionError: 9.99 != 10.00\n1 failed, 319 passed"


def bash(command: str) -> dict[str, Any]:
    return {"tool_name": "Bash", "tool_input": {"command": command}}


def edit(bench: Workbench, number: int) -> dict[str, Any]:
    return {"tool_name": "Edit",
            "tool_input": {"file_path": str(bench.root / f"module{number % 20}.py"),
                           "old_string": "return 1", "new_string": f"return {number}"}}


def play_session(bench: Workbench) -> None:
    for number in range(20):
        (bench.root / f"module{number}.py").write_text("def total():\n    return 1\n")
    bench.git("add", "-A")
    bench.git("commit", "-q", "-m", "Start")
    bench.hook("UserPromptSubmit", prompt="Add refunds. The API must stay backward compatible.")
    for turn in range(60):
        bench.hook("UserPromptSubmit", prompt=f"Look at handler {turn} and tidy up its logging.")
        for step in range(4):
            bench.hook("PostToolUse", **edit(bench, turn + step))
            bench.hook("PostToolUse", **bash(f"grep -rn handler{step} ."))
        bench.hook("PostToolUseFailure", error=FAILURE, **bash("pytest -q"))
        bench.hook("Stop", last_assistant_message=f"Handler {turn} now logs once a request. " * 8)


def measure(bench: Workbench, name: str, target: float | None, event: str, **fields: Any) -> None:
    report_timing(name, bench.time(["hook"], [bench.payload(event, **fields)] * RUNS), target)


def main() -> None:
    print("Hooks")
    with workbench() as bench:
        play_session(bench)
        measure(bench, "SessionStart after compaction, with git", None, "SessionStart",
                source="compact")
        (bench.folder / "holdfast" / "config.ini").write_text("[brief]\ngit = false\n")
        measure(bench, "SessionStart after compaction", 15, "SessionStart", source="compact")
        measure(bench, "SessionStart, new", 15, "SessionStart", session="new", source="startup")
        measure(bench, "SubagentStart", 15, "SubagentStart", agent_id="a1", agent_type="Explore")
        measure(bench, "PreCompact", 15, "PreCompact", trigger="auto")
        measure(bench, "PostCompact", None, "PostCompact", compact_summary="Refunds. " * 500)
        measure(bench, "SessionEnd", None, "SessionEnd")
        measure(bench, "Stop", None, "Stop", last_assistant_message="The handler is tidy.")
        measure(bench, "SubagentStop", None, "SubagentStop", agent_id="a1", agent_type="Explore",
                last_assistant_message="Only checkout.py calls it.")
        measure(bench, "UserPromptSubmit", 15, "UserPromptSubmit", prompt="Now tidy the router.")
        read = {"tool_name": "Read", "tool_input": {"file_path": str(bench.root / "module1.py")}}
        measure(bench, "PreToolUse Read", 3, "PreToolUse", **read)
        measure(bench, "PostToolUse Read", 3, "PostToolUse", **read)
        measure(bench, "PreToolUse Bash", 3, "PreToolUse", **bash("git status && pytest -q"))
        measure(bench, "PostToolUse Bash", 3, "PostToolUse", tool_response={"stdout": OUTPUT},
                **bash("pytest -q"))
        measure(bench, "PostToolUseFailure Bash", 3, "PostToolUseFailure", error=FAILURE,
                **bash("pytest -q"))
        measure(bench, "PreToolUse Edit", 3, "PreToolUse", **edit(bench, 1))
        measure(bench, "PostToolUse Edit", 3, "PostToolUse", **edit(bench, 1))


if __name__ == "__main__":
    main()
