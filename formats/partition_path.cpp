#include "formats/partition_path.hpp"

#include <map>

#include "core/errors.hpp"
#include "core/hex.hpp"
#include "formats/text/conversion.hpp"
#include "formats/text/value_writer.hpp"

namespace weir {
namespace {

std::string escaped(std::string_view text) {
  constexpr std::string_view special = "\"#%'*/:=?\\{[]^\x7F";
  std::string result;
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ' || special.find(c) != std::string_view::npos) {
      result.append("%").append(hex::upper(c));
    } else {
      result += c;
    }
  }
  return result;
}

std::string unescaped(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto code = text.front() == '%' ? hex::parse(text.substr(1), 2) : std::nullopt;
    result += code ? static_cast<char>(*code) : text.front();
    text.remove_prefix(code ? 3 : 1);
  }
  return result;
}

}  // namespace

PartitionPaths::PartitionPaths(Schema columns, std::string null_name)
    : columns_{std::move(columns)}, null_name_{std::move(null_name)} {
  for (const auto& [name, type] : columns_) {
    if (type.is_nested() || type.is(TypeKind::opaque)) {
      throw input_error("cannot partition by `{}`, whose type is {}", name, type.to_string());
    }
  }
}

std::string PartitionPaths::folders_of(std::span<const Column> values, RowIndex row) const {
  std::string folders;
  for (size_t i = 0; i < values.size(); ++i) {
    std::string text;
    if (!values[i].is_null(row)) {
      append_value(text, values[i], row, {.time_separator = 'T', .plain_decimals = true});
    }
    folders += fmt::format("{}={}/", escaped(columns_[i].name), escaped(text.empty() ? null_name_ : text));
  }
  return folders;
}

std::vector<Column> PartitionPaths::values_of(std::string_view path) const {
  std::map<std::string, std::string> texts;
  for (size_t slash = 0; (slash = path.find('/')) != std::string_view::npos; path.remove_prefix(slash + 1)) {
    const size_t equals = path.find('=');
    if (equals > slash) continue;
    texts[unescaped(path.substr(0, equals))] = unescaped(path.substr(equals + 1, slash - equals - 1));
  }
  std::vector<Column> values;
  for (const Field& column : columns_) {
    const auto text = texts.find(column.name);
    if (text == texts.end()) {
      throw input_error("the table is partitioned, but the file is in no folder named `{}=...`", column.name);
    }
    values.push_back(value_of(column, text->second));
  }
  return values;
}

std::optional<Column> PartitionPaths::value_in(std::string_view folder_name, size_t column) const {
  const size_t equals = folder_name.find('=');
  if (equals == std::string_view::npos || unescaped(folder_name.substr(0, equals)) != columns_[column].name)
    return std::nullopt;
  try {
    return value_of(columns_[column], unescaped(folder_name.substr(equals + 1)));
  } catch (const Error&) {
    return std::nullopt;
  }
}

Column PartitionPaths::value_of(const Field& column, std::string_view text) const {
  if (text == null_name_) return Column::null(column.type);
  if (text == "__HIVE_DEFAULT_PARTITION__" && !column.type.is_text()) {
    throw input_error("column `{}`: the partition has Hive's name for NULL", column.name)
        .hint(fmt::format("set 'partition.default-name' = '{}'", text));
  }
  CellTable cells{{column}, {}};
  cells.root().children().front().add(0, cells.own(text));
  cells.end_row(0);
  const DecodeInput input{.buffer = cells.owned_text().front(),
                          .place_of = [](size_t) { return "partition"; }};
  return convert(cells, {}, input).front().constant_of(0);
}

}  // namespace weir
