#!/usr/bin/env python3
"""Input past a limit is refused, and large input below it is answered, without a blow-up in time or memory.

Usage: limits_test.py WEIR ALLOWANCE, which multiplies the caps and is 1 for an optimised build.
"""

import sys
import unittest
from dataclasses import replace
from pathlib import Path

from shapes import SHAPES, TIMED
from trial import Outcome, Trial, each, run, table


def outcome_of(trial: Trial) -> Outcome:
    return run(Path(sys.argv[1]), trial, int(sys.argv[2]))


class BelowTheLimits(unittest.TestCase):
    def succeeding(self, trial: Trial, script: str) -> Outcome:
        outcome = outcome_of(replace(trial, script=script))
        self.assertEqual(outcome.status, 0, outcome.errors[:1000])
        return outcome

    def test_each_shape_is_answered_and_explained(self) -> None:
        for name, shape in SHAPES.items():
            with self.subTest(name):
                trial = shape.make(shape.size)
                rows = self.succeeding(trial, trial.script.replace("{explain}", "")).last_rows()
                # `assertEqual` would take minutes to say how rows of this size differ.
                is_right = rows == sorted([str(cell) for cell in row] for row in trial.rows)
                self.assertTrue(is_right, str(rows)[:200])
                if "{explain}" in trial.script:
                    script = trial.script.replace("{explain}", "EXPLAIN")
                    self.assertIn("[+I", self.succeeding(trial, script).output)


class PastTheLimits(unittest.TestCase):
    def assert_refused(self, trial: Trial, reason: str) -> None:
        with self.subTest(trial.script[-80:]):
            outcome = outcome_of(trial)
            self.assertIn(outcome.status, (1, 2), outcome.errors[:1000])
            self.assertIn(reason, outcome.errors[:1000])
            self.assertLess(len(outcome.errors), 2000)

    def test_the_size_of_a_script(self) -> None:
        self.assert_refused(Trial("SELECT 1" + " " * (64 << 20)), "64 MiB")

    def test_the_nesting_of_a_statement(self) -> None:
        n = 100_000
        for statement in (
            "SELECT " + "(" * n,
            "SELECT " + "ABS(" * n,
            "SELECT " + "NOT " * n,
            "SELECT " + "CASE WHEN " * n,
            "SELECT " + "1 + " * n + "1",
            "SELECT a" + "[1]" * n,
            "SELECT * FROM (" * n,
            "SELECT * FROM t" + " CROSS JOIN t" * n,
            "SELECT 1" + " UNION SELECT 1 EXCEPT SELECT 1" * n,
            "WITH a AS (" * n,
            "CREATE TABLE t (a " + "ARRAY<" * n,
            "CREATE TABLE t (a INT" + " ARRAY" * n,
        ):
            self.assert_refused(Trial(statement), "500 levels")

    def test_what_a_short_script_expands_to(self) -> None:
        views = "CREATE VIEW v0 AS SELECT 1 AS x;" + each(
            "CREATE VIEW v@ AS SELECT {0} AS x FROM v#;", 1000, ""
        )
        self.assert_refused(Trial(views.format("x")), "more than 1000 deep")
        self.assert_refused(Trial(views.format("ROW(x, x)")), "more than 100000 fields")
        steps = each("v@ AS (SELECT DISTINCT x + 1 AS x FROM v#)", 5000)
        self.assert_refused(Trial(f"WITH v0 AS (SELECT 1 AS x), {steps} SELECT * FROM v5000"), "2000 steps")
        self.assert_refused(
            Trial("SELECT " + "CASE " * 50 + "1" + " WHEN 1 THEN 2 WHEN 2 THEN 1 END" * 50), "too large"
        )
        cube = f"SELECT 1 FROM t GROUP BY CUBE ({each('c#', 50)})"
        self.assert_refused(Trial(table(each("c# INT", 50)) + cube), "4096")
        self.assert_refused(Trial("SELECT REPEAT(REPEAT('a', 1000000), 1000000)"), "64 MiB")

    def test_the_options_of_a_table(self) -> None:
        options = each("'a#' = 'b'", 200_000)
        script = f"CREATE TABLE t (x INT) WITH ('connector' = 'datagen', {options}); SELECT * FROM t"
        self.assert_refused(Trial(script), "more than 20000 options")

    def test_the_nesting_of_json(self) -> None:
        record = '{"other": ' + "[" * 1_000_000 + "]" * 1_000_000 + "}"
        self.assert_refused(Trial(table("x INT", "json") + "SELECT * FROM t", files={"t": record}), "500")
        function = table("s STRING", "raw") + "SELECT JSON_VALUE(s, '$.x' ERROR ON ERROR) FROM t"
        self.assert_refused(Trial(function, files={"t": record}), "JSON")

    def test_a_record_that_does_not_end_in_a_file_of_a_gigabyte(self) -> None:
        for format_name, text in (
            ("csv", 'a\n"b\n' + "c\n" * 100_000),
            ("json", '{"s": "a"}\n{"s": "' + "c" * 100_000),
            ("raw", "a\n" + "c" * 100_000),
        ):
            script = table("s STRING", format_name) + f"SELECT s AS {format_name}_text FROM t"
            trial = Trial(script, files={"t": text}, padded_size=1 << 30)
            self.assert_refused(trial, "line 2: the record is longer than the limit of 64 MB")

    def test_the_windows_of_a_row(self) -> None:
        lengths = "INTERVAL '0.001' SECOND, INTERVAL '99' DAY"
        for query in (
            f"SELECT * FROM TABLE(HOP(TABLE t, DESCRIPTOR(ts), {lengths}))",
            f"SELECT * FROM TABLE(CUMULATE(TABLE t, DESCRIPTOR(ts), {lengths}))",
            f"SELECT COUNT(*) FROM t GROUP BY HOP(ts, {lengths})",
        ):
            self.assert_refused(Trial(TIMED + query, files={"t": "1\n"}), "more than 10000000 windows")

    def test_more_threads_than_the_system_allows(self) -> None:
        if sys.argv[2] != "1":
            self.skipTest("sanitizers need more address space")
        script = (
            table("x INT") + f"EXECUTE STATEMENT SET BEGIN {each('INSERT INTO t VALUES (#);', 500, '')} END"
        )
        room_for_fewer = (f"--stack={64 << 20}", f"--as={16 << 30}")
        self.assert_refused(Trial(script, system_limits=room_for_fewer), "the system allows only")

    def test_more_state_than_ulimit_allows(self) -> None:
        script = """
            CREATE TABLE t (n BIGINT) WITH ('connector' = 'datagen', 'rows-per-second' = '1000000000');
            CREATE TABLE sink WITH ('connector' = 'blackhole') AS SELECT DISTINCT n FROM t"""
        self.assert_refused(Trial(script, system_limits=(f"--rss={200 << 20}",)), "limit of 170 MB")

    def test_matches_in_flight(self) -> None:
        match = """SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts MEASURES A.x AS a PATTERN (A+ B)
                   DEFINE B AS x < 0)"""
        self.assert_refused(
            Trial(TIMED + match, files={"t": each("#\n", 20_000, "")}), "10000 unfinished matches"
        )


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
