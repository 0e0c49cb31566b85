#include "formats/csv/encoder.hpp"

#include <algorithm>

#include "core/utf8.hpp"
#include "formats/text/padded_text.hpp"
#include "formats/text/value_writer.hpp"

namespace weir {
namespace {

/// Quotes the same fields as Flink: those that are long, or hold any character up to the delimiter and the
/// quote in ASCII order.
class Quoter {
public:
  explicit Quoter(const CsvDialect& dialect)
      : dialect_{dialect}, last_unsafe_{std::max({dialect.delimiter, dialect.quote.value_or(' '), ' '})} {}

  void write(RecordOutput& out, std::string_view text) const {
    if (!dialect_.quote || !needs_quotes(text)) return out.add(text);
    out.add(*dialect_.quote);
    for (const char c : text) {
      if (c == dialect_.quote || c == dialect_.escape) out.add(c);
      out.add(c);
    }
    out.add(*dialect_.quote);
  }

  /// The same, but quicker for most text. It must be padded as a `Buffer` is.
  void write_padded(RecordOutput& out, std::string_view text) const {
    char* to = out.room_for(text.size());
    const char quote = dialect_.quote.value_or('"');
    if (text.size() > longest_unquoted && dialect_.quote) {
      if (!padded::copy_if_plain(to + 1, text, {0, quote, dialect_.escape.value_or(quote)}))
        return write(out, text);
      to[0] = to[text.size() + 1] = quote;
      return out.added_until(to + text.size() + 2);
    }
    if (!padded::copy_if_plain(to, text, {last_unsafe_, last_unsafe_, dialect_.escape.value_or('\\')}) ||
        dialect_.comments) {
      return write(out, text);
    }
    out.added_until(to + text.size());
  }

private:
  static constexpr size_t longest_unquoted = 24;

  /// Counts as Java does, in UTF-16.
  static bool is_long(std::string_view text) {
    if (text.size() <= longest_unquoted) return false;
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
        texts_{column.view<StringRef>()},
        form_{form_of(column.type(), options.dialect())},
        options_{options},
        quote_{options.dialect().quote.value_or('"')},
        quoter_{options.dialect()},
        style_{.plain_decimals = !options.scientific_decimals},
        values_{column, style_} {}

  void write(RecordOutput& out, RowIndex row) {
    if (texts_.is_null(row)) {
      if (options_.null_literal) out.add(*options_.null_literal);
    } else if (form_ == Form::text) {
      quoter_.write_padded(out, texts_[row].view());
    } else if (form_ == Form::bare) {
      values_.write(out, row);
    } else if (form_ == Form::quoted) {
      out.add(quote_);
      values_.write(out, row);
      out.add(quote_);
    } else {
      scratch_.clear();
      append(column_, row);
      quoter_.write(out, scratch_);
    }
  }

private:
  enum class Form : uint8_t { text, bare, quoted, other };

  static Form form_of(const Type& type, const CsvDialect& dialect) {
    if (type.is_text()) return Form::text;
    if (type.is_numeric() || type.is(TypeKind::boolean)) return Form::bare;
    // A timestamp has a space, so it is always quoted.
    return type.is_timestamp() && dialect.quote ? Form::quoted : Form::other;
  }

  void append(const Column& column, RowIndex row) {
    if (column.is_null(row)) {
      scratch_ += options_.null_literal.value_or("");
      return;
    }
    if (!column.type().is_nested()) return append_value(scratch_, column, row, style_);
    const bool is_array = column.type().is(TypeKind::array);
    const size_t count = is_array ? column.at<ListRef>(row).size : column.children().size();
    for (RowIndex i = 0; i < count; ++i) {
      if (i > 0) scratch_ += options_.element_delimiter;
      append(column.child(is_array ? 0 : i), is_array ? column.at<ListRef>(row).first + i : row);
    }
  }

  const Column& column_;
  /// Of any other column, only its NULLs are read.
  ColumnView<StringRef> texts_;
  Form form_;
  const CsvOptions& options_;
  char quote_;
  Quoter quoter_;
  ValueStyle style_;
  ValueWriter values_;
  std::string scratch_;
};

class CsvEncoder final : public Encoder {
public:
  CsvEncoder(size_t columns, CsvOptions options) : columns_{columns}, options_{std::move(options)} {}

  void encode(const Batch& batch, EncodedRows& rows) const override {
    TextPrefetcher prefetcher{batch};
    RecordOutput out{rows};
    std::vector<FieldWriter> fields;
    for (const Column& column : batch.columns().first(columns_)) fields.emplace_back(column, options_);
    const char delimiter = options_.dialect().delimiter;
    for (const RowIndex row : batch.rows()) {
      prefetcher.advance();
      for (FieldWriter& field : fields) {
        if (&field != fields.data()) out.add(delimiter);
        field.write(out, row);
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
