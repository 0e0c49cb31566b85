#!/usr/bin/env python3
"""Rows a second into an Iceberg table, beside plain Parquet files and beside Flink's Iceberg sink."""

import argparse
import statistics
import tempfile
from pathlib import Path

from engines import CACHE, DEFAULT_WEIR, HERE, Flink, Weir, fetch_jars, flink_class_path

COLUMNS = "id BIGINT, customer BIGINT, region STRING, amount DOUBLE, note STRING, ts TIMESTAMP(3)"
ORDERS = """
CREATE TABLE numbers (n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '1000000000',
  'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '{rows}');
INSERT INTO orders SELECT n, MOD(n * 7919, 100003), 'region ' || CAST(MOD(n * 31, 20) AS STRING),
  MOD(n * 104729, 99991) / 1e2, SUBSTRING(MD5(CAST(n AS STRING)), 1, 24),
  CAST(TO_TIMESTAMP_LTZ(1700000000000 + n, 3) AS TIMESTAMP(3)) FROM numbers;
"""
ICEBERG = """'connector' = 'iceberg', 'catalog-name' = 'c', 'catalog-type' = 'hadoop',
  'warehouse' = 'file://${OUT}' """
UPSERT = f"{ICEBERG}, 'write.upsert.enabled' = 'true'"
PARQUET = """'connector' = 'filesystem', 'path' = '${OUT}', 'format' = 'parquet',
  'parquet.compression' = 'zstd', 'parquet.write.int64.timestamp' = 'true', 'parquet.utc-timezone' = 'true'"""
JVM_OPTIONS = ["-Xmx3g", "--add-opens=java.base/java.nio=ALL-UNNAMED"]
SINKS = {
    "no sink": f"({COLUMNS}) WITH ('connector' = 'blackhole')",
    "Parquet files": f"({COLUMNS}) WITH ({PARQUET})",
    "append": f"({COLUMNS}) WITH ({ICEBERG})",
    "append, 20 partitions": f"({COLUMNS}) PARTITIONED BY (region) WITH ({ICEBERG})",
    "upsert, distinct keys": f"({COLUMNS}, PRIMARY KEY (id) NOT ENFORCED) WITH ({UPSERT})",
    "upsert, 100,000 keys": f"({COLUMNS}, PRIMARY KEY (customer) NOT ENFORCED) WITH ({UPSERT})",
}


def class_path() -> str:
    folder = CACHE / "iceberg"
    fetch_jars(HERE / "iceberg" / "pom.xml", folder)
    return f"{flink_class_path()}:{folder}/*"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--weir", type=Path, default=DEFAULT_WEIR)
    parser.add_argument("--rows", type=int, default=4_000_000)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--flink", action="store_true", help="measure Flink instead, after a run to warm up")
    parser.add_argument("sinks", nargs="*", default=list(SINKS))
    options = parser.parse_args()
    weir = Weir(options.weir)
    with tempfile.TemporaryDirectory() as folder, Flink(JVM_OPTIONS, 600, class_path) as flink:
        orders = f"""CREATE TABLE orders ({COLUMNS})
            WITH ('connector' = 'filesystem', 'path' = '{folder}', 'format' = 'csv');"""
        weir.run(f"{orders} SET 'parallelism.default' = '2'; {ORDERS.format(rows=options.rows)}")
        for name in options.sinks:
            if options.flink and name == "Parquet files":
                continue
            script = f"""SET 'parallelism.default' = '2';\n{orders}\nCREATE TABLE t {SINKS[name]};
                INSERT INTO t SELECT * FROM orders;"""
            if options.flink and not flink.warm:
                flink.run(script)
            runs = [(flink if options.flink else weir).run(script) for _ in range(options.runs)]
            rate = options.rows / statistics.median(run.seconds for run in runs)
            cpu = statistics.median(run.cpu_seconds for run in runs) / options.rows
            print(f"{name:24} {rate / 1e6:6.2f} million rows/s {cpu * 1e9:6.0f} ns of CPU a row", flush=True)


if __name__ == "__main__":
    main()
