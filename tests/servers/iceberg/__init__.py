"""Iceberg's Java library in one process: its REST catalog under /v1, and under /library what Library.java
does with a table of any catalog."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from process import HOST, class_path, free_ports, running

HERE = Path(__file__).parent


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    [port] = free_ports(1)
    jars = class_path(HERE / "pom.xml")
    small = ["-Xmx768m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
    compiler = ["javac", *(f"-J{option}" for option in small), "-proc:none", "-cp", jars, "-d", str(folder)]
    subprocess.run([*compiler, *HERE.glob("*.java")], check=True)
    command = ["java", *small, "-cp", f"{jars}:{folder}", "CatalogServer", HOST, str(port)]
    with running(command, folder, ready="Iceberg is ready"):
        yield port
