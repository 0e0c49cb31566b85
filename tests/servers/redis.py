"""Debian's Redis, alone or as a cluster. It keeps what it has confirmed when it is killed.

A server also speaks TLS, to clients with a certificate, at the address in its folder's `tls.address`.
"""

import subprocess
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from certificates import make_certificates
from process import HOST, START_SECONDS, StartError, free_ports, running

NODES = 6


def redis(folder: Path, certificates: Path, settings: dict[str, object]) -> AbstractContextManager[None]:
    (folder / "tls.address").write_text(f"{HOST}:{settings['tls-port']}")
    common = {
        "bind": HOST,
        "save": "",
        "appendonly": "yes",
        "tls-ca-cert-file": certificates / "ca.pem",
        "tls-cert-file": certificates / "server.pem",
        "tls-key-file": certificates / "server.pem",
    }
    words = [word for key, value in (common | settings).items() for word in (f"--{key}", str(value))]
    return running(["redis-server", *words], folder, ready="Ready to accept connections")


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    port, tls_port = free_ports(2)
    make_certificates(folder)
    with redis(folder, folder, {"port": port, "tls-port": tls_port}):
        yield port


def ask(*words: str) -> str:
    return subprocess.run(["redis-cli", *words], capture_output=True, text=True, check=True).stdout


def await_cluster(ports: list[int]) -> None:
    deadline = time.monotonic() + START_SECONDS
    for port in ports:
        node = ["-h", HOST, "-p", str(port)]
        while "state:ok" not in ask(*node, "CLUSTER", "INFO") or "link_status:down" in ask(*node, "INFO"):
            if time.monotonic() > deadline:
                raise StartError("the Redis cluster did not form")
            time.sleep(0.1)


@contextmanager
def serve_cluster(folder: Path) -> Iterator[int]:
    """Three masters with a replica each. A node runs in a folder that is named after its port."""
    free = free_ports(3 * NODES)
    ports, tls_ports, bus_ports = free[0::3], free[1::3], free[2::3]
    make_certificates(folder)
    with ExitStack() as stack:
        for port, tls_port, bus_port in zip(ports, tls_ports, bus_ports, strict=True):
            (folder / str(port)).mkdir()
            settings = {
                "port": port,
                "tls-port": tls_port,
                "tls-cluster": "yes",
                "tls-replication": "yes",
                "cluster-enabled": "yes",
                "cluster-port": bus_port,
                "cluster-node-timeout": 2000,
                "repl-diskless-sync-delay": 0,
            }
            stack.enter_context(redis(folder / str(port), folder, settings))
        identity = str(folder / "client.pem")
        tls = ["--tls", "--cacert", str(folder / "ca.pem"), "--cert", identity, "--key", identity]
        nodes = [f"{HOST}:{port}" for port in tls_ports]
        ask(*tls, "--cluster", "create", *nodes, "--cluster-replicas", "1", "--cluster-yes")
        await_cluster(ports)
        yield ports[0]
