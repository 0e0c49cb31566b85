"""Debian's MariaDB, with the user, password and database `weir`. It offers TLS.

The user `lone` has the same password, and may have one connection.
"""

import getpass
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from certificates import make_certificates
from process import HOST, free_ports, running

SET_UP = """\
CREATE DATABASE IF NOT EXISTS weir CHARACTER SET utf8mb4;
CREATE USER IF NOT EXISTS weir IDENTIFIED BY 'weir';
CREATE USER IF NOT EXISTS lone IDENTIFIED BY 'weir' WITH MAX_USER_CONNECTIONS 1;
GRANT ALL ON weir.* TO weir, lone;
"""


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    [port] = free_ports(1)
    common = [
        "--no-defaults",
        f"--datadir={folder / 'data'}",
        f"--user={getpass.getuser()}",
        "--skip-name-resolve",
        "--innodb-log-file-size=8M",
        "--innodb-flush-log-at-trx-commit=2",
    ]
    subprocess.run(["mariadb-install-db", *common, "--skip-test-db"], stdout=subprocess.DEVNULL, check=True)

    make_certificates(folder)
    set_up = folder / "set_up.sql"
    set_up.write_text(SET_UP)
    command = [
        "/usr/sbin/mariadbd",
        *common,
        f"--bind-address={HOST}",
        f"--port={port}",
        f"--socket={folder / 'socket'}",
        f"--init-file={set_up}",
        f"--ssl-key={folder / 'server.pem'}",
        f"--ssl-cert={folder / 'server.pem'}",
    ]
    with running(command, folder, ready="ready for connections"):
        yield port
