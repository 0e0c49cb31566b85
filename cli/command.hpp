#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace weir::cli {

enum class ExitStatus : uint8_t { success = 0, failure = 1, wrong_call = 2 };

/// An option or an operand of a command.
struct Parameter {
  /// What bash offers as its value, unless it has choices.
  enum class Completion : uint8_t { none, file, folder };

  /// `--fresh`, `-f,--file`, or `SCRIPT` for an operand.
  std::string names;
  /// What the help calls an option's value. Empty for a switch and for an operand.
  std::string value_name;
  std::string help;
  /// Gets each value that is given; a switch has an empty one. It throws an `Error` to refuse the value.
  std::function<void(const std::string&)> take;
  bool required = false;
  bool repeats = false;
  /// If there are any, no other value is taken.
  std::vector<std::string> choices;
  Completion completion = Completion::none;

  bool is_operand() const { return !names.starts_with('-'); }
};

/// How a command is called. Parsing, `--help` and bash completion all derive from this.
struct Usage {
  struct Example {
    std::string call;
    std::string purpose;
  };

  std::string name;
  std::string summary;
  std::vector<Parameter> parameters;
  std::vector<Example> examples;
};

class Command {
public:
  virtual ~Command() = default;

  /// Its parameters store their values in this object.
  virtual Usage usage() = 0;
  /// An `Error` that escapes is reported as a wrong call.
  virtual ExitStatus execute() = 0;
};

using Commands = std::vector<std::unique_ptr<Command>>;

}  // namespace weir::cli
