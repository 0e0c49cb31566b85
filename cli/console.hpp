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

/// Prints results to standard output, and notices to standard error. `style` is the name of a `ResultStyle`,
/// or empty. `on_closed` is called if nobody reads the results any more.
std::unique_ptr<SessionListener> make_console(std::string_view style, std::function<void()> on_closed);

}  // namespace weir::cli
