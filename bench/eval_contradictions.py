"""How `remember` treats pairs of statements: contradictions, duplicates and independent facts.

Usage: eval_contradictions.py [DATA] [--misses]. The cases are model-written and model-labelled.
Each pair goes through the built program in a store of its own.
"""

import sys
from collections import Counter
from pathlib import Path

from workbench import Json, read_jsonl, workbench

OWN_CASES = Path(__file__).parent / "cases"
EXPECTED = {"contradicts": ("superseded", "conflict"), "duplicate": ("merged",),
            "independent": ("kept",)}


def outcome(case: Json) -> str:
    with workbench() as bench:
        bench.json("remember", case["a"])
        result = bench.json("remember", case["b"])
    if result["duplicate_of"]:
        return "merged"
    if result["supersedes"]:
        return "superseded"
    return "conflict" if result["conflicts"] else "kept"


def evaluate(path: Path, show_misses: bool) -> None:
    counts: dict[str, Counter[str]] = {relation: Counter() for relation in EXPECTED}
    print(f"Contradictions: {path.name}")
    for case in read_jsonl(path):
        found = outcome(case)
        counts[case["relation"]][found] += 1
        if show_misses and found not in EXPECTED[case["relation"]]:
            print(f"    {case['relation']}, but {found}: {case['a']} | {case['b']}")

    def report(name: str, relation: str, outcomes: tuple[str, ...],
               least: float = 0, most: float = 1) -> None:
        total = sum(counts[relation].values())
        hits = sum(counts[relation][found] for found in outcomes)
        share = hits / max(total, 1)
        target = f"at least {least:.0%}" if least else f"at most {most:.0%}" if most < 1 else ""
        verdict = f"  {target}: {'met' if least <= share <= most else 'MISSED'}" if target else ""
        print(f"  {name:<46} {hits:3}/{total:<3} {share:4.0%}{verdict}")

    report("contradictions caught", "contradicts", EXPECTED["contradicts"], least=0.8)
    report("  of all, superseded at once", "contradicts", ("superseded",))
    report("  of all, wrongly merged", "contradicts", ("merged",))
    report("duplicates merged", "duplicate", ("merged",), least=0.7)
    report("independent pairs merged or superseded", "independent", ("merged", "superseded"),
           most=0.05)
    report("independent pairs left as a conflict", "independent", ("conflict",))


def main() -> None:
    folders = [Path(word) / "cases" for word in sys.argv[1:] if word != "--misses"]
    for path in sorted((folders[0] if folders else OWN_CASES).glob("contradictions*.jsonl")):
        evaluate(path, "--misses" in sys.argv)


if __name__ == "__main__":
    main()
