#!/usr/bin/env python3
"""Two nodes with a core each beside one process with both, and what crosses the wire between them."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from engines import DEFAULT_WEIR, Weir
from workload import INTO_BLACKHOLE, Workload, generate, read_queries

TARGET = 0.75


@contextmanager
def node(weir: Weir, core: int, options: list[str]) -> Iterator[str]:
    command = ["taskset", "--cpu-list", str(core), str(weir.program), "node", "--listen", "127.0.0.1:0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            yield process.stderr.readline().split()[-1]
        finally:
            process.kill()


def loopback_traffic() -> tuple[int, int]:
    """The bytes and the packets so far."""
    [(sent, packets)] = re.findall(r"\blo:\s*(\d+)\s+(\d+)", Path("/proc/net/dev").read_text())
    return int(sent), int(packets)


def compare(weir: Weir, alone: str, spread: str, runs: int) -> tuple[float, float, float, float]:
    """The median seconds of each script, and the bytes and packets of one run on nodes."""
    before = loopback_traffic()
    weir.run(spread)
    after = loopback_traffic()
    pairs = [(weir.run(alone).seconds, weir.run(spread).seconds) for _ in range(runs)]
    one, two = (statistics.median(seconds) for seconds in zip(*pairs, strict=True))
    return one, two, after[0] - before[0], after[1] - before[1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["q4", "q17", "q19"], help="queries")
    parser.add_argument("--weir", type=Path, default=DEFAULT_WEIR)
    parser.add_argument("--events", type=int, default=5_000_000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--tls", action="store_true")
    args = parser.parse_args()

    weir = Weir(args.weir)
    workload = Workload(generate(weir, args.events))
    cores = sorted(os.sched_getaffinity(0))[:2]
    os.sched_setaffinity(0, cores)
    shares = []
    with ExitStack() as stack:
        settings, options = {}, []
        if args.tls:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            subprocess.run([weir.program, "certs", folder], check=True, capture_output=True)
            settings, options = {"weir.nodes.tls": folder}, ["--tls", folder]
        settings["weir.nodes"] = ",".join(stack.enter_context(node(weir, core, options)) for core in cores)
        for name in args.names:
            statement = INTO_BLACKHOLE + read_queries()[name]
            alone, spread = workload.script(statement), workload.script(statement, settings)
            one, two, sent, packets = compare(weir, alone, spread, args.runs)
            shares.append(one / two)
            print(
                f"{name:5} one process {one:.3f} s, two nodes {two:.3f} s: {shares[-1]:4.0%} (target {TARGET:.0%}); "
                f"{sent / args.events:.1f} bytes per event, a packet per {args.events / packets:.0f} events",
                flush=True,
            )
    return 0 if args.tls or min(shares) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
