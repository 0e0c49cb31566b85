#pragma once

#include <optional>
#include <string>
#include <vector>

#include "expressions/json/json_path.hpp"
#include "expressions/json/json_value.hpp"

namespace weir {

/// Follows paths through JSON values, reusing its memory.
class JsonSelector {
public:
  JsonSelector() = default;
  /// A copy shares nothing.
  JsonSelector(const JsonSelector& /*other*/) {}
  JsonSelector& operator=(const JsonSelector&) = delete;
  ~JsonSelector() = default;

  /// The value at the end of `path`, or null if there is none. A path that can match several values gives the
  /// array of them. Valid until the next call.
  const JsonValue* select(const JsonPath& path, const JsonValue& root) { return select(path, root, root); }

private:
  const JsonValue* select(const JsonPath& path, const JsonValue& root, const JsonValue& start);

  /// Each adds to `next_` what its step matches in `value`.
  void follow(const JsonPath::Members& step, const JsonValue& value);
  void follow(const JsonPath::Elements& step, const JsonValue& value);
  void follow(const JsonPath::Range& step, const JsonValue& value);
  void follow(const JsonPath::Children& step, const JsonValue& value);
  void follow(const JsonPath::Descendants& step, const JsonValue& value);
  void follow(const JsonPath::Filter& step, const JsonValue& value);

  bool holds(const JsonPath::Condition& condition, const JsonValue& value);
  std::optional<JsonValue> evaluate(const JsonPath::Condition::Operand& operand, const JsonValue& value,
                                    size_t side);
  void list_elements(const JsonValue& value);
  const JsonValue* gather(JsonValue::Kind kind);
  const JsonValue* count(const JsonValue* value);

  const JsonValue* root_ = nullptr;
  std::vector<const JsonValue*> matches_;
  std::vector<const JsonValue*> next_;
  std::vector<const JsonValue*> elements_;
  /// A result that is not in the document.
  std::vector<JsonValue> made_;
  std::string digits_;
  /// For the two sides of a comparison in a filter.
  std::vector<JsonSelector> operands_;
};

}  // namespace weir
