"""Apache Derby's network server. Its folder `jars` has the drivers of Derby, H2 and SQLite."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from process import HOST, class_path, free_ports, link_jars, running


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    [port] = free_ports(1)
    jars = class_path(Path(__file__).with_name("pom.xml"))
    link_jars(jars.split(":"), folder / "jars")
    java = ["java", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", jars]
    server = ["org.apache.derby.drda.NetworkServerControl", "start", "-noSecurityManager"]
    with running([*java, *server, "-h", HOST, "-p", str(port)], folder, ready="ready to accept connections"):
        yield port
