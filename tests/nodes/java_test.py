#!/usr/bin/env python3
"""The JVM beside weir: how it starts, fails and ends.

Usage: tests/servers/run derby kudu -- java_test.py WEIR [DerbyTest|KuduTest|FaultsTest]
"""

import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
import unittest
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from cluster import ClusterTest, Process, wait_until

PAIRS = "k BIGINT PRIMARY KEY NOT ENFORCED, v BIGINT"


def server_folder(name: str) -> Path:
    return Path(os.environ[f"WEIR_TEST_{name}_FOLDER"])


def numbers(count: int, per_second: int = 1_000_000) -> str:
    return f"""CREATE TABLE numbers (n BIGINT) WITH ('connector' = 'datagen', 'fields.n.kind' = 'sequence',
        'rows-per-second' = '{per_second}', 'fields.n.start' = '1', 'fields.n.end' = '{count}');"""


def ij(url: str, sql: str, folder: Path) -> list[list[str]]:
    """The rows of numbers that Derby's own shell shows."""
    java = ["java", "-XX:TieredStopAtLevel=1", "-cp", f"{server_folder('DERBY')}/jars/*"]
    given = f"CONNECT '{url};create=true'; {sql};"
    shell = [*java, "org.apache.derby.tools.ij"]
    shown = subprocess.run(shell, input=given, capture_output=True, text=True, check=True, cwd=folder).stdout
    assert "ERROR" not in shown, shown
    rows = [[cell.strip() for cell in line.split("|")] for line in shown.splitlines()]
    return [row for row in rows if all(cell.isdigit() for cell in row)]


def has_ended(pid: int) -> bool:
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except (FileNotFoundError, ProcessLookupError):
        return True


class JavaTest(ClusterTest):
    """Its `java` is a script that notes the id of each JVM. It has a temporary folder of its own."""

    def setUp(self) -> None:
        super().setUp()
        self.home = self.folder / "java"
        self.scratch = self.folder / ("long" * 30)
        self.scratch.mkdir()
        (self.home / "bin").mkdir(parents=True)
        (self.home / "ids").touch()
        self.set_java(f'echo $$ >> {self.home}/ids; exec {shutil.which("java")} -XX:TieredStopAtLevel=1 "$@"')

    def set_java(self, script: str) -> None:
        (self.home / "bin/java").write_text(f"#!/bin/sh\n{script}\n")
        (self.home / "bin/java").chmod(0o755)

    def jvms(self) -> list[int]:
        return [int(line) for line in (self.home / "ids").read_text().split()]

    def wrapper(self, *variables: str) -> Sequence[str]:
        own = [f"JAVA_HOME={self.home}", f"TMPDIR={self.scratch}"]
        return ["env", f"--chdir={self.scratch}", *own, *variables]

    def weir(self, script: str, *arguments: str, variables: Sequence[str] = ()) -> Process:
        wrapper = self.wrapper(*variables)
        weir = Process("run", "--output", "csv", *arguments, "-", wrapper=wrapper, script=script)
        self.addCleanup(weir.close)
        return weir

    def rows(self, script: str, *arguments: str) -> list[list[str]]:
        weir = self.weir(script, *arguments)
        self.assertEqual(weir.wait(), 0, weir.log())
        return sorted(weir.rows())

    def derby(self, url: str = "") -> str:
        """Makes a table of pairs, in an embedded database unless told otherwise."""
        self.url = url or f"jdbc:derby:{self.folder}/db"
        ij(self.url, "CREATE TABLE t (k BIGINT PRIMARY KEY, v BIGINT)", self.folder)
        return f"""ADD JAR '{server_folder("DERBY")}/jars';
            CREATE TABLE t ({PAIRS}) WITH ('connector' = 'jdbc', 'url' = '{self.url}', 'table-name' = 't',
              'username' = 'app', 'password' = 'hunter2');"""

    def kudu(self, name: str, columns: str = PAIRS) -> str:
        return f"""ADD JAR '{server_folder("KUDU")}/jars';
            CREATE TABLE t ({columns}) WITH ('connector' = 'kudu', 'table-name' = '{name}',
              'masters' = '{os.environ["WEIR_TEST_KUDU"]}', 'replicas' = '1');"""

    def writing(self, table: str, count: int, *arguments: str) -> Process:
        """A job that has written its first rows, and takes a second for each thousand."""
        lookup = "(SELECT n, PROCTIME() AS now FROM numbers) JOIN t FOR SYSTEM_TIME AS OF now ON k = 1"
        script = f"""{table} {numbers(count, 1000)} CREATE TABLE seen (v BIGINT) WITH ('connector' = 'print');
            EXECUTE STATEMENT SET BEGIN INSERT INTO t SELECT n, n FROM numbers;
              INSERT INTO seen SELECT v FROM {lookup}; END;"""
        weir = self.weir(script, *arguments)
        wait_until(lambda: weir.output() or not weir.is_running(), weir.log)
        self.assertTrue(weir.is_running(), weir.log())
        return weir

    def check_crashes(self, table: str) -> None:
        """The keys of a histogram come and go, so that a write that is not taken back shows."""
        count = 30_000
        script = f"""{table} {numbers(count, 4000)} INSERT INTO t SELECT clicks, COUNT(*) FROM
            (SELECT COUNT(*) AS clicks FROM numbers GROUP BY MOD(n * n, 211)) GROUP BY clicks;"""
        settings = [
            f"-Dexecution.checkpointing.dir={self.folder}/state",
            "-Dexecution.checkpointing.interval=500ms",
        ]
        for kill in range(int(os.environ.get("WEIR_KILLS", "4"))):
            weir = self.weir(script, *settings, f"-Dparallelism.default={1 + kill % 2}")
            time.sleep(random.uniform(2, 4.5))
            weir.kill()
        self.rows(script, *settings)
        histogram = Counter(Counter(n * n % 211 for n in range(1, count + 1)).values())
        self.assertEqual(
            self.rows(table + "SELECT * FROM t;"), sorted([str(k), str(v)] for k, v in histogram.items())
        )


class DerbyTest(JavaTest):
    def test_one_jvm_serves_a_whole_script_and_leaves_nothing(self) -> None:
        script = f"""{self.derby()} {numbers(2000)} INSERT INTO t SELECT n, n FROM numbers;
            ADD JAR 'later.jar'; SET 'execution.runtime-mode' = 'batch';
            SELECT COUNT(*) FROM t JOIN t /*+ OPTIONS('scan.fetch-size' = '9') */ AS u ON t.k = u.v;"""
        self.assertEqual(self.rows(script, "-Dparallelism.default=3"), [["2000"]])
        [jvm] = self.jvms()
        self.assertTrue(has_ended(jvm))
        self.assertEqual(list(self.scratch.iterdir()), [])
        self.assertFalse((self.folder / "db/db.lck").exists())
        self.assertEqual(ij(self.url, "SELECT COUNT(*), SUM(v) FROM t", self.folder), [["2000", "2001000"]])

    def test_java_starts_only_for_a_table_that_is_used(self) -> None:
        table = (
            "ADD JAR 'x.jar'; CREATE TABLE t (n INT) WITH ('connector' = 'kudu', 'masters' = 'localhost');"
        )
        self.rows(table + "EXPLAIN SELECT * FROM t; SELECT 1;")
        self.assertEqual(self.jvms(), [])

    def test_even_a_frozen_jvm_dies_with_weir(self) -> None:
        weir = self.writing(self.derby(), 100_000)
        [jvm] = self.jvms()
        for part in ("cmdline", "environ"):
            self.assertNotRegex(Path(f"/proc/{jvm}/{part}").read_text(), "hunter2|jdbc:")
        os.kill(jvm, signal.SIGSTOP)
        weir.kill()
        wait_until(lambda: has_ended(jvm))
        self.assertEqual(list(self.scratch.iterdir()), [])

    def test_a_job_outlives_its_jvm(self) -> None:
        weir = self.writing(self.derby(), 5000)
        os.kill(self.jvms()[0], signal.SIGKILL)
        self.assertEqual(weir.wait(), 0, weir.log())
        self.assertIn("Java has ended with signal 9", weir.log())
        self.assertEqual(len(self.jvms()), 2)
        self.assertEqual(ij(self.url, "SELECT COUNT(*) FROM t", self.folder), [["5000"]])

    def test_the_jvm_serves_a_job_that_is_being_stopped(self) -> None:
        weir = self.writing(self.derby(), 100_000)
        [jvm] = self.jvms()
        # As a supervisor does. A terminal's signals go to a group, of which the JVM is no part.
        self.assertEqual(os.getpgid(jvm), jvm)
        os.kill(jvm, signal.SIGTERM)
        weir.send(signal.SIGTERM)
        self.assertEqual(weir.wait(), 0, weir.log())
        self.assertNotIn("Java", weir.log())
        self.assertTrue(has_ended(jvm))

    def test_a_scan_that_waits_for_its_driver_can_be_stopped(self) -> None:
        endless = "SELECT SUM(a.x * b.x) AS n FROM SYSTEM_RANGE(1, 999999) a, SYSTEM_RANGE(1, 999999) b"
        url = f"jdbc:h2:mem:db;INIT=CREATE VIEW t AS {endless}"
        script = f"""ADD JAR '{server_folder("DERBY")}/jars';
            CREATE TABLE t (n BIGINT) WITH ('connector' = 'jdbc', 'url' = '{url}', 'table-name' = 't');
            SELECT * FROM t;"""
        weir = self.weir(script)
        wait_until(self.jvms, weir.log)
        time.sleep(3)
        weir.send(signal.SIGTERM)
        self.assertEqual(weir.wait(), 0, weir.log())

    def test_sqlite_is_not_asked_to_compare_times(self) -> None:
        with closing(sqlite3.connect(self.folder / "db")) as database:
            database.executescript("CREATE TABLE t AS SELECT '2024-01-02' AS d, '2024-01-02 03:04:05' AS ts")
        script = f"""ADD JAR '{server_folder("DERBY")}/jars'; CREATE TABLE t (d DATE, ts TIMESTAMP(0))
            WITH ('connector' = 'jdbc', 'url' = 'jdbc:sqlite:{self.folder}/db', 'table-name' = 't');
            SELECT d FROM t WHERE d = DATE '2024-01-02' AND ts < TIMESTAMP '2025-01-01 00:00:00';"""
        self.assertEqual(self.rows(script), [["2024-01-02"]])

    def test_what_java_prints_is_neither_shown_nor_in_the_way(self) -> None:
        url = "jdbc:h2:mem:db;TRACE_LEVEL_SYSTEM_OUT=3;INIT=CREATE TABLE IF NOT EXISTS t AS SELECT 7 AS n"
        script = f"""CREATE TABLE t (n INT) WITH ('connector' = 'jdbc', 'url' = '{url}', 'table-name' = 't');
            SELECT * FROM t;"""
        [jar] = server_folder("DERBY").glob("jars/h2*")
        weir = self.weir(
            script, f"-Dpipeline.jars=x.jar;file://{jar}", variables=["JDK_JAVA_OPTIONS=-verbose"]
        )
        self.assertEqual((weir.wait(), weir.output()), (0, "op,n\n+I,7\n"))
        self.assertRegex(weir.log(), r"\A(finished in .*\n)?\Z")

    def test_a_java_that_is_missing_or_fails_is_named(self) -> None:
        def refusal(variable: str) -> str:
            options = "'connector' = 'jdbc', 'url' = 'jdbc:derby:db', 'table-name' = 't'"
            script = f"ADD JAR 'x.jar'; CREATE TABLE t (n INT) WITH ({options}); SELECT * FROM t;"
            weir = self.weir(script, variables=[variable])
            self.assertEqual(weir.wait(), 1)
            return weir.log()

        self.assertRegex(
            refusal("JAVA_HOME=/nowhere"), r"cannot run `/nowhere/bin/java`[\s\S]*install Java 17"
        )
        self.assertIn("jdk.compiler", refusal("JDK_JAVA_OPTIONS=--limit-modules java.base"))
        told = refusal("JDK_JAVA_OPTIONS=-Dkey=hunter2 -Xodd")
        self.assertIn("Unrecognized option: -Xodd", told)
        self.assertNotIn("hunter2", told)

    def test_nodes_take_the_jars_of_their_client(self) -> None:
        table = self.derby(f"jdbc:derby://{os.environ['WEIR_TEST_DERBY']}/nodes")
        (self.folder / "drivers").symlink_to(server_folder("DERBY") / "jars")
        nodes = [self.node(wrapper=self.wrapper()) for _ in range(2)]
        script = f"""{table} REMOVE JAR '{server_folder("DERBY")}/jars'; ADD JAR 'drivers';
            {numbers(1000)} INSERT INTO t SELECT n, n FROM numbers;"""
        self.finish(nodes, script, wrapper=["env", f"--chdir={self.folder}", "JAVA_HOME=/nowhere"])
        self.assertEqual(ij(self.url, "SELECT COUNT(*) FROM t", self.folder), [["1000"]])
        self.assertEqual(len(self.jvms()), 2)
        wait_until(lambda: all(map(has_ended, self.jvms())))


class FaultsTest(JavaTest):
    def test_a_frozen_jvm_is_replaced(self) -> None:
        weir = self.writing(self.derby(), 5000)
        os.kill(self.jvms()[0], signal.SIGSTOP)
        self.assertEqual(weir.wait(), 0, weir.log())
        self.assertIn("no sign of life", weir.log())
        self.assertEqual(ij(self.url, "SELECT COUNT(*) FROM t", self.folder), [["5000"]])

    def test_derby_ends_right_however_often_its_job_is_killed(self) -> None:
        self.check_crashes(self.derby())


class KuduTest(JavaTest):
    def tool(self, action: str, *arguments: str) -> str:
        """Kudu's own, which goes through its C++ client."""
        command = [str(server_folder("KUDU") / "kudu"), "table", action, os.environ["WEIR_TEST_KUDU"]]
        return subprocess.run([*command, *arguments], capture_output=True, text=True, check=True).stdout

    def test_a_new_table_has_the_declared_shape(self) -> None:
        table = self.kudu(
            "shaped", "ts TIMESTAMP(6), k INT PRIMARY KEY NOT ENFORCED, d DECIMAL(4, 2) NOT NULL"
        )
        insert = "INSERT INTO t VALUES (TIMESTAMP '2024-07-01 12:00:00.000001', 1, -1.5);"
        self.rows(table + insert, "-Dtable.local-time-zone=Europe/Oslo")
        self.assertIn(
            "( k INT32 NOT NULL, ts UNIXTIME_MICROS NULLABLE, d DECIMAL(4, 2) NOT NULL, PRIMARY KEY (k) ) "
            "HASH (k) PARTITIONS 3",
            " ".join(self.tool("describe", "shaped").split()),
        )
        self.assertIn("ts=2024-07-01T10:00:00.000001Z, decimal d=-150", self.tool("scan", "shaped"))

    def test_a_table_of_ranges_takes_only_what_it_can_hold(self) -> None:
        columns = [
            {"column_name": "k", "column_type": "INT64", "is_nullable": False},
            {
                "column_name": "v",
                "column_type": "VARCHAR",
                "is_nullable": True,
                "type_attributes": {"length": 2},
            },
        ]
        below_ten = {"upper_bound": {"bound_type": "EXCLUSIVE", "bound_values": ["10"]}}
        layout = {
            "table_name": "ranged",
            "schema": {"columns": columns, "key_column_names": ["k"]},
            "partition": {"range_partition": {"columns": ["k"], "range_bounds": [below_ten]}},
            "num_replicas": 1,
        }
        self.tool("create", json.dumps(layout))
        table = self.kudu("ranged", "k INT, v STRING")
        self.assertEqual(self.rows(table + "INSERT INTO t VALUES (1, 'øø'); SELECT * FROM t;"), [["1", "øø"]])
        for row, complaint in (("10, 'a'", "range partition"), ("2, 'a😀'", "cannot hold 'a😀'")):
            weir = self.weir(f"{table} INSERT INTO t VALUES ({row});")
            self.assertEqual(weir.wait(), 1)
            self.assertIn(complaint, weir.log())

    def test_nodes_write_and_scan(self) -> None:
        nodes = [self.node(wrapper=self.wrapper()) for _ in range(2)]
        script = f"""{self.kudu("nodes")} {numbers(1000)} INSERT INTO t SELECT n, n FROM numbers;
            SET 'execution.runtime-mode' = 'batch'; SELECT COUNT(*), SUM(v) FROM t;"""
        self.assertEqual(self.finish(nodes, script).rows(), [["1000", "500500"]])

    def test_kudu_ends_right_however_often_its_job_is_killed(self) -> None:
        self.check_crashes(self.kudu("killed"))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
