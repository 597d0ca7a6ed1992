"""The status line in a busy project, and `usage` on a large folder of transcripts."""

import json
import time
from pathlib import Path

from workbench import Workbench, report_timing, workbench

RUNS = 300
TARGET_RATIO = 3
TASKS = 200
SESSIONS = 100
ANSWERS = 500


def status(bench: Workbench, percent: int) -> str:
    return json.dumps({"session_id": "bench", "cwd": str(bench.root),
                       "model": {"id": "claude-opus-5", "display_name": "Opus 5"},
                       "effort": {"level": "high"},
                       "context_window": {"used_percentage": percent}})


def measure_statusline(bench: Workbench) -> None:
    lines = [f"- [ ] Handle edge case {number}\n" for number in range(TASKS)]
    (bench.root / "TASKS.md").write_text("".join(lines) + "- [~] Tune the importer\n")
    bench.hook("SessionStart", source="startup")
    for number in range(RUNS):
        bench.hook("PostToolUse", tool_name="Bash", tool_input={"command": f"ls dir{number}"})
    assert "Tune the importer" in bench.run("statusline", input=status(bench, 40))
    cases = {"the same reading": [status(bench, 40)] * RUNS,
             "a new reading each time": [status(bench, run % 100) for run in range(RUNS)]}
    for name, inputs in cases.items():
        report_timing(f"statusline, {name}", bench.time(["statusline"], inputs), TARGET_RATIO)


def exchange(key: str) -> str:
    """An answer of two blocks, and the tool's result."""
    usage = {"input_tokens": 5, "output_tokens": 300, "cache_read_input_tokens": 80000}
    blocks = [{"type": "text", "text": "Looking at it. " * 30},
              {"type": "tool_use", "id": f"toolu_{key}", "name": "Read", "input": {}}]
    records = [{"type": "assistant", "timestamp": "2026-03-09T12:00:00Z", "requestId": key,
                "message": {"id": key, "model": "claude-opus-5", "usage": usage,
                            "content": [block]}} for block in blocks]
    records.append({"type": "user", "message": {"content": "A line of a file.\n" * 250}})
    return "".join(json.dumps(record) + "\n" for record in records)


def time_usage(bench: Workbench, name: str, folder: Path, requests: int) -> None:
    started = time.perf_counter()
    result = bench.json("usage", "--transcripts", str(folder))
    elapsed_ms = (time.perf_counter() - started) * 1000
    assert result["requests"] == requests
    print(f"  {name:<46} {elapsed_ms:7.0f} ms  {result['bytes_read'] / 1e6:.1f} MB read")


def measure_usage(bench: Workbench) -> None:
    folder = bench.folder / "transcripts"
    folder.mkdir()
    for session in range(SESSIONS):
        text = "".join(exchange(f"{session}-{number}") for number in range(ANSWERS))
        (folder / f"{session}.jsonl").write_text(text)
    requests = SESSIONS * ANSWERS
    time_usage(bench, f"usage, {requests:,} requests, at first", folder, requests)
    with (folder / "0.jsonl").open("a") as file:
        file.write(exchange("new"))
    time_usage(bench, "usage, after one more request", folder, requests + 1)


def main() -> None:
    print("Status line and usage")
    with workbench() as bench:
        measure_statusline(bench)
        measure_usage(bench)


if __name__ == "__main__":
    main()
