#include "clients/hbase/table.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "clients/hbase/values.hpp"
#include "core/ascii.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/take.hpp"

namespace weir::hbase {
namespace {

std::vector<HostPort> parse_quorum(std::string_view text, int default_port) {
  std::vector<HostPort> servers;
  do {
    const std::string_view item = text.substr(0, text.find(','));
    const std::string_view name = ascii::trim(item);
    const bool has_port = name.find(':') != std::string_view::npos && !name.ends_with(']');
    const auto server =
        HostPort::parse(has_port ? std::string{name} : fmt::format("{}:{}", name, default_port));
    if (!server || server->host.empty())
      throw input_error("expected `host` or `host:port`, or several with commas between");
    servers.push_back(*server);
    text.remove_prefix(item.size());
  } while (take_prefix(text, ","));
  return servers;
}

/// As `hbase:meta` spells it. Other characters would name the rows of other tables there.
std::string parse_table_name(std::string_view text) {
  take_prefix(text, "default:");
  const auto is_legal = [](char c) {
    return ascii::is_letter(c) || ascii::is_digit(c) ||
           std::string_view{"_-.:"}.find(c) != std::string_view::npos ||
           static_cast<unsigned char>(c) >= 0x80;
  };
  if (text.empty() || !std::ranges::all_of(text, is_legal))
    throw input_error("expected `name` or `namespace:name`, of letters, digits, `_`, `-` and `.`");
  return std::string{text};
}

void check_type(const std::string& name, const Type& type) {
  if (is_storable(type)) return;
  throw input_error("HBase has no encoding for the column `{}`, which is {}", name, type.to_string())
      .hint(type.is_datetime() ? "it holds milliseconds: declare a precision of at most 3"
                               : "cast it to STRING or BYTES");
}

int find_key(const TableSpec& spec) {
  std::vector<int> keys;
  for (size_t column = 0; column < spec.columns.size(); ++column) {
    if (!spec.columns[column].type.is(TypeKind::row)) keys.push_back(static_cast<int>(column));
  }
  if (keys.size() != 1) {
    throw input_error("an HBase table needs one column that is no ROW, as its row key, and this has {}",
                      keys.size())
        .hint("put the other columns into a ROW for each column family: `info ROW<name STRING, age INT>`");
  }
  const Field& key = spec.columns[keys.front()];
  if (!spec.primary_key.empty() && spec.primary_key != keys)
    throw input_error("the primary key of an HBase table can only be its row key, `{}`", key.name);
  check_type(key.name, key.type);
  return keys.front();
}

std::tuple<std::string_view, std::string_view> coordinates(const Table::Qualifier& qualifier) {
  return {qualifier.family, qualifier.name};
}

}  // namespace

// Options are read in this order, so the quorum finds its port.
void TableOptions::declare(OptionTable& table) {
  table.add_custom("table-name", "", [this](std::string_view text) { table_name = parse_table_name(text); })
      .required()
      .doc("`name` or `namespace:name`. The table must exist.");
  table.add("properties.hbase.zookeeper.property.clientPort", zookeeper_port)
      .at_least(1)
      .at_most(UINT16_MAX)
      .doc("The port of a ZooKeeper that names none.");
  table
      .add_custom("zookeeper.quorum", "",
                  [this](std::string_view text) { cluster.zookeepers = parse_quorum(text, zookeeper_port); })
      .alias("properties.hbase.zookeeper.quorum")
      .required()
      .doc("The ZooKeepers, as `host:port` with commas between.");
  table.add("zookeeper.znode.parent", cluster.parent_node)
      .alias("properties.zookeeper.znode.parent")
      .doc("Where HBase is in ZooKeeper.");
  table.add("null-string-literal", null_literal).doc("What stands for a NULL string.");
  table.add("properties.hbase.rpc.timeout", cluster.timeout)
      .at_least(1)
      .at_most(millis_per_day)
      .doc("How long to wait for a server.");
  table.add("properties.hbase.security.authentication", simple_authentication, {{"simple", true}})
      .doc("Kerberos is refused.");
  table.add_group("properties.", other_properties).doc("The others tune Java's client, and have no effect.");
}

Table::Table(const TableSpec& spec, const TableOptions& options)
    : cluster_{options.cluster},
      name_{options.table_name},
      null_literal_{options.null_literal},
      columns_{spec.columns},
      key_{find_key(spec)} {
  for (int column = 0; std::cmp_less(column, columns_.size()); ++column) {
    if (column != key_) add_family(column);
  }
  std::ranges::sort(qualifiers_, {}, coordinates);
}

void Table::add_family(int column) {
  const auto& [family, type] = columns_[column];
  if (family.size() > max_family_size)
    throw input_error("`{}` is too long for a column family, whose name has up to {} bytes", family,
                      max_family_size);
  for (size_t field = 0; field < type.fields().size(); ++field) {
    const Field& qualifier = type.fields()[field];
    check_type(family + '.' + qualifier.name, qualifier.type);
    qualifiers_.push_back({column, field, family, qualifier.name, qualifier.type});
  }
}

std::vector<Family> Table::families(const FieldUse& use) const {
  std::vector<Family> families;
  for (const Qualifier& qualifier : qualifiers_) {
    if (!use.field(qualifier.column).used) continue;
    if (families.empty() || families.back().name != qualifier.family) families.push_back({qualifier.family});
    families.back().qualifiers.push_back(qualifier.name);
  }
  return families;
}

std::optional<std::string_view> CellFinder::value_of(const Table::Qualifier& qualifier) {
  for (; cell_; advance()) {
    const auto order = std::tuple{cell_->family, cell_->qualifier} <=> coordinates(qualifier);
    if (std::is_eq(order)) return cell_->value;
    if (std::is_gt(order)) break;
  }
  return std::nullopt;
}

}  // namespace weir::hbase
