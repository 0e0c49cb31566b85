#!/usr/bin/env python3
"""What weir costs apart from throughput: start-up time, peak memory, and CPU while idle.

The idle job needs a broker: run this under `tests/servers/run kafka --`.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

from engines import DEFAULT_WEIR, RefusedError, Weir, cpu_seconds
from servers import address
from workload import INTO_BLACKHOLE, Workload, generate, read_queries

IDLE_JOB = """
CREATE TABLE clicks (page STRING, ts TIMESTAMP(3), WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
WITH ('connector' = 'kafka', 'topic' = 'idle', 'format' = 'json', 'scan.startup.mode' = 'earliest-offset',
      'properties.bootstrap.servers' = '{broker}', 'properties.allow.auto.create.topics' = 'true');
SELECT page, COUNT(*) FROM clicks GROUP BY page;
"""


def failure(process: subprocess.Popen[bytes]) -> RefusedError:
    assert process.stderr
    return RefusedError(process.stderr.read().decode())


def peak_megabytes(weir: Weir, script: str, slow_seconds: float = 0) -> float:
    """The job's output is read at 1 MB/s for `slow_seconds`, and then as fast as it comes."""
    with weir.start(script) as process:
        assert process.stdout
        slow_until = time.monotonic() + slow_seconds
        while process.stdout.read(50_000):
            if time.monotonic() < slow_until:
                time.sleep(0.05)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise failure(process)
        return usage.ru_maxrss * 1024 / 1e6


def idle_percent(weir: Weir, broker: str, settle_seconds: float = 3, seconds: float = 20) -> float:
    with weir.start(IDLE_JOB.format(broker=broker)) as process:
        time.sleep(settle_seconds)
        before = cpu_seconds(process.pid)
        time.sleep(seconds)
        if process.poll() is not None:
            raise failure(process)
        return 100 * (cpu_seconds(process.pid) - before) / seconds


def report(title: str, value: float, limit: float, unit: str) -> bool:
    print(f"{title:40} {value:7.2f} {unit:3} (target: under {limit:g})", flush=True)
    return value < limit


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weir", type=Path, default=DEFAULT_WEIR)
    weir = Weir(parser.parse_args().weir)
    broker = address("kafka")
    q0 = read_queries()["q0"]

    met = [report("SELECT 1, whole process", 1000 * weir.median_seconds("SELECT 1;", runs=51), 20, "ms")]
    for events in (500_000, 5_000_000):
        workload = Workload(generate(weir, events))
        peak = peak_megabytes(weir, workload.script(INTO_BLACKHOLE + q0))
        met.append(report(f"q0 peak memory, {events:,} events", peak, 100, "MB"))
    peak = peak_megabytes(weir, workload.script(q0), slow_seconds=5)
    met.append(report("q0 peak memory, slow sink", peak, 100, "MB"))
    met.append(report("idle Kafka job, share of one core", idle_percent(weir, broker), 1, "%"))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
