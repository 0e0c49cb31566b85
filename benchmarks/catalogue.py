#!/usr/bin/env python3
"""What each function, operator, format and way of getting results costs, and which ten cost most.

Each line of catalogue.toml runs over a small and a large input, through the `weir` program and through the
library. Costs are the processor time of the whole process.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from engines import DEFAULT_WEIR, HERE, Weir, cpu_seconds_of_ended_children, script_file
from workload import INTO_BLACKHOLE, Workload, generate

SMALL_EVENTS = 1_000
BIDS_PER_EVENT = 46 / 50
PRINTED = {"csv", "json", "table", "tableau"}
WIDE_BIDS = """(SELECT *, SPLIT(url, '/') AS steps, MAP['channel', channel, 'url', url] AS tags,
    '{"channel":"' || channel || '","url":"' || url || '","n":[1,22,333]}' AS doc FROM bid)"""
BID_COLUMNS = """ts TIMESTAMP(3), auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING,
    extra STRING"""


@dataclass
class Line:
    name: str
    statements: str
    via: str = "csv"
    fills: Path | None = None
    """A folder that must be empty before each run."""


def format_lines(name: str, columns: str, folder: Path) -> list[Line]:
    options = f"'connector' = 'filesystem', 'path' = '{folder}', 'format' = '{name}'"
    table = f"CREATE TABLE kept ({columns}) WITH ({options});"
    selected = ", ".join(column.split()[0] for column in columns.split(","))
    return [
        Line(f"formats.{name}.write", f"{table} INSERT INTO kept SELECT {selected} FROM bid", fills=folder),
        Line(f"formats.{name}.read", f"{table} {INTO_BLACKHOLE} SELECT * FROM kept"),
    ]


def lines_by_topic(folder: Path) -> Iterator[tuple[str, list[Line]]]:
    """The lines of a topic must run in order."""
    catalogue = tomllib.loads((HERE / "catalogue.toml").read_text())
    statements = {
        "functions": f"{INTO_BLACKHOLE} SELECT @ FROM {WIDE_BIDS}",
        "streaming": f"{INTO_BLACKHOLE} @",
        "batch": f"SET 'execution.runtime-mode' = 'batch'; {INTO_BLACKHOLE} @",
    }
    for section, statement in statements.items():
        for name, text in catalogue[section].items():
            yield f"{section}.{name}", [Line(f"{section}.{name}", statement.replace("@", text))]
    for name, columns in catalogue["formats"].items():
        yield f"formats.{name}", format_lines(name, columns or BID_COLUMNS, folder)
    for name, result in catalogue["results"].items():
        yield f"results.{name}", [Line(f"results.{name}", result["script"], result["via"])]


def cpu_seconds(command: list[str | Path], line: Line, workload: Workload) -> float:
    if line.fills:
        shutil.rmtree(line.fills, ignore_errors=True)
    with script_file(workload.script(line.statements + ";")) as script:
        before = cpu_seconds_of_ended_children()
        done = subprocess.run(
            [*command, script], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
    if done.returncode:
        sys.exit(f"{line.name}: {done.stderr}")
    return cpu_seconds_of_ended_children() - before


def costs(lines: list[Line], weir: Weir, workload: Workload) -> list[tuple[float | None, float]]:
    """For each line, the seconds through the program, if it has that way, and through the library."""
    library = weir.program.parent / "benchmarks" / "bench_catalogue"
    return [
        (
            cpu_seconds([weir.program, "run", "--output", line.via], line, workload)
            if line.via in PRINTED
            else None,
            cpu_seconds([library, line.via], line, workload),
        )
        for line in lines
    ]


def cells(seconds: tuple[float | None, float], scale: float) -> str:
    return "".join(f"{'' if each is None else round(each * scale):>10}" for each in seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "pattern", nargs="?", default="", help="a regular expression that picks lines by name"
    )
    parser.add_argument("--weir", type=Path, default=DEFAULT_WEIR)
    parser.add_argument("--events", type=int, default=2_000_000, help="of the large input")
    args = parser.parse_args()
    weir = Weir(args.weir)
    small, large = (Workload(generate(weir, events), "csv") for events in (SMALL_EVENTS, args.events))
    weir.run(large.script(f"{INTO_BLACKHOLE} SELECT * FROM bid;"))  # Brings the input into memory.
    nanoseconds_per_bid = 1e9 / (args.events * BIDS_PER_EVENT)

    print(
        f"{'':36}{'small, ms':>20}{'large, ns per bid':>20}\n{'':36}" + f"{'program':>10}{'library':>10}" * 2
    )
    ranking = []
    with tempfile.TemporaryDirectory() as scratch:
        for topic, lines in lines_by_topic(Path(scratch, "kept")):
            if not re.search(args.pattern, topic):
                continue
            for line, few, many in zip(
                lines, costs(lines, weir, small), costs(lines, weir, large), strict=True
            ):
                text = f"{line.name:36}{cells(few, 1e3)}{cells(many, nanoseconds_per_bid)}"
                print(text, flush=True)
                ranking.append((many[0] or many[1], text))
    print("\nThe ten slowest:", *(text for _, text in sorted(ranking, reverse=True)[:10]), sep="\n")


if __name__ == "__main__":
    main()
