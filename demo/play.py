"""Plays the scenes in demo/scenes through the real binary; exits 1 if one fails its own checks.

A scene is a file NN_name.py with a one-line docstring, its title, and `play(stage: Stage)`.
Usage: play.py [NAME...]
"""

import runpy
import sys
import tempfile
from pathlib import Path

from stage import DEMO, SceneFailed, Stage, styled


def play(number: int, file: Path) -> bool:
    scene = runpy.run_path(str(file))
    print(styled(f"\n== {number}. {scene['__doc__']}", 1))
    with tempfile.TemporaryDirectory(prefix="holdfast-demo-") as folder:
        try:
            scene["play"](Stage(Path(folder).resolve()))
        except SceneFailed as failure:
            print(f"{file.name} failed: {failure}", file=sys.stderr)
            return False
    return True


def main(names: list[str]) -> int:
    scenes = {file.stem.partition("_")[2]: file for file in sorted(DEMO.glob("scenes/*.py"))}
    if not set(names) <= set(scenes):
        print(f"The scenes are: {', '.join(scenes)}", file=sys.stderr)
        return 2
    played = [play(number, scenes[name]) for number, name in enumerate(names or scenes, 1)]
    if not all(played):
        return 1
    print("\nTo use holdfast in your own repository, run 'holdfast init' there.")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
