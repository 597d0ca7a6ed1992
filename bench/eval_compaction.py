"""What comes back after each of five compactions, beside keeping the last 1,500 tokens."""

import os
import random
from collections import Counter

from compaction_sessions import Item, Session
from workbench import workbench

SESSIONS = 20
COMPACTIONS = 5
TURNS = 16
BUDGET_CHARS = 1500 * 4


def is_presented(item: Item, text: str) -> bool:
    """The sentence that lifts a constraint names it without presenting it."""
    lines = [line for line in text.split("\n") if item.word in line]
    if item.kind == "constraint" and not item.is_live:
        lines = [line for line in lines if str(item.ending) not in line]
    return bool(lines)


def score(items: list[Item], text: str, counts: Counter[str], show_faults: bool) -> None:
    for item in items:
        state = "live" if item.is_live else "dead"
        found = is_presented(item, text)
        for name in (state, f"{state} {item.kind}"):
            counts[name] += 1
            counts[f"{name} found"] += found
        if show_faults and found != item.is_live:
            print(item, [line for line in text.split("\n") if item.word in line])


def report(name: str, counts: Counter[str]) -> None:
    kinds = ", ".join(f"{kind}s {counts[f'live {kind} found']}/{counts[f'live {kind}']}"
                      for kind in ("goal", "constraint", "failure", "task"))
    print(f"  {name:<18} live {counts['live found'] / counts['live']:6.1%} ({kinds}); "
          f"dead {counts['dead found']}/{counts['dead']}")


def main() -> None:
    ours: Counter[str] = Counter()
    baseline: Counter[str] = Counter()
    for seed in range(SESSIONS):
        session = Session(random.Random(seed))
        transcript = ""
        with workbench() as bench:
            for _ in range(COMPACTIONS):
                for event in session.stretch(TURNS):
                    bench.hook(event.name, **event.fields)
                    transcript += event.text + "\n"
                bench.hook("PreCompact", trigger="auto")
                answer = bench.hook("SessionStart", source="compact")
                brief = answer["hookSpecificOutput"]["additionalContext"]
                score(session.items, brief[:BUDGET_CHARS], ours, "VERBOSE" in os.environ)
                score(session.items, transcript[-BUDGET_CHARS:], baseline, False)
    print(f"Compaction: {SESSIONS} sessions, {COMPACTIONS} compactions each; "
          "target 95% of the live items and no dead one")
    report("holdfast", ours)
    report("last 1,500 tokens", baseline)


if __name__ == "__main__":
    main()
