#include "formats/changelog/metadata.hpp"

#include "core/number_text.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

RowIndex find_entry(const Column& maps, RowIndex row, std::string_view key) {
  const ListRef entries = maps.is_null(row) ? ListRef{} : maps.at<ListRef>(row);
  for (RowIndex entry = entries.first; entry < entries.end(); ++entry) {
    if (maps.child(0).at<StringRef>(entry).view() == key) return entry;
  }
  return no_row;
}

Column timestamps_of(const Column& numbers, RowIndex size, const Envelope::Metadata& metadata) {
  ColumnBuilder times{metadata.type, size};
  for (RowIndex row = 0; row < size; ++row) {
    const auto number =
        numbers.is_null(row) ? std::nullopt : parse_integer(numbers.at<StringRef>(row).view());
    if (Millis millis = 0; number && !__builtin_mul_overflow(*number, metadata.unit, &millis)) {
      times.set<Timestamp>(row, {millis, 0});
    } else {
      times.set_null(row);
    }
  }
  return std::move(times).finish();
}

}  // namespace

Type field_type_of(const Envelope::Metadata& metadata) {
  if (!metadata.entry.empty()) return Type::map(Type::string(), Type::string());
  return metadata.type.is_timestamp() ? Type::string() : metadata.type;
}

Column metadata_column(const Envelope::Metadata& metadata, const Column& field,
                       std::span<const RowIndex> records) {
  std::vector<RowIndex> rows{records.begin(), records.end()};
  if (!metadata.entry.empty()) {
    for (RowIndex& row : rows) row = find_entry(field, row, metadata.entry);
  }
  Column values = (metadata.entry.empty() ? field : field.child(1)).gather(rows);
  if (!metadata.type.is_timestamp()) return values;
  return timestamps_of(values, static_cast<RowIndex>(rows.size()), metadata);
}

}  // namespace weir
