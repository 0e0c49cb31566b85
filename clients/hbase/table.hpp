#pragma once

#include <string>
#include <vector>

#include "clients/hbase/locator.hpp"
#include "clients/hbase/requests.hpp"
#include "weir/connector.hpp"

namespace weir::hbase {

/// What a table needs for both reading and writing.
struct TableOptions {
  std::string table_name;
  Cluster cluster;
  int zookeeper_port = 2181;
  std::string null_literal = "null";
  bool simple_authentication = true;
  Options other_properties;

  void declare(OptionTable& table);
};

/// A table as Flink lays it out: one column is the row key, and each other is a ROW that stands for a
/// column family, with a field for each qualifier.
class Table {
public:
  /// A field of a ROW, and so a cell.
  struct Qualifier {
    int column;
    size_t field;
    std::string family;
    std::string name;
    Type type;
  };

  /// Throws if the columns are not laid out so.
  Table(const TableSpec& spec, const TableOptions& options);

  Locator locate() const { return Locator{cluster_, name_}; }

  const Schema& columns() const { return columns_; }
  int key() const { return key_; }
  const Field& key_column() const { return columns_[key_]; }
  /// In the order in which a server gives their cells.
  const std::vector<Qualifier>& qualifiers() const { return qualifiers_; }
  /// Those that `use` touches, each with all its qualifiers: as in Flink, any of them makes a row exist.
  std::vector<Family> families(const FieldUse& use = {}) const;
  /// What a cell holds for NULL.
  std::string_view null_bytes(const Type& type) const {
    return type.is_text() ? null_literal_ : std::string_view{};
  }

private:
  void add_family(int column);

  Cluster cluster_;
  std::string name_;
  std::string null_literal_;
  Schema columns_;
  int key_;
  std::vector<Qualifier> qualifiers_;
};

/// Finds the cell of each qualifier of a row. They must be asked for in the order of `Table::qualifiers`.
class CellFinder {
public:
  explicit CellFinder(std::string_view row) : rest_{row} { advance(); }

  std::optional<std::string_view> value_of(const Table::Qualifier& qualifier);

private:
  void advance() { cell_ = rest_.empty() ? std::nullopt : std::optional{take_cell(rest_)}; }

  std::string_view rest_;
  std::optional<Cell> cell_;
};

}  // namespace weir::hbase
