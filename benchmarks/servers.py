"""The servers that `tests/servers/run` has started: their tools, and the options of tables on them."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

# Any JVM that has Derby's jars would leave a log in the working directory.
NO_DERBY_LOG = "-Dderby.stream.error.field=java.lang.System.err"


def is_up(name: str) -> bool:
    return f"WEIR_TEST_{name.upper()}" in os.environ


def address(name: str) -> str:
    return os.environ.get(f"WEIR_TEST_{name.upper()}") or sys.exit(
        f"run this under `tests/servers/run {name} --`"
    )


def kafka_options(topic: str, connector: str = "kafka") -> str:
    brokers = address("kafka")
    return f"'connector' = '{connector}', 'topic' = '{topic}', 'properties.bootstrap.servers' = '{brokers}'"


def sql_options(server: str, table: str) -> str:
    url = f"jdbc:{'postgresql' if server == 'postgres' else 'mysql'}://{address(server)}/weir"
    login = "'username' = 'weir', 'password' = 'weir'"
    return f"'connector' = 'jdbc', 'url' = '{url}', 'table-name' = '{table}', {login}"


def jars(name: str) -> str:
    return f"ADD JAR '{os.environ[f'WEIR_TEST_{name.upper()}_FOLDER']}/jars';"


def derby_url() -> str:
    return f"jdbc:derby://{address('derby')}/weir;create=true"


def derby_options(table: str) -> str:
    driver = "'driver' = 'org.apache.derby.client.ClientAutoloadedDriver'"
    return f"'connector' = 'jdbc', 'url' = '{derby_url()}', 'table-name' = '{table}', {driver}"


def kudu_options(table: str) -> str:
    return (
        f"'connector' = 'kudu', 'masters' = '{address('kudu')}', 'table-name' = '{table}', 'replicas' = '1'"
    )


def hbase_options(table: str) -> str:
    return f"'connector' = 'hbase-2.2', 'table-name' = '{table}', 'zookeeper.quorum' = '{address('hbase')}'"


def opensearch_options(index: str) -> str:
    return f"'connector' = 'opensearch', 'hosts' = 'http://{address('opensearch')}', 'index' = '{index}'"


def redis_options() -> str:
    return "'connector' = 'redis', 'host' = '{}', 'port' = '{}'".format(*address("redis").split(":"))


def call(*command: str, given: bytes = b"") -> str:
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout.decode()


def derby(sql: str) -> None:
    """Goes on after an error, such as that of dropping a table that is not there."""
    java = ["java", NO_DERBY_LOG, "-cp", os.environ["WEIR_TEST_DERBY_FOLDER"] + "/jars/*"]
    call(*java, "org.apache.derby.tools.ij", given=f"CONNECT '{derby_url()}'; {sql}".encode())


def drop_kudu_table(name: str) -> None:
    tool = [os.environ["WEIR_TEST_KUDU_FOLDER"] + "/kudu", "table"]
    if name in call(*tool, "list", address("kudu")).split():
        call(*tool, "delete", address("kudu"), name)


def hbase(command: str) -> None:
    call(str(Path(__file__).resolve().parent.parent / "tests/servers/hbase_shell"), given=command.encode())


def mariadb(sql: str) -> None:
    host, port = address("mariadb").split(":")
    call(
        "mariadb",
        "--no-defaults",
        "-h",
        host,
        "-P",
        port,
        "-uweir",
        "-pweir",
        "--local-infile",
        "weir",
        given=sql.encode(),
    )


def opensearch(method: str, path: str, bodies: Sequence[Path] = ()) -> str:
    """One request, or one for each body over the same connection."""
    request = ["--silent", "--fail", "--noproxy", "*", "-X", method, f"http://{address('opensearch')}/{path}"]
    with_bodies = [
        ["--next", *request, "-H", "Content-Type: application/x-ndjson", "--data-binary", f"@{body}"]
        for body in bodies
    ]
    return call("curl", *([word for words in with_bodies for word in words][1:] or request))


def postgres(sql: str) -> None:
    url = f"postgresql://weir:weir@{address('postgres')}/weir"
    call(
        "psql",
        "--no-psqlrc",
        "--set=ON_ERROR_STOP=1",
        url,
        given=f"SET client_min_messages = error;\n{sql}".encode(),
    )


def redis(*words: str, given: bytes = b"") -> str:
    return call("redis-cli", "-u", f"redis://{address('redis')}", *words, given=given)
