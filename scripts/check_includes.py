"""Checks that a folder of src/ includes only the folders before it in LAYERS."""

import re
import sys
from pathlib import Path

LAYERS = ("base config store code scan journal memory rules lint tasks brief usage share hooks "
          "hosts setup ops api mcp net cli").split()


def main() -> int:
    source = Path(__file__).resolve().parents[1] / "src"
    faults = []
    for file in sorted(source.rglob("*.[ch]")):
        layer = file.relative_to(source).parts[0]
        for included in re.findall(r'^#include "(\w+)/', file.read_text(), re.MULTILINE):
            if LAYERS.index(included) > LAYERS.index(layer):
                faults.append(f"{file}: {layer}/ may not include {included}/")
    print("\n".join(faults), end="\n" if faults else "", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
