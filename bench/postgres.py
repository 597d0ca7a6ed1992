"""A throw-away PostgreSQL server on loopback, for the tests and the benchmark of `sync`."""

import os
import pwd
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


def program(name: str) -> str:
    """Debian keeps the server's programs off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"),
                    key=lambda path: float(path.parts[-3]))
    initdb = str(debian[-1]) if debian else shutil.which("initdb")
    if not initdb:
        raise RuntimeError("PostgreSQL is missing; run 'scripts/install-deps test'")
    return str(Path(initdb).resolve().with_name(name))


class Postgres:
    """Every role has the same password, made up for this run."""

    def __init__(self, folder: Path, fsync: bool) -> None:
        self.fsync = fsync
        self.folder = folder
        self.password = secrets.token_hex(12)
        self.process: subprocess.Popen[bytes] | None = None
        self.options: dict[str, Any] = {"cwd": folder, "env": {"PATH": os.environ["PATH"]}}
        if os.geteuid() == 0:  # The server refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            self.options.update(user=nobody.pw_uid, group=nobody.pw_gid, extra_groups=[])
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        (folder / "password").write_text(self.password)
        (folder / "password").chmod(0o644)
        self.call(program("initdb"), "-D", "data", "-U", "owner", "--pwfile=password", "--no-sync",
                  "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C")
        self.call("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                  "-nodes", "-subj", "/CN=127.0.0.1", "-keyout", "data/server.key",
                  "-out", "data/server.crt")
        self.certificate = folder / "data" / "server.crt"

    def call(self, *command: str, input: str = "") -> str:
        done = subprocess.run(command, input=input, capture_output=True, text=True, **self.options)
        if done.returncode != 0:
            raise RuntimeError(f"{command[0]} failed: {done.stderr}")
        return str(done.stdout)

    def url(self, role: str = "owner", database: str = "postgres") -> str:
        return f"postgresql://{role}:{self.password}@127.0.0.1:{self.port}/{database}"

    def psql(self, role: str = "owner", database: str = "postgres") -> list[str]:
        return [program("psql"), "-XqAt", "-v", "ON_ERROR_STOP=1", self.url(role, database)]

    def sql(self, text: str, role: str = "owner", database: str = "postgres") -> str:
        return self.call(*self.psql(role, database), input=text).strip()

    def start(self) -> None:
        with open(self.folder / "log", "ab") as log:
            self.process = subprocess.Popen(
                [program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port),
                 "-k", "", "-l", "-c", f"fsync={self.fsync}"],
                stdout=log, stderr=log, **self.options)
        while subprocess.run([program("pg_isready"), "-q", "-d", self.url()]).returncode != 0:
            if self.process.poll() is not None:
                raise RuntimeError((self.folder / "log").read_text())
            time.sleep(0.05)

    def stop(self) -> None:
        """As in a crash: clients are cut off, and the next start recovers from the log."""
        if self.process:
            self.call(program("pg_ctl"), "-D", "data", "-m", "immediate", "stop")
            self.process.wait()
            self.process = None


@contextmanager
def postgres(fsync: bool = False) -> Iterator[Postgres]:
    """Without `fsync` it still survives its own crash, though not the machine's."""
    with tempfile.TemporaryDirectory(prefix="holdfast-postgres-") as folder:
        server = Postgres(Path(folder), fsync)
        server.start()
        try:
            yield server
        finally:
            server.stop()
