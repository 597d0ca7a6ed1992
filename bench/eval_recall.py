"""Measures how well `recall` ranks, and when the prompt hook adds a memory.

usage: eval_recall.py [DATA]

It runs the set in bench/data/recall, and every NAME.items.jsonl with its NAME.queries.jsonl under
DATA/recall. The sets of one subfolder are reported together. R@k is the mean share of a query's
relevant keys in the top k; MRR is the mean of 1/rank of the first, within the top 100.
"""

import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from workbench import REPOSITORY, Json, Workbench, read_jsonl, workbench

DEPTHS = (5, 10, 20)
SHORT_ID_LENGTH = 8


@dataclass
class Outcome:
    category: str
    relevant: set[str]
    ranked: list[str]
    injected: set[str] | None

    def scores(self) -> list[float]:
        recalls = [len(self.relevant.intersection(self.ranked[:depth])) / len(self.relevant)
                   for depth in DEPTHS]
        ranks = [rank for rank, key in enumerate(self.ranked, 1) if key in self.relevant]
        return recalls + [1 / ranks[0] if ranks else 0]


def injected_keys(bench: Workbench, prompt: str, session: str, keys: dict[str, str]) -> set[str]:
    answer = bench.hook("UserPromptSubmit", session, prompt=prompt)
    context = answer.get("hookSpecificOutput", {}).get("additionalContext", "")
    return {key for id, key in keys.items() if id[:SHORT_ID_LENGTH] in context}


def run_set(items: Path) -> list[Outcome]:
    queries = read_jsonl(items.with_name(items.name.replace(".items.", ".queries.")))
    with workbench() as bench:
        bench.run("import", str(items))
        keys: dict[str, str] = {}
        outcomes = []
        for query in queries:
            found: list[Json] = bench.json("recall", "--limit", "100", query["query"])["items"]
            keys.update((item["id"], item["key"]) for item in found)
            outcomes.append(Outcome(query["category"], set(query["relevant"]),
                                    [item["key"] for item in found], None))
        # Only a set with prompts that nothing answers can tell whether the hook is selective.
        if not all(query["relevant"] for query in queries):
            for number, (query, outcome) in enumerate(zip(queries, outcomes)):
                outcome.injected = injected_keys(bench, query["query"], f"s{number}", keys)
    return outcomes


def report_row(name: str, outcomes: list[Outcome]) -> None:
    scores = [outcome.scores() for outcome in outcomes if outcome.relevant]
    ranking = "".join(f"{fmean(column):7.3f}" for column in zip(*scores))
    line = f"  {name:<14}{len(outcomes):>5}{ranking:<28}"
    prompted = [(one.relevant, one.injected) for one in outcomes if one.injected is not None]
    if prompted:
        right = f"{fmean(bool(want & got) for want, got in prompted):.0%}" if scores else ""
        line += (f"{fmean(bool(got) for _, got in prompted):>10.0%}{right:>7}"
                 f"{fmean(len(got) for _, got in prompted):>7.1f}")
    print(line.rstrip())


def report(title: str, outcomes: list[Outcome]) -> None:
    print(f"Recall: {title}\n  {'category':<14}{'n':>5}"
          + "".join(f"{f'R@{depth}':>7}" for depth in DEPTHS) + f"{'MRR':>7}"
          + ("  injected  right  items" if outcomes[0].injected is not None else ""))
    for category in sorted({outcome.category for outcome in outcomes}):
        report_row(category, [outcome for outcome in outcomes if outcome.category == category])
    report_row("answerable", [outcome for outcome in outcomes if outcome.relevant])


def main(args: list[str]) -> None:
    folders = [REPOSITORY / "bench" / "data" / "recall", *(Path(arg, "recall") for arg in args)]
    groups: dict[str, list[Outcome]] = defaultdict(list)
    for folder in folders:
        for items in sorted(folder.resolve().rglob("*.items.jsonl")):
            is_top = items.parent == folder.resolve()
            groups[items.name.split(".")[0] if is_top else items.parent.name] += run_set(items)
    for title, outcomes in groups.items():
        report(title, outcomes)


if __name__ == "__main__":
    main(sys.argv[1:])
