#include "formats/json/options.hpp"

namespace weir {

void JsonOptions::declare_shared(OptionTable& table) {
  table.add("ignore-parse-errors", ignore_parse_errors)
      .doc("Read a bad value as NULL, and drop and count a bad record.");
  table.add("timestamp-format.standard", time_separator, {{"SQL", ' '}, {"ISO-8601", 'T'}})
      .doc("`ISO-8601` writes `T` between date and time, `SQL` a space. Both are always read.");
  table
      .add("map-null-key.mode", null_keys,
           {{"FAIL", NullKeys::fail}, {"DROP", NullKeys::drop}, {"LITERAL", NullKeys::literal}})
      .doc("What to write for a NULL key of a map: `FAIL`, `DROP` or `LITERAL`.");
  table.add("map-null-key.literal", null_key_literal).doc("The key that `LITERAL` writes.");
  table.add("encode.decimal-as-plain-number", plain_decimals).doc("Write `100.00` rather than `1E+2`.");
  table.add("encode.ignore-null-fields", omit_null_fields).doc("Leave out fields that are NULL.");
}

}  // namespace weir
