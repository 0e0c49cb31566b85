#!/usr/bin/env python3
"""What the sink writes is what Java reads. Usage: tests/servers/run iceberg -- writing_test.py WEIR"""

from typing import Any

from tables import BATCH, Table, TableTest, main, numbers

KEYED = "id BIGINT PRIMARY KEY NOT ENFORCED, v BIGINT"
UPSERT = {"write.upsert.enabled": "true"}
LONG = "é" * 15 + "\ud7fftail"

# A column's SQL type, its Iceberg type, and two values as SQL writes them and as Java shows them.
PRIMITIVES: list[tuple[str, str, list[tuple[str, Any]]]] = [
    ("BOOLEAN", "boolean", [("TRUE", True), ("FALSE", False)]),
    ("TINYINT", "int", [("-128", -128), ("7", 7)]),
    ("SMALLINT", "int", [("-300", -300), ("300", 300)]),
    ("INT", "int", [("-2147483648", -(2**31)), ("2147483647", 2**31 - 1)]),
    ("BIGINT", "long", [("-9223372036854775807", 1 - 2**63), ("34", 34)]),
    ("FLOAT", "float", [("'NaN'", "NaN"), ("-1.5", "-1.5")]),
    ("DOUBLE", "double", [("'-0.0'", "-0.0"), ("'Infinity'", "Infinity")]),
    ("DECIMAL(9, 2)", "decimal(9, 2)", [("-10.65", "-10.65"), ("14.20", "14.20")]),
    ("DECIMAL(18, 0)", "decimal(18, 0)", [("-128", "-128"), ("9" * 18, "9" * 18)]),
    ("DECIMAL(38, 3)", "decimal(38, 3)", [(f"-{'8' * 35}.001", f"-{'8' * 35}.001"), ("0.128", "0.128")]),
    ("CHAR(2)", "string", [("'ab'", "ab"), ("'./'", "./")]),
    ("STRING", "string", [("'null'", "null"), (f"'{LONG}'", LONG)]),
    ("BINARY(3)", "fixed[3]", [("x'ff0001'", "ff0001"), ("x'000102'", "000102")]),
    ("BYTES", "binary", [("x'00'", "00"), (f"x'01{'ff' * 20}'", "01" + "ff" * 20)]),
    ("DATE", "date", [("'1969-12-31'", "1969-12-31"), ("'2017-11-16'", "2017-11-16")]),
    ("TIME", "time", [("'22:31:08'", "22:31:08"), ("'00:00:01'", "00:00:01")]),
    (
        "TIMESTAMP(9)",
        "timestamp",
        [
            ("'1969-12-31 23:59:59.999999999'", "1969-12-31T23:59:59.999999"),
            ("'2999-11-16 22:31:08.000001'", "2999-11-16T22:31:08.000001"),
        ],
    ),
    (
        "TIMESTAMP_LTZ(3)",
        "timestamptz",
        [
            ("'1900-03-01 00:00:00.5'", "1900-03-01T00:00:00.500Z"),
            ("'2017-11-16 22:31:08'", "2017-11-16T22:31:08Z"),
        ],
    ),
]
COLUMNS = "id INT, " + ", ".join(f"c{i} {sql}" for i, (sql, _, _) in enumerate(PRIMITIVES))
STORED: dict[str, object] = {"id": "int"} | {f"c{i}": kind for i, (_, kind, _) in enumerate(PRIMITIVES)}
INSERT = "INSERT INTO t VALUES " + ", ".join(
    f"({row}, "
    + ", ".join(f"CAST({[*values, ('NULL', None)][row][0]} AS {sql})" for sql, _, values in PRIMITIVES)
    + ")"
    for row in range(3)
)
ROWS = [[row] + [[*values, ("NULL", None)][row][1] for _, _, values in PRIMITIVES] for row in range(3)]


def columns_of(*kinds: str) -> list[str]:
    return [name for name, kind in STORED.items() if str(kind).startswith(kinds)]


class TypesTest(TableTest):
    def test_a_new_table_has_flinks_types(self) -> None:
        for table in self.both_tables():
            self.weir(table.declare(COLUMNS) + INSERT)
            self.check(table, ROWS)
            [schema] = table.java("metadata")["schemas"]
            self.assertEqual({field["name"]: field["type"] for field in schema["fields"]}, STORED)

    def test_a_new_table_is_partitioned_by_any_type(self) -> None:
        for table in self.both_tables():
            self.weir(table.declare(COLUMNS, by=", ".join(name for name in STORED if name != "id")) + INSERT)
            self.check(table, ROWS)

    def test_transforms_give_javas_partitions(self) -> None:
        whole, texts, times = ("int", "long", "decimal"), ("string", "binary"), ("date", "timestamp")
        for transform, kinds in {
            "bucket[1000]": (*whole, *texts, "date", "time", "fixed"),
            "truncate[10]": (*whole, *texts),
            "year": times,
            "month": times,
            "day": times,
            "hour": ("timestamp",),
            "void": whole,
        }.items():
            with self.subTest(transform):
                table = self.hadoop_table()
                table.create(STORED, *((transform, column) for column in columns_of(*kinds)))
                self.weir(table.declare(COLUMNS) + INSERT)
                self.check(table, ROWS)

    def test_nested_values(self) -> None:
        columns = """id INT, r ROW<a INT NOT NULL, `b c` ROW<d STRING>>, l ARRAY<ROW<x DOUBLE NOT NULL>>,
            m MAP<STRING, ARRAY<INT NOT NULL>>, k MAP<INT, TIMESTAMP(3)>"""
        insert = """INSERT INTO t VALUES (1, ROW(5, ROW('deep')), ARRAY[ROW(1e0), NULL],
            MAP['k', ARRAY[1, 2]], MAP[3, TIMESTAMP '2020-01-01 00:00:01']);
            INSERT INTO t (id) VALUES (2);"""
        for table in self.both_tables():
            self.weir(table.declare(columns) + insert)
            full = [1, [5, ["deep"]], [["1.0"], None], [["k", [1, 2]]], [[3, "2020-01-01T00:00:01"]]]
            self.check(table, [full, [2, None, None, None, None]])

    def test_a_multiset_is_a_map_to_counts(self) -> None:
        table = self.hadoop_table()
        self.weir(
            BATCH
            + table.declare("id INT, s MULTISET<STRING>")
            + "INSERT INTO t SELECT 1, COLLECT(w) FROM (VALUES 'a', 'a') v (w)"
        )
        self.check(table, [[1, [["a", 2]]]])

    def test_a_uuid_is_sixteen_bytes(self) -> None:
        table = self.hadoop_table()
        table.create({"id": "int", "u": "uuid"}, ("bucket[64]", "u"), ("identity", "u"))
        declared = table.declare("id INT, u BYTES")
        self.weir(declared + "INSERT INTO t VALUES (1, x'f79c3e09677c4bbda4793f349cb785e7')")
        self.check(table, [[1, "f79c3e09-677c-4bbd-a479-3f349cb785e7"]])
        self.assertIn("exactly 16 bytes", self.refusal(declared + "INSERT INTO t VALUES (2, x'00')"))

    def test_every_codec(self) -> None:
        table = self.hadoop_table()
        codecs = ["zstd", "gzip", "snappy", "lz4_raw", "uncompressed"]
        inserts = (
            f"INSERT INTO t /*+ OPTIONS('compression-codec' = '{c}') */ VALUES ({i});"
            for i, c in enumerate(codecs)
        )
        self.weir(table.declare("id INT") + "".join(inserts))
        self.check(table, [[i] for i in range(len(codecs))])


class ExistingTablesTest(TableTest):
    def test_an_evolved_schema_is_matched_by_name(self) -> None:
        for table in self.both_tables():
            table.create({"id!": "int", "gone": "string", "old": "string"}, ("bucket[4]", "id"))
            table.java("append", row={"id": 1, "gone": "g", "old": "o"})
            table.java(
                "alter",
                drop=["gone"],
                rename={"old": "name"},
                add={"gone": "double", "left_out": "int"},
                widen={"id": "long"},
            )
            table.java("alter", partition=["identity(left_out)"])
            self.weir(table.declare("gone FLOAT, name STRING, id INT") + "INSERT INTO t VALUES (0.5, 'n', 2)")
            table.java("append", row={"id": 3, "left_out": 9})
            self.check(table, [[1, "o", None, None], [2, "n", "0.5", None], [3, None, None, 9]])

    def test_a_partition_comes_from_inside_a_struct(self) -> None:
        table = self.hadoop_table()
        inner = {"id": 9, "name": "city", "required": False, "type": "string"}
        table.create({"id": "int", "place": {"type": "struct", "fields": [inner]}})
        table.java("alter", partition=["identity(place.city)"])
        self.weir(
            table.declare("id INT, place ROW<city STRING>")
            + "INSERT INTO t VALUES (1, ROW('Oslo')), (2, ROW('Rome'))"
        )
        self.check(table, [[1, ["Oslo"]], [2, ["Rome"]]])
        self.assertEqual(
            len(table.java("files", filter={"type": "eq", "term": "place.city", "value": "Oslo"})), 1
        )

    def test_version_1_is_written_once_it_is_upgraded(self) -> None:
        for table in self.both_tables():
            table.create({"id!": "long", "v": "long"}, properties={"format-version": "1"})
            table.java("append", row={"id": 1, "v": 1})
            table.java("append", row={"id": 2, "v": 2})
            script = table.declare(KEYED, UPSERT) + "INSERT INTO t VALUES (2, 20)"
            self.assertIn("format version 1", self.refusal(script))
            table.java("alter", properties={"format-version": "2"})
            self.weir(script)
            self.check(table, [[1, 1], [2, 20]])

    def test_what_does_not_fit_is_refused(self) -> None:
        table = self.hadoop_table()
        table.create({"id!": "int", "price": "decimal(9, 2)", "at": "timestamptz"})
        for columns, values, complaint in [
            ("id BIGINT", "(1)", "`id` is declared as BIGINT, but is stored as INT"),
            ("id INT, prize INT", "(1, 1)", "did you mean `price`"),
            ("id INT, price DECIMAL(9, 3)", "(1, 1)", "stored as DECIMAL(9, 2)"),
            ("id INT, `at` TIMESTAMP(3)", "(1, NULL)", "stored as TIMESTAMP_LTZ(6)"),
            ("price DECIMAL(9, 2)", "(1)", "requires the column `id`"),
            ("id INT", "(CAST(NULL AS INT))", "cannot hold NULL"),
        ]:
            self.assertIn(complaint, self.refusal(f"{table.declare(columns)} INSERT INTO t VALUES {values}"))
        self.assertEqual(table.rows(), [])

    def test_other_versions_and_compressed_metadata_are_refused(self) -> None:
        for properties, complaint in [
            ({"format-version": "3"}, "format version 3"),
            ({"write.metadata.compression-codec": "gzip"}, "metadata is compressed"),
            (UPSERT, "needs a PRIMARY KEY"),
        ]:
            table = self.hadoop_table()
            table.create({"id": "int"}, properties=properties)
            self.assertIn(complaint, self.refusal(table.declare("id INT") + "INSERT INTO t VALUES (1)"))

    def test_a_hadoop_catalog_leaves_the_table_of_another_alone(self) -> None:
        table = Table()
        table.create({"id": "int"})
        as_folder = {"catalog-type": "hadoop", "warehouse": str(table.folder().parents[1])}
        self.assertIn(
            "another kind of catalog",
            self.refusal(table.declare("id INT", as_folder) + "INSERT INTO t VALUES (1)"),
        )

    def test_a_branch_starts_from_main_and_leaves_it(self) -> None:
        for table in self.both_tables():
            table.create({"id": "int"})
            table.java("append", row={"id": 1})
            table.java("alter", tag=["release"])
            self.weir(
                table.declare("id INT", {"branch": "audit"})
                + "INSERT INTO t VALUES (2); INSERT INTO t VALUES (3)"
            )
            self.assertEqual(table.rows(), [[1]])
            self.assertEqual(table.rows(branch="audit"), [[1], [2], [3]])
            self.assertIn(
                "is a tag",
                self.refusal(table.declare("id INT", {"branch": "release"}) + "INSERT INTO t VALUES (4)"),
            )


class LayoutTest(TableTest):
    def test_a_bounded_job_makes_one_snapshot(self) -> None:
        for table, mode in zip(
            self.both_tables(),
            ["", f"{BATCH} SET 'execution.checkpointing.interval' = '10 ms';"],
            strict=True,
        ):
            script = (
                mode
                + numbers(3000, 10_000)
                + table.declare(KEYED)
                + "INSERT INTO t SELECT n, -n FROM numbers"
            )
            self.weir(script, "-Dparallelism.default=3")
            self.check(table, [[n, -n] for n in range(1, 3001)])
            self.assertEqual(
                [(s["operation"], s["added-data-files"]) for s in table.summaries()], [("append", "3")]
            )

    def test_no_rows_make_a_table_and_no_snapshot(self) -> None:
        for table, mode in zip(self.both_tables(), ["", BATCH], strict=True):
            self.weir(
                mode
                + numbers(9)
                + table.declare("n BIGINT")
                + "INSERT INTO t SELECT n FROM numbers WHERE n < 0"
            )
            self.assertEqual(table.summaries(), [])

    def test_readers_prune_by_the_statistics(self) -> None:
        table = self.hadoop_table()
        options = {"target-file-size-bytes": "1", "write.metadata.metrics.column.secret": "none"}
        insert = "INSERT INTO t SELECT n, LPAD(CAST(n AS STRING), 5, '0') || REPEAT('x', 20), n FROM numbers"
        self.weir(
            numbers(1000) + table.declare("n BIGINT, s STRING, secret BIGINT", options) + insert,
            "-Dweir.batch.max-rows=100",
        )
        self.assertEqual(table.java("audit"), [])
        every = len(table.java("files"))
        self.assertGreater(every, 5)
        for column, value, files in [
            ("n", 250, 1),
            ("s", "00300" + "x" * 20, 1),
            ("n", 1001, 0),
            ("secret", 250, every),
        ]:
            equal = {"type": "eq", "term": column, "value": value}
            self.assertEqual(len(table.java("files", filter=equal)), files, column)
            self.assertEqual(len(table.rows(filter=equal)), min(files, 1))

    def test_small_manifests_are_merged_and_old_metadata_goes(self) -> None:
        options = UPSERT | {
            "commit.manifest.min-count-to-merge": "3",
            "write.metadata.previous-versions-max": "2",
            "write.metadata.delete-after-commit.enabled": "true",
        }
        for table in self.both_tables():
            inserts = "".join(f"INSERT INTO t VALUES ({i % 5}, {i}), ({100 + i}, {i});" for i in range(12))
            self.weir(table.declare(KEYED, options, by="id") + inserts)
            expected = sorted({i % 5: [i % 5, i] for i in range(12)}.values()) + [
                [100 + i, i] for i in range(12)
            ]
            self.check(table, expected)
            self.assertLessEqual(len(table.java("manifests")), 6)
            self.assertEqual(len(list(table.folder().glob("metadata/*.metadata.json"))), 3)
            table.java("rewrite-manifests")
            table.java("expire")
            self.check(table, expected)

    def test_names_come_from_the_declaration(self) -> None:
        self.weir(
            """CREATE DATABASE `a``b`; CREATE TABLE `a``b`.orders (id INT) WITH ('connector' = 'iceberg',
              'catalog-type' = 'hadoop', 'warehouse' = 'lake',
              'base-namespace' = 'x.y', 'write.owner' = 'me');
            INSERT INTO `a``b`.orders VALUES (1)"""
        )
        table = Table(f"{self.folder}/lake")
        table.request["table"] = "x.y.a`b.orders"
        self.check(table, [[1]])
        self.assertEqual(
            table.java("metadata")["properties"],
            {"write.owner": "me", "write.parquet.compression-codec": "zstd"},
        )


class UpsertsTest(TableTest):
    # Rows come, change, go and come back.
    QUERY = "SELECT MOD(n, 37), SUM(n) FROM numbers GROUP BY MOD(n, 37) HAVING MOD(SUM(n), 3) > 0"

    def test_a_changelog_leaves_the_batch_answer(self) -> None:
        for table in self.both_tables():
            script = f"{numbers(2000, 4000)} {table.declare(KEYED)} INSERT INTO t {self.QUERY}"
            self.weir(script, "-Dparallelism.default=2", "-Dexecution.checkpointing.interval=100ms")
            self.check(table, self.batch_answer(numbers(2000) + self.QUERY))
            self.assertGreater(len(table.summaries()), 1)

    def test_rows_that_are_written_early_are_deleted_by_position(self) -> None:
        table = self.hadoop_table()
        table.create({"id!": "long", "v": "long"}, ("bucket[2]", "id"))
        declared = table.declare(KEYED, {"target-file-size-bytes": "20000"})
        self.weir(f"{numbers(20_000)} {declared} INSERT INTO t {self.QUERY}", "-Dweir.batch.max-rows=50")
        self.check(table, self.batch_answer(numbers(20_000) + self.QUERY))
        [summary] = table.summaries()
        self.assertGreater(int(summary["added-position-deletes"]), 0)

    def test_inserts_replace_rows_only_if_asked_to(self) -> None:
        table = self.hadoop_table()
        self.weir(table.declare(KEYED) + "INSERT INTO t VALUES (1, 1), (2, 2); INSERT INTO t VALUES (1, 1)")
        self.check(table, [[1, 1], [1, 1], [2, 2]])
        table.java("alter", properties=UPSERT)
        self.weir(table.declare(KEYED) + "INSERT INTO t VALUES (1, 5), (1, 6)")
        self.check(table, [[1, 6], [2, 2]])

    def test_a_key_of_every_type(self) -> None:
        table = self.hadoop_table()
        key = [
            i for i, (sql, _, _) in enumerate(PRIMITIVES) if sql not in ("FLOAT", "DOUBLE", "TIMESTAMP(9)")
        ]
        columns = ", ".join(f"c{i} {PRIMITIVES[i][0]}" for i in key)
        declared = table.declare(
            f"v INT, {columns}, PRIMARY KEY ({', '.join(f'c{i}' for i in key)}) NOT ENFORCED", UPSERT
        )
        for v, row in enumerate([0, 1, 0]):
            values = ", ".join(f"CAST({PRIMITIVES[i][2][row][0]} AS {PRIMITIVES[i][0]})" for i in key)
            self.weir(f"{declared} INSERT INTO t VALUES ({v}, {values})")
        self.assertEqual([row[0] for row in table.rows()], [1, 2])

    def test_a_row_moves_to_another_partition(self) -> None:
        for table in self.both_tables():
            self.weir(
                table.declare(KEYED, UPSERT, by="v")
                + "INSERT INTO t VALUES (1, 1), (2, 1); INSERT INTO t VALUES (1, 2)",
                "-Dparallelism.default=3",
            )
            self.check(table, [[1, 2], [2, 1]])

    def test_rows_of_an_earlier_partitioning_are_replaced(self) -> None:
        for table in self.both_tables():
            table.create({"id!": "long", "v": "long"}, ("truncate[10]", "id"))
            table.java("append", row={"id": 1, "v": 1})
            table.java("alter", partition=["bucket(4, id)"])
            self.weir(table.declare(KEYED, UPSERT) + "INSERT INTO t VALUES (1, 2)")
            self.check(table, [[1, 2]])


if __name__ == "__main__":
    main()
