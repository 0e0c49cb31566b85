#include "operators/aggregate/group_rows.hpp"

namespace weir {

std::vector<Type> types_at(std::span<const Type> types, std::span<const int> columns) {
  std::vector<Type> picked;
  picked.reserve(columns.size());
  for (const int column : columns) picked.push_back(types[column]);
  return picked;
}

std::vector<Type> group_row_types(std::vector<Type> keys, std::span<const AggregateCall> calls) {
  for (const AggregateCall& call : calls) keys.push_back(call.type);
  return keys;
}

std::vector<Column> key_columns(std::span<const Type> types, std::span<const Entry> entries) {
  PackedRows keys;
  for (const Entry entry : entries) {
    keys.append(entry.key().bytes);
    keys.end_row();
  }
  return unpack_rows(types, keys);
}

}  // namespace weir
