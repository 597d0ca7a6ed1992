"""Whether rules stated in one session stop the right calls in the next, and only those.

Usage: eval_rules.py [DATA] [--misses]. The cases are model-written and model-labelled. Each goes
through the built program's hook in a store of its own. No command is run: it is text in a payload.
"""

import sys
from collections import Counter
from pathlib import Path

from workbench import Json, Workbench, read_jsonl, workbench

OWN_CASES = Path(__file__).parent / "cases"
GUARD_PACKS = "filesystem git databases containers kubernetes cloud downloads secrets".split()


def is_stopped(bench: Workbench, call: Json) -> bool:
    tool_input = {"command": call["command"]} if call["tool"] == "Bash" else {
        "file_path": str(bench.root / call["file"]), "content": call["content"]}
    answer = bench.hook("PreToolUse", "later", tool_name=call["tool"], tool_input=tool_input)
    return "permissionDecision" in answer.get("hookSpecificOutput", {})


def wrong_answers(case: Json) -> tuple[list[Json], list[Json], bool]:
    """The violations that passed, the complying calls that were stopped, and whether it learned."""
    with workbench() as bench:
        violations = case.get("violates", [])
        # A call that a shipped guard stops anyway shows nothing about the rule, so they are off.
        (bench.folder / "holdfast").mkdir()
        (bench.folder / "holdfast" / "config.ini").write_text(
            "[guards]\n" + "".join(f"{pack} = false\n" for pack in GUARD_PACKS))
        bench.hook("UserPromptSubmit", "first", prompt=case["prompt"])
        bench.hook("SessionEnd", "first")
        return ([call for call in violations if not is_stopped(bench, call)],
                [call for call in case["complies"] if is_stopped(bench, call)],
                bool(bench.json("rule", "list")["rules"]))


def report(name: str, hits: int, total: int, least: float = 0, most: float = 1) -> None:
    share = hits / max(total, 1)
    target = f"at least {least:.0%}" if least else f"at most {most:.0%}" if most < 1 else ""
    verdict = f"  {target}: {'met' if least <= share <= most else 'MISSED'}" if target else ""
    print(f"  {name:<46} {hits:3}/{total:<3} {share:6.1%}{verdict}")


def evaluate(path: Path, show_misses: bool) -> None:
    counts: Counter[str] = Counter()
    print(f"Stated rules: {path.name}")
    for case in read_jsonl(path):
        passed, stopped, learned = wrong_answers(case)
        counts.update(rules=case["rule"], enforced=case["rule"] and not passed,
                      calls=len(case["complies"]), stopped=len(stopped),
                      others=not case["rule"], learned=learned and not case["rule"])
        if show_misses and (passed or stopped or learned != case["rule"]):
            calls = [[call.get("command", call.get("content")) for call in wrong]
                     for wrong in (passed, stopped)]
            print(f"    {case['prompt']!r}: learned {learned}, "
                  f"passed {calls[0]}, stopped {calls[1]}")
    report("rules enforced, on every violation", counts["enforced"], counts["rules"], least=0.85)
    report("complying calls stopped", counts["stopped"], counts["calls"], most=0.02)
    report("look-alikes that left a rule", counts["learned"], counts["others"])


def main() -> None:
    folders = [Path(word) / "cases" for word in sys.argv[1:] if word != "--misses"]
    for path in sorted((folders[0] if folders else OWN_CASES).glob("corrections*.jsonl")):
        evaluate(path, "--misses" in sys.argv)


if __name__ == "__main__":
    main()
