#!/usr/bin/env python3
"""What checkpoints cost, how long they pause a job, how fast it restarts, and whether expiry frees memory."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from engines import DEFAULT_WEIR, Weir
from footprint import failure, peak_megabytes, report
from workload import INTO_BLACKHOLE, Workload, generate, read_queries

STATEFUL_QUERIES = ["q3", "q4", "q5", "q8", "q11", "q19"]
# Each key takes over 100 bytes in a checkpoint, and more in memory.
KEYS_IN_A_GIGABYTE = 10_000_000
NUMBERS = """
CREATE TABLE numbers (n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '1000000000',
  'fields.n.kind' = 'sequence', 'fields.n.start' = '0', 'fields.n.end' = '{last}');
"""
# A line comes out for every 10,000 rows that have gone through the state.
HEARTBEAT = """
SELECT * FROM (SELECT MOD(n, {keys}) AS k, MAX(n) AS latest, SUM(n), MIN(n)
               FROM numbers GROUP BY MOD(n, {keys}))
WHERE MOD(latest, 10000) = 0;
"""


def checkpointing(folder: str, interval: str = "1 s") -> dict[str, str]:
    return {"execution.checkpointing.dir": folder, "execution.checkpointing.interval": interval}


def sets(settings: dict[str, str]) -> str:
    return "".join(f"SET '{key}' = '{value}';" for key, value in settings.items())


def percent_lost(weir: Weir, script: str, interval: str, runs: int = 3) -> float:
    """The runs alternate, so that a change in the machine's load hits both alike."""
    scripts = [script, sets(checkpointing("${OUT}", interval)) + script]
    times = [[weir.run(each).seconds for each in scripts] for _ in range(runs)]
    plain = min(pair[0] for pair in times)
    stored = min(pair[1] for pair in times)
    return 100 * (1 - plain / stored)


def throughput(weir: Weir) -> list[bool]:
    workload, queries = Workload(generate(weir, 5_000_000)), read_queries()
    for name in STATEFUL_QUERIES:
        script = workload.script(INTO_BLACKHOLE + queries[name])
        # These end within a second, so only a shorter interval shows anything.
        print(f"{name + ', lost to four a second':40} {percent_lost(weir, script, '250 ms'):7.2f} %")
    print(f"{'10M counts, lost to one a second':40} {lost_counting(weir, KEYS_IN_A_GIGABYTE):7.2f} %")
    return [report("1M counts, lost to a checkpoint a second", lost_counting(weir, 10**6), 15, "%")]


def lost_counting(weir: Weir, keys: int) -> float:
    counts = f"SELECT MOD(n, {keys}) AS k, COUNT(*) AS c FROM numbers GROUP BY MOD(n, {keys})"
    script = sets({"parallelism.default": "2"}) + NUMBERS.format(last=10**8) + INTO_BLACKHOLE + counts
    return percent_lost(weir, script, "1 s")


def await_output(process: subprocess.Popen[bytes]) -> float:
    """Gives the seconds that it waited."""
    assert process.stdout
    began = time.perf_counter()
    if not os.read(process.stdout.fileno(), 1 << 16):
        raise failure(process)
    return time.perf_counter() - began


def longest_pause(process: subprocess.Popen[bytes], seconds: float) -> float:
    """In milliseconds."""
    longest, until = 0.0, time.monotonic() + seconds
    while time.monotonic() < until:
        longest = max(longest, await_output(process))
    return 1000 * longest


def large_state(weir: Weir) -> list[bool]:
    with tempfile.TemporaryDirectory() as folder:
        script = sets(checkpointing(folder) | {"parallelism.default": "2"})
        script += NUMBERS.format(last=10**15) + HEARTBEAT.format(keys=KEYS_IN_A_GIGABYTE)

        with weir.start(script) as process:
            growing = longest_pause(process, seconds=5)
            full = longest_pause(process, seconds=10)
            process.send_signal(signal.SIGTERM)
            process.communicate()
        size = max(file.stat().st_size for file in Path(folder).iterdir()) / 1e9

        with weir.start(script) as process:
            # The first output may be the header alone.
            restart = await_output(process) + await_output(process)
    return [
        report("longest pause while the state grows", growing, 200, "ms"),
        report(f"longest pause, {size:.2f} GB of state", full, 200, "ms"),
        report(f"restart, {size:.2f} GB of state", restart, 3, "s"),
    ]


def expiring_peak(weir: Weir, keys: int) -> float:
    script = sets({"table.exec.state.ttl": "100 ms"}) + NUMBERS.format(last=keys - 1)
    return peak_megabytes(weir, script + INTO_BLACKHOLE + "SELECT n, COUNT(*) AS c FROM numbers GROUP BY n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weir", type=Path, default=DEFAULT_WEIR)
    parser.add_argument("part", nargs="?", choices=["throughput", "large", "expiry"])
    arguments = parser.parse_args()
    weir = Weir(arguments.weir)

    met = []
    if arguments.part in (None, "throughput"):
        met += throughput(weir)
    if arguments.part in (None, "large"):
        met += large_state(weir)
    if arguments.part in (None, "expiry"):
        few, many = expiring_peak(weir, 10_000_000), expiring_peak(weir, 100_000_000)
        met.append(report(f"peak of 100M keys, {few:.0f} MB with 10M", many, round(1.5 * few), "MB"))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
