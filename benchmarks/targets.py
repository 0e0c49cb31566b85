"""A table `target` in each system that weir writes to, and rows to put there."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from engines import hbase_flink_class_path
from servers import (
    derby,
    derby_options,
    drop_kudu_table,
    hbase,
    hbase_options,
    kafka_options,
    kudu_options,
    mariadb,
    opensearch,
    opensearch_options,
    postgres,
    redis,
    redis_options,
    sql_options,
)

SINK_ROWS = 300_000
BULK_ACTIONS = 1000
COLUMNS = "id BIGINT, name VARCHAR(40), price DECIMAL(12, 2), ts TIMESTAMP(3)"
KEYED_COLUMNS = f"{COLUMNS}, PRIMARY KEY (id) NOT ENFORCED"
READS = {
    "scan": "SELECT * FROM target",
    "lookups": """SELECT t.* FROM (SELECT id, PROCTIME() AS now FROM given) AS g
        JOIN target FOR SYSTEM_TIME AS OF g.now AS t ON t.id = g.id""",
}
SERVER_TABLE = "DROP TABLE IF EXISTS target; CREATE TABLE target ({}, PRIMARY KEY (id));"


@dataclass
class Sink:
    """A table `target` that takes the rows of a CSV file."""

    options: Callable[[], str]
    columns: str = KEYED_COLUMNS
    selected: str = "*"
    reset: Callable[[], object] = lambda: None
    """Leaves it empty."""
    bulk_load: Callable[[Path], object] | None = None
    """Has the server's own tool load the file."""
    in_flink: bool = True
    flink_class_path: Callable[[], str] | None = None
    """Set if its connector needs another Flink."""
    reads: tuple[str, ...] = ()
    """Those of `READS` that it has."""
    needs_jars: bool = False
    """Whether weir goes through a JVM, whose start then counts."""
    heavy: bool = False
    """Measured only if it is named."""


def write_rows(path: Path) -> None:
    """As CSV, and beside it as what the sinks for Redis and OpenSearch send."""
    rows = [
        (f"{n}", f"customer-{n * 7919 % 100_000}", f"{n % 99_991}.25", f"2024-05-01 09:00:{n % 60:02}.125")
        for n in range(SINK_ROWS)
    ]
    path.write_text("".join(",".join(row) + "\n" for row in rows))
    commands = (("HSET", key, "name", name, "price", price, "ts", ts) for key, name, price, ts in rows)
    encoded = (f"*{len(words)}\r\n" + "".join(f"${len(w)}\r\n{w}\r\n" for w in words) for words in commands)
    path.with_suffix(".resp").write_bytes("".join(encoded).encode())
    actions = []
    for key, name, price, ts in rows:
        row = f'{{"id":{key},"name":"{name}","price":{price},"ts":"{ts}"}}'
        actions.append(f'{{"update":{{"_index":"target","_id":"{key}"}}}}\n{{"doc":{row},"upsert":{row}}}\n')
    for first in range(0, SINK_ROWS, BULK_ACTIONS):
        path.with_suffix(f".{first}.bulk").write_text("".join(actions[first : first + BULK_ACTIONS]))


def send_bulk_requests(path: Path) -> None:
    answers = opensearch("POST", "_bulk?filter_path=errors", sorted(path.parent.glob("*.bulk")))
    assert answers == '{"errors":false}' * (SINK_ROWS // BULK_ACTIONS), answers


SINKS = {
    "kafka": Sink(lambda: kafka_options("rows") + ", 'format' = 'json'", COLUMNS),
    "upsert-kafka": Sink(
        lambda: kafka_options("upserts", "upsert-kafka") + ", 'key.format' = 'json', 'value.format' = 'json'"
    ),
    "mariadb": Sink(
        lambda: sql_options("mariadb", "target"),
        reset=lambda: mariadb(SERVER_TABLE.format(COLUMNS.replace("TIMESTAMP", "DATETIME"))),
        bulk_load=lambda path: mariadb(
            f"LOAD DATA LOCAL INFILE '{path}' INTO TABLE target FIELDS TERMINATED BY ','"
        ),
        reads=tuple(READS),
    ),
    "postgres": Sink(
        lambda: sql_options("postgres", "target"),
        reset=lambda: postgres(SERVER_TABLE.format(COLUMNS)),
        bulk_load=lambda path: postgres(f"\\copy target FROM '{path}' CSV"),
        reads=tuple(READS),
    ),
    "derby": Sink(
        lambda: derby_options("target"),
        reset=lambda: derby(SERVER_TABLE.format(COLUMNS).replace("IF EXISTS ", "").replace("P(3)", "P")),
        reads=tuple(READS),
        needs_jars=True,
        heavy=True,
    ),
    "kudu": Sink(
        lambda: kudu_options("target"),
        reset=lambda: drop_kudu_table("target"),
        in_flink=False,
        reads=tuple(READS),
        needs_jars=True,
        heavy=True,
    ),
    "hbase": Sink(
        lambda: hbase_options("target"),
        "id BIGINT PRIMARY KEY NOT ENFORCED, f ROW<name STRING, price DECIMAL(12, 2), ts TIMESTAMP(3)>",
        "id, ROW(name, price, ts)",
        reset=lambda: hbase("create target f"),
        flink_class_path=hbase_flink_class_path,
        reads=tuple(READS),
    ),
    "opensearch": Sink(
        lambda: opensearch_options("target"),
        reset=lambda: opensearch("DELETE", "target?ignore_unavailable=true"),
        bulk_load=send_bulk_requests,
        heavy=True,
        in_flink=False,
    ),
    "redis": Sink(
        redis_options,
        reset=lambda: redis("FLUSHALL"),
        bulk_load=lambda path: redis("--pipe", given=path.with_suffix(".resp").read_bytes()),
        in_flink=False,
        reads=("lookups",),
    ),
}
