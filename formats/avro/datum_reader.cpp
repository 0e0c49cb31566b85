#include "formats/avro/datum_reader.hpp"

#include "core/big_endian.hpp"
#include "core/bytes.hpp"
#include "core/calendar.hpp"
#include "core/calendar_range.hpp"
#include "core/decimal.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/utf8.hpp"
#include "formats/dead_records.hpp"

namespace weir::avro {
namespace {

Error out_of_range(const Binding& binding, const Type& type) {
  return input_error("column `{}`: the value is out of range for {}", binding.path, type.to_string());
}

int64_t integer_of(const Binding& binding, Input& in, const Type& type) {
  const int64_t value = in.number();
  const bool fits =
      type.is(TypeKind::date) ? value >= -max_days && value <= max_days : fits_integer(value, type.kind());
  if (!fits) throw out_of_range(binding, type);
  return value;
}

double real_of(Kind kind, Input& in, const Type& type) {
  if (kind == Kind::float64) return load<double>(in.take(sizeof(double)).data());
  if (kind == Kind::float32) return load<float>(in.take(sizeof(float)).data());
  const int64_t whole = in.number();
  return type.is(TypeKind::float32) ? static_cast<float>(whole) : static_cast<double>(whole);
}

Millis time_of(const Binding& binding, Input& in, const Type& type) {
  const Millis millis = floor_div(in.number(), binding.node->ticks_per_milli);
  if (millis < 0 || millis >= millis_per_day) throw out_of_range(binding, type);
  return millis;
}

Timestamp timestamp_of(const Binding& binding, Input& in, const Type& type) {
  const int64_t ticks = in.number();
  const int64_t per_milli = binding.node->ticks_per_milli;
  const Millis millis = floor_div(ticks, per_milli);
  if (millis < -max_millis || millis > max_millis) throw out_of_range(binding, type);
  return truncate({millis, floor_mod(ticks, per_milli) * (nanos_per_milli / per_milli)}, type.precision());
}

std::string_view checked_text(const Binding& binding, std::string_view bytes) {
  if (utf8::is_valid(bytes)) return bytes;
  throw input_error("column `{}`: {} is not UTF-8 text", binding.path, quoted_excerpt(bytes));
}

}  // namespace

DatumReader::DatumReader(NodePtr writer, const Schema& columns, const ScanRequest& request)
    : writer_{std::move(writer)},
      binding_{bind_for_reading(*writer_, columns, request.columns)},
      overflow_is_null_{request.overflow_is_null} {}

void DatumReader::read(const Binding& binding, Input& in, ColumnBuilder& out, RowIndex row) const {
  const Node& node = *binding.node;
  switch (binding.conversion) {
    case Conversion::none: throw binding.mismatch(out.type());
    case Conversion::skip: return in.skip(node);
    case Conversion::null:
      if (!out.type().nullable()) throw binding.mismatch(out.type());
      return out.set_null(row);
    case Conversion::boolean: return out.set<bool>(row, in.take(1).front() != 0);
    case Conversion::integer: return out.set<int64_t>(row, integer_of(binding, in, out.type()));
    case Conversion::real: return out.set<double>(row, real_of(node.kind, in, out.type()));
    case Conversion::text: return out.set_text(row, checked_text(binding, in.bytes_of(node)));
    case Conversion::binary: return out.set_text(row, in.bytes_of(node));
    case Conversion::symbol: return out.set_text(row, node.symbols[in.index_below(node.symbols.size())]);
    case Conversion::decimal: return read_decimal(binding, in, out, row);
    case Conversion::time: return out.set<int64_t>(row, time_of(binding, in, out.type()));
    case Conversion::timestamp: return out.set<Timestamp>(row, timestamp_of(binding, in, out.type()));
    case Conversion::choice: return read(binding.parts[in.index_below(binding.parts.size())], in, out, row);
    case Conversion::array:
    case Conversion::map: return read_list(binding, in, out, row);
    case Conversion::record:
      for (const Binding& part : binding.parts) {
        read(part, in, part.conversion == Conversion::skip ? out : out.child(part.field), row);
      }
      for (const size_t field : binding.absent) out.child(field).set_null(row);
  }
}

// Nothing else adds to these children meanwhile, so the blocks of one list lie next to each other.
void DatumReader::read_list(const Binding& binding, Input& in, ColumnBuilder& out, RowIndex row) const {
  const bool is_map = binding.conversion == Conversion::map;
  ListRef list = out.set_list(row, 0);
  while (const size_t size = in.block_size()) {
    const ListRef block = out.set_list(row, static_cast<RowIndex>(size));
    for (RowIndex item = block.first; item < block.end(); ++item) {
      if (is_map) out.child(0).set_text(item, checked_text(binding, in.bytes()));
      read(binding.parts.front(), in, out.child(is_map ? 1 : 0), item);
    }
    list.size += block.size;
  }
  out.set<ListRef>(row, list);
}

void DatumReader::read_decimal(const Binding& binding, Input& in, ColumnBuilder& out, RowIndex row) const {
  const Type& type = out.type();
  const int scale = binding.node->scale < 0 ? type.scale() : binding.node->scale;
  std::optional<Int128> value = big_endian::read_wide(in.bytes_of(*binding.node));
  if (value) value = decimal::rescale(*value, scale, type.precision(), type.scale());
  if (value) return out.set<Int128>(row, *value);
  if (!overflow_is_null_) throw out_of_range(binding, type);
  out.set_null(row);
}

Batch batch_of(ColumnBuilder rows) {
  const Column all = std::move(rows).finish();
  return {{all.children().begin(), all.children().end()}, Selection::all(all.size())};
}

DecodedMessages read_messages(std::span<const Message> messages, const DecodeInput& input,
                              const Schema& columns,
                              const std::function<const DatumReader&(Input&)>& reader_for) {
  std::vector<RowIndex> origins;
  for (RowIndex origin = 0; origin < messages.size(); ++origin) {
    if (messages[origin]) origins.push_back(origin);
  }
  ColumnBuilder rows{Type::row(columns), static_cast<RowIndex>(origins.size())};
  for (RowIndex row = 0; row < origins.size(); ++row) {
    try {
      Input in{*messages[origins[row]]};
      reader_for(in).read(in, rows, row);
    } catch (Error& error) {
      rows.set_null(row);
      reject_record(std::move(error), origins[row], false, input);
    }
  }
  return {batch_of(std::move(rows)), std::move(origins)};
}

}  // namespace weir::avro
