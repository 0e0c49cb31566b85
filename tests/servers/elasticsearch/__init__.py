"""Elasticsearch 7.10, the last under the Apache licence, from its jars."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from process import class_path, free_ports, running
from search_node import JAVA, node_settings


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    [port] = free_ports(1)
    settings = {**node_settings(port), "path.home": folder}
    program = [
        "-cp",
        class_path(Path(__file__).with_name("pom.xml")),
        str(Path(__file__).with_name("Server.java")),
    ]
    arguments = [f"{key}={value}" for key, value in settings.items()]
    with running([*JAVA, *program, *arguments], folder, ready="Elasticsearch is ready"):
        yield port
