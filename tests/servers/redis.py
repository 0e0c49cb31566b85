"""Debian's Redis, which keeps what it has confirmed when it is killed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from process import HOST, free_ports, running


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    [port] = free_ports(1)
    command = ["redis-server", "--bind", HOST, "--port", str(port), "--save", "", "--appendonly", "yes"]
    with running(command, folder, ready="Ready to accept connections"):
        yield port
