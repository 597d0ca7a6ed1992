"""The library, the man pages and the completions, as the .deb installs them."""

import gzip
import json
import os
import re

import pytest

from harness import Project
from installing import run

# Each prints the candidates for the command line in $LINE. zsh completes only at a terminal.
SHELLS = {
    "bash": ["bash", "--norc", "-c", """
        source "$USR/share/bash-completion/completions/holdfast"
        read -ra COMP_WORDS <<<"$LINE"
        [[ $LINE == *' ' ]] && COMP_WORDS+=('')
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _holdfast
        printf '%s\\n' "${COMPREPLY[@]}" """],
    "fish": ["fish", "--no-config", "-c", """
        source $USR/share/fish/vendor_completions.d/holdfast.fish
        complete -C "$LINE" | cut -f1"""],
    "zsh": ["zsh", "-fc", r"""
        cat >setup <<'END'
fpath=($USR/share/zsh/vendor-completions $fpath)
autoload compinit; compinit -uD
compadd() {
    local -a found
    [[ " $* " == *" -"[ODA]" "* ]] || { builtin compadd -O found "$@"; print -l -- $found >>found }
    builtin compadd "$@"
}
comppostfuncs=(exit)
END
        zmodload zsh/zpty
        zpty shell zsh -fi
        zpty -w shell 'source ./setup; print ready$?'
        zpty -r shell output '*ready0*'
        zpty -wn shell "$LINE"$'\t'
        zpty -r shell >/dev/null
        cat found"""],
}


@pytest.mark.parametrize("shell", SHELLS)
@pytest.mark.parametrize("line, expected", [
    ("holdfast reca", {"recall"}),
    ("holdfast help docto", {"doctor"}),
    ("holdfast -C . task cl", {"claim"}),
    ("holdfast guard o", {"on", "off"}),
    ("holdfast init --dry", {"--dry-run"}),
    ("holdfast init --dry-run --scope ", {"project", "user"}),
])
def test_completion(usr, tmp_path, shell, line, expected):
    env = {"PATH": f"{usr}/bin:{os.environ['PATH']}", "HOME": str(tmp_path), "USR": str(usr),
           "LINE": line}
    assert set(run(*SHELLS[shell], env=env, cwd=tmp_path, timeout=60).split()) == expected


def test_every_command_is_in_a_well_formed_man_page(usr, tmp_path):
    listing = run(usr / "bin/holdfast", "help", env={"HOME": str(tmp_path)})
    commands = re.findall(r"^   (\S+(?: \S+)?)  ", listing, re.MULTILINE)
    assert {"init", "task add", "hook"} <= set(commands)
    for page in usr.glob("share/man/*/*.gz"):
        (tmp_path / page.stem).write_bytes(gzip.decompress(page.read_bytes()))
    for command in commands:
        page = tmp_path / f"holdfast-{command.split()[0]}.1"
        assert f".SS holdfast {command} " in page.read_text().replace("\\-", "-")
    run("mandoc", "-T", "lint", "-W", "warning", *tmp_path.glob("holdfast*.[15]"))
    assert "brief.budget_tokens" in run("mandoc", "-T", "html", tmp_path / "holdfast-settings.5")


def with_pkg_config(usr, example, out):
    flags = run("pkg-config", "--cflags", "--libs", "holdfast",
                env={**os.environ, "PKG_CONFIG_PATH": str(usr / "lib/pkgconfig")}).split()
    out.mkdir()
    run("cc", "-Wall", "-Wextra", "-Werror", example / "remember_and_recall.c", *flags,
        f"-Wl,-rpath,{usr}/lib", "-o", out / "remember_and_recall")


def with_cmake(usr, example, out):
    run("cmake", "-S", example, "-B", out, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={usr}")
    run("cmake", "--build", out)


@pytest.mark.parametrize("build", [with_pkg_config, with_cmake])
def test_the_example_builds_and_runs(usr, tmp_path, build):
    build(usr, usr / "share/doc/holdfast/examples", tmp_path / "out")
    project = Project(tmp_path / "project", tmp_path / "home")
    output = run(tmp_path / "out/remember_and_recall", cwd=project.root, env=project.env)
    assert json.loads(output.splitlines()[1])["items"][0]["text"] == \
        "Staging is reset every Sunday."


def test_the_library_exports_only_its_api(usr):
    symbols = run("nm", "-D", "--defined-only", "-j", usr / "lib/libholdfast.so").split()
    assert "holdfast_run" in symbols
    assert [symbol for symbol in symbols if not symbol.startswith("holdfast_")] == []
