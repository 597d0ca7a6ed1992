"""Task commands and the hooks that read the backlog, with a usual backlog and a very large one."""

from workbench import Workbench, report_timing, workbench

RUNS = 40
TARGET_MS = 50


def write_backlog(bench: Workbench, count: int) -> None:
    lines = ["# Tasks"]
    for number in range(count):
        if number % 50 == 0:
            lines.append(f"\n## Area {number // 50}\n")
        indent = "  " if number % 5 else ""
        extra = " (P1, due 2027-03-09)" if number % 7 == 0 else ""
        lines.append(f"{indent}- [ ] Handle the edge case {number} in `importer.py`{extra}")
    (bench.root / "TASKS.md").write_text("\n".join(lines) + "\n")


def measure_hooks(bench: Workbench, count: int) -> None:
    def todos(status: str) -> list[str]:
        return [bench.payload("PostToolUse", tool_name="TodoWrite", tool_input={
            "todos": [{"content": f"Step {run}", "status": status}]}) for run in range(RUNS)]
    hooks = {
        "PostToolUse Bash": [bench.payload("PostToolUse", tool_name="Bash",
                                           tool_input={"command": "ls"})] * RUNS,
        "TodoWrite, a new todo": todos("pending"),
        "TodoWrite, a finished todo": todos("completed"),
        "a prompt that adds a task": [bench.payload("UserPromptSubmit", session=f"s{run}",
                                                    prompt=f"Remind me to check shard {run}.")
                                      for run in range(RUNS)],
        "Stop": [bench.payload("Stop", last_assistant_message="Done.")] * RUNS,
        "SessionStart": [bench.payload("SessionStart", source="startup")] * RUNS,
    }
    for name, payloads in hooks.items():
        report_timing(f"{name}, {count:,} tasks", bench.time(["hook"], payloads))


def main() -> None:
    print("Tasks")
    for count in 130, 5000:
        with workbench() as bench:
            write_backlog(bench, count)
            assert len(bench.json("task", "list")["tasks"]) == count
            for args in ["task", "list"], ["task", "list", "--json"]:
                timing = bench.time(args, [""] * RUNS)
                report_timing(f"{' '.join(args)}, {count:,} tasks", timing)
                if count == 5000:
                    print(f"    target {TARGET_MS} ms: "
                          f"{'met' if timing.median_ms <= TARGET_MS else 'MISSED'}")
            measure_hooks(bench, count)


if __name__ == "__main__":
    main()
