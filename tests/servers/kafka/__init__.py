"""Apache Kafka: one process that is both broker and KRaft controller.

Beside its plain listener it has one for each other security protocol, at the address in its folder's
`PROTOCOL.address`. SASL takes `weir` as user and password, and SSL alone wants a client's certificate.
"""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from certificates import make_certificates
from process import HOST, class_path, free_ports, running

CLUSTER_ID = "d2Vpci10ZXN0LWNsdXN0ZQ"

LISTENERS = ("PLAINTEXT", "CONTROLLER", "SSL", "SASL_PLAINTEXT", "SASL_SSL")
SCRAM = ("SCRAM-SHA-256", "SCRAM-SHA-512")


def security(folder: Path) -> dict[str, object]:
    package = "org.apache.kafka.common.security"
    logins = dict.fromkeys(SCRAM, f"{package}.scram.ScramLoginModule required;")
    logins["PLAIN"] = f'{package}.plain.PlainLoginModule required user_weir="weir";'
    return {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": folder / "server.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": folder / "ca.pem",
        "listener.name.ssl.ssl.client.auth": "required",
        "sasl.enabled.mechanisms": ",".join(logins),
        **{
            f"listener.name.{listener}.{mechanism.lower()}.sasl.jaas.config": login
            for listener in ("sasl_plaintext", "sasl_ssl")
            for mechanism, login in logins.items()
        },
    }


def properties(folder: Path, ports: dict[str, int]) -> dict[str, object]:
    return security(folder) | {
        "process.roles": "broker,controller",
        "node.id": 1,
        "controller.quorum.voters": f"1@{HOST}:{ports['CONTROLLER']}",
        "controller.listener.names": "CONTROLLER",
        "listeners": ",".join(f"{name}://{HOST}:{port}" for name, port in ports.items()),
        "listener.security.protocol.map": ",".join(
            f"{name}:{name.replace('CONTROLLER', 'PLAINTEXT')}" for name in ports
        ),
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
    ports = dict(zip(LISTENERS, free_ports(len(LISTENERS)), strict=True))
    for name, port in ports.items():
        (folder / f"{name}.address").write_text(f"{HOST}:{port}")
    make_certificates(folder)
    config = folder / "server.properties"
    config.write_text("".join(f"{k}={v}\n" for k, v in properties(folder, ports).items()))

    jars = class_path(Path(__file__).with_name("pom.xml"))
    java = ["java", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", jars]
    format_storage = [
        "kafka.tools.StorageTool",
        "format",
        "--cluster-id",
        CLUSTER_ID,
        "--config",
        str(config),
        *(f"--add-scram={mechanism}=[name=weir,password=weir]" for mechanism in SCRAM),
    ]
    quiet = "-Dorg.slf4j.simpleLogger.defaultLogLevel=error"
    subprocess.run([*java, quiet, *format_storage], stdout=subprocess.DEVNULL, check=True)
    with running([*java, "kafka.Kafka", config], folder, ready="Kafka Server started"):
        yield ports["PLAINTEXT"]
