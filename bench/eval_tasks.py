"""How well task files are read and spoken tasks are caught, on model-labelled cases."""

import json
import sys
from pathlib import Path

from workbench import REPOSITORY, read_jsonl, workbench

CASES = REPOSITORY / "bench" / "cases"


def evaluate_files(folder: Path) -> None:
    right = total = 0
    with workbench() as bench:
        for name, labels in json.loads((folder / "expected.json").read_text()).items():
            (bench.root / "TASKS.md").write_bytes((folder / name).read_bytes())
            tasks = bench.json("task", "list", "--all")["tasks"]
            for kind, titles in labels.items():
                for title in titles:
                    found = {"done" if task["status"] in ("done", "cancelled") else "open"
                             for task in tasks if title in task["title"]} or {"not_tasks"}
                    total += 1
                    right += kind in found
                    if kind not in found:
                        print(f"    {name}: '{title}' is {kind}, read as {min(found)}")
    print(f"  Lines of task files read rightly: {right} of {total}")


def evaluate_prompts(path: Path) -> None:
    cases = read_jsonl(path)
    caught = wrong = 0
    with workbench() as bench:
        for number, case in enumerate(cases):
            (bench.root / "TASKS.md").unlink(missing_ok=True)
            bench.hook("UserPromptSubmit", f"case-{number}", prompt=case["prompt"])
            titles = [task["title"] for task in bench.json("task", "list")["tasks"]]
            is_caught = bool(case["task"]) and len(titles) == 1 and case["task"] in titles[0]
            caught += is_caught
            wrong += bool(titles) and not is_caught
            if not is_caught and (titles or case["task"]):
                print(f"    {case['prompt']!r} gave {titles}")
    asked = sum(bool(case["task"]) for case in cases)
    print(f"  {path.name}: caught {caught} of {asked}; wrongly added in {wrong} of {len(cases)}")


def main() -> None:
    print("Tasks")
    evaluate_files(Path(sys.argv[1], "cases", "tasks") if len(sys.argv) > 1 else CASES / "tasks")
    for path in sorted(CASES.glob("spoken-tasks*.jsonl")):
        evaluate_prompts(path)


if __name__ == "__main__":
    main()
