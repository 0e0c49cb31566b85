"""Running a SQL script on weir or on Apache Flink. `${OUT}` in a script stands for a fresh folder."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

HERE = Path(__file__).resolve().parent
CACHE = Path.home() / ".cache" / "weir-reference"
DEFAULT_WEIR = HERE.parent / "build" / "weir"
FLINK_VERSION = "2.2.0"


class RefusedError(Exception):
    """The engine refused a statement, or its job failed."""


@dataclass
class Outcome:
    output: str
    """The last result, as `weir run --output csv` writes it."""
    seconds: float
    cpu_seconds: float
    """Of the whole process, for the whole script."""


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def cpu_seconds_of_ended_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


@contextmanager
def script_file(script: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "script.sql")
        path.write_text(script.replace("${OUT}", f"{scratch}/out"), encoding="utf-8")
        yield path


@dataclass
class Weir:
    program: Path

    @contextmanager
    def start(self, script: str) -> Iterator[subprocess.Popen[bytes]]:
        with script_file(script) as path:
            command: list[str | Path] = [self.program, "run", "--output", "csv", path]
            with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
                try:
                    yield process
                finally:
                    process.kill()

    def run(self, script: str) -> Outcome:
        """The time is that of the whole process."""
        began, cpu_before = time.perf_counter(), cpu_seconds_of_ended_children()
        with self.start(script) as process:
            output, errors = process.communicate()
            seconds = time.perf_counter() - began
        if process.returncode:
            raise RefusedError(f"weir: {errors.decode().strip() or process.returncode}")
        return Outcome(output.decode(), seconds, cpu_seconds_of_ended_children() - cpu_before)

    def median_seconds(self, script: str, runs: int) -> float:
        return statistics.median(self.run(script).seconds for _ in range(runs))


def pip_package(name: str, version: str) -> Path:
    """The package's folder in the cache, which pip fills on first use."""
    folder = CACHE / f"{name}-{version}"
    if not folder.exists():
        install = [sys.executable, "-m", "pip", "install", "-q", "--target", str(folder)]
        subprocess.run([*install, f"{name}=={version}"], check=True)
    return folder


def flink_class_path() -> str:
    """Flink's own distribution, and any jars in the folder `extra`."""
    return f"{pip_package('apache-flink-libraries', FLINK_VERSION)}/pyflink/lib/*:{CACHE}/extra/*"


def fetch_jars(pom: Path, folder: Path) -> None:
    goal = ["dependency:copy-dependencies", f"-DoutputDirectory={folder}"]
    command = ["mvn", "--batch-mode", "--quiet", "--file", str(pom), *goal]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def fetch_flink_connectors() -> None:
    """Has Maven put the jars that `pom.xml` names into the folder `extra`."""
    fetch_jars(HERE / "pom.xml", CACHE / "extra")


def hbase_flink_class_path() -> str:
    """An older Flink, since its HBase sink does not load in Flink 2."""
    folder = CACHE / "flink-with-hbase"
    fetch_jars(HERE / "hbase" / "pom.xml", folder)
    return f"{folder}/*"


class Flink:
    """One warm JVM, started on first use and replaced when a script hangs."""

    # Keeps a long session from running out of memory.
    SCRIPTS_PER_JVM = 120

    def __init__(
        self, jvm_options: list[str], timeout: float, class_path: Callable[[], str] = flink_class_path
    ) -> None:
        self._class_path = class_path
        self._options = jvm_options
        self._timeout = timeout
        self._jvm: subprocess.Popen[str] | None = None
        self._served = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    @property
    def warm(self) -> bool:
        return self._jvm is not None

    def run(self, script: str) -> Outcome:
        """The time is that of the INSERT jobs alone, without planning or start-up."""
        with script_file(script) as path:
            jvm = self._jvm = self._jvm or self._start()
            cpu_before = cpu_seconds(jvm.pid)
            status, _, detail = self._ask(jvm, str(path)).partition(" ")
            cpu = cpu_seconds(jvm.pid) - cpu_before if status else 0
            self._served += 1
            if not status or self._served == self.SCRIPTS_PER_JVM:
                self._stop()
            if not status:
                raise TimeoutError(f"Flink gave no answer in {self._timeout} s")
            if status != "ok":
                raise RefusedError(f"Flink: {detail}")
            return Outcome(Path(f"{path}.out").read_bytes().decode(), int(detail) / 1000, cpu)

    def peak_megabytes(self) -> float:
        """The most memory that the running JVM has had resident."""
        assert self._jvm
        status = Path(f"/proc/{self._jvm.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6

    def _ask(self, jvm: subprocess.Popen[str], request: str) -> str:
        assert jvm.stdin and jvm.stdout
        watchdog = threading.Timer(self._timeout, jvm.kill)
        watchdog.start()
        try:
            print(request, file=jvm.stdin, flush=True)
            return str(jvm.stdout.readline()).strip()
        finally:
            watchdog.cancel()

    def _start(self) -> subprocess.Popen[str]:
        opens = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.util", "java.lang")]
        locale = ["-Dfile.encoding=UTF-8", "-Duser.timezone=UTC"]
        program = ["-cp", self._class_path(), str(HERE / "FlinkReference.java")]
        return subprocess.Popen(
            ["java", *self._options, *opens, *locale, *program],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            encoding="utf-8",
        )

    def _stop(self) -> None:
        if self._jvm:
            self._jvm.kill()
            self._jvm.wait()
        self._jvm, self._served = None, 0
