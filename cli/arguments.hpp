#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace weir::cli {

enum class ExitStatus : uint8_t { success = 0, failure = 1, wrong_call = 2 };

struct Arguments {
  enum class Command : uint8_t { run, check };

  Command command = Command::run;
  /// Paths, or `-` for standard input.
  std::vector<std::string> scripts;
  std::vector<std::pair<std::string, std::string>> settings;
  /// The name of a `ResultStyle`, or empty.
  std::string output;
  bool fresh = false;
};

/// Gives a status instead if the call is complete: it asked for help or the version, or was wrong.
std::variant<Arguments, ExitStatus> parse_arguments(int count, const char* const* words);

}  // namespace weir::cli
