"""The status line, its set-up, and what the hooks do with the context's use."""

import json
import sqlite3
import subprocess

import pytest

SETTINGS = ".claude/settings.local.json"
OWN_LINE = "printf '\\033[32m%s\\033[0m' \"it's $(cut -c 3-12)\""


def payload(project, percent=42, session="session-1", **fields):
    return json.dumps({"session_id": session, "cwd": str(project.root),
                       "workspace": {"current_dir": str(project.root)},
                       "model": {"id": "claude-opus-5", "display_name": "Opus 5"},
                       "effort": {"level": "high"}, "cost": {"total_cost_usd": 1.5},
                       "context_window": {"used_percentage": percent}, **fields})


def show(project, *args, **fields):
    return project.run("statusline", input=payload(project, *args, **fields)).stdout


def show_as_installed(project, settings):
    command = json.loads(settings.read_text())["statusLine"]["command"]
    return subprocess.run(command, shell=True, input=payload(project), cwd=project.root,
                          env=project.env, capture_output=True, text=True, check=True).stdout


def is_reminded(answer):
    return "your next step" in answer.context


def test_it_shows_the_session_and_creates_nothing(project):
    assert show(project) == "context 42% · Opus 5 · effort high\n"
    assert not project.store.exists() and list(project.home.iterdir()) == []


def test_parts_can_be_chosen(project):
    project.configure("[statusline]\nshow = cost, context, alerts, wether\n")
    assert show(project).startswith("$1.50 · context 42% · ! statusline.show has 'wether'")
    project.configure("[statusline]\nshow =\n")
    assert show(project) == ""


@pytest.mark.parametrize("window, percent", [
    ({"used_percentage": 41.6}, 42), ({"used_percentage": 1e300}, 100),
    ({"used_percentage": None, "current_usage": None, "context_window_size": 200000}, None),
    ({"context_window_size": 1000, "current_usage": {
        "input_tokens": 10, "cache_read_input_tokens": 200,
        "cache_creation_input_tokens": 40}}, 25),
    ({"used_percentage": "many"}, None), ([], None)])
def test_context_use_in_each_form(project, window, percent):
    result = project.json("statusline", input=payload(project, context_window=window))
    assert result["context_percent"] == percent


@pytest.mark.parametrize("text", ["", "{", "[]", "null", b"\xff\x00", " " * 2_000_000],
                         ids=lambda text: repr(text[:4]))
def test_bad_input_leaves_the_users_line(project, text):
    assert project.run("statusline", "--wrap", "echo mine", input=text).stdout == "mine\n"


def test_the_active_task_is_this_sessions(project, session):
    project.write("TASKS.md", "- [~] Tune the importer\n- [ ] Write the release notes\n")
    session.start()
    assert "▸ Tune the importer" in show(project)
    session.todos(("Profile \x1b[2Jthe\nparser", "in_progress"))
    assert show(project).endswith("▸ Profile the parser\n")
    other = project.session("other")
    other.todos(("Tune the importer", "in_progress"))
    assert "▸ Tune the importer" in show(project, session="other")
    assert "▸" not in show(project, session="third")


def test_alerts(project, session):
    session.start()
    assert "!" not in show(project, rate_limits={"five_hour": {"used_percentage": 79}})
    assert show(project, 93, rate_limits={"seven_day": {"used_percentage": 85}}).endswith(
        "! compaction is near · ! weekly limit 85%\n")
    project.run("hook", input="{")
    assert "a hook had a fault" in show(project)
    for file in project.store.glob("holdfast.db*"):
        file.write_bytes(b"rubbish" * 1000)
    assert "the store cannot be read" in show(project)
    project.run("pause")
    assert show(project).endswith("! holdfast is paused\n")


def test_a_failing_wrapped_line_is_an_alert(project):
    shown = project.run("statusline", "--wrap", "exit 3", input=payload(project)).stdout
    assert shown == "context 42% · Opus 5 · effort high · ! your own status line failed\n"


@pytest.mark.parametrize("option", ["--wrap 'rm -rf ~'", "--wrap='rm -rf ~'"])
def test_guards_see_a_wrapped_command(session, option):
    assert session.try_bash(f"holdfast statusline {option}").stopped
    assert not session.try_bash("holdfast statusline --wrap date").stopped


def test_the_agent_is_told_once_for_each_level_and_context(project, session):
    session.start()
    told = []
    for percent in (69, 70, 75, 60, 89, 90, 99):
        show(project, percent)
        told.append(is_reminded(session.ran("ls")))
    assert told == [False, True, False, False, False, True, False]
    session.compact()
    show(project, 99)
    assert not is_reminded(session.prompt("Go on."))
    show(project, 95)
    assert "95% full" in session.prompt("Go on.").context
    assert not is_reminded(session.ran("ls"))


def test_a_reading_is_only_for_its_sessions_main_agent(project, session):
    session.start()
    show(project, 80)
    assert not is_reminded(session.subagent("a1").ran("ls"))
    assert not is_reminded(project.session("other").ran("ls"))
    session.subagent("a1").compact()
    assert is_reminded(session.ran("ls"))
    session.end()
    assert list((project.store / "context").iterdir()) == []


def test_a_reading_finds_the_sessions_project_while_the_store_is_locked(project, session):
    session.start()
    holder = sqlite3.connect(project.store / "holdfast.db")
    holder.execute("BEGIN IMMEDIATE")
    shown = project.run("statusline", "-C", project.home, input=payload(project, 80)).stdout
    holder.close()
    assert shown == "context 80% · Opus 5 · effort high\n"
    assert is_reminded(session.ran("ls"))


def test_a_reading_is_not_written_through_a_symlink(project, session, tmp_path):
    session.start()
    (tmp_path / "outside").mkdir()
    (project.store / "context").symlink_to(tmp_path / "outside")
    assert show(project).startswith("context 42%")
    assert list((tmp_path / "outside").iterdir()) == []


@pytest.mark.parametrize("levels, told", [("30%", True), ("", False), ("soon", False)])
def test_levels_are_configurable(project, session, levels, told):
    project.configure(f"[context]\nlevels = {levels}\n")
    assert ("context.levels has 'soon'" in session.start().notice) == (levels == "soon")
    show(project, 95)
    assert is_reminded(session.ran("ls")) == told


def test_a_prompt_gets_fewer_memories_as_the_context_fills(project):
    for fact in ("retries twice", "logs to syslog", "reads gzip files", "skips blank rows",
                 "runs nightly"):
        project.run("remember", f"The invoice importer {fact}.")
    counts = []
    for percent in (50, 70, 90, 97):
        show(project, percent, session=f"s{percent}")
        context = project.session(f"s{percent}").prompt("Explain the invoice importer.").context
        counts.append(context.count("The invoice importer"))
    assert counts == [5, 3, 1, 0]


def test_init_adds_a_status_line_only_when_asked(project):
    settings = project.root / SETTINGS
    assert "--statusline" in project.run("init").stdout
    assert "statusLine" not in settings.read_text()
    project.run("init", "--statusline")
    assert show_as_installed(project, settings).startswith("context 42%")
    project.run("uninstall")
    assert not settings.exists()


@pytest.mark.parametrize("scope", ["project", "user"])
def test_init_wraps_the_users_line_and_uninstall_gives_it_back(project, scope):
    before = json.dumps({"statusLine": {"type": "command", "command": OWN_LINE, "padding": 2}},
                        indent=2)
    settings = project.write(
        SETTINGS if scope == "project" else project.home / ".claude/settings.json", before)
    project.run("init", "--scope", scope)
    assert json.loads(settings.read_text())["statusLine"]["command"] == OWN_LINE
    project.run("init", "--statusline", "--scope", scope)
    assert project.json("init", "--statusline", "--scope", scope)["changes"] == []
    assert show_as_installed(project, settings) == \
        "\x1b[32mit's session_id\x1b[0m\ncontext 42% · Opus 5 · effort high\n"
    project.run("uninstall", "--scope", scope)
    assert settings.read_text() == before


@pytest.mark.parametrize("owner", ["team", "user"])
def test_an_inherited_line_is_wrapped_and_followed(project, owner):
    def inherit(command):
        project.write((project.root if owner == "team" else project.home) / ".claude/settings.json",
                      json.dumps({"statusLine": {"type": "command", "command": command}}))
    settings = project.root / SETTINGS
    inherit("echo first")
    project.run("init", "--statusline")
    assert show_as_installed(project, settings).startswith("first\ncontext")
    inherit("echo second")
    project.run("init")
    assert show_as_installed(project, settings).startswith("second\ncontext")
    project.run("uninstall")
    assert not settings.exists()


def test_a_line_that_the_user_built_around_holdfast_is_left_alone(project):
    line = {"type": "command", "command": "holdfast statusline | tr a-z A-Z"}
    settings = project.write(SETTINGS, json.dumps({"statusLine": line}))
    for command in (["init", "--statusline"], ["uninstall"]):
        project.run(*command)
        assert json.loads(settings.read_text())["statusLine"] == line
