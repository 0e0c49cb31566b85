#pragma once

#include <memory>
#include <string>

#include "clients/jvm/machine.hpp"
#include "tests/support/sql.hpp"

namespace weir::test {

/// Runs scripts whose `jdbc` or `kudu` tables use the jars of a test server. Java takes seconds to start, so
/// the scripts of all tests share one JVM.
class JavaTables {
public:
  explicit JavaTables(jvm::Program program);

  const std::shared_ptr<jvm::Machine>& machine() const { return machine_; }
  /// The settings that name the jars.
  Options settings() const { return {{"pipeline.jars", jars_}}; }

  /// As `run_sql` and `sql_error`.
  SqlResult run(std::string script, SqlSettings settings = {}) const;
  std::string error(std::string script) const;

private:
  std::shared_ptr<jvm::Machine> machine_;
  Connector connector_;
  std::string jars_;
};

}  // namespace weir::test
