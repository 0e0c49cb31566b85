"""Apache HDFS: a name node and a data node. The port is that of WebHDFS."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from process import HOST, class_path, free_ports, running

PORT_SETTINGS = [
    "dfs.namenode.http-address",
    "dfs.namenode.rpc-address",
    "dfs.datanode.address",
    "dfs.datanode.http.address",
    "dfs.datanode.ipc.address",
]


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    ports = free_ports(len(PORT_SETTINGS))
    settings = {
        **{key: f"{HOST}:{port}" for key, port in zip(PORT_SETTINGS, ports, strict=True)},
        "fs.defaultFS": f"hdfs://{HOST}:{ports[1]}",
        "hadoop.tmp.dir": folder,
        "dfs.namenode.name.dir": folder / "names",
        "dfs.datanode.hostname": HOST,
        # Hadoop's default, which one data node cannot meet. HDFS then refuses some appends.
        "dfs.replication": 3,
        "dfs.namenode.safemode.extension": 0,
        # Closing a file would otherwise often wait for 400 ms.
        "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": 20,
        "dfs.client.block.write.locateFollowingBlock.retries": 12,
        # So that a listing of a few hundred files has pages.
        "dfs.ls.limit": 100,
    }
    # The nodes look for the pages of their web interfaces, which the jars lack.
    for name in ("hdfs", "datanode", "static"):
        (folder / "pages" / "webapps" / name).mkdir(parents=True)
    jars = f"{class_path(Path(__file__).with_name('pom.xml'))}:{folder / 'pages'}"
    java = ["java", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", jars]
    # As Hadoop's own scripts do on Java 17.
    java.append("--add-opens=java.base/java.lang=ALL-UNNAMED")
    cluster = [str(Path(__file__).with_name("Cluster.java")), *(f"{k}={v}" for k, v in settings.items())]
    with running([*java, *cluster], folder, ready="HDFS is ready"):
        yield ports[0]
