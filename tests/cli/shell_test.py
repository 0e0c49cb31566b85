#!/usr/bin/env python3
"""Drives the shell in tmux. Usage: shell_test.py WEIR [TEST...]"""

import os
import re
import shlex
import signal
import stat
import sys
import tempfile
import unittest
from pathlib import Path

from terminal import Terminal, width

PROMPT = r"\nweir>\Z"
ENDED = r"\[status 0, tty restored\]"
WORD_COUNT = "SELECT w, COUNT(*) AS n FROM (VALUES 'a', 'b', 'a') AS t (w) GROUP BY w;"
TABLES = """
CREATE TABLE ticks (side INT) WITH ('connector' = 'datagen', 'rows-per-second' = '50',
  'fields.side.min' = '1', 'fields.side.max' = '2');
CREATE TABLE numbers (serial_number INT) WITH ('connector' = 'datagen',
  'fields.serial_number.kind' = 'sequence', 'fields.serial_number.start' = '1',
  'fields.serial_number.end' = '1000');
CREATE TABLE printed (side INT) WITH ('connector' = 'print');
CREATE TABLE saved (side INT) WITH ('connector' = 'filesystem', 'path' = 'saved', 'format' = 'csv');
"""


class TerminalTest(unittest.TestCase):
    weir = ""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "tables.sql").write_text(TABLES)

    def start(self, *arguments: str) -> Terminal:
        terminal = Terminal(self.folder, [self.weir, *arguments])
        self.addCleanup(terminal.close)
        return terminal

    def shell(self, *arguments: str) -> Terminal:
        terminal = self.start("-i", "tables.sql", *arguments)
        terminal.wait_for(PROMPT)
        return terminal

    def shell_in_mode(self, mode: str) -> Terminal:
        shell = self.shell()
        shell.type(f"SET 'sql-client.execution.result-mode' = '{mode}';\n")
        shell.wait_for("^ok" + PROMPT)
        return shell


class Editing(TerminalTest):
    def test_an_earlier_line_can_be_mended(self) -> None:
        shell = self.shell()
        shell.type("SELECT 40\n+ 2 AS\nanswer;")
        shell.wait_for(r"^weir> SELECT 40\n    > \+ 2 AS\n    > answer;\Z")
        shell.press("Home", "BSpace", "Space", "Up", "End", "0", "Enter")
        shell.wait_for(r"^weir> SELECT 400\n    > \+ 2 AS answer;\n(.*\n){3}\| +402 \|")

    def test_a_semicolon_in_text_or_in_a_statement_set_ends_nothing(self) -> None:
        shell = self.shell()
        shell.type("BEGIN STATEMENT SET;\nINSERT INTO printed VALUES CHAR_LENGTH(';\n'); -- it's;\nEND;\n")
        self.assertNotIn("error", shell.wait_for(r"^\+I\[2\]\nok" + PROMPT))

    def test_a_pasted_script_runs_whole_even_if_taller_than_the_screen(self) -> None:
        terms = "".join(f"\t+ {n} -- 第{n}行\r\n" for n in range(1, 400))
        for bracketed in (True, False):
            with self.subTest(bracketed=bracketed):
                shell = self.shell()
                shell.paste(
                    f"SELECT nothing;\r\nSELECT 0\r\n{terms}AS\ttotal;\r\nSELECT 'last';\r\n",
                    bracketed=bracketed,
                )
                shell.wait_for(r"^\| 79800 \|(.|\n)*^\| last +\|\n.*\n1 row" + PROMPT)
                self.assertEqual(shell.screen(scrollback=True).count("第399行"), 1)

    def test_a_recalled_statement_that_is_taller_than_the_screen_can_be_mended(self) -> None:
        shell = self.shell()
        shell.type("SELECT 1\n" + "+ 0\n" * 40 + "AS n;\n")
        shell.wait_for("1 row" + PROMPT)
        shell.press(*["Up"] * 42, "End", "7")
        shell.wait_for(r"^weir> SELECT 17$")
        shell.press("Enter")
        shell.wait_for(r"^\| 17 \|")

    def test_ctrl_r_finds_a_statement_to_edit(self) -> None:
        shell = self.shell()
        shell.type("SELECT 'needle' AS\nn;\nSELECT 2;\n")
        shell.wait_for(r"\| +2 \|\n.*\n1 row" + PROMPT)
        shell.press("C-r", "eed", "Right", "X", "Enter")
        shell.wait_for(r"^\| neXedle \|")

    def test_tab_completes(self) -> None:
        shell = self.shell()
        for typed, completed in [
            ("sel", "select"),
            (" serial_n", "select serial_number"),
            (", CHAR_L", "CHAR_LENGTH"),
            ("\nFROM nu", "FROM numbers"),
            (" t WHERE t.s", r"t\.serial_number"),
        ]:
            shell.type(typed)
            shell.wait_for(re.escape(typed.strip()) + r"\Z")
            shell.press("Tab")
            shell.wait_for(completed + r"\Z")
        shell.press("C-c")
        shell.wait_for(PROMPT)
        shell.type("DESCRIBE ")
        shell.press("Tab")
        shell.wait_for(r"^numbers +printed +saved +ticks\nweir> DESCRIBE\Z")

    def test_history_lasts_but_has_no_passwords(self) -> None:
        shell = self.shell()
        shell.type(
            "SET a.password = hunter2;\nCREATE TABLE t (a INT)\nWITH ('password' = 'hunter2');\nexit;\n"
        )
        shell.wait_for(ENDED)
        history = self.folder / ".weir_history"
        self.assertNotIn("hunter2", history.read_text())
        self.assertEqual(stat.S_IMODE(history.stat().st_mode), 0o600)
        again = self.shell()
        again.press("Up", "Up")
        again.wait_for(r"^weir> CREATE TABLE t \(a INT\)\n    > WITH \('password' = '\*+'\);\Z")

    def test_help_and_clear(self) -> None:
        shell = self.shell()
        shell.type("help\n")
        shell.wait_for(r"STOP JOB(.|\n)*Ctrl-D.*" + PROMPT)
        shell.type("CLEAR;\n")
        shell.wait_for(r"\Aweir>\Z")


class Results(TerminalTest):
    def test_table_prints_a_small_result(self) -> None:
        shell = self.shell()
        shell.type(WORD_COUNT + "\n")
        shell.wait_for(r"^\| a \| 2 \|\n\| b \| 1 \|\n.*\n2 rows" + PROMPT)

    def test_table_is_live_until_ctrl_c(self) -> None:
        shell = self.shell()
        shell.type("SELECT side, COUNT(*) AS n FROM ticks GROUP BY side;\n")
        first = shell.wait_for(r"running for \d+ s +2 rows").splitlines()[3:5]
        shell.wait_until(lambda screen: screen.splitlines()[3:5] != first, "other counts")
        shell.press("C-c")
        shell.wait_for(r"^weir> SELECT side(.*\n){7}2 rows" + PROMPT)
        self.assertFalse(shell.flag("alternate_on"))

    def test_table_pages_scrolls_and_follows_a_resize(self) -> None:
        shell = self.shell()
        shell.type("SELECT serial_number, REPEAT('宽', 50) AS wide, 'edge' AS tail FROM numbers;\n")
        self.assertNotIn("edge", shell.wait_for("finished +1-19 of 1,000 rows"))
        shell.press("NPage")
        shell.wait_for(r"^\| +20 \|(.|\n)*20-38 of")
        shell.press("End", "Right", "Right")
        shell.wait_for(r"edge \|$(.|\n)*982-1,000 of")
        shell.resize(60, 12)
        shell.wait_for(r"994-1,000 of 1,000 rows.*q quit\Z")
        shell.press("q")
        shell.wait_for(r"^994-1,000 of 1,000 rows, cut to the screen's width" + PROMPT)

    def test_table_forgets_the_first_rows(self) -> None:
        shell = self.shell("-D", "sql-client.execution.max-table-result.rows=3")
        shell.type("SELECT serial_number / 999 AS n FROM numbers;\n")
        shell.wait_for(r"^\| 0 \|\n\| 1 \|\n\| 1 \|\n.*\nthe last 3 rows" + PROMPT)

    def test_changelog_shows_each_change_and_follows_the_latest(self) -> None:
        shell = self.shell_in_mode("changelog")
        shell.type(WORD_COUNT + "\n")
        shell.wait_for(r"^\| -U \| a \| 1 \|\n\| \+U \| a \| 2 \|\n.*\n4 changes" + PROMPT)
        shell.type("SELECT COUNT(*) AS n FROM ticks;\n")
        shell.wait_for(r"^\| -U (.|\n)*running for \d+ s +\d\d+-(\d+) of \2 changes")
        shell.press("q")
        shell.wait_for("changes" + PROMPT)

    def test_tableau_prints_changes_as_they_come(self) -> None:
        shell = self.shell_in_mode("tableau")
        shell.type("SELECT COUNT(*) AS n FROM ticks;\n")
        shell.wait_for(r"^\| \+U \| +\d+ \|")
        self.assertFalse(shell.flag("alternate_on"))
        shell.press("C-c")
        shell.wait_for(r"^\d+ changes" + PROMPT)
        shell.type(f"SET 'execution.runtime-mode' = 'batch'; {WORD_COUNT}\n")
        shell.wait_for(r"^\| w \| n \|\n(.*\n){4}2 rows" + PROMPT)

    def test_columns_line_up_and_data_cannot_steer_the_terminal(self) -> None:
        query = (
            "SELECT * FROM (VALUES ('理科四班', 1), ('🙂🚀', 2), ('é', 3),"
            " (CHR(27) || '[2J' || CHR(13), 4));\n"
        )
        for mode in ("table", "changelog", "tableau"):
            with self.subTest(mode=mode):
                shell = self.shell_in_mode(mode)
                shell.type(query)
                screen = shell.wait_for(r"^4 \w+" + PROMPT)
                grid = [line for line in screen.splitlines() if line.startswith(("+-", "| "))]
                self.assertGreaterEqual(len(grid), 8)
                self.assertEqual(len({width(line) for line in grid[-4:]}), 1, screen)
                self.assertIn(r"\x1b[2J\x0d", screen)

    def test_wide_listings_wrap_within_their_columns(self) -> None:
        shell = self.shell()
        shell.type(
            "CREATE TABLE t (event_time TIMESTAMP_LTZ(3) METADATA FROM 'timestamp',"
            f" n INT COMMENT '{'宽' * 30}', WATERMARK FOR event_time AS event_time - INTERVAL '5' SECOND);\n"
            "INSERT INTO saved SELECT * FROM ticks;\n"
        )
        job = re.findall("STOP JOB '(.*)';", shell.wait_for("STOP JOB '.*';" + PROMPT))[0]
        for statement, rows, text, times in (
            ("SHOW JOBS", "1 row", job, 1),
            ("DESCRIBE t", "2 rows", "宽", 30),
        ):
            shell.type(f"CLEAR; {statement};\n")
            grid = shell.wait_for(rf"\A\+-(.|\n)*^{rows}" + PROMPT).splitlines()[:-2]
            self.assertEqual({(line[0] in "+|", width(line)) for line in grid}, {(True, 80)}, grid)
            self.assertEqual("\n".join(grid).count(text), times)

    def test_csv_cannot_steer_the_terminal(self) -> None:
        (self.folder / "query.sql").write_text("SELECT CHR(27) || '[2J'")
        self.start("run", "--output", "csv", "query.sql").wait_for(r"^\+I,\\x1b\[2J\n" + ENDED)

    def test_a_long_job_shows_progress_and_then_a_summary(self) -> None:
        (self.folder / "slow.sql").write_text(
            TABLES + "INSERT INTO saved SELECT * FROM ticks /*+ OPTIONS('number-of-rows' = '200') */"
        )
        run = self.start("run", "slow.sql")
        run.wait_for(r"\Arunning for \d+ s: \d+ rows read")
        run.wait_for(r"\Afinished in [\d.]+ s: 200 rows read, 200 written, \d+ rows/s\n" + ENDED)


class Jobs(TerminalTest):
    def test_an_endless_insert_runs_in_the_background(self) -> None:
        shell = self.shell()
        shell.type("INSERT INTO saved SELECT * FROM ticks;\n")
        stop = re.findall("STOP JOB '.*';", shell.wait_for("STOP JOB '.*';" + PROMPT))[0]
        shell.type("SELECT * FROM ticks;\n")
        shell.wait_for("running for")
        shell.press("C-c")
        shell.wait_for(PROMPT)
        shell.type("SHOW JOBS;\n")
        shell.wait_for("RUNNING(.|\n)*" + PROMPT)
        shell.type("STOP JOB '")
        shell.wait_for(r"STOP JOB '\Z")
        shell.press("Tab")
        shell.type(";\n")
        shell.wait_for(f"^weir> {stop}\nok" + PROMPT)
        self.assertTrue(list((self.folder / "saved").glob("part-*")))

    def test_fresh_makes_each_job_start_over_once(self) -> None:
        def resumes(shell: Terminal, table: str) -> bool:
            shell.type(
                f"CLEAR; INSERT INTO {table} SELECT * FROM ticks /*+ OPTIONS('rows-per-second'='1') */;\n"
            )
            started = shell.wait_for(r"\A(?!weir>)(.|\n)*STOP JOB '.*';(.|\n)*" + PROMPT)
            shell.type(re.findall("STOP JOB '.*';", started)[0] + "\n")
            said = shell.wait_for(r"^ok\n(.*\n)*weir>\Z")
            shell.type("CLEAR;\n")
            shell.wait_for(r"\Aweir>\Z")
            return "resuming from" in said

        first = self.shell("-Dexecution.checkpointing.dir=state")
        self.assertEqual(
            [resumes(first, table) for table in ("saved", "printed", "printed")], [False, False, True]
        )
        first.type("exit\n")
        first.wait_for(ENDED)
        fresh = self.shell("-Dexecution.checkpointing.dir=state", "--fresh")
        self.assertEqual(
            [resumes(fresh, table) for table in ("saved", "printed", "saved")], [False, False, True]
        )

    def test_what_jobs_print_leaves_the_edited_lines_whole(self) -> None:
        shell = self.shell()
        shell.type("INSERT INTO printed SELECT * FROM ticks;\nSELECT 'half\ntyped")
        shell.wait_for(r"\A(\+I\[\d\]\n){22}weir> SELECT 'half\n    > typed\Z")
        shell.press("C-c")
        shell.wait_for(PROMPT)
        shell.press("C-d")
        shell.wait_for(ENDED)

    def test_a_failure_in_the_background_is_told(self) -> None:
        shell = self.shell()
        (self.folder / "in").mkdir()
        shell.type(
            "CREATE TABLE watched WITH ('path' = 'in', 'source.monitor-interval' = '50 ms') LIKE saved;\n"
            "INSERT INTO printed SELECT * FROM watched;\nSELECT 'half"
        )
        shell.wait_for(r"STOP JOB.*\nweir> SELECT 'half\Z")
        (self.folder / "bad.csv").write_text("two\n")
        (self.folder / "bad.csv").rename(self.folder / "in" / "bad.csv")
        shell.wait_for(r"STOP JOB.*\nnote: the job .* has failed(.|\n)*\nweir> SELECT 'half\Z")
        shell.type(" done';\n")
        shell.wait_for(r"^\| half done \|")


class Leaving(TerminalTest):
    def test_commands_and_ctrl_d(self) -> None:
        for keys in ("exit;\n", "QUIT;\n", "quit\n", "\x04"):
            with self.subTest(keys=keys):
                shell = self.shell()
                shell.type(keys)
                shell.wait_for(ENDED)

    def test_signals_commit_the_jobs_and_restore_the_screen(self) -> None:
        for number, status in ((signal.SIGTERM, 0), (signal.SIGHUP, 0), (signal.SIGQUIT, 131)):
            with self.subTest(signal=number):
                shell = self.shell()
                shell.type(f"ALTER TABLE saved SET ('path' = '{number.name}');\n")
                shell.type("INSERT INTO saved SELECT * FROM ticks; SELECT * FROM ticks;\n")
                shell.wait_for(r"running for \d+ s +\d+-")
                os.kill(shell.process_id(), number)
                shell.wait_for(rf"\[status {status}, tty restored\]")
                self.assertFalse(shell.flag("alternate_on"))
                self.assertTrue(shell.flag("cursor_flag"))
                self.assertEqual(bool(list(self.folder.glob(f"{number.name}/part-*"))), status == 0)

    def test_two_shells_share_a_catalog(self) -> None:
        first, second = (self.start("--catalog", "kept") for _ in range(2))
        for shell in (first, second):
            shell.wait_for(PROMPT)
        first.type("CREATE VIEW answer AS SELECT 42 AS n;\n")
        first.wait_for("^ok")
        second.type("TABLE answer;\n")
        second.wait_for(r"^\| 42 \|")


class BashCompletion(TerminalTest):
    def test_commands_options_choices_and_files(self) -> None:
        setup = f'source <({shlex.quote(self.weir)} completion); PS1="$ "'
        (self.folder / "rc").write_text(setup)
        bash = Terminal(self.folder, ["bash", "--noprofile", "--rcfile", "rc"])
        self.addCleanup(bash.close)
        bash.wait_for(r"^\$\Z")
        for typed, completed in [
            ("weir ru", "run"),
            ("--ou", "--output"),
            ("js", "json"),
            ("tab", "tables.sql"),
        ]:
            bash.type(typed)
            bash.press("Tab")
            bash.wait_for(completed + r"\Z")


if __name__ == "__main__":
    TerminalTest.weir = str(Path(sys.argv.pop(1)).resolve())
    unittest.main()
