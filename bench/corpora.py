"""Real source trees for the code graph's benchmark and evaluation."""

import shutil
import subprocess
import sysconfig
import tarfile
from pathlib import Path

from workbench import BIN

CACHE = BIN.parent / "corpora"
LEFT_OUT = {"test", "tests", "site-packages", "dist-packages", "__pycache__"}


def standard_library() -> list[tuple[Path, Path]]:
    """Each Python file of the running interpreter's library, with its relative path."""
    root = Path(sysconfig.get_paths()["stdlib"])
    return [(file, file.relative_to(root)) for file in sorted(root.rglob("*.py"))
            if not LEFT_OUT & set(file.relative_to(root).parts) and not file.is_symlink()]


def copy_files(files: list[tuple[Path, Path]], folder: Path) -> None:
    for file, relative in files:
        (folder / relative).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / relative)


def download_debian_source(package: str) -> None:
    """Asks apt with a private list of sources, so that the system's stays as it is."""
    state = CACHE / "apt"
    (state / "lists" / "partial").mkdir(parents=True, exist_ok=True)
    archives = subprocess.run(
        ["apt-get", "indextargets", "--format", "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)",
         "Origin: Debian", "Component: main"], check=True, capture_output=True, text=True).stdout
    (state / "sources.list").write_text("\n".join(sorted(set(archives.splitlines()))) + "\n")
    apt = ["apt-get", "-qq", "-o", f"Dir::Etc::sourcelist={state}/sources.list",
           "-o", "Dir::Etc::sourceparts=-", "-o", f"Dir::State::lists={state}/lists",
           "-o", f"Dir::Cache={state}"]
    for command in (["update"], ["source", "--download-only", package]):
        subprocess.run(apt + command, cwd=CACHE, check=True, capture_output=True)


def unpack_guava(folder: Path) -> bool:
    """False if Debian's source package is not in CACHE and cannot be fetched."""
    pattern = "guava-libraries_*.orig.tar.*"
    try:
        if not any(CACHE.glob(pattern)):
            download_debian_source("guava-libraries")
    except (OSError, subprocess.CalledProcessError):
        return False
    with tarfile.open(max(CACHE.glob(pattern))) as archive:
        for member in archive:
            parts = Path(member.name).parts
            wanted = parts[1:3] == ("guava", "src") and ".." not in parts
            content = archive.extractfile(member) if wanted and member.isfile() else None
            if content and member.name.endswith(".java"):
                file = folder.joinpath(*parts[3:])
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.read())
    return True
