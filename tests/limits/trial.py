"""Runs `weir` on generated scripts and files, and kills it at a cap on CPU time or memory."""

import csv
import os
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

CPU_SECONDS = 10
MEGABYTES = 1500
HANG_SECONDS = 120

Rows = list[list[object]]


@dataclass
class Trial:
    script: str
    # The rows of the last result, in any order.
    rows: Rows = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    # The files are extended to this size with zeros, which take no room on the disk.
    padded_size: int = 0
    # Further options of `prlimit`.
    system_limits: tuple[str, ...] = ()


@dataclass
class Outcome:
    # Negative if a signal ended it, as at a cap.
    status: int
    output: str
    errors: str
    cpu_seconds: float
    megabytes: float

    def last_rows(self) -> list[list[str]]:
        """Of a result that only inserts."""
        _, *lines = self.output[self.output.rfind("\nop,") + 1 :].splitlines()
        return sorted(row[1:] for row in csv.reader(lines))


def each(pattern: str, count: int, separator: str = ", ") -> str:
    """Copies of `pattern`, with `#` as the number of each from 0, and `@` as the next number."""
    return separator.join(pattern.replace("#", str(i)).replace("@", str(i + 1)) for i in range(count))


def table(columns: str, format_name: str = "csv", name: str = "t") -> str:
    options = f"'connector' = 'filesystem', 'path' = '{name}', 'format' = '{format_name}'"
    return f"CREATE TABLE {name} ({columns}) WITH ({options});\n"


def peak_megabytes(process: int) -> float:
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) / 1024


def watch(process: subprocess.Popen[bytes], allowance: int) -> tuple[float, float]:
    """The CPU time and the peak memory. A limit on address space would count what is only reserved."""
    peak = 0.0
    deadline = time.monotonic() + HANG_SECONDS * allowance
    while True:
        ended, status, usage = os.wait4(process.pid, os.WNOHANG)
        if ended:
            process.returncode = os.waitstatus_to_exitcode(status)
            return usage.ru_utime + usage.ru_stime, peak
        peak = max(peak, peak_megabytes(process.pid))
        if peak > MEGABYTES * allowance or time.monotonic() > deadline:
            os.kill(process.pid, signal.SIGKILL)
        time.sleep(0.002)


def run(weir: Path, trial: Trial, allowance: int = 1) -> Outcome:
    """`allowance` multiplies the caps, for a build that is not optimised."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in trial.files.items():
            (folder / file).parent.mkdir(exist_ok=True)
            (folder / file).write_text(text)
            if trial.padded_size:
                os.truncate(folder / file, trial.padded_size)
        (folder / "script.sql").write_text(trial.script)
        output, errors = folder / "output", folder / "errors"
        with output.open("wb") as stdout, errors.open("wb") as stderr:
            limited = ["prlimit", f"--cpu={CPU_SECONDS * allowance}", *trial.system_limits]
            command = [*limited, str(weir.resolve()), "run", "--output", "csv", "script.sql"]
            process = subprocess.Popen(command, cwd=folder, stdout=stdout, stderr=stderr)
        costs = watch(process, allowance)
        return Outcome(process.returncode, output.read_text(), errors.read_text(), *costs)
