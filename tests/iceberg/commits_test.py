#!/usr/bin/env python3
"""Each row arrives once, whatever fails. Usage: tests/servers/run iceberg hdfs s3 -- commits_test.py WEIR"""

import os
import random
import signal
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

from gateway import Answer, Fault, Gateway, serving
from tables import BATCH, Table, TableTest, main, numbers

sys.path.append(str(Path(__file__).parents[1] / "nodes"))
from cluster import Node, wait_until

ROWS = 3000
# Rows come, change, go and come back.
TOTALS = "SELECT MOD(n, 101), SUM(n) FROM numbers GROUP BY MOD(n, 101) HAVING MOD(SUM(n), 3) > 0"
IDLE = """SELECT 'finished';
    CREATE TABLE idle (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '1'); SELECT * FROM idle;"""
ONE_ROW = "INSERT INTO t VALUES (1)"


def hidden_files(folder: Path) -> list[Path]:
    return list(folder.glob("data/**/.*.inprogress"))


class CrashTest(TableTest):
    """A job appends to one table and upserts into another."""

    def script(self, log: Table, totals: Table, seconds: float) -> str:
        return f"""SET 'execution.checkpointing.dir' = '{self.folder}/state-{log.space}';
            SET 'execution.checkpointing.interval' = '{int(seconds * 50)} ms';
            {numbers(ROWS, int(ROWS / seconds))}
            {log.declare("n BIGINT PRIMARY KEY NOT ENFORCED, part BIGINT", name="log", by="part")}
            {totals.declare("k BIGINT PRIMARY KEY NOT ENFORCED, total BIGINT", name="totals")}
            EXECUTE STATEMENT SET BEGIN
              INSERT INTO log SELECT n, MOD(n, 2) FROM numbers;
              INSERT INTO totals {TOTALS};
            END;"""

    def check_both(self, log: Table, totals: Table) -> None:
        self.check(log, [[n, n % 2] for n in range(1, ROWS + 1)])
        self.check(totals, self.batch_answer(numbers(ROWS) + TOTALS))

    def kill_until_done(self, log: Table, totals: Table, seconds: float, *settings: str) -> int:
        """Gives the number of kills. The last statement keeps a job that has finished from starting anew."""
        script = self.script(log, totals, seconds) + IDLE
        for kills in range(1000):
            process = self.start(script, f"-Dparallelism.default={random.randint(1, 3)}", *settings)
            # Lives grow longer, so that a slow machine gets to the end too.
            time.sleep(random.uniform(0, seconds * (0.2 + kills / 100)))
            process.kill()
            if "finished" in self.finish(process, -signal.SIGKILL)[0]:
                return kills
        raise AssertionError("the job never finished")

    def test_a_process_that_is_killed_at_any_moment(self) -> None:
        kills = 0
        while kills < int(os.environ.get("WEIR_KILLS", "25")):
            log, totals = random.sample(self.both_tables(), 2)
            kills += self.kill_until_done(log, totals, 1)
            self.check_both(log, totals)
            self.assertEqual(hidden_files(log.folder()) + hidden_files(totals.folder()), [])

    def test_on_hdfs(self) -> None:
        web = os.environ["WEIR_TEST_HDFS"]
        with urllib.request.urlopen(f"http://{web}/conf?name=fs.defaultFS") as answer:
            warehouse = f"{ElementTree.parse(answer).findtext('property/value')}/warehouse"
        log, totals = Table(warehouse), Table(warehouse)
        self.kill_until_done(log, totals, 6, f"-Dfs.hdfs.http-address={web}")
        self.check_both(log, totals)

    def test_on_s3(self) -> None:
        access = {
            "s3.endpoint": f"http://{os.environ['WEIR_TEST_S3']}",
            "s3.access-key-id": "weir",
            "s3.secret-access-key": "weir-secret",
            "s3.path-style-access": "true",
            "client.region": "us-east-1",
        }
        log, totals = Table(), Table("s3://weir/warehouse")
        log.options["write.data.path"] = "s3://weir/elsewhere"
        for table in (log, totals):
            table.options |= access
            table.request["s3"] = access
        self.kill_until_done(log, totals, 4)
        self.check_both(log, totals)

    def test_a_node_that_is_killed(self) -> None:
        nodes = [Node("127.0.0.1:0") for _ in range(3)]
        for node in nodes:
            self.addCleanup(node.close)
        log, totals = self.both_tables()
        settings = ["-Dweir.nodes.timeout=1s", "-Drestart-strategy.exponential-delay.max-backoff=50ms"]
        client = self.start(
            self.script(log, totals, 3), "--nodes", ",".join(node.address for node in nodes), *settings
        )
        # The first node has the writer that commits.
        wait_until(
            lambda: list(self.folder.glob("*/*/t/metadata/v4.metadata.json")) or client.poll() is not None
        )
        nodes[0].kill()
        self.assertIn("restarting", self.finish(client)[1])
        self.check_both(log, totals)
        # One snapshot has the files of all three writers.
        self.assertIn("6", [summary["added-data-files"] for summary in log.summaries()])


class CommitsTest(TableTest):
    def setUp(self) -> None:
        super().setUp()
        self.gateway = self.enterContext(serving(Gateway()))
        self.table = Table()
        self.table.options["uri"] = self.gateway.url

    def insert_despite(self, *faults: Fault) -> str:
        self.gateway.faults = list(faults)
        log = self.weir(self.table.declare("id INT") + ONE_ROW)
        self.assertEqual(self.gateway.faults, [])
        return log

    def check_no_leftovers(self) -> None:
        self.assertEqual(len(list(self.table.folder().glob("metadata/snap-*"))), len(self.table.summaries()))

    def test_writers_that_race_all_commit(self) -> None:
        for table in self.both_tables():
            inserts = [
                "".join(f"INSERT INTO t VALUES ({10 * job + i});" for i in range(10)) for job in range(3)
            ]
            for process in [self.start(table.declare("id INT") + each) for each in inserts]:
                self.finish(process)
            self.check(table, [[i] for i in range(30)])
            self.assertEqual(len(list(table.folder().glob("metadata/snap-*"))), 30)

    def test_another_writer_commits_first(self) -> None:
        def overtaken(send: Callable[[], Answer]) -> Answer:
            self.table.java("append", row={"id": 2})
            return send()

        self.insert_despite(overtaken, overtaken)
        self.check(self.table, [[1], [2], [2]])
        self.check_no_leftovers()

    def test_another_writer_commits_first_to_another_branch(self) -> None:
        def overtaken(send: Callable[[], Answer]) -> Answer:
            self.weir(self.table.declare("id INT", {"branch": "other"}) + "INSERT INTO t VALUES (2)")
            return send()

        self.insert_despite(overtaken)
        self.check(self.table, [[1]])
        self.assertEqual(self.table.rows(branch="other"), [[2]])
        self.check_no_leftovers()

    def test_a_bad_request_is_not_repeated(self) -> None:
        self.gateway.faults = [lambda _: (400, b"")]
        self.assertIn("status 400", self.refusal(self.table.declare("id INT") + ONE_ROW))

    def test_the_answer_to_a_commit_is_lost(self) -> None:
        def hang_up(send: Callable[[], Answer]) -> None:
            send()

        def time_out(send: Callable[[], Answer]) -> Answer:
            send()
            self.table.java("append", row={"id": 2})
            return 504, b""

        self.assertIn("trying again", self.insert_despite(hang_up))
        self.assertIn("status 504", self.insert_despite(time_out))
        self.check(self.table, [[1], [1], [2]])
        self.check_no_leftovers()

    def test_a_commit_is_lost(self) -> None:
        self.insert_despite(lambda _: None, lambda _: (500, b""))
        self.check(self.table, [[1]])
        self.check_no_leftovers()

    def test_a_commit_arrives_while_it_is_repeated(self) -> None:
        held: list[Callable[[], Answer]] = []

        def late(send: Callable[[], Answer]) -> Answer:
            self.assertEqual(held[0]()[0], 200)
            return send()

        self.insert_despite(held.append, late)
        self.check(self.table, [[1]])
        self.check_no_leftovers()

    def crash_in_commit(self, takes_effect: bool, mode: str = "") -> str:
        """Gives the script, which has stored its last checkpoint."""
        script = (
            f"SET 'execution.checkpointing.dir' = '{self.folder}/state';"
            + mode
            + self.table.declare("id INT")
            + ONE_ROW
        )
        started: list[subprocess.Popen[str]] = []

        def crash(send: Callable[[], Answer]) -> None:
            if takes_effect:
                send()
            started[0].kill()

        self.gateway.faults = [crash]
        started.append(self.start(script))
        self.finish(started[0], -signal.SIGKILL)
        return script

    def test_a_commit_is_not_repeated_though_its_snapshot_has_expired(self) -> None:
        script = self.crash_in_commit(takes_effect=True)
        self.table.java("append", row={"id": 2})
        self.table.java("expire")
        self.assertIn("resuming", self.weir(script))
        self.check(self.table, [[1], [2]])

    def test_a_batch_job_commits_once_whenever_it_dies(self) -> None:
        # Two of these get no input, and end before the first checkpoint.
        self.table.options["write-parallelism"] = "3"
        for runs, takes_effect in enumerate([False, True], 1):
            self.weir(self.crash_in_commit(takes_effect, BATCH), "-Dparallelism.default=2")
            self.check(self.table, [[1]] * runs)

    def test_a_checkpoint_is_not_committed_to_another_table(self) -> None:
        script = self.crash_in_commit(takes_effect=False)
        self.table.java("drop")
        self.assertIn("not the table that the last checkpoint", self.refusal(script))

    def test_a_bearer_token(self) -> None:
        self.gateway.tokens = {"s3cr3t"}
        options = {"token": "s3cr3t", "warehouse": "a b", "header.X-Realm": "north"}
        self.weir(self.table.declare("id INT", options) + ONE_ROW)
        self.check(self.table, [[1]])
        self.assertEqual(self.gateway.requests[0][0], "/v1/config?warehouse=a%20b")
        self.assertEqual({headers["X-Realm"] for _, headers in self.gateway.requests}, {"north"})
        self.assertNotIn("s3cr3t", str(self.table.java("metadata")))

        log = self.refusal(self.table.declare("id INT", {"token": "wr0ng"}) + ONE_ROW)
        self.assertIn("status 401", log)
        self.assertNotIn("wr0ng", log)

    def test_client_credentials_outlast_their_token(self) -> None:
        def revoked(_: Callable[[], Answer]) -> Answer:
            self.gateway.tokens = set()
            return 401, b""

        self.gateway.tokens = set()
        self.gateway.login = {
            "grant_type": "client_credentials",
            "client_id": "me",
            "client_secret": "a:b&c",
            "scope": "all",
        }
        self.table.options |= {
            "credential": "me:a:b&c",
            "scope": "all",
            "oauth2-server-uri": f"{self.gateway.url}/login/tokens",
        }
        self.insert_despite(revoked)
        self.check(self.table, [[1]])
        self.assertEqual(self.gateway.tokens_given, 2)

        log = self.refusal(self.table.declare("id INT", {"credential": "me:wr0ng"}) + ONE_ROW)
        self.assertIn("invalid_client", log)
        self.assertNotIn("wr0ng", log)


if __name__ == "__main__":
    main()
