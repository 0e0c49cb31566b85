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
from typing import ClassVar

HOST = "127.0.0.1"
START_SECONDS = 120


class StartError(Exception):
    pass


class UnavailableError(Exception):
    """The server cannot be had on this machine, and its tests are to be skipped."""


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


class Process:
    """A server's process, which can be stopped and then started again on what it left in its folder."""

    # Those within a `running` block.
    live: ClassVar[list["Process"]] = []

    def __init__(self, command: Sequence[str | Path], folder: Path, ready: str, stop: signal.Signals) -> None:
        self.folder = folder
        self._command = command
        self._ready = ready
        self._stop = stop
        self._child: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        """Returns once the server has logged that it is ready."""
        if self._child:
            return
        log = self.folder / "log"
        # The kernel ends the server if this thread is killed before it can.
        supervised = ["setpriv", "--pdeathsig", "KILL", *self._command]
        with log.open("w") as out:
            self._child = subprocess.Popen(supervised, cwd=self.folder, stdout=out, stderr=out)
        deadline = time.monotonic() + START_SECONDS
        while self._ready not in (logged := log.read_text(errors="replace")):
            if self._child.poll() is not None or time.monotonic() > deadline:
                raise StartError(f"{self._command[0]} did not start:\n{logged[-4000:]}")
            time.sleep(0.05)

    def stop(self) -> None:
        if self._child:
            self._child.send_signal(self._stop)
            self._child.wait()
        self._child = None


@contextmanager
def running(
    command: Sequence[str | Path], folder: Path, ready: str, stop: signal.Signals = signal.SIGKILL
) -> Iterator[None]:
    """Runs a server in `folder`; the block starts once the server has logged `ready`."""
    process = Process(command, folder, ready, stop)
    Process.live.append(process)
    try:
        process.start()
        yield
    finally:
        process.stop()
        Process.live.remove(process)


def conda_environment(name: str) -> Path:
    """The folder of an environment of scripts/conda-packages.txt, which is made on first use."""
    script = Path(__file__).parents[2] / "scripts" / "conda-env"
    made = subprocess.run([script, name], stdout=subprocess.PIPE, text=True, check=False)
    if made.returncode != 0:
        raise UnavailableError(f"there is no {name} server without conda-forge")
    return Path(made.stdout.strip())


def class_path(pom: Path) -> str:
    """The jars that `pom` depends on, which Maven fetches on first use."""
    listing = Path.home() / ".cache" / "weir" / f"{hashlib.sha256(pom.read_bytes()).hexdigest()}.classpath"
    if not listing.exists() or not all(Path(jar).exists() for jar in listing.read_text().split(":")):
        goal = ["dependency:build-classpath", f"-Dmdep.outputFile={listing}"]
        subprocess.run(
            ["mvn", "--batch-mode", "--quiet", "--file", pom, *goal], stdout=sys.stderr, check=True
        )
    return listing.read_text()


def link_jars(jars: Sequence[str], folder: Path) -> None:
    """Gathers them in a folder that a test can name in ADD JAR."""
    folder.mkdir()
    for jar in map(Path, jars):
        (folder / jar.name).symlink_to(jar)
