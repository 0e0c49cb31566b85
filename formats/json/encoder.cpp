#include "formats/json/encoder.hpp"

#include <cmath>

#include "core/errors.hpp"
#include "core/json_text.hpp"
#include "core/utf16.hpp"
#include "core/utf8.hpp"
#include "formats/text/padded_text.hpp"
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
    if (utf16::needs_pair(character.code_point)) {
      for (const uint32_t unit : utf16::pair_of(character.code_point)) out += fmt::format("\\u{:04X}", unit);
    } else {
      out += character.bytes;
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
void close(RecordOutput& out, char bracket) {
  if (out.last_byte() == ',') {
    out.last_byte() = bracket;
  } else {
    out.add(bracket);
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

  static void write_object(RecordOutput& out, std::span<FieldWriter> fields, RowIndex row) {
    out.add('{');
    for (FieldWriter& field : fields) {
      if (field.options_.omit_null_fields && field.column_.is_null(row)) continue;
      out.add(field.key_);
      field.write(out, row);
      out.add(',');
    }
    close(out, '}');
  }

private:
  void write(RecordOutput& out, RowIndex row) {
    const Type& type = column_.type();
    if (column_.is_null(row)) {
      out.add("null");
    } else if (type.is_text()) {
      write_text(out, column_.at<StringRef>(row).view());
    } else if (type.is_nested()) {
      write_nested(out, row);
    } else if (type.is_binary() || type.is_datetime() ||
               (type.is_floating() && !std::isfinite(column_.at<double>(row)))) {
      out.add('"');
      scalars_.write(out, row);
      out.add('"');
    } else {
      scalars_.write(out, row);
    }
  }

  void write_text(RecordOutput& out, std::string_view text) {
    char* to = out.room_for(text.size());
    if (!padded::copy_if_plain(to + 1, text, {' ', '"', '\\'})) return write_escaped(out, text);
    to[0] = to[text.size() + 1] = '"';
    out.added_until(to + text.size() + 2);
  }

  void write_escaped(RecordOutput& out, std::string_view text) {
    scratch_.clear();
    append_string(scratch_, text);
    out.add(scratch_);
  }

  void write_nested(RecordOutput& out, RowIndex row) {
    if (column_.type().is(TypeKind::row)) return write_object(out, children_, row);
    const bool is_array = column_.type().is(TypeKind::array);
    const ListRef list = column_.at<ListRef>(row);
    out.add(is_array ? '[' : '{');
    for (RowIndex element = list.first; element < list.end(); ++element) {
      if (!is_array && !write_key(out, element)) continue;
      children_.back().write(out, element);
      out.add(',');
    }
    close(out, is_array ? ']' : '}');
  }

  /// False if the entry is to be left out.
  bool write_key(RecordOutput& out, RowIndex entry) {
    if (!column_.child(0).is_null(entry)) {
      children_.front().write(out, entry);
    } else if (options_.null_keys == NullKeys::literal) {
      write_escaped(out, options_.null_key_literal);
    } else if (options_.null_keys == NullKeys::drop) {
      return false;
    } else {
      throw input_error("JSON cannot hold the NULL key of a map")
          .hint("set the format's option 'map-null-key.mode' to 'DROP' or 'LITERAL'");
    }
    out.add(':');
    return true;
  }

  const Column& column_;
  const JsonOptions& options_;
  ValueWriter scalars_;
  std::vector<FieldWriter> children_;
  std::string key_;
  std::string scratch_;
};

class JsonEncoder final : public Encoder {
public:
  JsonEncoder(Schema columns, JsonOptions options, Wrappings wrappings)
      : columns_{std::move(columns)}, options_{std::move(options)}, wrappings_{std::move(wrappings)} {}

  void encode(const Batch& batch, EncodedRows& rows) const override {
    TextPrefetcher prefetcher{batch};
    RecordOutput out{rows};
    std::vector<FieldWriter> fields = FieldWriter::for_each(columns_, batch.columns(), options_);
    for (const RowIndex row : batch.rows()) {
      prefetcher.advance();
      const Wrapping& wrapping = wrappings_[static_cast<size_t>(batch.kind(row))];
      if (!wrapping.before.empty()) out.add(wrapping.before);
      FieldWriter::write_object(out, fields, row);
      if (!wrapping.after.empty()) out.add(wrapping.after);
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
