"""The code graph against independent tools: Python's ast and jedi, and javac."""

import ast
import importlib
import random
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from corpora import CACHE, copy_files, standard_library, unpack_guava
from workbench import Json, workbench

JEDI_SAMPLE = 600
Span = tuple[str, int, int]


def report(name: str, part: int, whole: int, target: float | None = None) -> None:
    share = 100 * part / max(whole, 1)
    verdict = f"  target {target:g}%: {'met' if share >= target else 'MISSED'}" if target else ""
    print(f"  {name:<58} {share:6.2f}%  {part} of {whole}{verdict}", flush=True)


def python_definitions(body: list[ast.stmt], in_function: bool) -> Iterator[tuple[str, int]]:
    for node in body:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield node.name, node.lineno
            yield from python_definitions(node.body, not isinstance(node, ast.ClassDef))
        elif isinstance(node, (ast.Assign, ast.AnnAssign)) and not in_function:
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            for name in (part for target in targets for part in ast.walk(target)):
                if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                    yield name.id, name.lineno
        else:
            holders = [node, *getattr(node, "handlers", []), *getattr(node, "cases", [])]
            for holder in holders:
                for block in ("body", "orelse", "finalbody"):
                    yield from python_definitions(getattr(holder, block, []), in_function)


def judge_with_jedi(root: Path, calls: list[Json]) -> None:
    try:
        jedi = importlib.import_module("jedi")
    except ImportError:
        print("  Python's call edges were not judged: install python3-jedi")
        return
    project = jedi.Project(root, sys_path=[str(root)], smart_sys_path=False)
    sample = sorted(random.Random(1).sample(calls, JEDI_SAMPLE), key=itemgetter("path"))
    scripts = {path: jedi.Script(path=root / path, project=project)
               for path in {call["path"] for call in sample}}
    judged = right = internal = resolved = 0
    for call in sample:
        before = (root / call["path"]).read_bytes()[:call["byte"]]
        column = len(before.rpartition(b"\n")[2].decode(errors="replace"))
        try:
            found = scripts[call["path"]].goto(call["line"], column, follow_imports=True)
        except (KeyError, AttributeError, RecursionError, AssertionError):
            continue  # jedi itself fails on a few.
        places = {(str(name.module_path.relative_to(root)), name.line) for name in found
                  if name.module_path and name.module_path.is_relative_to(root)
                  and name.type != "param"}
        is_exact = call["certainty"] == "exact"
        is_right = is_exact and (call["target_path"], call["target_line"]) in places
        # Without an answer from jedi a call is neither right nor wrong.
        is_judged = bool(places) or any(name.type == "param" or name.in_builtin_module()
                                        for name in found)
        judged += is_exact and is_judged
        right += is_right
        internal += bool(places)
        resolved += is_right
    report(f"exact call edges that jedi confirms, of {JEDI_SAMPLE} calls", right, judged, 95)
    report("calls that jedi places in the project, resolved exactly", resolved, internal)


def evaluate_python() -> None:
    print("Code graph on the Python standard library")
    with workbench() as bench:
        files = standard_library()
        copy_files(files, bench.root)
        outline = bench.json("code", "outline", ".", "--uses")
        expected = {(str(relative), name, line) for file, relative in files
                    for name, line in python_definitions(ast.parse(file.read_bytes()).body, False)}
        found = {(symbol["path"], symbol["name"], symbol["line"]) for symbol in outline["symbols"]}
        report("symbols of ast found, with their line", len(expected & found), len(expected), 99)
        calls = [use for use in outline["uses"] if use["kind"] == "call"]
        report("all calls of a name, built-ins too, resolved exactly",
               sum(call["certainty"] == "exact" for call in calls), len(calls))
        judge_with_jedi(bench.root, calls)


def judge_with_javac(facts: list[list[str]], outline: Json) -> None:
    lines = defaultdict(list)
    for symbol in outline["symbols"]:
        lines[symbol["path"], symbol["name"]].append(symbol["line"])
    symbols = [fact[1:] for fact in facts if fact[0] == "symbol"]
    report("symbols of javac found, within their lines",
           sum(any(int(first) <= line <= int(last) for line in lines[path, name])
               for path, name, first, last in symbols), len(symbols), 99)

    targets: dict[tuple[str, str, int], list[Span]] = defaultdict(list)
    for _, path, name, line, target, first, last in (fact for fact in facts if fact[0] == "call"):
        targets[path, name, int(line)].append((target, int(first), int(last)))
    exact = [use for use in outline["uses"] if use["kind"] == "call" and use["certainty"] == "exact"
             and (use["path"], use["name"], use["line"]) in targets]
    right = sum(any(path == use["target_path"] and first <= use["target_line"] <= last
                    for path, first, last in targets[use["path"], use["name"], use["line"]])
                for use in exact)
    report("exact method calls that javac confirms, overload and all", right, len(exact), 95)
    report("calls that javac places in the project, resolved exactly", right,
           sum(span[0] != "-" for spans in targets.values() for span in spans))


def evaluate_java() -> None:
    print("Code graph on Guava")
    with workbench() as bench:
        if not shutil.which("javac"):
            print("  not run: install default-jdk-headless")
        elif not unpack_guava(bench.root):
            print(f"  not run: put the files of `apt-get source guava-libraries` in {CACHE}")
        else:
            facts = subprocess.run(
                ["java", str(Path(__file__).with_name("JavacFacts.java")), str(bench.root)],
                check=True, stdout=subprocess.PIPE, text=True).stdout
            judge_with_javac([line.split("\t") for line in facts.splitlines()],
                             bench.json("code", "outline", ".", "--uses"))


if __name__ == "__main__":
    evaluate_python()
    evaluate_java()
