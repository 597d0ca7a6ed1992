"""A full index on two cores against a bare parse on one, at 89,000 lines and ten times that."""

import os
import statistics
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from corpora import copy_files, standard_library
from workbench import BIN, Workbench, report_timing, workbench

LINES = 89_000
RUNS = 3


def sample() -> list[tuple[Path, Path]]:
    files = []
    lines = 0
    for file, relative in standard_library():
        if lines < LINES and relative.parts[0] != "encodings":
            files.append((file, relative))
            lines += file.read_bytes().count(b"\n")
    return files


def seconds(bench: Workbench, command: Sequence[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=bench.root, env=bench.env, check=True, capture_output=True)
    return time.perf_counter() - start


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


def measure(copies: int) -> float:
    with workbench() as bench:
        for copy in range(copies):
            copy_files(sample(), bench.root / f"copy{copy}")
        paths = [file.relative_to(bench.root) for file in bench.root.rglob("*.py")]
        lines = bench.json("index")["lines"]
        runs = [(seconds(bench, [BIN.parent / "bare_parse", *paths]),
                 seconds(bench, [BIN, "index", "--rebuild"])) for _ in range(RUNS)]
        bare, full = (statistics.median(times) for times in zip(*runs))
        peak_mb = bench.time(["index", "--rebuild"], [""]).peak_mb
        print(f"  {lines:,} lines: index {full:.2f} s, bare parse {bare:.2f} s, {full / bare:.2f}x "
              f"(target 1.5x: {verdict(full <= 1.5 * bare)}); "
              f"{peak_mb:.0f} MB (target 300: {verdict(peak_mb < 300)})", flush=True)
        report_timing("index with nothing changed", bench.time(["index"], [""] * 10))
        report_timing("code callers", bench.time(["code", "callers", "get_event_loop"], [""] * 10))
        return float(full)


if __name__ == "__main__":
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    print("Code index, on files of the Python standard library")
    small = measure(1)
    print(f"  ten times the size takes {measure(10) / small:.1f} times as long")
