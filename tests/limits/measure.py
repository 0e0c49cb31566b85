#!/usr/bin/env python3
"""Prints what each shape costs at two sizes. Usage: measure.py WEIR [SHAPE...]"""

import sys
from dataclasses import replace
from pathlib import Path

from shapes import SHAPES, Maker
from trial import run


def cost(weir: Path, make: Maker, size: int) -> str:
    trial = make(size)
    outcome = run(weir, replace(trial, script=trial.script.replace("{explain}", "")))
    if outcome.status != 0:
        sys.exit(outcome.errors or f"ended by signal {-outcome.status}")
    return f"{outcome.cpu_seconds:.2f} s, {outcome.megabytes:.0f} MB"


def main(weir: Path, names: list[str]) -> None:
    print("| shape | size | at a quarter of it | at that size |\n| --- | ---: | ---: | ---: |")
    for name in names or SHAPES:
        shape = SHAPES[name]
        costs = (cost(weir, shape.make, size) for size in (shape.size // 4, shape.size))
        print(f"| {name.replace('_', ' ')} | {shape.size:,} | {' | '.join(costs)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
