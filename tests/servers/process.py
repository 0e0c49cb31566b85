"""What starting any server takes: ports, a supervised process and, for Java, a class path."""

import hashlib
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

HOST = "127.0.0.1"
START_SECONDS = 120


class StartError(Exception):
    pass


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def running(
    command: Sequence[str | Path], folder: Path, ready: str, stop: signal.Signals = signal.SIGKILL
) -> Iterator[None]:
    """Runs a server in `folder`; the block starts once the server has logged `ready`."""
    log = folder / "log"
    # The kernel ends the server if this process is killed before it can.
    supervised = ["setpriv", "--pdeathsig", "KILL", *command]
    with log.open("w") as out, subprocess.Popen(supervised, cwd=folder, stdout=out, stderr=out) as server:
        try:
            deadline = time.monotonic() + START_SECONDS
            while ready not in (logged := log.read_text(errors="replace")):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise StartError(f"{command[0]} did not start:\n{logged[-4000:]}")
                time.sleep(0.05)
            yield
        finally:
            server.send_signal(stop)


def class_path(pom: Path) -> str:
    """The jars that `pom` depends on, which Maven fetches on first use."""
    listing = Path.home() / ".cache" / "weir" / f"{hashlib.sha256(pom.read_bytes()).hexdigest()}.classpath"
    if not listing.exists() or not all(Path(jar).exists() for jar in listing.read_text().split(":")):
        goal = ["dependency:build-classpath", f"-Dmdep.outputFile={listing}"]
        subprocess.run(
            ["mvn", "--batch-mode", "--quiet", "--file", pom, *goal], stdout=sys.stderr, check=True
        )
    return listing.read_text()
