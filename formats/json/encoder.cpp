#include "formats/json/encoder.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "core/json_text.hpp"
#include "core/utf8.hpp"
#include "formats/text/value_writer.hpp"

namespace weir {
namespace {

/// Flink writes a character beyond U+FFFF as two escapes. A Kafka key must have the same bytes, or it would
/// go to another partition.
void escape_surrogates(std::string& out, size_t from) {
  const std::string written = out.substr(from);
  out.resize(from);
  for (std::string_view rest = written; !rest.empty();) {
    const utf8::Character character = utf8::first_character(rest);
    rest.remove_prefix(character.bytes.size());
    if (character.code_point < 0x10000) {
      out += character.bytes;
    } else {
      const uint32_t bits = character.code_point - 0x10000;
      out += fmt::format("\\u{:04X}\\u{:04X}", 0xD800 + (bits >> 10U), 0xDC00 + (bits & 0x3FFU));
    }
  }
}

void append_string(std::string& out, std::string_view text) {
  const size_t start = out.size();
  append_json_string(out, text);
  const auto starts_four_bytes = [](char byte) { return static_cast<unsigned char>(byte) >= 0xF0; };
  if (!utf8::is_ascii(text) && std::ranges::any_of(text, starts_four_bytes)) escape_surrogates(out, start);
}

/// Ends a list whose items were each followed by a comma.
void close(std::string& out, char bracket) {
  if (out.back() == ',') {
    out.back() = bracket;
  } else {
    out += bracket;
  }
}

class FieldWriter {
public:
  FieldWriter(const Field& field, const Column& column, const JsonOptions& options)
      : column_{column},
        options_{options},
        scalars_{column,
                 {.time_separator = options.time_separator, .plain_decimals = options.plain_decimals}},
        children_{for_each(field.type.fields(), column.children(), options)} {
    append_string(key_, field.name);
    key_ += ':';
  }

  static std::vector<FieldWriter> for_each(const Schema& fields, std::span<const Column> columns,
                                           const JsonOptions& options) {
    std::vector<FieldWriter> writers;
    for (size_t i = 0; i < std::min(fields.size(), columns.size()); ++i) {
      writers.emplace_back(fields[i], columns[i], options);
    }
    return writers;
  }

  static void append_object(std::string& out, std::span<FieldWriter> fields, RowIndex row) {
    out += '{';
    for (FieldWriter& field : fields) {
      if (field.options_.omit_null_fields && field.column_.is_null(row)) continue;
      out += field.key_;
      field.append(out, row);
      out += ',';
    }
    close(out, '}');
  }

private:
  void append(std::string& out, RowIndex row) {
    const Type& type = column_.type();
    if (column_.is_null(row)) {
      out += "null";
    } else if (type.is_text()) {
      append_string(out, column_.at<StringRef>(row).view());
    } else if (type.is_nested()) {
      append_nested(out, row);
    } else if (type.is_binary() || type.is_datetime() ||
               (type.is_floating() && !std::isfinite(column_.at<double>(row)))) {
      out += '"';
      scalars_.append(out, row);
      out += '"';
    } else {
      scalars_.append(out, row);
    }
  }

  void append_nested(std::string& out, RowIndex row) {
    if (column_.type().is(TypeKind::row)) return append_object(out, children_, row);
    const bool is_array = column_.type().is(TypeKind::array);
    const ListRef list = column_.at<ListRef>(row);
    out += is_array ? '[' : '{';
    for (RowIndex element = list.first; element < list.end(); ++element) {
      if (!is_array && !append_key(out, element)) continue;
      children_.back().append(out, element);
      out += ',';
    }
    close(out, is_array ? ']' : '}');
  }

  /// False if the entry is to be left out.
  bool append_key(std::string& out, RowIndex entry) {
    if (!column_.child(0).is_null(entry)) {
      children_.front().append(out, entry);
    } else if (options_.null_keys == NullKeys::literal) {
      append_string(out, options_.null_key_literal);
    } else if (options_.null_keys == NullKeys::drop) {
      return false;
    } else {
      throw input_error("JSON cannot hold the NULL key of a map")
          .hint("set the format's option 'map-null-key.mode' to 'DROP' or 'LITERAL'");
    }
    out += ':';
    return true;
  }

  const Column& column_;
  const JsonOptions& options_;
  ValueWriter scalars_;
  std::vector<FieldWriter> children_;
  std::string key_;
};

class JsonEncoder final : public Encoder {
public:
  JsonEncoder(Schema columns, JsonOptions options, Wrappings wrappings)
      : columns_{std::move(columns)}, options_{std::move(options)}, wrappings_{std::move(wrappings)} {}

  void encode(const Batch& batch, EncodedRows& out) const override {
    out.clear();
    std::vector<FieldWriter> fields = FieldWriter::for_each(columns_, batch.columns(), options_);
    for (const RowIndex row : batch.rows()) {
      const Wrapping& wrapping = wrappings_[static_cast<size_t>(batch.kind(row))];
      if (!wrapping.before.empty()) out.lines += wrapping.before;
      FieldWriter::append_object(out.lines, fields, row);
      if (!wrapping.after.empty()) out.lines += wrapping.after;
      out.end_record();
    }
  }

private:
  Schema columns_;
  JsonOptions options_;
  Wrappings wrappings_;
};

}  // namespace

std::shared_ptr<const Encoder> make_json_encoder(Schema columns, const JsonOptions& options,
                                                 Wrappings wrappings) {
  return std::make_shared<JsonEncoder>(std::move(columns), options, std::move(wrappings));
}

}  // namespace weir
