#pragma once

#include <memory>

#include "weir/result_printer.hpp"

namespace weir::output {

/// Appends the text of one result to `out`.
class Printer {
public:
  virtual ~Printer() = default;

  virtual void print(const Batch& batch, std::string& out) = 0;
  virtual void finish(std::string& /*out*/) {}

  /// A printer that draws over itself must take its drawing away while something else is written.
  virtual void hide(std::string& /*out*/) {}
  virtual void show(std::string& /*out*/) {}
};

/// Each line safe on a terminal, and ended.
std::string printable_lines(std::string_view text);

std::unique_ptr<Printer> make_csv_printer(const ResultHeader& header, std::string& out);
std::unique_ptr<Printer> make_json_printer(const ResultHeader& header);
/// The lines of a text, as they are.
std::unique_ptr<Printer> make_document_printer();
/// A grid with a line for each change, as it arrives.
std::unique_ptr<Printer> make_changes_printer(const ResultHeader& header, bool shows_kind);
/// A grid for what SHOW and DESCRIBE give, which wraps its values to fit a screen of so many columns.
std::unique_ptr<Printer> make_listing_printer(const ResultHeader& header, size_t columns);
/// A grid of the rows that the changes leave.
std::unique_ptr<Printer> make_table_printer(const ResultHeader& header,
                                            std::function<ScreenSize()> screen_size);

}  // namespace weir::output
