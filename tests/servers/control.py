"""Lets a test stop a server, and start it again on the same port and data.

The test connects to a Unix socket and sends `stop NAME` or `start NAME`. The answer is `ok` once that is
done, or what went wrong. `NAME/FOLDER` is the one process that runs in that folder of the server's.
"""

import os
import select
import socket
import subprocess
from pathlib import Path

from process import Process, StartError


def obey(request: str, folders: dict[str, Path]) -> str:
    verb, _, target = request.partition(" ")
    name, _, part = target.partition("/")
    chosen = [p for p in Process.live if name in folders and p.folder.is_relative_to(folders[name] / part)]
    if not chosen or verb not in ("stop", "start"):
        return f"cannot {request}"
    try:
        for process in chosen:
            (process.stop if verb == "stop" else process.start)()
    except StartError as error:
        return str(error)
    return "ok"


def serve_while(command: subprocess.Popen[bytes], listener: socket.socket, folders: dict[str, Path]) -> None:
    """Answers requests until the command ends."""
    with os.fdopen(os.pidfd_open(command.pid)) as ended:
        while listener.fileno() in select.select([ended.fileno(), listener.fileno()], [], [])[0]:
            with listener.accept()[0] as test:
                test.sendall(obey(test.recv(1024).decode().strip(), folders).encode())
