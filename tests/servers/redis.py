"""Debian's Redis, keeping nothing on disk."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from process import HOST, free_ports, running


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    [port] = free_ports(1)
    command = ["redis-server", "--bind", HOST, "--port", str(port), "--save", ""]
    with running(command, folder, ready="Ready to accept connections"):
        yield port
