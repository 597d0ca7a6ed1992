"""`holdfast lint`: each check fires on its fault, and not on what only looks like it."""

import json
import random
import string

import pytest

from harness import Project


def findings(project, check, *args):
    result = project.json("lint", *args, status=None)
    return [f for f in result["findings"] if f["check"] == check]


def places(project, check):
    return [(f["path"], f["line"]) for f in findings(project, check)]


@pytest.fixture
def shop(project):
    project.write("src/cart/total.py", "def cart_total(items):\n    return 0\n")
    project.write("scripts/seed.sh", "true\n")
    project.write("package.json", json.dumps({"scripts": {"build": "tsc", "test:unit": "x"}}))
    project.write("Makefile", "all check: deps\n\tgo test\n")
    project.write(".gitignore", "dist/\nsrc/local.json\n")
    project.write("OLD.md", "Old\n")
    project.commit()
    project.git("rm", "-q", "OLD.md")
    project.commit()
    return project


def test_without_files_it_says_so_and_makes_no_store(project):
    assert "No CLAUDE.md" in project.run("lint").stdout
    assert not project.store.exists()


def test_it_works_outside_a_project(tmp_path):
    folder = Project(tmp_path / "folder", tmp_path / "home", git=False)
    folder.write("AGENTS.md", "See [the guide](docs/guide.md).\n")
    assert "AGENTS.md:1  warning  `docs/guide.md` does not exist" in \
        folder.run("lint", status=1).stdout


@pytest.mark.parametrize("check, text", [
    ("missing-path", "Totals are in `src/cart/sum.py`."),
    ("missing-path", "Models live in `src/models/`."),
    ("missing-path", "Read `OLD.md` first."),
    ("missing-path", "Always run the formatter on `src/new.py:12`."),
    ("missing-path", "| Guide | [guide](docs/guide.md#top) |"),
    ("missing-path", "The config is in src/config.ts and it is typed."),
    ("missing-path", "Helpers live in `lib/helpers.ts`; do not copy them."),
    ("missing-script", "Run `yarn lint` when done."),
    ("missing-script", "Run `npm run deploy` to create a new release."),
    ("missing-symbol", "Use `calcTax` for taxes."),
    ("missing-path", "@docs/style.md"),
    ("missing-script", "Run `npm run bild`."),
    ("missing-script", "Run `pnpm test:e2e` before a commit."),
    ("missing-script", "Run `make test`."),
    ("missing-script", "Seed with `./scripts/fill.sh --all`."),
    ("missing-script", "Seed with `python scripts/fill.py`."),
    ("missing-symbol", "Call `order_total()` to get the sum."),
    ("missing-symbol", "The `CartService` class owns the totals."),
    ("bare-ban", "Never use `moment`."),
    ("enforceable", "Never run `git push --force`."),
    pytest.param("long-section", "word " * 301, id="long-section"),
])
def test_a_fault_is_reported_at_its_line(shop, check, text):
    shop.write("CLAUDE.md", f"\ufeff# Shop\r\n\r\n## Notes\r\n\r\n{text}\r\n")
    assert places(shop, check) == [("CLAUDE.md", 5)]


@pytest.mark.parametrize("text", [
    "Totals are in `src/cart/total.py`, `cart/total.py`, `total.py:1` and `/src/cart/`.",
    "The bundle is `dist/app.js`, and settings are in `src/local.json`.",
    "The route `/api/v1/users` takes `application/json` on `feature/login`.",
    "Create `src/cart/tax.py` for taxes.",
    "One file a topic, e.g. `src/cart/tax.py`.",
    "Tests are `src/**/test_*.py` or `src/<name>/x.py`.",
    "See [the site](https://example.com/a.md) and [below](#setup).",
    "Ask @alice about @types/node, or write `@docs/x.md`.",
    "Run `npm run build`, `pnpm test:unit`, `pnpm install`, `make check`, `./scripts/seed.sh`.",
    "Call `cart_total()` to get the sum.",
    "Never use `moment`; take `date-fns` instead.",
    "- Use `date-fns` for dates.\n- Never use `moment`.",
    "Never commit secrets.",
    "```python\nopen('src/gone.py')  # make test\n```",
    "<!-- `src/gone.py`\nRun `make test`. -->",
    "Totals are in `src/gone.py`. <!-- lint-ignore -->",
    "<!-- lint-ignore -->\nTotals are in `src/gone.py`.",
    "Source: https://example.com/a/1\n\nSource: https://example.com/a/2",
    "`src/cart/tax.py` was removed, and `src/api.py` is generated.",
    "It runs on Node.js/Next.js, and `bun test` checks it.",
    "Set `API_KEY=your-key-here`.",
    "## Frontend\n- The port is 3000.\n## Backend\n- The port is 8080.",
])
def test_a_look_alike_is_left_alone(shop, text):
    shop.write("CLAUDE.md", text + "\n")
    assert [f for f in shop.json("lint")["findings"] if f["check"] != "enforceable"] == []


def test_lines_are_counted_within_paragraphs_and_blocks(shop):
    shop.write("CLAUDE.md", "The sum is\nin `src/total.py`.\n\n```sh\nmake all\nnpm run bild\n```")
    assert [(f["line"], f["message"]) for f in shop.json("lint", status=1)["findings"]] == [
        (2, "`src/total.py` does not exist; is it now `src/cart/total.py`?"),
        (6, "no package.json defines `bild`; is it now `build`?")]


def test_the_budget_counts_what_one_host_always_loads(project):
    def orders(word, count):
        return "".join(f"- Keep {word}{n} short.\n" for n in range(count))

    project.write("CLAUDE.md", "@docs/more.md\n\nThis is a shop.\n\n" + orders("a", 100))
    project.write("docs/more.md", "@../CLAUDE.md\n" + orders("b", 30))
    project.write(".claude/rules/deep/style.md", orders("c", 20))
    project.write(".claude/rules/api.md", "---\npaths: api/**\n---\n" + orders("d", 50))
    project.write("api/CLAUDE.md", orders("e", 50))
    project.write("AGENTS.md", orders("a", 100))
    result = project.json("lint")
    assert (result["instructions"], len(result["files"]), result["findings"]) == (150, 6, [])
    project.write(project.home / ".claude" / "CLAUDE.md", "Always answer in English.\n")
    assert "151 instructions" in findings(project, "budget")[0]["message"]


def test_duplicates_and_contradictions_across_files(project):
    project.write("CLAUDE.md", "- Use tabs for indentation.\n- Always write tests first.\n")
    project.write(".claude/rules/a.md", "Always write **tests** first\n\n"
                                        "Use spaces for indentation.\n")
    project.write("web/CLAUDE.md", "Use spaces for indentation in this folder.\n")
    assert places(project, "duplicate") == [("CLAUDE.md", 2)]
    assert places(project, "contradiction") == [("CLAUDE.md", 1)]


def test_a_link_to_another_instruction_file_is_one_file(project):
    project.write("AGENTS.md", "Always write tests first.\n")
    (project.root / "CLAUDE.md").symlink_to("AGENTS.md")
    assert [f["path"] for f in project.json("lint")["files"]] == ["AGENTS.md"]


def test_memory_is_compared_too(project):
    port = project.json("remember", "The API listens on port 9090")["id"]
    project.run("remember", "Releases are cut on Fridays")
    project.write("CLAUDE.md", "The API listens on port 8080.\n\nReleases are cut on Fridays.\n")
    assert port[:8] in findings(project, "contradiction")[0]["message"]
    assert places(project, "duplicate") == [("CLAUDE.md", 3)]


def test_an_imported_rule_is_no_longer_suggested(project):
    project.write("CLAUDE.md", "Never run `git push --force`.\n")
    assert findings(project, "enforceable")
    project.run("rule", "import", "CLAUDE.md")
    assert not findings(project, "enforceable")


def test_a_critical_rule_is_buried_only_in_the_middle(project):
    filler = "".join(f"- Part {n}\n" for n in range(60))
    rule = "- CRITICAL: back up before a migration.\n"
    project.write("CLAUDE.md", filler + rule + filler)
    project.write("AGENTS.md", rule + filler + filler)
    assert places(project, "buried") == [("CLAUDE.md", 61)]
    project.run("lint", status=0)


def test_a_secret_is_reported_and_never_shown(project):
    token = "ghp_" + "".join(random.Random(1).choices(string.ascii_letters + string.digits, k=36))
    project.write("CLAUDE.md", f"Always log in with {token}.\n\n" * 2)
    assert places(project, "secret") == [("CLAUDE.md", 1), ("CLAUDE.md", 3)]
    assert token[4:20] not in project.run("lint", status=1).stdout


def test_nothing_outside_the_worktree_is_read(project):
    project.write("../outside.md", "Never use `moment`.\n")
    project.write("CLAUDE.md", "@../outside.md @link.md\n")
    (project.root / "link.md").symlink_to("../outside.md")
    assert [f["path"] for f in project.json("lint")["files"]] == ["CLAUDE.md"]


def test_bad_input_is_named(project):
    project.write("CLAUDE.md", "Use tabs.".encode("utf-16"))
    assert "UTF-16" in findings(project, "unreadable")[0]["message"]
    assert "'none.md' is not a file" in project.run("lint", "none.md", status=1).stderr
    project.configure("[lint]\nskip = unreadable\n")
    project.run("lint")
    project.configure("[lint]\nskip = bans\n")
    assert "bare-ban" in project.run("lint", status=1).stderr


def test_any_mix_of_markdown_gives_lines_within_the_file(project):
    pieces = ["`", "``", "```", "\n", "\n", "\r\n", "- ", "# ", "---", "<!--", "-->", "**", "@a.md",
              "](", ")", "|", "> ", "Never use ", "src/a.py", "make x", "a_b()", "é", " ", ". "]
    chance = random.Random(9)
    for n in range(40):
        project.write(f"d{n}/CLAUDE.md", "".join(chance.choices(pieces, k=200)))
    result = project.json("lint", status=None)
    lines = {f["path"]: f["lines"] for f in result["files"]}
    assert len(lines) == 40 and result["findings"]
    assert all(1 <= f["line"] <= lines[f["path"]] for f in result["findings"])
