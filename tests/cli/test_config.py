def test_the_project_overrides_the_user(project):
    assert project.run("config", "brief.budget_tokens").stdout == "1500\n"
    project.configure("[brief]\nbudget_tokens = 900\n")
    assert project.run("config", "brief.budget_tokens").stdout == "900\n"
    project.write(".git/holdfast/config.ini", "\ufeff[brief]\r\n  budget_tokens = 700 ; less\r\n")
    assert project.run("config", "brief.budget_tokens").stdout == "700\n"


def test_a_wrong_key_is_named_with_file_and_line(project):
    project.configure("[brief]\n\nbudget_token = 900\nstartup = maybe\nnonsense\n")
    errors = project.run("config", status=1).stderr
    assert "config.ini:3: unknown key 'brief.budget_token'; did you mean" in errors
    assert "config.ini:4: 'brief.startup' is 'maybe' but must be true or false" in errors
    assert "config.ini:5: expected" in errors
    assert "config.ini:3" in project.session().start().notice


def test_a_repository_can_only_add_restrictions(project):
    project.configure("[privacy]\npaths = mine/\n")
    project.write(".holdfast/config.ini", "[privacy]\npaths = theirs/\n[brief]\nstartup = off\n")
    assert project.run("config", "privacy.paths", status=1).stdout == "mine/, theirs/\n"
    refused = project.run("config", "brief.startup", status=1)
    assert refused.stdout == "true\n"
    assert "config.ini:4: 'brief.startup' cannot be set by a repository" in refused.stderr


def test_the_printed_settings_are_a_valid_file(project):
    project.configure("[brief]\nbudget_tokens = 900\n")
    project.configure(project.run("config").stdout)
    assert project.run("config", "brief.budget_tokens").stdout == "900\n"
