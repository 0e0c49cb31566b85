"""Inputs that are large in one way, but within the limits. Each is a function of its size.

In a script, `{explain}` marks a statement that is also tried under EXPLAIN.
"""

from collections.abc import Callable
from dataclasses import dataclass

from trial import Rows, Trial, each, table

BATCH = "SET 'execution.runtime-mode' = 'batch';"
TIMED = table("x INT, ts AS TO_TIMESTAMP_LTZ(x, 3), WATERMARK FOR ts AS ts")

Maker = Callable[[int], Trial]


@dataclass
class Shape:
    size: int
    make: Maker


SHAPES: dict[str, Shape] = {}


def shape(size: int) -> Callable[[Maker], None]:
    return lambda make: SHAPES.update({make.__name__: Shape(size, make)})


def on_numbers(script: str, rows: Rows, count: int = 3) -> Trial:
    return Trial(table("x INT") + script, rows, {"t": each("#\n", count, "")})


def on_wide_row(width: int, script: str) -> Trial:
    """The script must give the row back."""
    return Trial(table(each("c# INT", width)) + script, [[*range(width)]], {"t": each("#", width, ",")})


def on_stacked_views(height: int, query: str) -> Trial:
    views = "CREATE VIEW v0 AS SELECT x FROM t;" + each(f"CREATE VIEW v@ AS {query};", height, "\n")
    return on_numbers(f"{BATCH} {views} {{explain}} SELECT x FROM v{height} WHERE x < 2", [[0], [1]])


def blackhole(name: str, columns: str = "x INT") -> str:
    return f"CREATE TABLE {name} ({columns}) WITH ('connector' = 'blackhole');"


@shape(5_000)
def columns(n: int) -> Trial:
    return on_wide_row(n, "{explain} SELECT * FROM t")


@shape(20_000)
def columns_grouped_and_ordered(n: int) -> Trial:
    names = each("c#", n)
    return on_wide_row(n, f"{BATCH} {{explain}} SELECT {names} FROM t GROUP BY {names} ORDER BY {names}")


@shape(20_000)
def columns_in_definitions(n: int) -> Trial:
    return on_wide_row(
        n,
        f"""CREATE TABLE u ({each("d# INT", n)}, PRIMARY KEY ({each("c#", n)}) NOT ENFORCED) LIKE t;
        ALTER TABLE u MODIFY ({each("d# BIGINT", n)}); ALTER TABLE u DROP ({each("d#", n)});
        SELECT * FROM u""",
    )


@shape(5_000)
def columns_with_options(n: int) -> Trial:
    options = each("'fields.c#.min' = '#', 'fields.c#.max' = '#'", n)
    source = f"CREATE TABLE t ({each('c# INT', n)}) WITH ('connector' = 'datagen', 'number-of-rows' = '1', "
    return Trial(f"{source} {options}); SELECT * FROM t", [[*range(n)]])


@shape(5_000)
def columns_in_a_csv_header(n: int) -> Trial:
    text = each("a_long_column_name_#", n, ",") + "\n" + each("#", n, ",")
    return Trial(
        table(each("a_long_column_name_# STRING", n)) + "SELECT * FROM t", [[*range(n)]], {"t": text}
    )


@shape(5_000)
def columns_in_an_avro_file(n: int) -> Trial:
    copy = table(each("c# INT", n), "avro", "u")
    return on_wide_row(n, copy + "INSERT INTO u SELECT * FROM t; SELECT * FROM u")


@shape(80_000)
def fields_of_a_row(n: int) -> Trial:
    script = table(f"r ROW<{each('c# INT', n)}>", "json") + "{explain} SELECT r.* FROM t"
    return Trial(script, [[*range(n)]], {"t": '{"r": {' + each('"c#": #', n) + "}}"})


@shape(100_000)
def in_list(n: int) -> Trial:
    return on_numbers(f"{{explain}} SELECT x FROM t WHERE x NOT IN ({each('@', n)})", [[0]], count=n)


@shape(20_000)
def chain_of_or(n: int) -> Trial:
    return on_numbers(f"{{explain}} SELECT x FROM t WHERE {each('x = @', n, ' OR ')}", [[1], [2]])


@shape(1_000)
def union_branches(n: int) -> Trial:
    branches = each("SELECT x + # FROM t", n, " UNION ")
    return on_numbers(f"{{explain}} {branches}", [[x] for x in range(n + 2)])


@shape(50)
def views_that_join_the_last_to_itself(n: int) -> Trial:
    return on_stacked_views(n, "SELECT a.x FROM v# a JOIN v# b ON a.x = b.x")


@shape(50)
def views_that_unite_the_last_with_itself(n: int) -> Trial:
    return on_stacked_views(n, "SELECT x FROM v# UNION SELECT x FROM v#")


@shape(100)
def views_with_a_subquery_on_the_last(n: int) -> Trial:
    return on_stacked_views(n, "SELECT x FROM v# a WHERE EXISTS (SELECT 1 FROM v# b WHERE a.x = b.x)")


@shape(300)
def views_that_compute_and_filter(n: int) -> Trial:
    return on_stacked_views(n, "SELECT CASE WHEN x > 0 THEN x ELSE -x END AS x FROM v# WHERE x <> -@")


@shape(20_000)
def rows_of_values(n: int) -> Trial:
    return Trial("{explain} VALUES " + each("(#, 'a#')", n), [[i, f"a{i}"] for i in range(n)])


@shape(10_000)
def case_branches(n: int) -> Trial:
    branches = each("WHEN x + # = 0 THEN -1", n, " ")
    return on_numbers(f"{{explain}} SELECT CASE {branches} ELSE x END FROM t", [[-1], [1], [2]])


@shape(2_000)
def aggregates(n: int) -> Trial:
    return on_numbers(f"{BATCH} {{explain}} SELECT {each('MIN(x + #)', n)} FROM t", [[*range(n)]])


@shape(300)
def joins(n: int) -> Trial:
    chain = each("JOIN t t@ ON t#.x = t@.x", n, " ")
    return on_numbers(f"{{explain}} SELECT t0.x FROM t t0 {chain}", [[0], [1], [2]])


@shape(5_000)
def tables(n: int) -> Trial:
    return Trial(each(blackhole("t#"), n, "\n") + "SHOW TABLES", [[f"t{i}"] for i in range(n)])


@shape(2_000)
def statements(n: int) -> Trial:
    return Trial(each("SELECT @;", n, "\n"), [[n]])


@shape(500)
def inserts_in_a_statement_set(n: int) -> Trial:
    inserts = each("INSERT INTO u SELECT x + # FROM t;", n, "\n")
    script = f"{{explain}} EXECUTE STATEMENT SET BEGIN {inserts} END; {BATCH} SELECT COUNT(*) FROM u"
    return Trial(table("x INT") + table("x INT", name="u") + script, [[n]], {"t": "1", "u/empty": ""})


@shape(50_000_000)
def bytes_of_a_csv_record(n: int) -> Trial:
    return Trial(
        table("s STRING") + "SELECT CHAR_LENGTH(s) FROM t", [[n]], {"t": '"' + "a\n" * (n // 2) + '"'}
    )


@shape(50_000_000)
def bytes_of_a_json_record(n: int) -> Trial:
    record = '{"s": "' + "a" * n + '"}'
    return Trial(table("s STRING", "json") + "SELECT CHAR_LENGTH(s) FROM t", [[n]], {"t": record})


@shape(200_000)
def elements_beside_their_array(n: int) -> Trial:
    script = table("r ROW<a ARRAY<BIGINT>>", "json") + "SELECT SUM(r.a[x + 1]) FROM t, UNNEST(t.r.a) AS u (x)"
    return Trial(BATCH + script, [[sum(range(n))]], {"t": '{"r": {"a": [' + each("#", n) + "]}}"})


@shape(100_000)
def entries_of_a_map_looked_up(n: int) -> Trial:
    lookups = "SELECT SUM(m[k]), COUNT(m[k || '?']) FROM t, UNNEST(MAP_KEYS(m)) AS u (k)"
    record = '{"m": {' + each('"k#": #', n) + "}}"
    return Trial(
        BATCH + table("m MAP<STRING, BIGINT>", "json") + lookups, [[sum(range(n)), 0]], {"t": record}
    )


@shape(200_000)
def like_pattern(n: int) -> Trial:
    tests = f"s LIKE '{'%a' * n}%b%', s LIKE '%{'a' * n}b%', s LIKE '{'_' * n}%'"
    return Trial(table("s STRING") + f"SELECT {tests} FROM t", [["FALSE", "FALSE", "TRUE"]], {"t": "aa" * n})


def on_windows(function: str, n: int, rows: Rows) -> Trial:
    """Each of `n` rows is in up to `n` windows."""
    lengths = f"INTERVAL '0.001' SECOND, INTERVAL '{n / 1000}' SECOND(9, 3)"
    counts = f"""SELECT COUNT(*) AS c FROM TABLE({function}(TABLE t, DESCRIPTOR(ts), {lengths}))
                 GROUP BY window_start, window_end"""
    return Trial(
        f"{TIMED} {{explain}} SELECT c FROM ({counts}) WHERE c = {n}", rows, {"t": each("#\n", n, "")}
    )


@shape(100_000)
def hopping_windows_per_row(n: int) -> Trial:
    return on_windows("HOP", n, [[n]])


@shape(100_000)
def cumulative_windows_per_row(n: int) -> Trial:
    return on_windows("CUMULATE", n, [[n]])


@shape(200_000)
def rows_of_one_match(n: int) -> Trial:
    match = f"""SELECT * FROM t MATCH_RECOGNIZE (ORDER BY ts MEASURES COUNT(A.x) AS c
                AFTER MATCH SKIP PAST LAST ROW PATTERN (A+ B) DEFINE A AS x < {n}, B AS x = {n})"""
    return Trial(TIMED + match, [[n]], {"t": each("#\n", n + 1, "")})
