"""A property of fingerprints: no real formatter, in any style, makes an anchor stale."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BIN, REPOSITORY

PRETTIER = "prettier@3.10.3"
SAMPLES = REPOSITORY / "tests" / "samples"
OWN = {".c": "src/base/[jpt]*.c", ".py": "tests/cli/test_[b-f]*.py",
       ".js": "tests/clients/rig/*.mjs"}
RUNS = [
    *((kind, ["clang-format", "-i", f"--style={{BasedOnStyle: {style}}}"])
      for kind in (".c", ".cpp", ".java") for style in ("GNU", "Mozilla, ColumnLimit: 40")),
    (".py", ["black", "-q"]),
    (".py", ["black", "-q", "--line-length=30"]),
    *((kind, ["prettier", "--write", *style]) for kind in (".js", ".ts", ".yaml") for style in (
        [], ["--print-width=30", "--no-semi", "--single-quote", "--arrow-parens=avoid",
             "--quote-props=consistent", "--end-of-line=crlf", "--use-tabs"])),
    (".go", ["gofmt", "-w"]),
    (".rs", ["rustfmt"]),
    (".rs", ["rustfmt", "--config", "max_width=60,hard_tabs=true,match_block_trailing_comma=true"]),
]


@pytest.fixture(scope="session")
def prettier(worker_id):
    """Debian has no package of it, so npm installs it beside the built program."""
    folder = Path(BIN).parent / "formatters" / worker_id
    program = folder / "node_modules" / ".bin" / "prettier"
    if not program.exists():
        subprocess.run(["npm", "install", "--no-audit", "--no-fund", "--ignore-scripts",
                        "--prefix", folder, PRETTIER], check=True, capture_output=True)
    return program


def copy_corpus(project, kind):
    sources = [*SAMPLES.glob(f"*{kind}.txt"), *(REPOSITORY.glob(OWN[kind]) if kind in OWN else [])]
    return [Path(shutil.copy(source, project.root / f"file{number}{kind}"))
            for number, source in enumerate(sources)]


def anchor_everything(project, file):
    """PATH:LINE stands for the definition there, so every line gives every symbol."""
    lines = range(1, len(file.read_text().splitlines()) + 1)
    places = [file.name, *(f"{file.name}:{line}" for line in lines)]
    about = [word for place in places for word in ("--about", place)]
    return project.json("remember", f"Note {file.stem}", *about)["id"]


@pytest.mark.parametrize("kind, command", RUNS, ids=lambda value: "".join(value)[:40])
def test_a_formatter_changes_no_fingerprint(project, request, kind, command):
    files = copy_corpus(project, kind)
    memories = [anchor_everything(project, file) for file in files]
    rows = [json.loads(line) for line in project.run("export").stdout.splitlines()]
    assert any(anchor["symbol"] for row in rows for anchor in row.get("anchors", []))
    before = [file.read_bytes() for file in files]
    program = request.getfixturevalue("prettier") if command[0] == "prettier" else command[0]
    subprocess.run([program, *command[1:], *files], check=True, capture_output=True)
    assert [file.read_bytes() for file in files] != before
    for memory in memories:
        assert not project.json("show", memory)["stale"], project.run("show", memory).stdout
