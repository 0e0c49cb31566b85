#!/usr/bin/env python3
"""What each function, operator, format and way of getting results costs, and which ten cost most.

Each line of catalogue.toml runs over a small and a large input, through the `weir` program and through the
library. So does each connector whose server `tests/servers/run` has started. Costs are the processor time of
the whole process.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from engines import DEFAULT_WEIR, HERE, Weir, cpu_seconds_of_ended_children, script_file
from servers import address, is_up, jars, kafka_options
from targets import READS, SINKS
from workload import INTO_BLACKHOLE, Workload, generate

SMALL_EVENTS = 1_000
BIDS_PER_EVENT = 46 / 50
PRINTED = {"csv", "json", "table", "tableau"}
WIDE_BIDS = """(SELECT *, SPLIT(url, '/') AS steps, MAP['channel', channel, 'url', url] AS tags,
    '{"channel":"' || channel || '","url":"' || url || '","n":[1,22,333]}' AS doc FROM bid)"""
BID_COLUMNS = """ts TIMESTAMP(3), auction BIGINT, bidder BIGINT, price BIGINT, channel STRING, url STRING,
    extra STRING"""
GIVEN = """CREATE VIEW given AS
    SELECT price AS id, channel AS name, CAST(price AS DECIMAL(12, 2)) AS price, ts FROM bid;"""


@dataclass
class Line:
    name: str
    statements: str
    via: str = "csv"
    prepare: Callable[[], object] = lambda: None
    """Called before each run."""


def written_and_read(name: str, columns: str, options: str, empty: Callable[[], object]) -> list[Line]:
    """A table that cannot be emptied has the rows of earlier runs too, hence the limit."""
    table = f"CREATE TABLE kept ({columns}) WITH ({options});"
    selected = ", ".join(column.split()[0] for column in columns.split(","))
    limit = " LIMIT ${BIDS}" if "kafka" in options else ""
    return [
        Line(f"{name}.write", f"{table} INSERT INTO kept SELECT {selected} FROM bid", prepare=empty),
        Line(f"{name}.read", f"{table} {INTO_BLACKHOLE} SELECT * FROM kept{limit}"),
    ]


def file_lines(format_name: str, columns: str, folder: Path) -> list[Line]:
    options = f"'connector' = 'filesystem', 'path' = '{folder}', 'format' = '{format_name}'"
    lines = written_and_read(f"formats.{format_name}", columns, options, lambda: remove(folder))
    if format_name == "csv":
        compress = partial(subprocess.run, ["gzip", "--fast", "--recursive", "--quiet", folder], check=True)
        lines.append(Line("formats.csv.read_gzip", lines[-1].statements, prepare=compress))
    return lines


def remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


def kafka_lines(format_name: str, options: str = "") -> list[Line]:
    bounds = "'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset'"
    options = f"{kafka_options(format_name)}, 'format' = '{format_name}', {bounds}{options}"
    return written_and_read(f"connectors.kafka.{format_name}", BID_COLUMNS, options, lambda: None)


def target_lines(name: str) -> list[Line]:
    sink = SINKS[name]
    tables = f"{jars(name) if sink.needs_jars else ''} {GIVEN}"
    tables += f"CREATE TABLE target ({sink.columns}) WITH ({sink.options()});"
    write = f"{tables} INSERT INTO target SELECT {sink.selected} FROM given"
    reads = (
        Line(f"connectors.{name}.{how}", f"{tables} {INTO_BLACKHOLE} {READS[how]}") for how in sink.reads
    )
    return [Line(f"connectors.{name}.write", write, prepare=sink.reset), *reads]


def connector_lines(folder: Path) -> Iterator[list[Line]]:
    random = "'connector' = 'datagen', 'number-of-rows' = '${BIDS}', 'rows-per-second' = '1000000000'"
    yield written_and_read("connectors.datagen", BID_COLUMNS, random, lambda: None)[1:]
    lake = f"'connector' = 'iceberg', 'catalog-type' = 'hadoop', 'warehouse' = '{folder}'"
    yield written_and_read("connectors.iceberg", BID_COLUMNS, lake, lambda: remove(folder))[:1]
    if is_up("kafka"):
        yield kafka_lines("json")
    if is_up("kafka") and is_up("schema_registry"):
        registry = f""", 'avro-confluent.url' = 'http://{address("schema_registry")}',
            'avro-confluent.basic-auth.user-info' = 'weir:weir'"""
        yield kafka_lines("avro-confluent", registry)
    yield from (target_lines(name) for name in SINKS if is_up(name.removeprefix("upsert-")))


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
        yield f"formats.{name}", file_lines(name, columns or BID_COLUMNS, folder)
    for lines in connector_lines(folder):
        yield lines[0].name, lines
    for name, result in catalogue["results"].items():
        yield f"results.{name}", [Line(f"results.{name}", result["script"], result["via"])]


def cpu_seconds(command: list[str | Path], line: Line, workload: Workload, events: int) -> float:
    line.prepare()
    statements = line.statements.replace("${BIDS}", str(round(events * BIDS_PER_EVENT)))
    with script_file(workload.script(statements + ";")) as script:
        before = cpu_seconds_of_ended_children()
        done = subprocess.run(
            [*command, script], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        )
    if done.returncode:
        sys.exit(f"{line.name}: {done.stderr}")
    return cpu_seconds_of_ended_children() - before


def costs(lines: list[Line], weir: Weir, events: int) -> list[tuple[float | None, float]]:
    """For each line, the seconds through the program, if it has that way, and through the library."""
    workload = Workload(generate(weir, events), "csv")
    library = weir.program.parent / "benchmarks" / "bench_catalogue"
    return [
        (
            cpu_seconds([weir.program, "run", "--output", line.via], line, workload, events)
            if line.via in PRINTED
            else None,
            cpu_seconds([library, line.via], line, workload, events),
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
    large = Workload(generate(weir, args.events), "csv")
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
                lines, costs(lines, weir, SMALL_EVENTS), costs(lines, weir, args.events), strict=True
            ):
                text = f"{line.name:36}{cells(few, 1e3)}{cells(many, nanoseconds_per_bid)}"
                print(text, flush=True)
                ranking.append((many[0] or many[1], text))
    print("\nThe ten slowest:", *(text for _, text in sorted(ranking, reverse=True)[:10]), sep="\n")


if __name__ == "__main__":
    main()
