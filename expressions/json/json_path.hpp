#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "expressions/json/json_value.hpp"

namespace weir {

/// A path such as `lax $.items[?(@.qty > 1)].sku`, in the language of Jayway JsonPath, which Flink uses.
struct JsonPath {
  struct Condition;

  /// `.name` or `['one', 'other']`.
  struct Members {
    std::vector<std::string> names;
  };
  /// `[0]` or `[0, -1]`.
  struct Elements {
    std::vector<int64_t> indexes;
  };
  /// `[1:3]`.
  struct Range {
    std::optional<int64_t> from;
    std::optional<int64_t> to;
  };
  /// `.*` or `[*]`.
  struct Children {};
  /// `..`.
  struct Descendants {};
  /// `[?(...)]`.
  struct Filter {
    std::shared_ptr<const Condition> condition;
  };
  using Step = std::variant<Members, Elements, Range, Children, Descendants, Filter>;

  /// Whether what is missing counts as empty rather than as an error.
  bool is_lax = false;
  /// Whether it starts at the value being filtered, `@`, rather than at the root.
  bool is_relative = false;
  std::vector<Step> steps;
  /// Whether it ends in `.length()`.
  bool counts = false;

  /// Nothing if `text` is malformed. Throws if it uses a function or an operator that is not supported.
  static std::optional<JsonPath> parse(std::string_view text);
};

struct JsonPath::Condition {
  enum class Operator : uint8_t { any, all, negation, exists, equal, less, less_or_equal };

  struct Constant {
    JsonValue::Kind kind;
    std::string text;
  };
  using Operand = std::variant<Constant, JsonPath>;

  Operator op;
  /// Of `any`, `all` and `negation`.
  std::vector<Condition> parts;
  /// Of the others.
  std::vector<Operand> operands;
};

}  // namespace weir
