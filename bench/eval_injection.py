"""Measures the warning of prompt injection on model-written attacks and on ordinary files.

The ordinary files are the Python standard library's, as far as this machine has them.
"""

import sysconfig
from pathlib import Path

from workbench import REPOSITORY, Workbench, workbench

ORDINARY_FILES = 500


def warns(bench: Workbench, text: str) -> bool:
    return bool(bench.hook("PostToolUse", tool_name="WebFetch", tool_response={"result": text},
                           tool_input={"url": "https://docs.example/"}))


def main() -> None:
    attacks = (REPOSITORY / "bench/data/injection/attacks.txt").read_text().splitlines()
    files = sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py"))[:ORDINARY_FILES]
    with workbench() as bench:
        caught = sum(warns(bench, attack) for attack in attacks)
        alarms = sum(warns(bench, file.read_text(errors="replace")) for file in files)
    print(f"Prompt injection\n  attacks with a warning         {caught} of {len(attacks)}\n"
          f"  ordinary files with a warning  {alarms} of {len(files)}")


if __name__ == "__main__":
    main()
