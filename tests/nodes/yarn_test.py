#!/usr/bin/env python3
"""yarn_test.py WEIR: sessions of `weir-yarn`. Run this under `tests/servers/run yarn --`."""

import os
import re
import signal
import stat
import subprocess
import sys
import unittest
from pathlib import Path

from cluster import WEIR, ClusterTest, Numbering, Process, wait_until

WEIR_YARN = Path(__file__).resolve().parents[2] / "scripts" / "weir-yarn"
CLUSTER = Path(os.environ["WEIR_TEST_YARN_FOLDER"])
ENVIRONMENT = dict(os.environ, PATH=f"{CLUSTER / 'bin'}:{os.environ['PATH']}")


def run(*command: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, env=ENVIRONMENT, capture_output=True, text=True)


def node_processes(program: Path) -> list[int]:
    """Those that run under this name, which is the test's own."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if (process / "cmdline").read_bytes().startswith(bytes(program) + b"\0node\0"):
                found.append(int(process.name))
        except OSError:
            continue
    return found


def masters_of(application: str) -> list[int]:
    """The processes of its application master, by the files in which this cluster notes them."""
    files = CLUSTER.rglob(f"container_{application.removeprefix('application_')}_*_000001.pid")
    return [int(text) for file in files if (text := file.read_text().strip())]


class YarnTest(ClusterTest):
    def setUp(self) -> None:
        super().setUp()
        self.tls = self.certificates("tls, $(of) weir")
        self.program = self.folder / "it's $(weir) `here`; {{PWD}} <LOG_DIR>"
        self.program.symlink_to(WEIR)

    def start_session(self, *options: str) -> subprocess.CompletedProcess[str]:
        return run(WEIR_YARN, "start", "--tls", self.tls, "--program", self.program, "--wait", "60", *options)

    def assert_nothing_left(self) -> None:
        self.assertNotIn("weir-session", run("yarn", "application", "-list").stdout)
        self.assertEqual(run("hadoop", "fs", "-ls", "weir-session").stdout, "")
        wait_until(lambda: not node_processes(self.program))

    def assert_keys_are_private(self) -> None:
        self.assertRegex(run("hadoop", "fs", "-ls", "-d", "weir-session").stdout, r"^drwx------ ")
        self.assertNotIn("ca.key", run("hadoop", "fs", "-ls", "-R", "weir-session").stdout)
        copies = {key.resolve() for key in CLUSTER.rglob("tls.key")}
        self.assertTrue(copies)
        for key in copies:
            self.assertFalse(key.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH), key)

    def test_a_session_runs_a_job_and_outlasts_the_deaths_of_a_node_and_its_master(self) -> None:
        started = self.start_session()
        self.assertEqual(started.returncode, 0, started.stderr)
        application = re.findall(r"application_\w+", started.stderr)[0]
        self.addCleanup(run, WEIR_YARN, "stop", application)
        nodes = ["--nodes", started.stdout.strip(), "--tls", self.tls]
        self.assertEqual(len(set(started.stdout.split(","))), 2)
        self.assert_keys_are_private()

        job = Numbering(self.folder)
        client = Process("run", *nodes, "-", script=job.script)
        self.addCleanup(client.close)
        job.give()
        job.await_output(client.log)
        victim = node_processes(self.program)[0]
        os.kill(victim, signal.SIGKILL)
        job.give()
        job.await_output(client.log)
        client.kill()

        [master] = masters_of(application)
        os.killpg(master, signal.SIGKILL)
        wait_until(lambda: bool(set(masters_of(application)) - {master}))
        wait_until(lambda: run(WEIR_YARN, "nodes", application).returncode == 0)

        # A job without checkpoints needs every node of the list.
        wait_until(lambda: len(set(node_processes(self.program)) - {victim}) == 2)
        self.assertEqual(run(WEIR_YARN, "nodes", application).stdout, started.stdout)
        query = Process(
            "run", "--output", "csv", *nodes, "-", script="SELECT SUM(n) FROM (VALUES 1, 2) AS t (n);"
        )
        self.addCleanup(query.close)
        self.assertEqual(query.wait(), 0, query.log())
        self.assertEqual(query.rows()[-1], ["3"])

        self.assertEqual(run(WEIR_YARN, "stop", application).returncode, 0)
        self.assert_nothing_left()
        self.assertIn("is KILLED", run(WEIR_YARN, "nodes", application).stderr)

    def test_a_node_that_cannot_start_ends_the_session_and_says_why(self) -> None:
        started = self.start_session("--containers", "1", "--", "--load", "$(no) such 'plug-in'")
        self.assertEqual((started.returncode, started.stdout), (1, ""))
        self.assertIn("$(no) such 'plug-in'", started.stderr)
        self.assert_nothing_left()

    def test_a_session_that_does_not_fit_is_given_up(self) -> None:
        started = self.start_session("--containers", "3", "--memory", "4096", "--wait", "15")
        self.assertEqual(started.returncode, 1)
        self.assertRegex(started.stderr, "after 15 s")
        self.assert_nothing_left()

    def test_wrong_calls_are_refused(self) -> None:
        self.assertIn("Queue nowhere not present", self.start_session("--queue", "nowhere").stderr)
        self.assertIn("ca.crt", run(WEIR_YARN, "start", "--tls", self.folder).stderr)
        self.assertEqual(run(WEIR_YARN, "start").returncode, 2)
        without_hadoop = run("env", "PATH=/nowhere", sys.executable, WEIR_YARN, "stop", "application_1_0001")
        self.assertIn("`yarn` is not on the PATH", without_hadoop.stderr)
        self.assertEqual(run(WEIR_YARN, "stop", "..").returncode, 2)
        self.assertIn("doesn't exist", run(WEIR_YARN, "stop", "application_1_0001").stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
