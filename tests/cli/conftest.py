import pytest

from harness import Project


@pytest.fixture
def project(tmp_path):
    """An empty git repository; its store is made on first use."""
    return Project(tmp_path / "project", tmp_path / "home")


@pytest.fixture
def session(project):
    return project.session()
