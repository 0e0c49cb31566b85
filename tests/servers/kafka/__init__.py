"""Apache Kafka: one process that is both broker and KRaft controller."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from process import HOST, class_path, free_ports, running

CLUSTER_ID = "d2Vpci10ZXN0LWNsdXN0ZQ"


def properties(folder: Path, port: int, controller_port: int) -> dict[str, object]:
    return {
        "process.roles": "broker,controller",
        "node.id": 1,
        "controller.quorum.voters": f"1@{HOST}:{controller_port}",
        "controller.listener.names": "CONTROLLER",
        "listeners": f"PLAINTEXT://{HOST}:{port},CONTROLLER://{HOST}:{controller_port}",
        "log.dirs": folder / "data",
        # A broker that was killed cannot come back before its session has ended.
        "broker.session.timeout.ms": 4000,
        "broker.heartbeat.interval.ms": 500,
        "num.partitions": 4,
        # Tests send records with old timestamps.
        "log.retention.ms": -1,
        "log.cleaner.enable": "false",
        "offsets.topic.num.partitions": 1,
        "offsets.topic.replication.factor": 1,
        "transaction.abort.timed.out.transaction.cleanup.interval.ms": 500,
        "transaction.state.log.num.partitions": 1,
        "transaction.state.log.replication.factor": 1,
        "transaction.state.log.min.isr": 1,
    }


@contextmanager
def serve(folder: Path) -> Iterator[int]:
    port, controller_port = free_ports(2)
    config = folder / "server.properties"
    config.write_text("".join(f"{k}={v}\n" for k, v in properties(folder, port, controller_port).items()))

    jars = class_path(Path(__file__).with_name("pom.xml"))
    java = ["java", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", jars]
    format_storage = [
        "kafka.tools.StorageTool",
        "format",
        "--cluster-id",
        CLUSTER_ID,
        "--config",
        str(config),
    ]
    quiet = "-Dorg.slf4j.simpleLogger.defaultLogLevel=error"
    subprocess.run([*java, quiet, *format_storage], stdout=subprocess.DEVNULL, check=True)
    with running([*java, "kafka.Kafka", config], folder, ready="Kafka Server started"):
        yield port
