#!/usr/bin/env python3
"""Nodes on machines of their own that die, freeze and are cut off. Usage: faults_test.py WEIR

The test moves itself into a new network namespace, which is the client's machine and the switch. Each node
has another. Nothing outside them is touched, and they end with the test.
"""

import os
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from cluster import ClusterTest, Node, Numbering, Process, wait_until

SKIPPED = 77
ISOLATED = ["unshare", "--user", "--map-root-user", "--net"]


def run(*command: str, given: str = "") -> None:
    subprocess.run(command, input=given, text=True, check=True)


class Machine:
    """A network namespace with a cable to the switch. It lasts until its keeper's input is closed."""

    def __init__(self, number: int) -> None:
        self.host = f"192.0.2.{number}"
        self.keeper = subprocess.Popen(["unshare", "--net", "cat"], stdin=subprocess.PIPE)
        namespace = Path(f"/proc/{self.keeper.pid}/ns/net")
        wait_until(lambda: namespace.readlink() != Path("/proc/self/ns/net").readlink())
        self.wrapper = ["nsenter", f"--net={namespace}"]
        cable = f"cable{number}"
        run("ip", "link", "add", cable, "type", "veth", "peer", "name", "eth0", "netns", str(self.keeper.pid))
        run("ip", "link", "set", cable, "master", "switch", "up")
        steps = f"address add {self.host}/24 dev eth0\nlink set eth0 up\nlink set lo up\n"
        run(*self.wrapper, "ip", "-batch", "-", given=steps)

    def cut_off(self, hosts: str = "0.0.0.0/0") -> None:
        """Packets vanish, so that no peer is told."""
        rules = f"""table ip cut {{
            chain i {{ type filter hook input priority 0; ip saddr {hosts} drop; }}
            chain o {{ type filter hook output priority 0; ip daddr {hosts} drop; }}
        }}\n"""
        run(*self.wrapper, "nft", "-f", "-", given=rules)

    def reconnect(self) -> None:
        run(*self.wrapper, "nft", "flush", "ruleset")


class FaultsTest(ClusterTest):
    machines: list[Machine]

    @classmethod
    def setUpClass(cls) -> None:
        steps = "link add switch type bridge\naddress add 192.0.2.100/24 dev switch\nlink set switch up\n"
        run("ip", "-batch", "-", given=steps)
        cls.machines = [Machine(number) for number in (1, 2, 3)]
        for machine in cls.machines:
            cls.enterClassContext(machine.keeper)

    def setUp(self) -> None:
        super().setUp()
        self.tls = ["--tls", self.certificates()]
        self.nodes = [self.node_on(machine) for machine in self.machines]
        self.job = Numbering(self.folder)
        for machine in self.machines:
            self.addCleanup(machine.reconnect)

    def node_on(self, machine: Machine) -> Node:
        return self.node(*self.tls, listen=f"{machine.host}:7400", wrapper=machine.wrapper)

    def start_job(self) -> Process:
        client = self.start(self.nodes, self.job.script, *self.tls)
        self.see_progress(client)
        return client

    def see_progress(self, client: Process) -> None:
        self.job.give()
        self.job.await_output(client.log)

    def end_job(self, client: Process) -> None:
        self.see_progress(client)
        client.send(signal.SIGTERM)
        self.assertEqual(client.wait(), 0, client.log())
        self.job.await_output()

    def test_one_job_survives_each_fault_of_each_node(self) -> None:
        client = self.start_job()
        for fault in ("kill", "freeze", "partition"):
            for index, machine in enumerate(self.machines):
                node = self.nodes[index]
                losses = client.log().count("restarting")
                # The fault comes while rows are on their way. The node is back once the job has gone on.
                self.job.give()
                time.sleep(0.04 * (index + 1))
                if fault == "partition":
                    machine.cut_off()
                else:
                    node.send(signal.SIGKILL if fault == "kill" else signal.SIGSTOP)
                client.await_log("restarting", losses + 1)
                self.assertIn(f"lost node {node.address}", client.log().split("restarting")[losses])
                self.see_progress(client)
                if fault == "kill":
                    self.nodes[index] = self.node_on(machine)
                elif fault == "freeze":
                    node.send(signal.SIGCONT)
                else:
                    machine.reconnect()
        self.end_job(client)

    def test_workers_that_lose_only_each_other_go_on_without_one(self) -> None:
        client = self.start_job()
        self.machines[0].cut_off(self.machines[2].host)
        client.await_log("is cut off from other nodes")
        self.end_job(client)

    def test_a_coordinator_that_was_killed_resumes_once_the_leases_have_run_out(self) -> None:
        client = self.start_job()
        self.job.give()
        self.nodes[1].send(signal.SIGSTOP)
        client.kill()
        began = time.monotonic()
        self.nodes[1].send(signal.SIGCONT)
        client = self.start(self.nodes, self.job.script, *self.tls)
        client.await_log("resuming")
        self.assertGreater(time.monotonic() - began, 1)
        self.end_job(client)
        self.assertEqual(list((self.folder / "state").glob("*.leased")), [])

    def test_without_checkpoints_the_job_fails_and_names_the_node(self) -> None:
        script = """SET 'weir.nodes.timeout' = '1 s';
            CREATE TABLE t (k INT) WITH ('connector' = 'datagen', 'rows-per-second' = '100');
            SELECT k, COUNT(*) FROM t GROUP BY k;"""
        client = self.start(self.nodes, script, *self.tls)
        wait_until(client.rows, client.log)
        self.machines[1].cut_off()
        self.assertEqual(client.wait(), 1)
        self.assertIn(f"lost node {self.nodes[1].address}", client.log())


if __name__ == "__main__":
    if sys.argv[2:3] == ["--isolated"]:
        unittest.main(argv=sys.argv[:1] + sys.argv[3:])
    if subprocess.run([*ISOLATED, "true"], check=False).returncode != 0:
        sys.exit(SKIPPED)
    os.environ["PATH"] += ":/usr/sbin"
    os.execvp(ISOLATED[0], [*ISOLATED, sys.executable, *sys.argv[:2], "--isolated", *sys.argv[2:]])
