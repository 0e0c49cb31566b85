"""Apache HBase on local files: one process with ZooKeeper, a master and two region servers."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from process import HOST, class_path, free_ports, running

OPENED = [
    "java.io",
    "java.lang",
    "java.lang.reflect",
    "java.nio",
    "java.util",
    "jdk.internal.misc",
    "sun.nio.ch",
]


def java(*more_jars: Path) -> list[str]:
    """The command for a program that uses HBase's jars."""
    jars = ":".join([*map(str, more_jars), class_path(Path(__file__).with_name("pom.xml"))])
    opens = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in OPENED]
    return ["java", "-Xmx2g", "-XX:+UseParallelGC", *opens, "-cp", jars]


def site(folder: Path, port: int) -> str:
    properties = {
        "hbase.tmp.dir": folder,
        "hbase.rootdir": (folder / "data").as_uri(),
        "hbase.zookeeper.quorum": HOST,
        "hbase.zookeeper.property.clientPort": port,
        "hbase.zookeeper.property.dataDir": folder / "zookeeper",
        "hbase.regionservers": 2,
        "hbase.master.wait.on.regionservers.mintostart": 2,
        "hbase.master.wait.on.regionservers.maxtostart": 2,
        "hbase.master.hostname": HOST,
        "hbase.unsafe.regionserver.hostname": HOST,
        "hbase.master.ipc.address": HOST,
        "hbase.regionserver.ipc.address": HOST,
        "hbase.master.port": 0,
        "hbase.regionserver.port": 0,
        "hbase.master.info.port": -1,
        "hbase.regionserver.info.port": -1,
        # The default for local files holds back the end of a log, which a killed server would lose.
        "fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem",
        "hbase.wal.provider": "filesystem",
        "hbase.unsafe.stream.capability.enforce": "false",
        "hbase.procedure.store.region.use.hsync": "false",
        "hbase.procedure.remote.dispatcher.delay.msec": 10,
    }
    entries = (f"<property><name>{k}</name><value>{v}</value></property>\n" for k, v in properties.items())
    return f"<configuration>\n{''.join(entries)}</configuration>\n"


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    [port] = free_ports(1)
    (folder / "hbase-site.xml").write_text(site(folder, port))
    # After a restart, ZooKeeper would take the old servers for alive until their sessions expire.
    afresh = ["sh", "-c", 'rm -rf zookeeper && exec "$@"', "sh"]
    command = [*afresh, *java(folder), "org.apache.hadoop.hbase.master.HMaster", "start"]
    with running(command, folder, ready="Master has completed initialization"):
        yield port
