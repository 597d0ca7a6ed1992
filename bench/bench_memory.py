"""Times `remember` on readable statements, the startup brief and upkeep at 100,000 memories."""

import json
import random
import time

from workbench import Workbench, report_timing, workbench

MEMORIES = 100_000
RUNS = 50
TARGET_RATIO = 15
THINGS = "server worker cache queue gateway importer scheduler database test build".split()
FORMS = ("The {name} {thing} runs on port {number}.",
         "The {name} {thing} times out after {number} seconds.",
         "We use Redis for the {name} {thing}, because it needs {number} writes per second.",
         "Logs of the {name} {thing} are kept for {number} days.")


def statements(count: int, seed: int) -> list[str]:
    choose = random.Random(seed)
    syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
    return [choose.choice(FORMS).format(name="".join(choose.choices(syllables, k=3)),
                                        thing=choose.choice(THINGS), number=choose.randint(2, 9999))
            for _ in range(count)]


def measure(bench: Workbench) -> None:
    rows = "".join(json.dumps({"text": text, "asserted_by": "agent"}) + "\n"
                   for text in statements(MEMORIES, 1))
    bench.run("import", "-", "--trust", input=rows)
    print(f"Memory at {MEMORIES:,} memories")
    report_timing("remember, a statement like many others",
                  bench.time(["remember", "-"], statements(RUNS, 2)), TARGET_RATIO)
    prompts = [bench.payload("UserPromptSubmit", prompt=f"Remember that {text}")
               for text in statements(RUNS, 3)]
    report_timing("prompt hook that captures a statement", bench.time(["hook"], prompts),
                  TARGET_RATIO)
    starts = [bench.payload("SessionStart", f"start {i}", source="startup") for i in range(RUNS)]
    report_timing("session start with the day's upkeep", bench.time(["hook"], starts[:1]))
    for _ in range(600):  # The backup runs in the background.
        if bench.json("backup", "--list")["backups"]:
            break
        time.sleep(0.1)
    report_timing("session start", bench.time(["hook"], starts[1:]), TARGET_RATIO)


if __name__ == "__main__":
    with workbench() as fresh:
        measure(fresh)
