"""Times the prompt hook, `remember` and `recall` at 100,000 memories, and the injection scan."""

import itertools
import json
import random

from workbench import REPOSITORY, Workbench, report_timing, workbench

MEMORIES = 100_000
RUNS = 100
TARGET_RATIO = 15
COMMON = ("test server error file config build user request database cache deploy token queue "
          "worker retry timeout index schema release client").split()
FILLERS = "the a is in of to for with must not when on".split()


class Writer:
    """Words with Zipf's frequencies: "test" is in two memories of three."""

    def __init__(self) -> None:
        self.random = random.Random(1)
        syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
        self.words = COMMON + ["".join(self.random.choices(syllables, k=self.random.randint(2, 4)))
                               for _ in range(30_000)]
        self.weights = list(itertools.accumulate(1 / (n + 1) for n in range(len(self.words))))

    def sentence(self, length: int) -> str:
        words = self.random.choices(self.words, cum_weights=self.weights, k=length)
        words += self.random.choices(FILLERS, k=length // 2)
        self.random.shuffle(words)
        return " ".join(words) + "."

    def common_sentence(self) -> str:
        return "The " + " ".join(self.random.sample(COMMON, 8)) + "."


def time_prompts(bench: Workbench, name: str, prompts: list[str]) -> None:
    payloads = [bench.payload("UserPromptSubmit", f"{name} {i // 10}", prompt=prompt)
                for i, prompt in enumerate(prompts)]
    report_timing(f"prompt hook, {name}", bench.time(["hook"], payloads), TARGET_RATIO)


def time_large_store(bench: Workbench) -> None:
    writer = Writer()
    rows = bench.folder / "rows.jsonl"
    rows.write_text("".join(json.dumps({"text": writer.sentence(12)}) + "\n"
                            for _ in range(MEMORIES)))
    bench.run("import", str(rows))
    print(f"Recall at {MEMORIES:,} memories")
    ordinary = [writer.sentence(8) for _ in range(RUNS)]
    common = [writer.common_sentence() for _ in range(RUNS)]
    time_prompts(bench, "ordinary words", ordinary)
    time_prompts(bench, "only common words", common)
    time_prompts(bench, "300 words", [" ".join(writer.sentence(10) for _ in range(20))
                                      for _ in range(RUNS)])
    for name, texts in (("ordinary words", ordinary), ("only common words", common)):
        report_timing(f"remember, {name}", bench.time(["remember", "-"], texts), TARGET_RATIO)
        report_timing(f"recall, {name}", bench.time(["recall", "-"], texts[:20]))


def time_injection_scan(bench: Workbench) -> None:
    print("Signs of prompt injection")
    page = "".join(file.read_text() for file in sorted((REPOSITORY / "docs").glob("*.md")))[:16_000]
    for state in ("false", "true"):
        (bench.folder / "holdfast").mkdir(exist_ok=True)
        (bench.folder / "holdfast" / "config.ini").write_text(f"[injection]\nwarn = {state}\n")
        payload = bench.payload("PostToolUse", tool_name="WebFetch", tool_response={"result": page},
                                tool_input={"url": "https://docs.example/"})
        report_timing(f"16 KB page, injection.warn = {state}",
                      bench.time(["hook"], [payload] * RUNS))


if __name__ == "__main__":
    for measure in (time_large_store, time_injection_scan):
        with workbench() as fresh:
            measure(fresh)
