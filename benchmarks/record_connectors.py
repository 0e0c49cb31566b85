#!/usr/bin/env python3
"""Record what Flink's own connectors make of the scripts in tests/connectors/flink.

Each given file `recorded/SCRIPT.VARIANT.csv` there is written with the rows of the script's last result.
VARIANT is a format for Kafka, or a database. Run this under `tests/servers/run kafka mariadb postgres --`.
"""

import os
import sys
from pathlib import Path

from engines import HERE, Flink, RefusedError, fetch_flink_connectors
from servers import NO_DERBY_LOG, kafka_options, mariadb, postgres, sql_options

SCRIPTS = HERE.parent / "tests" / "connectors" / "flink"
DATABASES = {"mariadb": mariadb, "postgres": postgres}


def prepare(name: str, variant: str) -> str:
    """Readies the server, and gives the script for it."""
    script = (SCRIPTS / f"{name}.sql").read_text()
    if variant in DATABASES:
        DATABASES[variant]((SCRIPTS / f"{variant}.sql").read_text())
        options = sql_options(variant, "encoded")
        if variant == "mariadb":
            # MySQL's driver takes MariaDB for a MySQL 5.5, and sends it no fractions of seconds.
            options = options.replace(
                "/weir'", "/weir?permitMysqlScheme', 'driver' = 'org.mariadb.jdbc.Driver'"
            )
        return script.replace("$table", options)
    bounds = "'scan.startup.mode' = 'earliest-offset', 'scan.bounded.mode' = 'latest-offset'"
    formats = f"'key.format' = '{variant.rpartition('-')[2]}', 'value.format' = '{variant}'"
    if variant == "avro":
        formats += ", 'value.avro.timestamp_mapping.legacy' = 'false'"
    topic = kafka_options(f"{name}-{variant}-{os.getpid()}")
    return script.replace("$topic", f"{topic}, {bounds}").replace("$format", formats)


def main() -> int:
    fetch_flink_connectors()
    status = 0
    with Flink(["-Xmx1g", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", NO_DERBY_LOG], timeout=90) as flink:
        for path in map(Path, sys.argv[1:]):
            try:
                changes = flink.run(prepare(*path.stem.split("."))).output.splitlines(keepends=True)[1:]
                path.write_text("".join(sorted(change.removeprefix("+I,") for change in changes)))
            except RefusedError as error:
                print(f"{path.name}: {error}", file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
