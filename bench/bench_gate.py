"""The gate against an empty process, for an agent that has read 30 files of 8 KB."""

import time
from typing import Any

from workbench import Workbench, report_timing, workbench

RUNS = 200
FILES = 30
FUNCTIONS = 60


def module(number: int) -> str:
    functions = (f"def step_{number}_{i}(order, rate):\n    total = order.cents * rate + {i}\n"
                 f"    if total > order.limit:\n        return order.limit\n    return total\n"
                 for i in range(FUNCTIONS))
    return "\n\n".join(functions)


def read(bench: Workbench, name: str) -> dict[str, Any]:
    return {"tool_name": "Read", "tool_input": {"file_path": str(bench.root / name)}}


def edit(bench: Workbench, new: str) -> str:
    return bench.payload("PreToolUse", tool_name="Edit", tool_input={
        "file_path": str(bench.root / "module0.py"), "old_string": "rate + 7\n",
        "new_string": f"{new}\n"})


def measure(bench: Workbench, name: str, target: float | None, payloads: list[str]) -> None:
    time.sleep(0.1)  # A file that was written just now is read again, not trusted by its times.
    report_timing(name, bench.time(["hook"], payloads), target)


def main() -> None:
    print("The gate")
    with workbench() as bench:
        for number in range(FILES):
            (bench.root / f"module{number}.py").write_text(module(number))
            bench.hook("PostToolUse", **read(bench, f"module{number}.py"))
        for number in range(RUNS):
            (bench.root / f"fresh{number}.py").write_text(module(FILES + number))
        measure(bench, "PostToolUse Read, a file not seen before", 3, [
            bench.payload("PostToolUse", f"s{number}", **read(bench, f"fresh{number}.py"))
            for number in range(RUNS)])
        for event in ("PreToolUse", "PostToolUse"):
            measure(bench, f"{event} Bash, may change any file", 3, [
                bench.payload(event, tool_name="Bash", tool_input={"command": "make"})] * RUNS)
        measure(bench, "PreToolUse Edit, no file changed", 4, [edit(bench, "rate + 8")] * RUNS)
        measure(bench, "PreToolUse Edit, calls a name new to the file", None,
                [edit(bench, "divmod(rate, 8)")] * RUNS)
        for changed in range(1, 4):
            file = bench.root / f"module{changed}.py"
            file.write_text(file.read_text().replace("rate + 9\n", "rate - 9\n"))
            measure(bench, f"PreToolUse Edit, {changed} changed, a parse each", None,
                    [edit(bench, "rate + 8")] * RUNS)


if __name__ == "__main__":
    main()
