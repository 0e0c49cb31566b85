#include "weir/functions.hpp"

#include <future>
#include <numeric>

#include <catch2/catch.hpp>

#include "tests/support/files.hpp"
#include "tests/support/sql.hpp"
#include "weir/aggregates.hpp"
#include "weir/row_connectors.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

struct Part {
  std::string text;
  int length = 0;
};

std::vector<Part> split(std::string_view text) {
  std::vector<Part> parts;
  for (const auto part : std::views::split(text, ','))
    parts.push_back({{part.begin(), part.end()}, static_cast<int>(part.size())});
  return parts;
}

Generator<int> count_to(int last) {
  for (int n = 1; n <= last; ++n) co_yield n;
}

/// Has neither `retract` nor `merge`.
struct Letters {
  std::string letters;

  void add(std::string_view letter) {
    if (letter == "!") throw std::runtime_error{"no letter"};
    letters += letter;
  }
  const std::string& result() const { return letters; }
  void serialize(auto& archive, unsigned /*version*/) { archive & letters; }
};

/// Gives what SUM does.
struct Total {
  std::multiset<int64_t> values;

  void add(int64_t value) { values.insert(value); }
  void retract(int64_t value) { values.extract(value); }
  void merge(const Total& later) { values.insert(later.values.begin(), later.values.end()); }
  std::optional<int64_t> result() const {
    return values.empty() ? std::nullopt : std::optional{std::reduce(values.begin(), values.end())};
  }
  void serialize(auto& archive, unsigned /*version*/) { archive & values; }
};

struct Event {
  int k = 0;
  std::optional<int64_t> v;
  Instant ts;
};

std::optional<Event> event_at(int64_t index) {
  if (index == 200) return std::nullopt;
  const std::chrono::milliseconds time{(index * 700) + (index / 20 * 9000) - (index % 5 * 400)};
  return Event{static_cast<int>(index * index % 3), index % 7 == 0 ? std::nullopt : std::optional{index % 11},
               Instant{time}};
}

Part parse_part(std::string_view line) {
  const size_t colon = line.find(':');
  if (colon == std::string_view::npos) throw std::invalid_argument{"no colon"};
  return {std::string{line.substr(0, colon)}, std::stoi(std::string{line.substr(colon + 1)})};
}

void add_all(Session& session) {
  session.add_function(
      scalar_function("describe_it", [](int64_t n) { return "number " + std::to_string(n); }));
  session.add_function(scalar_function("describe_it", [](double) { return "fraction"; }));
  session.add_function(scalar_function(
      "describe_it", [](std::optional<std::string_view> text) { return text.value_or("nothing"); }));
  session.add_function(scalar_function("com.example.Split", split));
  session.add_function(scalar_function("total_length", [](const std::vector<int>& lengths) {
    return std::reduce(lengths.begin(), lengths.end());
  }));
  session.add_function(scalar_function("fails", [](int n) { return std::vector<int>{}.at(n); }));
  session.add_function(scalar_function("ticket", [next = 0]() mutable { return ++next; }).nondeterministic());
  session.add_function(table_function("parts", split));
  session.add_function(table_function("count_to", count_to));
  session.add_function(aggregate_function<Letters>("letters"));
  session.add_function(aggregate_function<Total>("total"));
  session.add_connector(source_connector("events", event_at));
  session.add_format(line_format(
      "colons", parse_part, [](const Part& part) { return part.text + ":" + std::to_string(part.length); }));
}

SqlResult run(const std::string& script, const SqlSettings& settings = {}) {
  return run_sql(
      R"(CREATE TABLE events (ts TIMESTAMP(3), k INT, v BIGINT, WATERMARK FOR ts AS ts - INTERVAL '1' SECOND)
                    WITH ('connector' = 'events');)" +
          script,
      settings, {}, add_all);
}

Lines table(const std::string& script) { return run(script).table(); }

TEST_CASE("a scalar function takes its SQL types from its signature") {
  CHECK(
      table("SELECT DESCRIBE_IT(1), describe_it(1.5), describe_it('a'), describe_it(CAST(NULL AS STRING))") ==
      Lines{"number 1,fraction,a,nothing"});
  CHECK(table("SELECT describe_it(n) FROM (VALUES (1), (CAST(NULL AS INT))) AS t (n)") ==
        Lines{"", "number 1"});
  CHECK(
      table("SELECT total_length(ARRAY[n, 2]), TYPEOF(total_length(ARRAY[n])) FROM (VALUES (1)) AS t (n)") ==
      Lines{"3,INT NOT NULL"});
  CHECK(table("SELECT ticket() FROM (VALUES (1), (1), (1))") == Lines{"1", "2", "3"});
}

TEST_CASE("a wrong call, and a function that throws, are errors that name it") {
  CHECK_THROWS_WITH(
      run("SELECT describe_it(TRUE)"),
      "`describe_it` cannot be applied to (BOOLEAN); it takes (BIGINT) or (DOUBLE) or (STRING)");
  CHECK_THROWS_WITH(run("SELECT fails(k) FROM events"), Contains("function `fails`: vector"));
  CHECK_THROWS_WITH(run("SELECT total_length(ARRAY[1, NULL])"),
                    Contains("an element of argument 1 of `total_length` is NULL"));
  CHECK_THROWS_WITH(run("SELECT letters('!')"),
                    Contains("aggregate `Letters`: no letter", Catch::CaseSensitive::No));
  CHECK_THROWS_WITH(run("SELECT parts('a')"), Contains("`parts` is a table function"));
  CHECK_THAT(sql_error("SELECT ticket()"), Contains("unknown function"));
}

TEST_CASE("code that runs while a statement is planned cannot call the session") {
  Session session;
  session.add_connector(source_connector("meddles", [&](const Options&) {
    session.execute("RESET");
    return event_at;
  }));
  CHECK_THROWS_WITH(session.execute("CREATE TABLE t (k INT) WITH ('connector' = 'meddles'); SELECT * FROM t"),
                    Contains("while it plans"));
  CHECK_NOTHROW(session.execute("RESET"));
}

TEST_CASE("a null pointer is no string") {
  Session session;
  session.add_function(scalar_function("nothing", []() -> const char* { return nullptr; }));
  CHECK_THROWS_WITH(session.execute("SELECT nothing()"), Contains("is null"));
  session.add_function(scalar_function("latin", [] { return std::string{"Troms\xf8"}; }));
  CHECK_THROWS_WITH(session.execute("SELECT latin()"), Contains("is not UTF-8"));
  session.add_function(scalar_function("never", [] { return std::chrono::sys_days::max(); }));
  CHECK_THROWS_WITH(session.execute("SELECT never()"), Contains("out of range"));
}

TEST_CASE("CREATE FUNCTION names a function that C++ has provided") {
  const std::string create = "CREATE FUNCTION Pieces AS 'com.example.Split' LANGUAGE JAVA USING JAR 'x.jar';";
  CHECK(table(create + "SELECT pieces('a,bc')[2].length, CARDINALITY(default_database.pieces('a'))") ==
        Lines{"2,1"});
  CHECK(table(create + "SHOW USER FUNCTIONS") == Lines{"count_to", "describe_it", "fails", "letters", "parts",
                                                       "pieces", "ticket", "total", "total_length"});
  CHECK(table(create + "SHOW FUNCTIONS ILIKE 'pi%'") == Lines{"PI", "pieces"});
  CHECK_THROWS_WITH(run(create + create), "function `Pieces` already exists");
  CHECK_THROWS_WITH(run(create + "DROP FUNCTION pieces; SELECT pieces('a')"), Contains("unknown function"));
  CHECK_THROWS_WITH(run(create + "CREATE DATABASE other; USE other; SELECT pieces('a')"),
                    Contains("unknown function"));
  CHECK(table("CREATE TEMPORARY FUNCTION upper AS 'describe_it'; SELECT UPPER('a')") == Lines{"A"});
  CHECK(table("CREATE TEMPORARY SYSTEM FUNCTION upper AS 'describe_it'; SELECT UPPER('a')") == Lines{"a"});
  CHECK_THAT(sql_error("CREATE FUNCTION f AS 'com.example.F'"),
             Contains("'com.example.F'") && Contains("--load"));
}

TEST_CASE("a table function gives rows for each row") {
  const std::string lines = "(VALUES (1, 'a,bc'), (2, ''), (3, CAST(NULL AS STRING))) AS t (id, line)";
  CHECK(table("SELECT id, text, length FROM " + lines + ", LATERAL TABLE(parts(line))") ==
        Lines{"1,a,1", "1,bc,2"});
  CHECK(table("SELECT id, word FROM " + lines +
              " LEFT JOIN LATERAL TABLE(parts(line)) AS p (word, n) ON TRUE") ==
        Lines{"1,a", "1,bc", "2,", "3,"});
  CHECK(table("SELECT id, n FROM " + lines + " LEFT JOIN LATERAL TABLE(count_to(id)) AS c (n) ON n > 1") ==
        Lines{"1,", "2,2", "3,2", "3,3"});
  CHECK(table("SELECT COUNT(*), MAX(n) FROM TABLE(count_to(10000)) AS c (n)") == Lines{"10000,10000"});
}

TEST_CASE("a user's aggregate gives what the built-in one does, wherever it stands") {
  const std::string by_window = ") GROUP BY k, window_start, window_end";
  const std::string windows = "SELECT k, window_end, @(v), @(DISTINCT v) FROM ";
  const std::string query = GENERATE_COPY(values<std::string>(
      {"SELECT k, @(v), @(DISTINCT v), @(v) FILTER (WHERE v > 4) FROM events GROUP BY k",
       "SELECT @(v) FROM events WHERE k > 5",
       "SELECT MOD(n, 2), @(n) FROM (SELECT COUNT(*) AS n FROM events GROUP BY v) GROUP BY MOD(n, 2)",
       "SELECT k, @(v) FROM events GROUP BY ROLLUP (k)",
       windows + "TUMBLE(TABLE events, DESCRIPTOR(ts), INTERVAL '9' SECOND" + by_window,
       windows + "HOP(TABLE events, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '8' SECOND" + by_window,
       windows + "CUMULATE(TABLE events, DESCRIPTOR(ts), INTERVAL '2' SECOND, INTERVAL '8' SECOND" +
           by_window,
       "SELECT k, @(v) OVER (PARTITION BY k ORDER BY ts) FROM events",
       "SELECT k, @(v) OVER (PARTITION BY k ORDER BY ts ROWS 3 PRECEDING) FROM events"}));
  const SqlSettings settings =
      GENERATE(values<SqlSettings>({{},
                                    {{"weir.batch.max-rows", "3"}, {"parallelism.default", "2"}},
                                    {{"execution.runtime-mode", "batch"}},
                                    {{"table.exec.mini-batch.size", "7"}}}));
  const auto with = [&](std::string_view function) {
    std::string text;
    for (const char c : query) text += c == '@' ? std::string{function} : std::string{c};
    return run(text, settings).table();
  };
  CAPTURE(query, settings);
  CHECK(with("total") == with("SUM"));
}

TEST_CASE("a user's aggregate sees its values in order, also in sessions and patterns") {
  const std::string sessions =
      " FROM SESSION(TABLE events PARTITION BY k, DESCRIPTOR(ts), INTERVAL '3' SECOND) GROUP BY k, "
      "window_start, window_end";
  CHECK(table("SELECT k, total(v)" + sessions) == table("SELECT k, SUM(v)" + sessions));
  CHECK(run("SELECT letters(s) FROM (VALUES ('a'), ('b')) AS t (s)").changes ==
        Lines{"+I,a", "-U,a", "+U,ab"});
  const auto match = [](const std::string& function) {
    return table("SELECT * FROM events MATCH_RECOGNIZE (PARTITION BY k ORDER BY ts MEASURES " + function +
                 "(A.v) AS s PATTERN (A+ B) DEFINE A AS A.v < 6, B AS B.v >= 6)");
  };
  CHECK(match("total") == match("SUM"));
}

TEST_CASE("an aggregate that lacks a method is refused where it needs it") {
  CHECK_THROWS_WITH(
      run("SELECT letters(s) FROM (SELECT CAST(COUNT(*) AS STRING) AS s FROM events GROUP BY k)"),
      "the aggregate `letters` cannot take values back, but its input makes updates");
  CHECK_THROWS_WITH(run("SELECT letters('a') OVER (ORDER BY ts ROWS 1 PRECEDING) FROM events"),
                    Contains("rows leave its frame"));
  CHECK_THROWS_WITH(run("SELECT letters('a') FROM events GROUP BY SESSION(ts, INTERVAL '1' SECOND)"),
                    Contains("cannot be merged"));
}

TEST_CASE("a format of lines is written and read") {
  const TemporaryFolder folder;
  const auto create = [&](const std::string& more) {
    return "CREATE TABLE t (length BIGINT, text STRING) WITH ('connector' = 'filesystem', 'format' = "
           "'colons', 'path' = '" +
           folder.path() + "'" + more + ");";
  };
  CHECK(table(create("") + "INSERT INTO t VALUES (1, 'a'), (2, 'bc'); SELECT * FROM t") ==
        Lines{"1,a", "2,bc"});
  write_file(folder / "more.txt", "d:4\r\n\nbroken\n");
  CHECK_THROWS_WITH(run(create("") + "SELECT * FROM t"),
                    Contains("more.txt") && Contains("3") && Contains("format 'colons': no colon"));
  const SqlResult tolerant = run(create(", 'colons.ignore-parse-errors' = 'true'") + "SELECT text FROM t");
  CHECK(tolerant.table() == Lines{"a", "bc", "d"});
  CHECK(tolerant.was_told("dropped 1 unreadable row"));
  CHECK_THROWS_WITH(run(create("") + "INSERT INTO t VALUES (3, 'a' || CHR(10) || 'b')"),
                    Contains("format 'colons' printed a line break"));
}

TEST_CASE("a format cannot wait for the job that it decodes for") {
  const TemporaryFolder folder;
  write_file(folder / "lines.txt", "a\n");
  std::promise<std::shared_ptr<JobControl>> control;
  Session session;
  session.add_format(line_format(
      "waits", [own = control.get_future().share()](std::string_view) { return own.get()->wait().stopped; }));
  const Job job = session.start(
      "CREATE TABLE t (b BOOLEAN) WITH ('connector' = 'filesystem', 'format' = 'waits', 'path' = '" +
      folder.path() + "'); SELECT * FROM t");
  control.set_value(job.control());
  CHECK_THROWS_WITH(job.wait(), Contains("its own callback"));
}

TEST_CASE("sources and sinks take options") {
  struct Limit {
    int64_t rows = 0;
    void declare(OptionTable& table) { table.add("rows", rows).required(); }
  };
  Lines written;
  Session session;
  session.add_connector(source_connector("numbers", [](const Options& given) {
    return [limit = read_options<Limit>(given)](int64_t n) {
      return n < limit.rows ? std::optional{n} : std::nullopt;
    };
  }));
  session.add_connector(sink_connector("lines", [&](const Change<int64_t>& change) {
    if (change.row > 2) throw std::runtime_error{"full"};
    written.push_back(std::string{symbol_of(change.kind)} + std::to_string(change.row));
  }));
  session.execute(R"(CREATE TABLE numbers (n BIGINT) WITH ('connector' = 'numbers', 'rows' = '2');
                     CREATE TABLE counts (n BIGINT) WITH ('connector' = 'lines');
                     INSERT INTO counts SELECT COUNT(*) FROM numbers)");
  CHECK(written == Lines{"+I1", "-U1", "+U2"});
  CHECK_THROWS_WITH(session.execute("INSERT INTO counts VALUES (3)"), "connector 'lines': full");
  CHECK_THROWS_WITH(session.execute("SELECT * FROM numbers /*+ OPTIONS('row' = '1') */"), Contains("'row'"));
  CHECK_THROWS_WITH(session.execute("INSERT INTO counts /*+ OPTIONS('rows' = '1') */ VALUES (1)"),
                    Contains("'rows'"));
}

}  // namespace
}  // namespace weir::test
