"""What the benchmarks and evaluations share: a throw-away project, timing and reporting."""

import json
import os
import statistics
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[1]
BIN = Path(os.environ.get("HOLDFAST_BIN", REPOSITORY / "build" / "holdfast"))
Json = dict[str, Any]


@dataclass
class Timing:
    median_ms: float
    p99_ms: float
    empty_ms: float
    peak_mb: float

    @property
    def ratio(self) -> float:
        return self.median_ms / self.empty_ms


class Workbench:
    """A git repository with a home of its own."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.root = folder / "project"
        self.root.mkdir()
        self.env = {"PATH": os.environ["PATH"], "HOME": str(folder),
                    "HOLDFAST_HOME": str(folder / "holdfast")}
        self.git("init", "-q", "-b", "main")

    def git(self, *args: str) -> None:
        subprocess.run(["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com",
                        *args], cwd=self.root, env=self.env, check=True)

    def configure(self, text: str) -> None:
        """Adds to the user's config."""
        (self.folder / "holdfast").mkdir(exist_ok=True)
        with (self.folder / "holdfast" / "config.ini").open("a") as config:
            config.write(text)

    def run(self, *args: str, input: str = "") -> str:
        return subprocess.run([str(BIN), *args], input=input, cwd=self.root, env=self.env,
                              check=True, stdout=subprocess.PIPE, text=True).stdout

    def json(self, *args: str) -> Json:
        result: Json = json.loads(self.run(*args, "--json"))
        return result

    def payload(self, event: str, session: str = "bench", **fields: Any) -> str:
        return json.dumps({"session_id": session, "cwd": str(self.root),
                           "hook_event_name": event, **fields})

    def hook(self, event: str, session: str = "bench", **fields: Any) -> Json:
        output = self.run("hook", input=self.payload(event, session, **fields))
        answer: Json = json.loads(output) if output.startswith("{") else {}
        return answer

    def time(self, args: Sequence[str], inputs: Sequence[str],
             program: str = BIN.name) -> Timing:
        """Runs the program once for each input, alternating with an empty process."""
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            files = [Path(folder, str(i)) for i in range(len(inputs))]
            for file, text in zip(files, inputs):
                file.write_text(text)
            command = [BIN.parent / "stopwatch", *files, "--", BIN.parent / program, *args]
            output = subprocess.run([str(word) for word in command], cwd=self.root, env=self.env,
                                    check=True, stdout=subprocess.PIPE, text=True).stdout
        runs = [[int(field) for field in line.split()] for line in output.splitlines()]
        times = sorted(run[0] / 1000 for run in runs)
        return Timing(statistics.median(times), times[len(times) * 99 // 100],
                      statistics.median(run[1] / 1000 for run in runs),
                      max(run[2] for run in runs) / 1024)


@contextmanager
def workbench() -> Iterator[Workbench]:
    with tempfile.TemporaryDirectory(prefix="holdfast-bench-") as folder:
        yield Workbench(Path(folder).resolve())


def report_timing(name: str, timing: Timing, target_ratio: float | None = None) -> None:
    verdict = ""
    if target_ratio is not None:
        outcome = "met" if timing.ratio <= target_ratio else "MISSED"
        verdict = f"  target {target_ratio:g}x: {outcome}"
    print(f"  {name:<46} {timing.median_ms:7.2f} ms  p99 {timing.p99_ms:7.2f}  "
          f"{timing.ratio:5.1f}x of {timing.empty_ms:.2f}  {timing.peak_mb:5.1f} MB{verdict}",
          flush=True)


def read_jsonl(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text().split("\n") if line.strip()]
