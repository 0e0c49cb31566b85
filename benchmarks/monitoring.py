#!/usr/bin/env python3
"""What metrics cost a job that is scraped ten times a second: their share of its processor time, by perf."""

import argparse
import contextlib
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from engines import DEFAULT_WEIR, Weir, script_file
from workload import INTO_BLACKHOLE, Workload, generate, read_queries

TARGET = 0.02
# Runs differ by more than the cost, so it is read off a profile: the stacks that hold one of these.
METERING = re.compile(r"Meter::|Stopwatch|take_survey|weir::web|httplib")


def scrape_until_the_end(process: subprocess.Popen[str]) -> None:
    assert process.stderr
    url = process.stderr.readline().split()[-1] + "metrics"
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while process.poll() is None:
        with contextlib.suppress(OSError):
            opener.open(url).read()
        time.sleep(0.1)


def metering_share(program: Path, script: str) -> float:
    with script_file(script) as path, tempfile.TemporaryDirectory() as folder:
        profile = Path(folder, "profile")
        record: list[str | Path] = ["perf", "record", "-q", "-e", "cpu-clock", "-F", "4000", "-o", profile]
        command = [*record, "--call-graph", "dwarf,1024", program, "run", "--web", "127.0.0.1:0", path]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            scrape_until_the_end(process)
        listing: list[str | Path] = ["perf", "script", "-i", profile, "--no-inline", "-F", "ip,sym"]
        stacks = subprocess.check_output(listing, text=True, stderr=subprocess.DEVNULL).strip().split("\n\n")
    return statistics.mean(bool(METERING.search(stack)) for stack in stacks)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["q2", "q8", "q17"], help="queries")
    parser.add_argument("--weir", type=Path, default=DEFAULT_WEIR)
    parser.add_argument("--events", type=int, default=5_000_000)
    args = parser.parse_args()

    workload = Workload(generate(Weir(args.weir), args.events))
    shares = []
    for name in args.names:
        script = workload.script(INTO_BLACKHOLE + read_queries()[name])
        shares.append(statistics.mean(metering_share(args.weir, script) for _ in range(3)))
        print(f"{name:10} metrics take {shares[-1]:.1%} (target under {TARGET:.0%})", flush=True)
    return 0 if max(shares) < TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
