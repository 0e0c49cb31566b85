#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "weir/result_printer.hpp"

namespace weir::cli {

/// `path` may be `-`, for standard input.
Script read_script(const std::string& path);

void write_to_standard_error(std::string_view text);

/// Prints results to standard output, and notices to standard error.
class Console final : public SessionListener {
public:
  /// `style` is the name of a `ResultStyle`, or empty. `on_closed` is called if nobody reads the results any
  /// more.
  Console(std::string_view style, std::function<void()> on_closed);

  void on_result(const ResultHeader& header) override { printer_->on_result(header); }
  void on_changes(const Batch& batch) override { printer_->on_changes(batch); }
  void on_result_end() override { printer_->on_result_end(); }
  void on_notice(const std::string& text) override;

private:
  std::unique_ptr<SessionListener> printer_;
};

}  // namespace weir::cli
