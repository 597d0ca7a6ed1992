"""These tests install what `make dist` made, outside the checkout. Run `make test-packages`."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))

from installing import package, run  # noqa: E402


@pytest.fixture(scope="session")
def usr(tmp_path_factory):
    """The .deb's /usr, installed by dpkg in a root of its own, which has no other package."""
    root = tmp_path_factory.mktemp("root")
    admin = root / "var/lib/dpkg"
    (admin / "updates").mkdir(parents=True)
    (admin / "status").touch()
    run("dpkg", f"--root={root}", f"--log={root}/log", "--force-depends,not-root,bad-path",
        "--install", package("*.deb"))
    return root / "usr"
