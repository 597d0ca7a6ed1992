"""Each way of installing ends in a program that does the main job."""

import os
import shutil
import subprocess

from harness import REPOSITORY
from installing import check_main_job, check_notices, package, run, with_broken

NOTICES = "share/doc/holdfast/THIRD-PARTY-NOTICES"


def unpack(pattern, folder):
    folder.mkdir()
    run("tar", "-xzf", package(pattern), "-C", folder, "--strip-components=1")
    return folder


def make(source, *args, wrapper=(), **env):
    inherited = {name: value for name, value in os.environ.items()
                 if name not in ("MAKEFLAGS", "HOLDFAST_DEPS_DIR", "BUILD")}
    run(*wrapper, "make", *args, cwd=source, env={**inherited, **env})


def test_the_checksums_cover_every_package():
    sums = package("SHA256SUMS")
    assert run("sha256sum", "-c", sums, cwd=sums.parent).count(": OK") == 4


def test_the_tarball(tmp_path):
    prefix = unpack("holdfast-*-linux-*.tar.gz", tmp_path / "prefix")
    assert "NEEDED" not in run("readelf", "--dynamic", prefix / "bin/holdfast")
    check_main_job(prefix / "bin", tmp_path)
    check_notices(prefix / NOTICES)


def test_an_upgrade_behind_a_link_needs_no_new_init(tmp_path):
    old = unpack("holdfast-*-linux-*.tar.gz", tmp_path / "old")
    link = tmp_path / "bin/holdfast"
    link.parent.mkdir()
    link.symlink_to(old / "bin/holdfast")
    user = check_main_job(link.parent, tmp_path)
    link.unlink()
    link.symlink_to(old.rename(tmp_path / "new") / "bin/holdfast")
    assert user.try_bash("npm install zod").decision == "deny"


def test_the_deb(usr, tmp_path):
    assert "Inst holdfast" in run("apt-get", "install", "--simulate", "--reinstall",
                                  package("*.deb"))
    assert "libmicrohttpd" in run("dpkg-deb", "--field", package("*.deb"), "Depends")
    check_main_job(usr / "bin", tmp_path)
    check_notices(usr / "share/doc/holdfast/copyright")


def test_the_npm_package(tmp_path):
    prefix = tmp_path / "prefix"
    run("npm", "install", "--global", "--offline", "--ignore-scripts", "--prefix", prefix,
        package("*.npm.tgz"), env={"PATH": os.environ["PATH"], "HOME": str(tmp_path)})
    assert (prefix / "bin/holdfast").read_bytes().startswith(b"\x7fELF")
    check_main_job(prefix / "bin", tmp_path)
    check_notices(prefix / "lib/node_modules/holdfast/THIRD-PARTY-NOTICES")


def test_the_source_release_builds_offline(tmp_path):
    source = unpack("holdfast-*[0-9].[0-9].tar.gz", tmp_path / "source")
    check_notices(source / "THIRD-PARTY-NOTICES")
    no_network = ["unshare", "--net", "--map-root-user"]
    can_unshare = subprocess.run([*no_network, "true"], capture_output=True).returncode == 0
    make(source, "install", f"DESTDIR={tmp_path}/staged", "PREFIX=/opt/holdfast",
         wrapper=no_network if can_unshare else (), PATH=with_broken("npm", tmp_path / "no-npm"))
    shutil.rmtree(source)
    check_main_job(tmp_path / "staged/opt/holdfast/bin", tmp_path)


def test_a_clone_installs_and_uninstalls(tmp_path):
    source, prefix = tmp_path / "source", tmp_path / "my prefix"
    run("git", "clone", "-q", "--depth=1", REPOSITORY.as_uri(), source)
    make(source, "install", f"PREFIX={prefix}")
    away = source.rename(tmp_path / "away")
    check_main_job(prefix / "bin", tmp_path)
    check_notices(prefix / NOTICES)
    make(away, "uninstall")
    assert [path for path in prefix.rglob("*") if not path.is_dir()] == []
