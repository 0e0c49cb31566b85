#!/usr/bin/env python3
"""A node without a lease writes nothing. Usage: tests/servers/run redis -- leases_test.py WEIR"""

import os
import signal
import socket
import subprocess
import sys
import unittest

from cluster import ClusterTest, wait_until

HOST, PORT = os.environ["WEIR_TEST_REDIS"].split(":")


def redis(*words: str) -> str:
    command = ["redis-cli", "-h", HOST, "-p", PORT, *words]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


class LeasesTest(ClusterTest):
    def control(self, request: bytes) -> None:
        with socket.socket(socket.AF_UNIX) as control:
            control.connect(os.environ["WEIR_TEST_CONTROL"])
            control.sendall(request)
            self.assertEqual(control.recv(1024), b"ok")

    def test_a_flush_is_not_tried_again_once_the_coordinator_has_died(self) -> None:
        node = self.node()
        script = f"""
            CREATE TABLE t (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '50');
            CREATE TABLE r (k STRING PRIMARY KEY NOT ENFORCED, n INT)
              WITH ('connector' = 'redis', 'host' = '{HOST}', 'port' = '{PORT}', 'key-prefix' = 'r:');
            INSERT INTO r SELECT 'key', n FROM t;"""
        client = self.start([node], script)
        wait_until(lambda: redis("HGET", "r:key", "n"), client.log)
        self.control(b"stop redis")
        client.await_log("trying again (3 of")
        client.kill()

        # While the sink sleeps, the server comes back and a successor writes.
        node.send(signal.SIGSTOP)
        self.control(b"start redis")
        redis("HSET", "r:key", "n", "newer")
        node.send(signal.SIGCONT)

        # A node exits only once its sinks have returned.
        node.send(signal.SIGTERM)
        self.assertEqual(node.wait(), 0, node.log())
        self.assertEqual(redis("HGET", "r:key", "n"), "newer")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
