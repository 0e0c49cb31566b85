#include "weir/result_printer.hpp"

#include "sql/output/printers.hpp"

namespace weir {
namespace {

class ResultPrinter final : public SessionListener {
public:
  ResultPrinter(ResultStyle style, TextOutput output) : style_{style}, output_{std::move(output)} {}

  void on_result(const ResultHeader& header) override {
    printer_ = make_printer(header);
    flush();
  }

  void on_changes(const Batch& batch) override {
    printer_->print(batch, text_);
    flush();
  }

  void on_result_end() override {
    printer_->finish(text_);
    printer_.reset();
    flush();
  }

  void on_notice(const std::string& text) override {
    if (printer_) printer_->hide(text_);
    flush();
    output_.write_notice("note: " + text + "\n");
    if (printer_) printer_->show(text_);
    flush();
  }

private:
  std::unique_ptr<output::Printer> make_printer(const ResultHeader& header) {
    if (style_ == ResultStyle::csv) return output::make_csv_printer(header, text_);
    if (style_ == ResultStyle::json) return output::make_json_printer(header);
    if (header.is_document) return output::make_document_printer();
    if (!header.display && !header.updating && output_.screen_size)
      return output::make_listing_printer(header, output_.screen_size().columns);
    if (header.updating && applies_changes(header))
      return output::make_table_printer(header, output_.screen_size);
    const bool asks_for_kind =
        style_ == ResultStyle::automatic && header.display && header.display->shows_kind;
    return output::make_changes_printer(header, header.updating || asks_for_kind);
  }

  bool applies_changes(const ResultHeader& header) const {
    if (style_ != ResultStyle::automatic) return style_ == ResultStyle::table;
    return header.display.value_or(ResultDisplay{}).mode == ResultMode::table &&
           (header.bounded || output_.screen_size);
  }

  void flush() {
    const bool is_raw = style_ == ResultStyle::csv || style_ == ResultStyle::json;
    if (is_raw && output_.screen_size) text_ = output::printable_lines(text_);
    if (!text_.empty()) output_.write_result(text_);
    text_.clear();
  }

  ResultStyle style_;
  TextOutput output_;
  std::unique_ptr<output::Printer> printer_;
  std::string text_;
};

}  // namespace

std::unique_ptr<SessionListener> make_result_printer(ResultStyle style, TextOutput output) {
  return std::make_unique<ResultPrinter>(style, std::move(output));
}

}  // namespace weir
