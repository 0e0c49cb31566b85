#!/usr/bin/env python3
"""Two nodes with a core each beside one process with both, and what crosses the wire between them."""

import argparse
import os
import socket
import socketserver
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from engines import DEFAULT_WEIR, Weir
from workload import INTO_BLACKHOLE, Workload, generate, read_queries

TARGET = 0.75
FRAME_HEADER = struct.Struct("<Ic")


class Node:
    def __init__(self, port: int, pid: int) -> None:
        self.port = port
        # CAF gives its workers the same name, and starts this thread after them.
        threads = sorted(Path(f"/proc/{pid}/task").iterdir(), key=lambda thread: int(thread.name))
        self._thread = [thread for thread in threads if "multiplexer" in (thread / "comm").read_text()][-1]

    def network_seconds(self) -> float:
        """The CPU time of the thread that reads and writes its sockets."""
        return int((self._thread / "schedstat").read_text().split()[0]) / 1e9


@contextmanager
def start_node(weir: Weir, core: int, options: list[str]) -> Iterator[Node]:
    command = ["taskset", "--cpu-list", str(core), str(weir.program), "node", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command + options, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert process.stderr
            yield Node(int(process.stderr.readline().rpartition(":")[2]), process.pid)
        finally:
            process.kill()


@contextmanager
def tap(node: Node, sizes: list[int]) -> Iterator[int]:
    """A port that leads to the node, and notes the size of each frame that passes either way."""

    def relay(source: socket.socket, target: socket.socket) -> None:
        with source.makefile("rb") as frames, suppress(OSError):
            while header := frames.read(FRAME_HEADER.size):
                frame = header + frames.read(FRAME_HEADER.unpack(header)[0])
                sizes.append(len(frame))
                target.sendall(frame)
            target.shutdown(socket.SHUT_RDWR)

    class Handler(socketserver.StreamRequestHandler):
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with socket.create_connection(("127.0.0.1", node.port)) as inner:
                inner.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=relay, args=(inner, self.request), daemon=True).start()
                relay(self.request, inner)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server.server_address[1]
        server.shutdown()


def on_ports(ports: list[int]) -> dict[str, str]:
    return {"weir.nodes": ",".join(f"127.0.0.1:{port}" for port in ports)}


@dataclass
class Bench:
    weir: Weir
    nodes: list[Node]
    settings: dict[str, str]
    events: int

    def script(self, name: str, settings: dict[str, str]) -> str:
        workload = Workload(generate(self.weir, self.events))
        return workload.script(INTO_BLACKHOLE + read_queries()[name], settings)

    def network_nanos(self) -> float:
        """So far, for each event of one run."""
        return sum(node.network_seconds() for node in self.nodes) / self.events * 1e9

    def speed(self, name: str, runs: int) -> float:
        """That of the nodes, as a share of one process's."""
        alone = self.script(name, {})
        spread = self.script(name, self.settings | on_ports([node.port for node in self.nodes]))
        # Not in turns: the nodes would take the pages that the process has freed, and leave it cold ones.
        one = self.weir.median_seconds(alone, runs)
        before = self.network_nanos()
        two = self.weir.median_seconds(spread, runs)
        network = (self.network_nanos() - before) / runs
        print(f"{name:5} one process {one:.3f} s, two nodes {two:.3f} s: {one / two:.0%}", end="")
        print(f" (target {TARGET:.0%}); network threads {network:.0f} ns per event", flush=True)
        return one / two

    def traffic(self, name: str, parallelism: int) -> None:
        settings = {"parallelism.default": str(parallelism)}
        sizes: list[int] = []
        with ExitStack() as stack:
            ports = [stack.enter_context(tap(node, sizes)) for node in self.nodes]
            self.weir.run(self.script(name, settings | on_ports(ports)))
        before = self.network_nanos()
        self.weir.run(self.script(name, settings | on_ports([node.port for node in self.nodes])))
        network = self.network_nanos() - before
        print(f"{name:5} at parallelism {parallelism}: network threads {network:.0f} ns, ", end="")
        print(f"{sum(sizes) / self.events:.1f} bytes and {len(sizes) / self.events:.4f} messages per event")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["q4", "q17", "q19"], help="queries")
    parser.add_argument("--weir", type=Path, default=DEFAULT_WEIR)
    parser.add_argument("--events", type=int, default=5_000_000)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--tls", action="store_true", help="has no target, and counts no messages")
    args = parser.parse_args()

    weir = Weir(args.weir)
    cores = sorted(os.sched_getaffinity(0))[:2]
    os.sched_setaffinity(0, cores)
    with ExitStack() as stack:
        settings, options = {}, []
        if args.tls:
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            subprocess.run([weir.program, "certs", folder], check=True, capture_output=True)
            settings, options = {"weir.nodes.tls": folder}, ["--tls", folder]
        nodes = [stack.enter_context(start_node(weir, core, options)) for core in cores]
        bench = Bench(weir, nodes, settings, args.events)
        slowest = min(bench.speed(name, args.runs) for name in args.names)
        if args.tls:
            return 0
        for name, parallelism in [*((name, 2) for name in args.names), ("q17", 80)]:
            bench.traffic(name, parallelism)
    return 0 if slowest >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
