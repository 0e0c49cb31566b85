#!/usr/bin/env python3
"""Aggregates beside DuckDB, and whether small files take time in proportion to their number."""

import argparse
import importlib
import statistics
import sys
import tempfile
import timeit
from pathlib import Path

from checkpoints import checkpointing, sets
from engines import DEFAULT_WEIR, RefusedError, Weir, pip_package
from footprint import report

DUCKDB_VERSION = "2.0.1"
COLUMNS = {"id": "BIGINT", "customer": "BIGINT", "region": "STRING", "amount": "DOUBLE", "quantity": "INT"}
ORDERS = """
SELECT n AS id, CAST(hash(n) % 100000 AS BIGINT) AS customer, 'region ' || (hash(n + 1) % 20) AS region,
       CAST(hash(n + 2) % 100000 AS DOUBLE) / 100 AS amount, CAST(hash(n + 3) % 10 AS INT) AS quantity
FROM range({rows}) AS numbers (n)
"""
AGGREGATES = {
    "by 20 strings": "SELECT region, COUNT(*), SUM(quantity), MAX(amount) FROM orders GROUP BY region",
    "by 100,000 numbers": "SELECT COUNT(*), MAX(total) FROM "
    "(SELECT SUM(quantity) AS total FROM orders GROUP BY customer)",
    "filtered": "SELECT COUNT(*), SUM(quantity) FROM orders WHERE amount > 900",
}


class DuckDb:
    """Its makers' Python package, which pip fetches on first use."""

    def __init__(self) -> None:
        sys.path.append(str(pip_package("duckdb", DUCKDB_VERSION)))
        self._module = importlib.import_module("duckdb")

    def run(self, script: str) -> list[str]:
        with self._module.connect() as connection:
            return [",".join(map(str, row)) for row in connection.execute(script).fetchall()]

    def median_seconds(self, script: str, runs: int) -> float:
        """Without the start of its process, which weir's times include."""
        return statistics.median(timeit.repeat(lambda: self.run(script), number=1, repeat=runs))


def table(columns: str, path: Path, format_name: str, more: str = "") -> str:
    options = f"'connector' = 'filesystem', 'path' = '{path}', 'format' = '{format_name}'{more}"
    return f"CREATE TABLE orders ({columns}) WITH ({options});"


def beside_duckdb(weir: Weir, ours: str, theirs: str, queries: dict[str, str], limit: float) -> list[bool]:
    """`ours` and `theirs` declare the table for each engine."""
    duckdb = DuckDb()
    ours = sets({"execution.runtime-mode": "batch", "parallelism.default": "2"}) + ours
    met = []
    for title, query in queries.items():
        rows = [line.removeprefix("+I,") for line in weir.run(ours + query).output.splitlines()[1:]]
        if sorted(rows) != sorted(duckdb.run(theirs + query)):
            raise SystemExit(f"{title}: the answer is not DuckDB's")
        own, peer = weir.median_seconds(ours + query, runs=3), duckdb.median_seconds(theirs + query, runs=3)
        print(f"{title}: weir {own:.2f} s, DuckDB {peer:.2f} s")
        met.append(report("  over DuckDB's time", own / peer, limit, "x"))
    return met


def aggregates(weir: Weir, folder: Path, format_name: str, rows: int, limit: float) -> list[bool]:
    """DuckDB is told the columns of a text file, so that it need not guess them."""
    path = folder / f"orders.{format_name}"
    declared = ", ".join(f"{name} {kind}" for name, kind in COLUMNS.items())
    DuckDb().run(f"COPY ({ORDERS.format(rows=rows)}) TO '{path}'")
    scan = f"'{path}'" if format_name == "parquet" else f"read_{format_name}('{path}', columns = {COLUMNS})"
    queries = {f"{format_name}, {title}": query for title, query in AGGREGATES.items()}
    try:
        return beside_duckdb(
            weir, table(declared, path, format_name), f"CREATE VIEW orders AS FROM {scan};", queries, limit
        )
    except RefusedError as refusal:
        if format_name != "parquet":
            raise
        print(f"Parquet is not measured: {refusal}")
        return []


def write_small_files(folder: Path, count: int) -> None:
    folder.mkdir()
    for number in range(count):
        (folder / f"part-{number}.csv").write_text("".join(f"{number},{row}\n" for row in range(10)))


def small_files(weir: Weir, folder: Path) -> list[bool]:
    counts = (5_000, 50_000)
    for count in counts:
        write_small_files(folder / str(count), count)
    timed = "n BIGINT, m INT, ts AS TO_TIMESTAMP_LTZ(n, 0), WATERMARK FOR ts AS ts"
    windows = "SELECT COUNT(*) FROM orders GROUP BY TUMBLE(ts, INTERVAL '1' HOUR)"
    stored = sets(checkpointing("${OUT}", "100 ms"))
    # The limit ends a monitored job with its last row.
    last = "SELECT * FROM (SELECT COUNT(*) AS c FROM orders) WHERE c = {rows}"
    every_row = "SELECT SUM(m) FROM (SELECT * FROM orders LIMIT {rows})"
    monitored = ", 'source.monitor-interval' = '100 ms'"
    ways = {
        "read once": ("", "n BIGINT, m INT", "", last),
        "in windows, with checkpoints": (stored, timed, "", windows),
        "monitored, with checkpoints": (stored, "n BIGINT, m INT", monitored, every_row),
    }
    met = []
    for title, (settings, columns, options, query) in ways.items():
        scripts = [
            sets({"table.exec.mini-batch.enabled": "true"})
            + settings
            + table(columns, folder / str(count), "csv", options)
            + query.format(rows=10 * count)
            for count in counts
        ]
        few, many = (weir.median_seconds(script, runs=3) for script in scripts)
        print(f"small files, {title}: {counts[0]:,} in {few:.2f} s, {counts[1]:,} in {many:.2f} s")
        met.append(report("  time for ten times the files", many / few, 15, "x"))
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weir", type=Path, default=DEFAULT_WEIR)
    weir = Weir(parser.parse_args().weir)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        met = aggregates(weir, folder, "parquet", rows=50_000_000, limit=2)
        for text in ("csv", "json"):
            met += aggregates(weir, folder, text, rows=10_000_000, limit=1)
        met += small_files(weir, folder)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
