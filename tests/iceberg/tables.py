"""Tables that weir writes and Iceberg's Java library reads. The program is the first argument of the test."""

import csv
import json
import os
import subprocess
import sys
import tempfile
import unittest
import urllib.error
import urllib.request
import uuid
from pathlib import Path
from typing import Any

WEIR = str(Path(sys.argv[1]).resolve())
SERVER = f"http://{os.environ['WEIR_TEST_ICEBERG']}"
BATCH = "SET 'execution.runtime-mode' = 'batch';"


class Table:
    """Of the Hadoop catalog in `warehouse`, or else of the REST server."""

    def __init__(self, warehouse: str | None = None) -> None:
        self.space = f"space_{uuid.uuid4().hex}"
        self.request: dict[str, Any] = {"table": f"{self.space}.t"}
        self.options = {"connector": "iceberg", "catalog-database": self.space, "catalog-table": "t"}
        if warehouse:
            self.request["warehouse"] = warehouse
            self.options |= {"catalog-type": "hadoop", "warehouse": warehouse}
        else:
            self.options |= {"catalog-type": "rest", "uri": SERVER}

    def declare(
        self, columns: str, options: dict[str, str] | None = None, name: str = "t", by: str = ""
    ) -> str:
        listed = ", ".join(f"'{key}' = '{value}'" for key, value in (self.options | (options or {})).items())
        return f"CREATE TABLE {name} ({columns}) {f'PARTITIONED BY ({by})' if by else ''} WITH ({listed});"

    def java(self, verb: str, **more: object) -> Any:  # noqa: ANN401
        """See tests/servers/iceberg/Library.java."""
        try:
            with urllib.request.urlopen(
                f"{SERVER}/library/{verb}", json.dumps(self.request | more).encode()
            ) as answer:
                return json.load(answer)
        except urllib.error.HTTPError as error:
            raise AssertionError(error.read().decode()) from None

    def create(self, columns: dict[str, object], *transforms: tuple[str, str], **more: object) -> None:
        """Has Java make it. A column whose name ends with `!` is required. A transform names its column."""
        ids = {name.rstrip("!"): number for number, name in enumerate(columns, 1)}
        fields = [
            {"id": number, "name": name.rstrip("!"), "required": name.endswith("!"), "type": kind}
            for number, (name, kind) in enumerate(columns.items(), 1)
        ]
        partitioning = [
            {"name": f"part {number}", "transform": transform, "source-id": ids[column]}
            for number, (transform, column) in enumerate(transforms)
        ]
        self.java(
            "create",
            schema={"type": "struct", "fields": fields},
            spec={"spec-id": 0, "fields": partitioning},
            **more,
        )

    def rows(self, **more: object) -> list[list[Any]]:
        return sorted(self.java("rows", **more), key=lambda row: row[0])

    def summaries(self) -> list[dict[str, str]]:
        return [snapshot["summary"] for snapshot in self.java("metadata")["snapshots"]]

    def folder(self) -> Path:
        return Path(self.java("metadata")["location"].removeprefix("file:")).resolve()


def numbers(count: int, per_second: int = 1_000_000_000) -> str:
    """The table `numbers`, whose `n` counts from 1."""
    return f"""CREATE TABLE numbers (n BIGINT) WITH ('connector' = 'datagen',
        'rows-per-second' = '{per_second}',
        'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '{count}');"""


class TableTest(unittest.TestCase):
    maxDiff = 2000

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def hadoop_table(self) -> Table:
        return Table(f"file://{self.folder}/ware house")

    def both_tables(self) -> list[Table]:
        return [self.hadoop_table(), Table()]

    def start(self, script: str, *arguments: str) -> subprocess.Popen[str]:
        path = self.folder / f"{uuid.uuid4().hex}.sql"
        path.write_text(script)
        command = [WEIR, "run", "--output", "csv", "-Dtable.local-time-zone=UTC", *arguments, str(path)]
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, cwd=self.folder
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def finish(self, process: subprocess.Popen[str], status: int = 0) -> tuple[str, str]:
        output, log = process.communicate(timeout=240)
        self.assertEqual(process.returncode, status, log)
        return output, log

    def weir(self, script: str, *arguments: str) -> str:
        """Gives what it has logged."""
        return self.finish(self.start(script, *arguments))[1]

    def refusal(self, script: str, *arguments: str) -> str:
        return self.finish(self.start(script, *arguments), status=1)[1]

    def batch_answer(self, script: str) -> list[list[int]]:
        """Of a query for whole numbers."""
        header, *rows = csv.reader(self.finish(self.start(BATCH + script))[0].splitlines())
        return sorted([int(value) for value in row[header[0] == "op" :]] for row in rows)

    def check(self, table: Table, expected: list[list[Any]]) -> None:
        """Java reads these rows, and finds that the manifests tell the truth."""
        self.assertTrue(expected)
        rows = table.rows()
        self.assertEqual(len(rows), len(expected))
        for row, wanted in zip(rows, expected, strict=True):
            self.assertEqual(row, wanted)
        self.assertEqual(table.java("audit"), [])


def main() -> None:
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
