#include <algorithm>

#include "core/errors.hpp"
#include "core/sql_text.hpp"
#include "core/words.hpp"
#include "sql/output/printers.hpp"
#include "weir/column_builder.hpp"
#include "weir/format.hpp"
#include "weir/print.hpp"

namespace weir::output {
namespace {

/// Quotes the end of `out`, from `start` on, if CSV needs it. Unquoted, an empty cell would mean NULL.
void quote_csv_cell(std::string& out, size_t start) {
  const std::string_view cell = std::string_view{out}.substr(start);
  const auto is_special = [](uint64_t word) {
    using words::equal_to;
    return equal_to(word, ',') | equal_to(word, '"') | equal_to(word, '\n') | equal_to(word, '\r');
  };
  if (cell.empty() || words::any_of(cell, is_special)) out.replace(start, cell.size(), enclose(cell, '"'));
}

class CsvPrinter final : public Printer {
public:
  explicit CsvPrinter(TimeZone zone) : zone_{std::move(zone)} {}

  void print(const Batch& batch, std::string& out) override {
    for (const RowIndex row : batch.rows()) {
      out += symbol_of(batch.kind(row));
      for (const Column& column : batch.columns()) {
        out += ',';
        if (column.is_null(row)) continue;
        const size_t start = out.size();
        print_value(out, column, row, zone_);
        if (!column.type().is_numeric() && !column.type().is_datetime()) quote_csv_cell(out, start);
      }
      out += '\n';
    }
  }

private:
  TimeZone zone_;
};

/// Values are written as the `json` format writes them. Those that it has no form for become strings.
class JsonPrinter final : public Printer {
public:
  explicit JsonPrinter(const ResultHeader& header) : columns_{header.columns}, zone_{header.zone} {
    const FormatRegistry formats = FormatRegistry::built_in();
    const FormatChoice json{.name = "json"};
    for (size_t i = 0; i < columns_.size(); ++i) {
      try {
        formats.encoding(json, {columns_[i]});
      } catch (const Error&) {
        columns_[i].type = Type::string();
        as_text_.push_back(i);
      }
    }
    encoder_ = formats.encoding(json, columns_).encoder;
  }

  void print(const Batch& batch, std::string& out) override {
    std::vector<Column> columns{batch.columns().begin(), batch.columns().end()};
    for (const size_t index : as_text_) columns[index] = to_text(columns[index], batch.rows());
    encoder_->encode(batch.with_columns(std::move(columns)), records_);
    for (RowIndex i = 0; i < batch.size(); ++i) {
      out.append(R"({"op":")").append(symbol_of(batch.kind(batch.rows()[i])));
      out.append(R"(","row":)").append(*records_.message(i)).append("}\n");
    }
  }

private:
  Column to_text(const Column& column, const Selection& rows) const {
    ColumnBuilder texts{Type::string(), rows.bound()};
    for (const RowIndex row : rows) {
      if (column.is_null(row)) {
        texts.set_null(row);
      } else {
        texts.set_text(row, value_text(column, row, zone_));
      }
    }
    return std::move(texts).finish();
  }

  Schema columns_;
  TimeZone zone_;
  std::vector<size_t> as_text_;
  std::shared_ptr<const Encoder> encoder_;
  EncodedRows records_;
};

class DocumentPrinter final : public Printer {
public:
  void print(const Batch& batch, std::string& out) override {
    out += printable_lines(batch.column(0).at<StringRef>(batch.rows()[0]).view());
  }
};

}  // namespace

std::string printable_lines(std::string_view text) {
  std::string lines;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    lines.append(printable(line)).push_back('\n');
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
  return lines;
}

std::unique_ptr<Printer> make_csv_printer(const ResultHeader& header, std::string& out) {
  out += "op";
  for (const Field& column : header.columns) {
    const size_t start = (out += ',').size();
    quote_csv_cell(out += column.name, start);
  }
  out += '\n';
  return std::make_unique<CsvPrinter>(header.zone);
}

std::unique_ptr<Printer> make_json_printer(const ResultHeader& header) {
  return std::make_unique<JsonPrinter>(header);
}

std::unique_ptr<Printer> make_document_printer() { return std::make_unique<DocumentPrinter>(); }

}  // namespace weir::output
