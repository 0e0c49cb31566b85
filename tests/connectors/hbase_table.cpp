#include "tests/connectors/hbase_table.hpp"

#include <cstdio>
#include <fstream>
#include <random>
#include <stdexcept>

#include <fmt/core.h>
#include <sys/stat.h>

#include "clients/handle.hpp"
#include "tests/support/files.hpp"
#include "tests/support/server_control.hpp"

namespace weir::test {
namespace {

/// It takes seconds to start, so the tests share one.
class Shell {
public:
  Shell() {
    const std::string pipe = folder_ / "answers";
    mkfifo(pipe.c_str(), S_IRUSR | S_IWUSR);
    const std::string command = fmt::format("'{}' > '{}'", project_path("tests/servers/hbase_shell"), pipe);
    commands_.reset(popen(command.c_str(), "we"));  // NOLINT(bugprone-command-processor)
    if (commands_ == nullptr) throw std::runtime_error{"cannot start HBase's shell"};
    answers_.open(pipe);
  }

  Lines ask(const std::string& command) {
    fmt::print(commands_.get(), "{}\n", command);
    std::fflush(commands_.get());
    Lines lines;
    for (std::string line; std::getline(answers_, line); lines.push_back(line)) {
      if (line.empty()) return lines;
    }
    throw std::runtime_error{"HBase's shell has failed at: " + command};
  }

private:
  TemporaryFolder folder_;
  Handle<std::FILE, pclose> commands_;
  std::ifstream answers_;
};

}  // namespace

HBaseTable::HBaseTable(const std::string& layout, const std::string& name_prefix)
    : name_{name_prefix + std::to_string(std::random_device{}())} {
  run("create", layout);
}

std::string HBaseTable::ddl(const std::string& columns, const std::string& more_options) const {
  return fmt::format("CREATE TABLE t ({}) WITH ({}{});", columns, options(), more_options);
}

std::string HBaseTable::options() const {
  return fmt::format("'connector' = 'hbase-2.2', 'table-name' = '{}', 'zookeeper.quorum' = '{}'", name_,
                     server_address("hbase"));
}

TableSpec HBaseTable::spec() const {
  return {.name = "t",
          .columns = {{"k", Type::string()}, {"f", Type::row({{"v", Type::string()}})}},
          .options = {{"table-name", name_}, {"zookeeper.quorum", server_address("hbase")}}};
}

Lines HBaseTable::run(const std::string& command, const std::string& arguments) const {
  static Shell shell;
  return shell.ask(fmt::format("{} {} {}", command, name_, arguments));
}

}  // namespace weir::test
