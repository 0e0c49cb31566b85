#include "expressions/casts/conversion.hpp"

#include "core/errors.hpp"
#include "weir/print.hpp"

namespace weir {
namespace {

bool keeps_string(const Conversion& conversion) {
  const Type& from = conversion.from;
  const Type& to = conversion.to;
  if (from.is_text() != to.is_text() || from.is_binary() != to.is_binary()) return false;
  const bool pads = to.is(TypeKind::character) || to.is(TypeKind::binary);
  return pads ? from.kind() == to.kind() && from.length() == to.length() : from.length() <= to.length();
}

bool keeps_children(const Conversion& conversion) {
  for (size_t i = 0; i < conversion.from.fields().size(); ++i) {
    if (!keeps_values(conversion.of_child(i))) return false;
  }
  return true;
}

void copy_column(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
  out.copy_rows(rows, inputs[0]);
}

}  // namespace

bool keeps_values(const Conversion& conversion) {
  const Type& from = conversion.from;
  const Type& to = conversion.to;
  if (from.storage() != to.storage()) return false;
  if (from.storage() == Storage::string) return keeps_string(conversion);
  if (from.is_nested()) return keeps_children(conversion);
  if (from.is(TypeKind::decimal)) return from.scale() == to.scale() && from.precision() <= to.precision();
  if (from.is_numeric()) return from.kind() <= to.kind();
  return from.kind() == to.kind() && from.precision() <= to.precision();
}

ColumnFunction convert(const Conversion& conversion) {
  // A loop gets no NULL rows, so that of the NULL type never runs.
  if (conversion.from.is(TypeKind::null) || keeps_values(conversion)) return {.loop = copy_column};
  if (conversion.to.storage() == Storage::string) return convert_to_string(conversion);
  if (conversion.from.is_text()) return convert_from_text(conversion);
  if (conversion.from.is_nested()) return convert_nested(conversion);
  return conversion.from.is_datetime() ? convert_datetime(conversion) : convert_number(conversion);
}

ColumnFunction::Failure conversion_failure(const Conversion& conversion) {
  return [conversion](std::span<const Column> inputs, RowIndex row) {
    return input_error("cannot cast {} to {}", quoted_excerpt(value_text(inputs[0], row, conversion.zone)),
                       conversion.to.with_nullable(true).to_string())
        .hint("TRY_CAST gives NULL instead of failing");
  };
}

}  // namespace weir
