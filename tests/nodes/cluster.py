"""Processes of `weir node` and their clients, for tests. The program is the first argument of the test."""

import csv
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable, Sequence
from pathlib import Path

WEIR = str(Path(sys.argv[1]).resolve())
PATIENCE = 60


def wait_until(condition: Callable[[], object], story: Callable[[], str] = str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"waited in vain\n{story()}")
        time.sleep(0.02)


class Process:
    """The program, with what it writes kept in files. `wrapper` is a command that executes it."""

    def __init__(self, *arguments: str, wrapper: Sequence[str] = (), script: str = "") -> None:
        self._folder = tempfile.TemporaryDirectory()
        files = Path(self._folder.name)
        (files / "in").write_text(script)
        with (
            (files / "in").open() as given,
            (files / "out").open("w") as out,
            (files / "log").open("w") as log,
        ):
            self._process = subprocess.Popen(
                [*wrapper, WEIR, *arguments], stdin=given, stdout=out, stderr=log
            )

    def output(self) -> str:
        return Path(self._folder.name, "out").read_text()

    def rows(self) -> list[list[str]]:
        """Of a result in CSV, without the kind of change."""
        return [row[1:] for row in csv.reader(self.output().splitlines()[1:])]

    def log(self) -> str:
        return Path(self._folder.name, "log").read_text()

    def await_log(self, text: str, times: int = 1) -> None:
        wait_until(lambda: self.log().count(text) >= times or not self.is_running(), self.log)
        assert self.log().count(text) >= times, self.log()

    def is_running(self) -> bool:
        return self._process.poll() is None

    def megabytes(self) -> float:
        return int(Path(f"/proc/{self._process.pid}/statm").read_text().split()[1]) * 4096 / 2**20

    def send(self, number: signal.Signals) -> None:
        self._process.send_signal(number)

    def wait(self) -> int:
        return self._process.wait(PATIENCE)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        self._folder.cleanup()


class Node(Process):
    def __init__(self, listen: str, *arguments: str, wrapper: Sequence[str] = ()) -> None:
        super().__init__("node", "--listen", listen, *arguments, wrapper=wrapper)
        self.await_log("\n")
        self.address = self.log().splitlines()[0].removeprefix("listening on ")


class ClusterTest(unittest.TestCase):
    """Ends the processes that it has started."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def node(self, *arguments: str, listen: str = "127.0.0.1:0", wrapper: Sequence[str] = ()) -> Node:
        node = Node(listen, *arguments, wrapper=wrapper)
        self.addCleanup(node.close)
        return node

    def start(
        self, nodes: Sequence[Node], script: str, *arguments: str, wrapper: Sequence[str] = ()
    ) -> Process:
        options = ["--output", "csv", "--nodes", ",".join(node.address for node in nodes), *arguments]
        client = Process("run", *options, "-", wrapper=wrapper, script=script)
        self.addCleanup(client.close)
        return client

    def finish(
        self, nodes: Sequence[Node], script: str, *arguments: str, wrapper: Sequence[str] = ()
    ) -> Process:
        client = self.start(nodes, script, *arguments, wrapper=wrapper)
        self.assertEqual(client.wait(), 0, client.log())
        return client

    def refusal(self, nodes: Sequence[Node], script: str, *arguments: str) -> str:
        client = self.start(nodes, script, *arguments)
        self.assertEqual(client.wait(), 1, client.log())
        return client.log()

    def certificates(self, name: str = "tls") -> str:
        subprocess.run([WEIR, "certs", self.folder / name], check=True, capture_output=True)
        return str(self.folder / name)


class Numbering:
    """A job that numbers the rows of each key, over files that keep coming. A row that is lost or
    repeated shows in its output, and so does one that the state has missed or counted twice."""

    KEYS = 101

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.rows_given = 0
        (folder / "in").mkdir()
        self.script = f"""
            SET 'execution.checkpointing.dir' = '{folder}/state';
            SET 'execution.checkpointing.interval' = '100 ms';
            SET 'restart-strategy.exponential-delay.max-backoff' = '50 ms';
            SET 'weir.nodes.timeout' = '1 s';
            CREATE TABLE given (id INT, k AS MOD(id, {self.KEYS}), arrival AS PROCTIME()) WITH (
              'connector' = 'filesystem', 'path' = '{folder}/in', 'format' = 'csv',
              'source.monitor-interval' = '20 ms');
            CREATE TABLE numbered (id INT, place BIGINT) WITH (
              'connector' = 'filesystem', 'path' = '{folder}/out', 'format' = 'csv');
            INSERT INTO numbered SELECT id, COUNT(*) OVER (
              PARTITION BY k ORDER BY arrival ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) FROM given;"""

    def give(self, files: int = 6, rows: int = 200) -> None:
        for _ in range(files):
            hidden = self.folder / "in" / ".next"
            hidden.write_text("".join(f"{self.rows_given + row}\n" for row in range(rows)))
            hidden.rename(self.folder / "in" / f"{self.rows_given}.csv")
            self.rows_given += rows

    def output(self) -> list[tuple[int, int]]:
        texts = [part.read_text() for part in (self.folder / "out").glob("part-*")]
        return [(int(row), int(place)) for text in texts for row, place in csv.reader(text.splitlines())]

    def await_output(self, story: Callable[[], str] = str) -> None:
        """Waits for all that has been given, and checks that each row is there exactly once."""
        wait_until(lambda: len(self.output()) >= self.rows_given, story)
        output, given = self.output(), range(self.rows_given)
        assert sorted(row for row, _ in output) == list(given), "rows are lost or repeated"
        places = sorted((row % self.KEYS, place) for row, place in output)
        assert places == sorted((row % self.KEYS, row // self.KEYS + 1) for row in given), (
            "the state is wrong"
        )
