"""Debian's PostgreSQL, with the user, password and database `weir`.

The user `lone` has the same password, and may have one connection.
"""

import os
import shlex
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from process import HOST, StartError, free_ports, running

# The server refuses to run as root. A change of user clears the signal that ends it with its parent.
AS_POSTGRES = shlex.split("setpriv --reuid postgres --regid postgres --clear-groups --pdeathsig KILL")

SET_UP = """\
CREATE USER weir PASSWORD 'weir'
CREATE USER lone PASSWORD 'weir' CONNECTION LIMIT 1
CREATE DATABASE weir OWNER weir
"""


def programs() -> Path:
    versions = [server.parent for server in Path("/usr/lib/postgresql").glob("*/bin/postgres")]
    if not versions:
        raise StartError("PostgreSQL is not installed")
    return max(versions, key=lambda folder: float(folder.parent.name))


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    [port] = free_ports(1)
    as_owner = AS_POSTGRES if os.geteuid() == 0 else []
    if as_owner:
        shutil.chown(folder, "postgres")

    def prepare(*command: str | Path, script: str = "") -> None:
        words = [*as_owner, *command]
        subprocess.run(words, input=script.encode(), cwd=folder, stdout=subprocess.DEVNULL, check=True)

    data, server = folder / "data", programs() / "postgres"
    initial = [
        "--auth-local=reject",
        "--auth-host=scram-sha-256",
        "--encoding=UTF8",
        "--locale=C",
        "--no-sync",
    ]
    prepare(programs() / "initdb", *initial, data)
    prepare(server, "--single", "-F", "--log_checkpoints=off", "-D", data, "postgres", script=SET_UP)

    listening = ["-h", HOST, "-p", str(port), "-k", ""]
    command: list[str | Path] = [*as_owner, server, "-F", "-D", data, *listening]
    with running(command, folder, ready="ready to accept connections", stop=signal.SIGQUIT):
        yield port
