#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Finds where statements end in text that is still being typed.
namespace weir::cli {

/// What the shell does itself. These need no `;`.
enum class ShellCommand : uint8_t { help, clear, exit };

std::optional<ShellCommand> shell_command_in(std::string_view statement);

struct SplitText {
  /// Each has its `;`. Together with `rest` they make up the text.
  std::vector<std::string_view> statements;
  /// A statement that is not finished, or only blanks and comments.
  std::string_view rest;
};

SplitText split_statements(std::string_view text);

/// Whether it has nothing but blanks, whole comments and semicolons.
bool is_blank(std::string_view text);

/// Whether no statement in `text` waits for another line.
bool is_complete(std::string_view text);

/// Whether adding `line` can finish anything. It spares a long statement from being split at each line.
bool may_finish(std::string_view line);

}  // namespace weir::cli
