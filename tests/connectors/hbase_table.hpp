#pragma once

#include <string>

#include "tests/support/sql.hpp"
#include "weir/connector.hpp"

namespace weir::test {

/// A new table on the server of tests/servers/run, seen through HBase's own client. The commands and the
/// spelling of cells are those of tests/servers/hbase/Shell.java.
class HBaseTable {
public:
  /// `layout` is what `create` takes after the name.
  explicit HBaseTable(const std::string& layout, const std::string& name_prefix = "t");

  const std::string& name() const { return name_; }
  /// `CREATE TABLE t`, for this table.
  std::string ddl(const std::string& columns, const std::string& more_options = "") const;
  std::string options() const;
  /// Of `k STRING, f ROW<v STRING>`.
  TableSpec spec() const;

  Lines run(const std::string& command, const std::string& arguments = "") const;
  Lines cells() const { return run("cells"); }

private:
  std::string name_;
};

}  // namespace weir::test
