#include <algorithm>
#include <utility>

#include "core/errors.hpp"
#include "sql/catalog/column_index.hpp"
#include "sql/catalog/tables.hpp"

namespace weir::catalog {
namespace {

namespace alter = syntax::alter;

using syntax::Identifier;

auto position_of(Table& table, const Identifier& column) {
  return table.columns.begin() + static_cast<std::ptrdiff_t>(column_index(table, column));
}

/// Puts a column where FIRST or AFTER says, or else last.
void insert(Table& table, const alter::PlacedColumn& placed) {
  const auto position = placed.first   ? table.columns.begin()
                        : placed.after ? position_of(table, *placed.after) + 1
                                       : table.columns.end();
  table.columns.insert(position, placed.column);
}

template <class Part>
void add(std::optional<Part>& part, const std::optional<Part>& added, std::string_view what) {
  if (!added) return;
  if (part) throw input_error("the table already has {}", what).hint("use MODIFY");
  part = added;
}

template <class Part>
void modify(std::optional<Part>& part, const std::optional<Part>& replacement, std::string_view what) {
  if (!replacement) return;
  if (!part) throw input_error("the table does not have {}", what).hint("use ADD");
  part = replacement;
}

template <class Part>
void drop(std::optional<Part>& part, std::string_view what) {
  if (!part) throw input_error("the table does not have {}", what);
  part.reset();
}

void refuse_if_among(std::span<const Identifier> names, const Identifier& column, std::string_view place) {
  if (std::ranges::count(names, column.text, &Identifier::text) == 0) return;
  throw input_error("`{}` is in the table's {}", column.text, place).at(column.span);
}

void apply(Table& table, const alter::Add& change) {
  for (const alter::PlacedColumn& placed : change.columns) insert(table, placed);
  add(table.primary_key, change.primary_key, "a primary key");
  add(table.watermark, change.watermark, "a watermark");
  add(table.distribution, change.distribution, "a distribution");
}

void apply(Table& table, const alter::Modify& change) {
  std::vector<Identifier> names;
  names.reserve(change.columns.size());
  for (const alter::PlacedColumn& placed : change.columns) names.push_back(placed.column.name);
  auto replacement = change.columns.begin();
  for (const size_t index : column_indexes(table, names)) {
    const auto comment = std::exchange(table.columns[index], (replacement++)->column).comment;
    if (!table.columns[index].comment) table.columns[index].comment = comment;
  }
  for (alter::PlacedColumn placed : change.columns) {
    if (!placed.first && !placed.after) continue;
    const auto old = position_of(table, placed.column.name);
    placed.column = std::move(*old);
    table.columns.erase(old);
    insert(table, placed);
  }
  modify(table.primary_key, change.primary_key, "a primary key");
  modify(table.watermark, change.watermark, "a watermark");
  modify(table.distribution, change.distribution, "a distribution");
}

void apply(Table& table, const alter::DropColumns& change) {
  for (const Identifier& column : change.columns) {
    refuse_if_among(table.partition_keys, column, "partition key");
    if (table.primary_key) refuse_if_among(table.primary_key->columns, column, "primary key");
    if (table.distribution) refuse_if_among(table.distribution->columns, column, "bucket key");
    if (table.watermark) refuse_if_among({&table.watermark->column, 1}, column, "watermark");
  }
  require_distinct(change.columns, "this list");
  column_indexes(table, change.columns);
  remove_columns(table, NameIndex{change.columns, &Identifier::text});
}

void apply(Table& table, const alter::DropPrimaryKey& change) {
  if (change.constraint && table.primary_key &&
      table.primary_key->constraint->text != change.constraint->text) {
    throw input_error("the table has no constraint `{}`", change.constraint->text)
        .at(change.constraint->span)
        .hint(fmt::format("its primary key is named `{}`", table.primary_key->constraint->text));
  }
  drop(table.primary_key, "a primary key");
}

void apply(Table& table, const alter::DropWatermark& /*change*/) { drop(table.watermark, "a watermark"); }

void apply(Table& table, const alter::DropDistribution& /*change*/) {
  drop(table.distribution, "a distribution");
}

void apply(Table& table, const alter::RenameColumn& change) {
  refuse_if_among(table.partition_keys, change.from, "partition key");
  if (table.distribution) refuse_if_among(table.distribution->columns, change.from, "bucket key");
  if (table.watermark) refuse_if_among({&table.watermark->column, 1}, change.from, "watermark");
  position_of(table, change.from)->name = change.to;
  if (!table.primary_key) return;
  for (Identifier& key : table.primary_key->columns) {
    if (key.text == change.from.text) key = change.to;
  }
}

void apply(Table& table, const alter::SetOptions& change) { set_options(table.options, change.options); }

void apply(Table& table, const alter::ResetOptions& change) {
  for (const Identifier& key : change.keys) {
    if (key.text == "connector") throw Error{"'connector' cannot be reset"}.at(key.span);
    std::erase_if(table.options, [&](const syntax::Option& option) { return option.key == key.text; });
  }
}

}  // namespace

Table altered(Table table, const alter::TableChange& change) {
  std::visit([&](const auto& one) { catalog::apply(table, one); }, change);
  return checked(std::move(table));
}

}  // namespace weir::catalog
