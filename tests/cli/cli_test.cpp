#include <csignal>
#include <filesystem>
#include <thread>

#include <catch2/catch.hpp>

#include "tests/cli/weir_process.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

const std::string ticks =
    "CREATE TABLE ticks (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '100', 'fields.n.min' = "
    "'7',"
    " 'fields.n.max' = '7');";

WeirProcess::Ending run_csv(const std::string& sql) {
  return WeirProcess{{"run", "--output", "csv", "-"}, sql}.wait();
}

std::string file_table(const std::string& name, const std::string& path) {
  return "CREATE TABLE " + name + " (n INT) WITH ('connector' = 'filesystem', 'format' = 'csv', 'path' = '" +
         path + "');";
}

TEST_CASE("results go to standard output, and all else to standard error") {
  const auto [status, output, errors] =
      run_csv("SET 'state.backend' = 'x'; SELECT 1 AS a; SELECT nothing; SELECT 2");
  CHECK(status == 1);
  CHECK(output == "op,a\n+I,1\n");
  CHECK_THAT(errors, Contains("note: the setting 'state.backend'") && Contains("<stdin>:1:50"));
}

TEST_CASE("a job that fails gives status 1") {
  const TemporaryFolder folder;
  write_file(folder / "n.csv", "1\ntwo\n");
  const auto ending = run_csv(file_table("t", folder / "n.csv") + "SELECT * FROM t");
  CHECK(ending.status == 1);
  CHECK_THAT(ending.errors, Contains("two"));
}

TEST_CASE("a wrong call gives status 2") {
  const auto arguments =
      GENERATE(values<std::vector<std::string>>({{"-f", "no-such-file.sql"},
                                                 {"--catalog", "/dev/null"},
                                                 {"walk"},
                                                 {"run"},
                                                 {"run", "-", "-"},
                                                 {"run", "no-such-file.sql"},
                                                 {"run", "--output", "xml", "-"},
                                                 {"run", "-D", "novalue", "-"},
                                                 {"check", "-D", "parallelism.default=many", "-"}}));
  const auto [status, output, errors] = WeirProcess{arguments}.wait();
  CHECK(status == 2);
  CHECK(output.empty());
  CHECK_FALSE(errors.empty());
}

TEST_CASE("--help and --version succeed") {
  const auto help = WeirProcess{{"--help"}}.wait();
  CHECK(help.status == 0);
  CHECK_THAT(help.output, Contains("run") && Contains("check"));
  CHECK_THAT(WeirProcess{{"--version"}}.wait().output, Catch::StartsWith("weir "));
}

TEST_CASE("each command's help has examples") {
  const std::string command = GENERATE("shell", "run", "check", "completion");
  CHECK_THAT(WeirProcess({command, "--help"}).wait().output, Contains("Examples:\n  # "));
}

TEST_CASE("a result that ends is printed as its final table, unless the mode says otherwise") {
  const std::string count = "SELECT COUNT(*) AS n FROM (VALUES 1, 2)";
  CHECK(WeirProcess({"run", "-"}, count).wait().output == "+---+\n| n |\n+---+\n| 2 |\n+---+\n1 row\n");
  CHECK_THAT(WeirProcess({"run", "-Dsql-client.execution.result-mode=TABLEAU", "-"}, count).wait().output,
             Contains("| -U | 1 |"));
}

TEST_CASE("an endless result is printed as changes, if it cannot be redrawn") {
  WeirProcess weir{{"run", "-"}, ticks + "SELECT COUNT(*) AS n FROM ticks"};
  weir.read_line();
  CHECK_THAT(weir.read_line(), Contains("| op |"));
}

TEST_CASE("piped statements go on after an error, until EXIT") {
  const auto [status, output, errors] =
      WeirProcess{
          {}, "SET pipeline.name = a://b;\nSELECT 1 +\n nothing;\nhelp\nSELECT 'a;b'; exit;\nSELECT 'later'"}
          .wait();
  CHECK(status == 1);
  CHECK_THAT(errors, Contains("<stdin>:3:2"));
  CHECK_THAT(output, Contains("STOP JOB") && Contains("| a;b ") && !Contains("later"));
}

TEST_CASE("the last piped statement needs no semicolon, and jobs are waited for") {
  WeirProcess weir{
      {}, ticks + "CREATE TABLE shown (n INT) WITH ('connector' = 'print'); INSERT INTO shown TABLE ticks"};
  for (int i = 0; i < 20; ++i) REQUIRE(weir.read_line() == "+I[7]\n");
  weir.signal(SIGINT);
  CHECK(weir.wait().status == 0);
}

TEST_CASE("-i prepares the session, and -f runs to the first error") {
  const TemporaryFolder folder;
  write_file(folder / "init.sql", "CREATE VIEW v AS SELECT 'seen'");
  write_file(folder / "script.sql", "TABLE v; SELECT nothing; SELECT 'later'");
  const auto ending = WeirProcess{{"-i", folder / "init.sql", "-f", folder / "script.sql"}}.wait();
  CHECK(ending.status == 1);
  CHECK_THAT(ending.output, Contains("seen") && !Contains("later"));

  const auto refusal = WeirProcess{{"-i", folder / "script.sql"}, "SELECT 'later'"}.wait();
  CHECK(refusal.status == 1);
  CHECK(refusal.output.empty());
  CHECK_THAT(refusal.errors, Contains("cannot run a query"));
}

TEST_CASE("weir check reads a catalog, and does not change it") {
  const TemporaryFolder folder;
  const auto status_of = [&](const std::string& command, const std::string& sql) {
    return WeirProcess{{command, "--catalog", folder.path(), "-"}, sql}.wait().status;
  };
  REQUIRE(status_of("run", "CREATE VIEW v AS SELECT 1") == 0);
  CHECK(status_of("check", "TABLE v; DROP VIEW v") == 0);
  CHECK(status_of("run", "TABLE v") == 0);
}

TEST_CASE("-D gives settings") {
  WeirProcess weir{
      {"run", "-D", "execution.runtime-mode=batch", "-Dweir.batch.max-rows=1", "--output", "csv", "-"},
      "SELECT COUNT(*) AS n FROM (VALUES 1, 2, 3)"};
  CHECK(weir.wait().output == "op,n\n+I,3\n");
}

TEST_CASE("dropped rows are reported") {
  const auto ending = run_csv(
      "SET 'table.exec.sink.not-null-enforcer' = 'drop';"
      "CREATE TABLE t (n INT NOT NULL) WITH ('connector' = 'blackhole');"
      "INSERT INTO t SELECT NULLIF(n, 1) FROM (VALUES 1, 2, 1) AS v (n)");
  CHECK(ending.status == 0);
  CHECK_THAT(ending.errors, Contains("dropped 2 rows with NULL"));
}

TEST_CASE("a stop signal flushes the sinks") {
  const TemporaryFolder folder;
  const std::string kept = file_table("kept", folder / "kept");
  WeirProcess weir{
      {"run", "--output", "csv", "-"},
      ticks + kept +
          "CREATE TABLE shown (n INT) WITH ('connector' = 'print');"
          "EXECUTE STATEMENT SET BEGIN INSERT INTO kept TABLE ticks; INSERT INTO shown TABLE ticks; END"};
  REQUIRE(weir.read_line() == "+I[7]\n");
  weir.signal(GENERATE(SIGINT, SIGTERM));
  const auto ending = weir.wait();
  CHECK(ending.status == 0);
  const auto printed_rows = 1 + std::ranges::count(ending.output, '\n');
  CHECK(std::ranges::count(run_csv(kept + "SELECT * FROM kept").output, '7') == printed_rows);
}

TEST_CASE("a stopped query is the last statement to run") {
  WeirProcess weir{{"run", "--output", "csv", "-"}, ticks + "SELECT * FROM ticks; SELECT 'later'"};
  REQUIRE(weir.read_line() == "op,n\n");
  REQUIRE(weir.read_line() == "+I,7\n");
  weir.signal(SIGINT);
  const auto ending = weir.wait();
  CHECK(ending.status == 0);
  CHECK_THAT(ending.output, !Contains("later"));
}

TEST_CASE("a second signal ends a run that cannot flush") {
  WeirProcess weir{{"run", "--output", "csv", "-"},
                   "SELECT REPEAT('x' || CHR(10), 500000) AS more_than_a_pipe_holds"};
  weir.read_line();
  REQUIRE(weir.read_line() == "+I,\"x\n");
  weir.signal(SIGINT);
  weir.signal(SIGTERM);
  CHECK(weir.wait_for_status() == 128 + SIGTERM);
}

TEST_CASE("a signal that arrives twice at once is one request") {
  WeirProcess weir{{"run", "--output", "csv", "-"},
                   "SELECT REPEAT('x' || CHR(10), 500000) AS more_than_a_pipe_holds"};
  weir.read_line();
  REQUIRE(weir.read_line() == "+I,\"x\n");
  // The pause keeps the kernel from merging the two.
  weir.signal(SIGTERM);
  std::this_thread::sleep_for(std::chrono::milliseconds{20});
  weir.signal(SIGTERM);
  CHECK(weir.wait().status == 0);
}

TEST_CASE("a closed pipe ends the run quietly") {
  const auto arguments = GENERATE(values<std::vector<std::string>>({{"run", "-"}, {}}));
  const std::string endless = GENERATE(
      "SELECT * FROM ticks;",
      "CREATE TABLE shown (n INT) WITH ('connector' = 'print'); INSERT INTO shown SELECT * FROM ticks;");
  WeirProcess weir{arguments, ticks + endless};
  weir.read_line();
  weir.close_output();
  const auto ending = weir.wait();
  CHECK(ending.status == 0);
  CHECK_THAT(ending.errors, !Contains("error") && !Contains("note"));
  if (!arguments.empty()) CHECK(ending.errors.empty());
}

TEST_CASE("weir check lists the problems of every script, and touches nothing") {
  const TemporaryFolder folder;
  write_file(folder / "good.sql", file_table("absent", folder / "absent") +
                                      file_table("target", folder / "target") +
                                      "INSERT INTO target SELECT * FROM absent");
  write_file(folder / "bad.sql", "SELEC 1;\nSELECT * FROM absent;\n");
  CHECK(WeirProcess{{"check", folder / "good.sql"}}.wait().status == 0);
  CHECK_FALSE(std::filesystem::exists(folder / "target"));

  const auto [status, output, errors] =
      WeirProcess{{"check", folder / "good.sql", folder / "bad.sql"}}.wait();
  CHECK(status == 1);
  CHECK(output.empty());
  CHECK_THAT(errors,
             Contains("bad.sql:1:1") && Contains("bad.sql:2:15") && Contains("2 problems in 2 scripts"));
}

}  // namespace
}  // namespace weir::test
