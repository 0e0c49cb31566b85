#!/usr/bin/env python3
"""How much of its speed a windowed job keeps with no watermark delay, and with a tenth of its rows late."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from engines import DEFAULT_WEIR, Weir
from workload import INTO_BLACKHOLE, Workload, generate, read_queries

TARGET = 2 / 3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["q5", "q11", "visitors"], help="queries")
    parser.add_argument("--weir", type=Path, default=DEFAULT_WEIR)
    parser.add_argument("--events", type=int, default=2_000_000)
    args = parser.parse_args()

    weir = Weir(args.weir)
    usual = Workload(generate(weir, args.events))
    variants = {
        "no delay": replace(usual, delay="'0' SECOND"),
        "a tenth late": Workload(generate(weir, args.events, percent_late=10)),
    }
    shares = []
    for name in args.names:
        statement = INTO_BLACKHOLE + read_queries()[name]
        baseline = weir.median_seconds(usual.script(statement), runs=5)
        for title, workload in variants.items():
            shares.append(baseline / weir.median_seconds(workload.script(statement), runs=5))
            print(
                f"{name:10} {title:14} keeps {shares[-1]:4.0%} of its speed (target {TARGET:.0%})", flush=True
            )
    return 0 if min(shares) >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
