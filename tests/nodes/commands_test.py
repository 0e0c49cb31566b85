#!/usr/bin/env python3
"""`weir node`, `weir certs` and their clients, on loopback. Usage: commands_test.py WEIR"""

import contextlib
import random
import shutil
import signal
import socket
import ssl
import struct
import subprocess
import sys
import time
import unittest
from pathlib import Path

from cluster import WEIR, ClusterTest, Node, Numbering, wait_until

ENDLESS = """CREATE TABLE t (k INT, text STRING) WITH (
    'connector' = 'datagen', 'rows-per-second' = '{}', 'fields.k.min' = '1', 'fields.k.max' = '1000');"""


def frame(kind: bytes, content: bytes) -> bytes:
    return struct.pack("<I", len(content)) + kind + content


def connect(node: Node) -> socket.socket:
    host, port = node.address.split(":")
    return socket.create_connection((host, int(port)), timeout=20)


def answer_to(connection: socket.socket, request: bytes) -> bytes:
    """All that comes before the node hangs up."""
    answer = b""
    with connection, contextlib.suppress(ConnectionError, ssl.SSLError):
        connection.sendall(request)
        while more := connection.recv(4096):
            answer += more
    return answer


class JobsTest(ClusterTest):
    def setUp(self) -> None:
        super().setUp()
        self.nodes = [self.node() for _ in range(3)]

    def test_paths_variables_and_the_zone_are_those_of_the_client(self) -> None:
        (self.folder / "in.csv").write_text("".join(f"{number}\n" for number in range(300)))
        script = """
            CREATE TABLE t (n INT)
              WITH ('connector' = 'filesystem', 'path' = '${env:NAME}.csv', 'format' = 'csv');
            SET 'execution.runtime-mode' = 'batch';
            SELECT DISTINCT DATE_FORMAT(TO_TIMESTAMP_LTZ(n, 3), 'HH:mm') FROM (SELECT DISTINCT n FROM t);"""
        place = ["env", "-C", str(self.folder), "NAME=in", "TZ=Asia/Kolkata"]
        self.assertEqual(self.finish(self.nodes, script, wrapper=place).rows(), [["05:30"]])

    def test_dead_letters_go_to_the_folder_of_the_client(self) -> None:
        (self.folder / "in.json").write_text('{"n": 1}\n{unreadable}\n')
        script = """SET 'weir.dead-letter.path' = 'dead';
            CREATE TABLE t (n INT) WITH (
              'connector' = 'filesystem', 'path' = 'in.json', 'format' = 'json',
              'json.ignore-parse-errors' = 'true');
            SELECT n FROM t;"""
        self.finish(self.nodes, script, wrapper=["env", "-C", str(self.folder)])
        self.assertIn("unreadable", "".join(part.read_text() for part in (self.folder / "dead").iterdir()))

    def test_all_nodes_agree_on_when_a_batch_job_started(self) -> None:
        script = """SET 'execution.runtime-mode' = 'batch';
            CREATE TABLE t (n INT) WITH ('connector' = 'datagen', 'number-of-rows' = '300');
            SELECT COUNT(DISTINCT CAST(CURRENT_TIMESTAMP AS STRING) || SUBSTR(CAST(n AS STRING), 99))
            FROM (SELECT DISTINCT n FROM t);"""
        self.assertEqual(self.finish(self.nodes, script).rows(), [["1"]])

    def test_each_node_overwrites_and_keeps_what_the_others_wrote(self) -> None:
        script = f"""SET 'execution.runtime-mode' = 'batch';
            CREATE TABLE t (n INT) WITH (
              'connector' = 'datagen', 'fields.n.kind' = 'sequence',
              'fields.n.start' = '1', 'fields.n.end' = '300');
            CREATE TABLE o (n INT)
              WITH ('connector' = 'filesystem', 'path' = '{self.folder}/o', 'format' = 'csv');
            INSERT OVERWRITE o SELECT DISTINCT n FROM t;
            INSERT OVERWRITE o SELECT DISTINCT n FROM t;
            SELECT COUNT(*) FROM o;"""
        self.assertEqual(self.finish(self.nodes, script).rows(), [["300"]])
        self.assertEqual(len(list((self.folder / "o").iterdir())), 3)

    def test_the_client_prints_and_has_the_metrics(self) -> None:
        script = """CREATE TABLE t (n INT) WITH ('connector' = 'datagen', 'number-of-rows' = '321');
            CREATE TABLE p WITH ('connector' = 'print') AS SELECT 'seen' AS word, n FROM t;
            EXPLAIN ANALYZE SELECT n, COUNT(*) FROM t GROUP BY n;"""
        output = self.finish(self.nodes, script).output()
        self.assertEqual(output.count("+I[seen"), 321)
        self.assertIn("321", output.rpartition("+I[seen")[2])
        self.assertEqual([node.output() for node in self.nodes], ["", "", ""])

    def test_a_job_that_fails_points_at_its_sql_and_harms_no_other(self) -> None:
        other = self.start(self.nodes, ENDLESS.format(100) + "SELECT k, COUNT(*) FROM t GROUP BY k;")
        wait_until(other.rows, other.log)
        bad = self.refusal(self.nodes, ENDLESS.format(100) + "\nSELECT CAST(text || 'x' AS INT) FROM t;")
        self.assertRegex(bad, r"node 127\.0\.0\.1:\d+: ")
        self.assertIn(":3:8", bad)
        hog = (
            ENDLESS.format(10**9)
            + "CREATE TABLE b WITH ('connector' = 'blackhole') AS SELECT DISTINCT text FROM t;"
        )
        self.assertIn("limit of 100 MB", self.refusal(self.nodes, hog, "-Dweir.memory.limit=100mb"))
        seen = len(other.rows())
        wait_until(lambda: len(other.rows()) > seen, other.log)

    def test_a_slow_node_grows_no_queue(self) -> None:
        script = (
            ENDLESS.format(10**9)
            + """SET 'weir.nodes.timeout' = '1 min';
            CREATE TABLE b WITH ('connector' = 'blackhole')
            AS SELECT k, MAX(text) AS last FROM t GROUP BY k;"""
        )
        client = self.start(self.nodes, script)
        time.sleep(1)
        # At least one of the two does not have the source.
        for slow in self.nodes[:2]:
            slow.send(signal.SIGSTOP)
            time.sleep(0.5)
            before = sum(node.megabytes() for node in self.nodes)
            time.sleep(1.5)
            self.assertLess(sum(node.megabytes() for node in self.nodes), before + 20)
            slow.send(signal.SIGCONT)
        client.send(signal.SIGTERM)
        self.assertEqual(client.wait(), 0, client.log())

    def test_a_node_that_is_down_is_named(self) -> None:
        self.nodes[1].kill()
        self.assertIn(f"node {self.nodes[1].address}: cannot connect", self.refusal(self.nodes, "SELECT 1;"))

    def test_a_detached_job_outlives_its_client_and_resumes_on_another_node(self) -> None:
        job = Numbering(self.folder)
        [[first]] = self.finish(self.nodes, job.script, "--detach").rows()
        job.give()
        job.await_output(self.nodes[0].log)
        self.assertEqual(
            [row[::2] for row in self.finish(self.nodes, "SHOW JOBS;").rows()], [[first, "RUNNING"]]
        )
        self.assertIn("another run is using", self.refusal(self.nodes, job.script, "--detach"))

        job.give()
        self.nodes[0].kill()
        [[second]] = self.finish(self.nodes, job.script, "--detach").rows()
        job.await_output(self.nodes[1].log)
        stopped = self.finish(self.nodes, f"STOP JOB '{second}' WITH SAVEPOINT;")
        self.assertEqual(stopped.rows(), [[str(self.folder / "state")]])
        wait_until(lambda: self.finish(self.nodes, "SHOW JOBS;").rows()[0][2] == "CANCELED")
        self.assertIn("has ended already", self.refusal(self.nodes, f"STOP JOB '{second}';"))
        self.assertIn("there is no job", self.refusal(self.nodes, f"STOP JOB '{first}';"))

    def test_a_detached_script_is_checked_first_and_runs_in_order(self) -> None:
        script = """
            CREATE TABLE a WITH ('connector' = 'filesystem', 'path' = 'a', 'format' = 'csv')
            AS SELECT 20 AS n;
            SELECT 'here';
            CREATE TABLE b WITH ('connector' = 'filesystem', 'path' = 'b', 'format' = 'csv')
            AS SELECT n + 1 FROM a;
            """
        self.assertIn("`typo`", self.refusal(self.nodes, script + "INSERT INTO typo VALUES (1);", "--detach"))
        self.assertEqual(self.finish(self.nodes, "SHOW JOBS;").rows(), [])
        client = self.finish(self.nodes, script, "--detach", wrapper=["env", "-C", str(self.folder)])
        self.assertIn("here", client.output())
        wait_until(
            lambda: [part.read_text() for part in self.folder.glob("b/part-*")] == ["21\n"], self.nodes[0].log
        )

    def test_a_detached_job_that_fails_at_once_fails_its_client(self) -> None:
        (self.folder / "numbers.csv").write_text("one\n")
        script = f"""
            CREATE TABLE a (n INT)
            WITH ('connector' = 'filesystem', 'path' = '{self.folder}/numbers.csv', 'format' = 'csv');
            CREATE TABLE b WITH ('connector' = 'blackhole') AS SELECT n FROM a;
            """
        self.assertIn("cannot read 'one'", self.refusal(self.nodes, script, "--detach"))
        self.assertEqual([row[2] for row in self.finish(self.nodes, "SHOW JOBS;").rows()], ["FAILED"])

    def test_the_queries_of_a_detached_script_leave_its_checkpoints_alone(self) -> None:
        job = Numbering(self.folder)
        script = job.script.replace("INSERT", "SELECT 'before'; INSERT") + "SELECT 'after';"
        self.assertIn("after", self.finish(self.nodes, script, "--detach").output())
        job.give()
        job.await_output(self.nodes[0].log)

    def test_a_node_that_is_stopped_takes_a_last_checkpoint_of_its_detached_jobs(self) -> None:
        job = Numbering(self.folder)
        self.finish(self.nodes, job.script, "--detach")
        job.give()
        job.await_output(self.nodes[0].log)
        self.nodes[0].send(signal.SIGTERM)
        self.assertEqual(self.nodes[0].wait(), 0)
        self.assertIn("CANCELED", self.nodes[0].log())
        self.assertEqual(list((self.folder / "state").glob("*.leased")), [])


class StrangersTest(ClusterTest):
    def greeting(self) -> bytes:
        """A node tells its version to a peer of any other."""
        refusal = answer_to(connect(self.node()), frame(b"W", b"1000 weir 0.0.0"))
        return frame(b"W", refusal[5:])

    def test_another_version_is_refused_by_name(self) -> None:
        with socket.create_server(("127.0.0.1", 0)) as server:
            node = self.node()
            node.address = f"127.0.0.1:{server.getsockname()[1]}"
            client = self.start([node], "SELECT 1;")
            answer_to(server.accept()[0], frame(b"W", b"1000 weir 99.0.0"))
        self.assertEqual(client.wait(), 1)
        self.assertIn(f"node {node.address}: it runs weir 99.0.0, and this is weir ", client.log())

    def test_a_job_with_checkpoints_goes_on_without_a_node_that_is_lost_as_it_starts(self) -> None:
        job, greeting, lost = Numbering(self.folder), self.greeting(), self.node()
        with socket.create_server(("127.0.0.1", 0)) as server:
            lost.address = f"127.0.0.1:{server.getsockname()[1]}"
            client = self.start([lost, self.node()], job.script)
            # It greets, and then never answers.
            answer_to(server.accept()[0], greeting)
        client.await_log(f"node {lost.address}: it has not answered for 1000 ms; going on without it")
        job.give()
        job.await_output(client.log)

    def test_stray_bytes_do_not_bring_a_node_down(self) -> None:
        node, greeting, noise = self.node(), self.greeting(), random.Random(1)
        for junk in [
            b"GET / HTTP/1.1\r\n\r\n",
            b"\xff" * 9,
            b"\0" * 9,
            *(noise.randbytes(5000) for _ in range(5)),
        ]:
            self.assertEqual(answer_to(connect(node), junk), b"")
        for _ in range(300):
            with connect(node) as connection:
                message = bytes([noise.randrange(10)]) + noise.randbytes(noise.randrange(60))
                connection.sendall(greeting + frame(b"M", message) + noise.choice([b"", b"\0\0\0\x3fM"]))
                connection.recv(1)
        with connect(node):
            self.assertEqual(self.finish([node], "SELECT 1;").rows(), [["1"]])
        self.assertLess(node.megabytes(), 300)
        self.assertEqual(node.output(), "")

    def test_only_loopback_goes_without_tls(self) -> None:
        node = self.node(listen="0.0.0.0:0")
        self.assertEqual(node.wait(), 2)
        self.assertIn("needs TLS", node.log())

    def test_certificates_are_checked_at_the_start_and_never_replaced(self) -> None:
        own, foreign = self.certificates("own"), self.certificates("foreign")
        self.assertEqual(Path(own, "tls.key").stat().st_mode & 0o077, 0)
        self.assertEqual(subprocess.run([WEIR, "certs", own], capture_output=True, check=False).returncode, 1)
        for name, complaint in [("ca.crt", "tls.crt"), ("tls.key", "tls.key")]:
            mixed = shutil.copytree(own, self.folder / name)
            shutil.copy(Path(foreign, name), mixed)
            node = self.node("--tls", str(mixed))
            self.assertEqual(node.wait(), 2)
            self.assertIn(f"cannot use `{mixed}/{complaint}`", node.log())
        self.assertIn("No such file", self.node("--tls", str(self.folder / "none")).log())

    def test_peers_with_no_certificate_or_a_foreign_one_get_nothing(self) -> None:
        own, foreign = self.certificates("own"), self.certificates("foreign")
        node, greeting = self.node("--tls", own), self.greeting()

        def answer_with(certificates: str | None) -> bytes:
            context = ssl.create_default_context(cafile=Path(own, "ca.crt"))
            context.check_hostname = False
            if certificates:
                context.load_cert_chain(Path(certificates, "tls.crt"), Path(certificates, "tls.key"))
            return answer_to(context.wrap_socket(connect(node)), greeting)

        self.assertIn(b"weir", answer_with(own))
        self.assertEqual(answer_with(foreign), b"")
        self.assertEqual(answer_with(None), b"")
        self.assertNotIn(b"weir", answer_to(connect(node), greeting))

        self.assertIn("--tls", self.refusal([node], "SELECT 1;"))
        self.assertIn("--tls", self.refusal([self.node()], "SELECT 1;", "--tls", own))
        self.assertIn("not trusted", self.refusal([node], "SELECT 1;", "--tls", foreign))
        self.assertEqual(self.finish([node], "SELECT 1;", "--tls", own).rows(), [["1"]])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
