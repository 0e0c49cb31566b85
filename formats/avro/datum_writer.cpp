#include "formats/avro/datum_writer.hpp"

#include <algorithm>
#include <bit>

#include "core/big_endian.hpp"
#include "core/bytes.hpp"
#include "core/calendar.hpp"
#include "core/decimal.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "formats/text/record_output.hpp"

namespace weir::avro {
namespace {

void add_number(RecordOutput& out, int64_t value) {
  constexpr size_t longest = 10;
  uint64_t bits = (static_cast<uint64_t>(value) << 1U) ^ (value < 0 ? UINT64_MAX : 0);
  char* to = out.room_for(longest);
  for (; bits >= 0x80U; bits >>= 7U) *to++ = static_cast<char>(bits | 0x80U);
  *to++ = static_cast<char>(bits);
  out.added_until(to);
}

void add_bytes(RecordOutput& out, std::string_view bytes) {
  add_number(out, std::ssize(bytes));
  out.add(bytes);
}

Error does_not_fit(const Binding& binding) {
  return input_error("column `{}`: the value does not fit its Avro `{}`", binding.path,
                     name_of(binding.node->kind));
}

void write_integer(RecordOutput& out, const Binding& binding, Int128 value) {
  const auto narrow = static_cast<int64_t>(value);
  if (narrow != value || (binding.node->kind == Kind::int32 && !fits_integer(narrow, TypeKind::integer))) {
    throw does_not_fit(binding);
  }
  add_number(out, narrow);
}

void write_ticks(RecordOutput& out, const Binding& binding, Timestamp time) {
  const int64_t per_milli = binding.node->ticks_per_milli;
  write_integer(out, binding, (Int128{time.millis} * per_milli) + (time.nanos * per_milli / nanos_per_milli));
}

void write_real(RecordOutput& out, Kind kind, double value) {
  if (kind == Kind::float64) return out.add(bytes_of(std::bit_cast<uint64_t>(value)));
  out.add(bytes_of(std::bit_cast<uint32_t>(static_cast<float>(value))));
}

void write_string(RecordOutput& out, const Binding& binding, std::string_view bytes) {
  if (binding.node->kind != Kind::fixed) return add_bytes(out, bytes);
  if (bytes.size() != binding.node->fixed_size) throw does_not_fit(binding);
  out.add(bytes);
}

void write_symbol(RecordOutput& out, const Binding& binding, std::string_view text) {
  const std::vector<std::string>& symbols = binding.node->symbols;
  const auto found = std::ranges::find(symbols, text);
  if (found == symbols.end()) {
    throw input_error("column `{}`: its Avro `enum` lacks {}", binding.path, quoted_excerpt(text));
  }
  add_number(out, found - symbols.begin());
}

/// Big-endian two's complement, in as few bytes as it takes unless their number is fixed.
void write_decimal(RecordOutput& out, const Binding& binding, Int128 value, int scale) {
  const Node& node = *binding.node;
  const auto unscaled =
      decimal::rescale(value, scale, Type::max_decimal_precision, node.scale < 0 ? scale : node.scale);
  if (!unscaled) throw does_not_fit(binding);
  const auto bits = static_cast<UInt128>(*unscaled);
  size_t needed = big_endian::shortest_size(*unscaled);
  if (node.kind != Kind::fixed) {
    add_number(out, static_cast<int64_t>(needed));
  } else if (node.fixed_size < needed) {
    throw does_not_fit(binding);
  }
  for (size_t padded = needed; padded < node.fixed_size; ++padded) out.add(*unscaled < 0 ? '\xFF' : '\0');
  while (needed-- > 0) out.add(static_cast<char>(bits >> (8 * needed)));
}

void write_value(RecordOutput& out, const Binding& declared, const Column& column, RowIndex row);

void write_fields(RecordOutput& out, const Binding& record, std::span<const Column> fields, RowIndex row) {
  for (const Binding& part : record.parts) write_value(out, part, fields[part.field], row);
}

void write_list(RecordOutput& out, const Binding& binding, const Column& column, ListRef list) {
  if (list.size > 0) add_number(out, list.size);
  for (RowIndex item = list.first; item < list.end(); ++item) {
    if (binding.conversion == Conversion::map) {
      if (column.child(0).is_null(item)) {
        throw input_error("column `{}`: an Avro map cannot have a NULL key", binding.path);
      }
      add_bytes(out, column.child(0).at<StringRef>(item).view());
    }
    write_value(out, binding.parts.front(), column.children().back(), item);
  }
  add_number(out, 0);
}

/// Writes which branch of a union takes the value, and returns it.
const Binding& choose(RecordOutput& out, const Binding& choice, bool is_null) {
  const auto branch = std::ranges::find_if(choice.parts, [&](const Binding& part) {
    return part.conversion != Conversion::none && (part.conversion == Conversion::null) == is_null;
  });
  if (branch == choice.parts.end()) throw does_not_fit(choice);
  add_number(out, branch - choice.parts.begin());
  return *branch;
}

void write_value(RecordOutput& out, const Binding& declared, const Column& column, RowIndex row) {
  const bool is_null = column.is_null(row);
  const Binding& binding =
      declared.conversion == Conversion::choice ? choose(out, declared, is_null) : declared;
  if (is_null) {
    if (binding.conversion == Conversion::null) return;
    throw input_error("column `{}`: its Avro `{}` cannot be NULL", binding.path, name_of(binding.node->kind));
  }
  switch (binding.conversion) {
    case Conversion::boolean: return out.add(column.at<bool>(row) ? '\1' : '\0');
    case Conversion::integer: return write_integer(out, binding, column.at<int64_t>(row));
    case Conversion::real: return write_real(out, binding.node->kind, column.at<double>(row));
    case Conversion::text:
    case Conversion::binary: return write_string(out, binding, column.at<StringRef>(row).view());
    case Conversion::symbol: return write_symbol(out, binding, column.at<StringRef>(row).view());
    case Conversion::decimal:
      return write_decimal(out, binding, column.at<Int128>(row), column.type().scale());
    case Conversion::time: return write_ticks(out, binding, {column.at<int64_t>(row)});
    case Conversion::timestamp: return write_ticks(out, binding, column.at<Timestamp>(row));
    case Conversion::record: return write_fields(out, binding, column.children(), row);
    case Conversion::array:
    case Conversion::map: return write_list(out, binding, column, column.at<ListRef>(row));
    default: throw does_not_fit(binding);
  }
}

}  // namespace

DatumWriter::DatumWriter(NodePtr schema, const Schema& columns)
    : schema_{std::move(schema)}, binding_{bind_for_writing(*schema_, columns)} {
  if (binding_.conversion != Conversion::record) throw binding_.mismatch(Type::row(columns));
}

void DatumWriter::write(const Batch& batch, std::string_view prefix, EncodedRows& rows) const {
  RecordOutput out{rows};
  for (const RowIndex row : batch.rows()) {
    out.add(prefix);
    write_fields(out, binding_, batch.columns(), row);
    out.end_record();
  }
}

}  // namespace weir::avro
