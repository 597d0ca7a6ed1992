"""Memories that know when their code has changed."""

import pytest
from harness import Project
from shops import SHOPS, change, open_shop

BILLING = SHOPS["python"].library


def remember(project, about=None, text="Card payments carry a surcharge"):
    return project.json("remember", text, *(["--about", about] if about else []))["id"]


def is_stale(project):
    (item,) = project.json("recall", "surcharge")["items"]
    return item["stale"]


def label(project):
    return project.run("recall", "surcharge").stdout


@pytest.mark.parametrize("language", SHOPS)
def test_stale_with_what_changed_and_fresh_after_a_revert(project, language):
    shop = open_shop(project, language)
    name = "Charge" if language == "go" else "charge"
    remember(project, f"{shop.library}:{name}")
    change(project, "- 40", "- 41")
    change(project, "+ 30", f"+  30 {shop.comment} why\n" if language in ("python", "go")
           else "/* why */ +\n 30")
    assert not is_stale(project)
    project.git("checkout", ".")
    change(project, "+ 30", "+ 31")
    line = 1 + shop.files[shop.library].split("+ 30")[0].count("\n")
    assert f"{name} changed (line {line}); reread {shop.library}:{line - 1}-" in label(project)
    project.git("checkout", ".")
    assert not is_stale(project)


def test_a_file_says_which_of_its_symbols_changed(project):
    open_shop(project)
    remember(project, BILLING)
    change(project, "'order'", '"order"  # as shown')
    assert not is_stale(project)
    change(project, "- 40", "- 41")
    assert f"{BILLING} changed (refund); reread {BILLING}:17" in label(project)


@pytest.mark.parametrize("path, content", [("NOTES.md", b"One\nTwo\n"), ("logo.png", b"\0One")])
def test_other_files_count_as_a_whole(project, path, content):
    project.write(path, content)
    remember(project, path)
    project.write(path, content.replace(b"\n", b"\r\n"))
    assert not is_stale(project)
    project.write(path, content.replace(b"One", b"Six"))
    assert is_stale(project)
    (project.root / path).unlink()
    assert f"{path} was deleted" in label(project)


@pytest.mark.parametrize("git", [True, False])
@pytest.mark.parametrize("about", [BILLING, f"{BILLING}:charge"])
def test_it_follows_a_moved_file(tmp_path, about, git):
    project = Project(tmp_path / "project", tmp_path / "home", git=git)
    project.write(BILLING, SHOPS["python"].files[BILLING])
    project.run("init")
    remember(project, about)
    (project.root / BILLING).rename(project.root / "money.py")
    assert not is_stale(project)
    change(project, "+ 30", "+ 31", "money.py")
    assert "moved and changed" in label(project) and "reread money.py:1" in label(project)


def test_it_follows_a_moved_symbol_and_is_offered_there(project):
    open_shop(project)
    remember(project, f"{BILLING}:charge")
    code = "def charge(cents):\n    total = cents + 30\n    return total\n"
    change(project, code, "")
    assert "charge is no longer defined" in label(project)
    project.write("shop/battery.py", "def charge(level):\n    return level\n")
    assert "charge is no longer defined" in label(project)
    project.write("shop/cards.py", code)
    assert not is_stale(project)
    project.session().start()
    assert "surcharge" in project.session("next").read("shop/cards.py").context


def test_a_rename_is_named_and_confirming_takes_the_new_code(project):
    open_shop(project)
    memory = remember(project, f"{BILLING}:charge")
    change(project, "def charge", "def collect")
    assert "charge was renamed to collect" in label(project)
    project.run("confirm", memory, terminal=True)
    assert not is_stale(project)
    change(project, "+ 30", "+ 31")
    assert "collect changed" in label(project)


def test_branches_and_worktrees_are_judged_by_their_own_files(project):
    open_shop(project)
    remember(project, f"{BILLING}:charge")
    linked = project.worktree("linked")
    project.git("switch", "-qc", "other")
    change(project, "(cents):\n    total", "(cents, currency):\n    total")
    project.commit()
    assert "changed (signature)" in label(project) and not is_stale(linked)
    project.git("switch", "-q", "main")
    assert not is_stale(project)


def test_the_brief_says_what_changed(project):
    open_shop(project)
    project.run("remember", "Card payments carry a surcharge", "--about", f"{BILLING}:charge",
                terminal=True)
    change(project, "+ 30", "+ 31")
    assert f"charge changed (line 12); reread {BILLING}:11-13" in project.session().start().context


@pytest.mark.parametrize("text, anchors", [
    ("charge() adds the card fee", [f"{BILLING}:charge"]),
    ("The `FEE` is in cents", [f"{BILLING}:FEE"]),
    ("Order.describe is shown to buyers.", [f"{BILLING}:Order.describe"]),
    ("billing.refund keeps the fee", [f"{BILLING}:refund"]),
    ("All money code is in shop/billing.py.", [BILLING]),
    ("See billing.py for the money code", [BILLING]),
    ("refund in shop/billing.py keeps the fee", [f"{BILLING}:refund"]),
    ("shop/billing.py:charge adds the fee", [f"{BILLING}:charge"]),
    ("We never charge or refund on Sundays", []),
    ("`count` is slow", []),
    ("See https://example.com/shop/billing.py and no_such_name", []),
])
def test_automatic_anchors(project, text, anchors):
    open_shop(project)
    project.write("shop/stock.py", "def count():\n    return 0\n")
    assert project.json("show", remember(project, text=text))["about"] == anchors


@pytest.mark.parametrize("about, message", [
    ("nothing.py", "has no 'nothing.py'"), (f"{BILLING}:chrage", "did you mean 'charge'"),
    ("../outside.py", "outside the project"), ("link.py", "outside the project")])
def test_a_bad_anchor_is_refused_and_nothing_is_stored(project, about, message):
    open_shop(project)
    (project.root / "link.py").symlink_to(project.write("../outside.py", "x = 1\n"))
    assert message in project.run("remember", "A surcharge", "--about", about, status=1).stderr
    assert project.json("recall", "surcharge")["items"] == []


def test_anchors_survive_export_and_import(project, tmp_path):
    open_shop(project)
    remember(project, f"{BILLING}:charge")
    export = project.run("export").stdout
    assert "cents" not in export
    clone = Project(tmp_path / "clone", tmp_path / "other-home")
    open_shop(clone)
    clone.run("import", clone.write("../export.jsonl", export))
    assert not is_stale(clone)
    change(clone, "+ 30", "+ 31")
    assert "charge changed (line 12)" in label(clone)


@pytest.mark.parametrize("hooks_path", [None, "tools/hooks"])
def test_git_hooks_tell_the_next_session_and_leave_other_hooks_alone(project, hooks_path):
    open_shop(project)
    if hooks_path:
        project.git("config", "core.hooksPath", hooks_path)
    script = "#!/bin/sh\ntouch .git/theirs-ran\nexit 0\n"
    theirs = project.write(f"{hooks_path or '.git/hooks'}/post-commit", script)
    theirs.chmod(0o755)
    project.run("init", "--git-hooks")
    remember(project, f"{BILLING}:charge")
    change(project, "+ 30", "+ 31", BILLING)
    project.commit()
    assert (project.root / ".git/theirs-ran").exists()
    first = project.session("first")
    assert "After a commit" in first.start().context
    first.prompt("Go on.")
    assert "After a commit" not in project.session("second").start().context
    project.run("uninstall")
    assert theirs.read_text() == script and [file.name for file in theirs.parent.iterdir()] == [
        "post-commit"]


def test_status_and_review_count_stale_memories(project):
    open_shop(project)
    remember(project, f"{BILLING}:charge")
    assert "stale" not in project.run("review").stdout
    change(project, "+ 30", "+ 31")
    assert "stale" in project.run("review").stdout
    assert project.json("status")["stale"] == 1


def test_statements_about_different_code_do_not_contradict(project):
    open_shop(project)
    remember(project, f"{BILLING}:charge", "The timeout is 5 seconds")
    other = project.json("remember", "The timeout is 9 seconds", "--about", "shop/cart.py")
    assert other["supersedes"] == other["conflicts"] == []
