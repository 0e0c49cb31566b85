#include "formats/csv/encoder.hpp"

#include <algorithm>

#include "core/utf8.hpp"
#include "formats/text/value_writer.hpp"

namespace weir {
namespace {

/// Quotes the same fields as Flink: those that are long, or hold any character up to the delimiter and the
/// quote in ASCII order.
class Quoter {
public:
  explicit Quoter(const CsvDialect& dialect)
      : dialect_{dialect}, last_unsafe_{std::max({dialect.delimiter, dialect.quote.value_or(' '), ' '})} {}

  void append(std::string& out, std::string_view text) const {
    if (!dialect_.quote || !needs_quotes(text)) {
      out += text;
      return;
    }
    out += *dialect_.quote;
    if (holds(text, dialect_.quote) || holds(text, dialect_.escape)) {
      for (const char c : text) out.append(c == dialect_.quote || c == dialect_.escape ? 2 : 1, c);
    } else {
      out += text;
    }
    out += *dialect_.quote;
  }

private:
  static constexpr size_t longest_unquoted = 24;

  static bool holds(std::string_view text, std::optional<char> byte) {
    return byte && text.find(*byte) != std::string_view::npos;
  }

  /// Counts as Java does, in UTF-16.
  static bool is_long(std::string_view text) {
    if (text.size() <= longest_unquoted) return false;
    if (utf8::is_ascii(text.substr(0, longest_unquoted + 1))) return true;
    const auto takes_two = [](char byte) { return static_cast<unsigned char>(byte) >= 0xF0; };
    return utf8::length(text) + std::ranges::count_if(text, takes_two) > longest_unquoted;
  }

  bool needs_quotes(std::string_view text) const {
    const auto is_unsafe = [this, escape = dialect_.escape.value_or('\\')](char c) {
      return static_cast<unsigned char>(c) <= last_unsafe_ || c == escape;
    };
    return is_long(text) || std::ranges::any_of(text, is_unsafe) ||
           (dialect_.comments && text.starts_with('#'));
  }

  CsvDialect dialect_;
  char last_unsafe_;
};

class FieldWriter {
public:
  FieldWriter(const Column& column, const CsvOptions& options)
      : column_{column},
        options_{options},
        quoter_{options.dialect()},
        values_{column, {.plain_decimals = !options.scientific_decimals}} {
    for (const Column& child : column.children()) parts_.emplace_back(child, options);
  }

  void append(std::string& out, RowIndex row) {
    const Type& type = column_.type();
    if (column_.is_null(row) || type.is_numeric() || type.is(TypeKind::boolean)) {
      append_unquoted(out, row);
    } else if (type.is_text()) {
      quoter_.append(out, column_.at<StringRef>(row).view());
    } else {
      scratch_.clear();
      append_unquoted(scratch_, row);
      quoter_.append(out, scratch_);
    }
  }

private:
  void append_unquoted(std::string& out, RowIndex row) {
    if (column_.is_null(row)) {
      if (options_.null_literal) out += *options_.null_literal;
    } else if (parts_.empty()) {
      values_.append(out, row);
    } else {
      append_parts(out, row);
    }
  }

  void append_parts(std::string& out, RowIndex row) {
    const bool is_array = column_.type().is(TypeKind::array);
    const size_t count = is_array ? column_.at<ListRef>(row).size : parts_.size();
    for (RowIndex i = 0; i < count; ++i) {
      if (i > 0) out += options_.element_delimiter;
      parts_[is_array ? 0 : i].append_unquoted(out, is_array ? column_.at<ListRef>(row).first + i : row);
    }
  }

  const Column& column_;
  const CsvOptions& options_;
  Quoter quoter_;
  ValueWriter values_;
  std::vector<FieldWriter> parts_;
  std::string scratch_;
};

class CsvEncoder final : public Encoder {
public:
  CsvEncoder(size_t columns, CsvOptions options) : columns_{columns}, options_{std::move(options)} {}

  void encode(const Batch& batch, EncodedRows& out) const override {
    out.clear();
    std::vector<FieldWriter> fields;
    for (const Column& column : batch.columns().first(columns_)) fields.emplace_back(column, options_);
    const char delimiter = options_.dialect().delimiter;
    for (const RowIndex row : batch.rows()) {
      for (FieldWriter& field : fields) {
        if (&field != fields.data()) out.lines += delimiter;
        field.append(out.lines, row);
      }
      out.end_record();
    }
  }

private:
  size_t columns_;
  CsvOptions options_;
};

}  // namespace

std::shared_ptr<const Encoder> make_csv_encoder(size_t columns, CsvOptions options) {
  return std::make_shared<CsvEncoder>(columns, std::move(options));
}

}  // namespace weir
