#include "expressions/json/json_selector.hpp"

#include <algorithm>
#include <compare>

#include "core/errors.hpp"
#include "core/number_text.hpp"

namespace weir {
namespace {

using Kind = JsonValue::Kind;
using Condition = JsonPath::Condition;

/// Each `..` can multiply the matches by the depth of the document.
constexpr size_t max_matches = 4'000'000;

void check_size(size_t values) {
  if (values > max_matches) throw input_error("the JSON path matches more than {} values", max_matches);
}

bool matches_one(const JsonPath::Step& step) {
  if (const auto* members = std::get_if<JsonPath::Members>(&step)) return members->names.size() == 1;
  const auto* elements = std::get_if<JsonPath::Elements>(&step);
  return elements != nullptr && elements->indexes.size() == 1;
}

/// In strict mode, a step that cannot look into the one value before it finds nothing, not an empty array.
bool applies_to(const JsonPath::Step& step, const JsonValue& value) {
  if (std::holds_alternative<JsonPath::Members>(step)) return value.is(Kind::object);
  if (std::holds_alternative<JsonPath::Filter>(step)) return !value.is_scalar();
  const bool takes_any =
      std::holds_alternative<JsonPath::Children>(step) || std::holds_alternative<JsonPath::Descendants>(step);
  return takes_any || value.is(Kind::array);
}

std::partial_ordering compare_numbers(std::string_view left, std::string_view right) {
  const std::optional<int64_t> whole_left = parse_integer(left);
  const std::optional<int64_t> whole_right = parse_integer(right);
  if (whole_left && whole_right) return *whole_left <=> *whole_right;
  const std::optional<double> real_left = parse_double(left);
  const std::optional<double> real_right = parse_double(right);
  return real_left && real_right ? *real_left <=> *real_right : std::partial_ordering::unordered;
}

/// A string equals the number that it spells, but is neither less nor greater.
std::partial_ordering compare(const JsonValue& left, const JsonValue& right) {
  if (left.is(Kind::number) && right.is(Kind::number)) return compare_numbers(left.text, right.text);
  if (left.is(Kind::string) && right.is(Kind::string)) return left.text <=> right.text;
  const bool equal = left.kind == right.kind ? left.is_scalar() && left.text == right.text
                                             : std::is_eq(compare_numbers(left.text, right.text));
  return equal ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
}

}  // namespace

const JsonValue* JsonSelector::select(const JsonPath& path, const JsonValue& root, const JsonValue& start) {
  root_ = &root;
  matches_.assign(1, path.is_relative ? &start : &root);
  bool is_single = true;
  for (const JsonPath::Step& step : path.steps) {
    if (is_single && !path.is_lax && (matches_.empty() || !applies_to(step, *matches_.front())))
      return nullptr;
    next_.clear();
    for (const JsonValue* value : matches_) {
      std::visit([&](const auto& kind) { follow(kind, *value); }, step);
      check_size(next_.size());
    }
    matches_.swap(next_);
    if (matches_one(step)) continue;
    if (is_single && &step == &path.steps.back() && std::holds_alternative<JsonPath::Members>(step))
      return gather(Kind::object);
    is_single = false;
  }
  const JsonValue* result = !is_single ? gather(Kind::array) : matches_.empty() ? nullptr : matches_.front();
  return path.counts ? count(result) : result;
}

void JsonSelector::follow(const JsonPath::Members& step, const JsonValue& value) {
  for (const std::string& name : step.names) {
    if (const JsonValue* member = value.member(name)) next_.push_back(member);
  }
}

void JsonSelector::follow(const JsonPath::Elements& step, const JsonValue& value) {
  list_elements(value);
  for (int64_t index : step.indexes) {
    if (index < 0) index += std::ssize(elements_);
    if (index >= 0 && index < std::ssize(elements_)) next_.push_back(elements_[index]);
  }
}

void JsonSelector::follow(const JsonPath::Range& step, const JsonValue& value) {
  list_elements(value);
  const int64_t size = std::ssize(elements_);
  const auto position = [size](int64_t index) {
    return std::clamp<int64_t>(index < 0 ? index + size : index, 0, size);
  };
  for (int64_t i = position(step.from.value_or(0)); i < position(step.to.value_or(size)); ++i)
    next_.push_back(elements_[i]);
}

void JsonSelector::follow(const JsonPath::Children& /*step*/, const JsonValue& value) {
  for (const JsonValue& child : value) next_.push_back(&child);
}

void JsonSelector::follow(const JsonPath::Descendants& /*step*/, const JsonValue& value) {
  for (const JsonValue& inner : value.subtree()) {
    if (!inner.is_scalar()) next_.push_back(&inner);
  }
}

void JsonSelector::follow(const JsonPath::Filter& step, const JsonValue& value) {
  if (value.is(Kind::object)) {
    if (holds(*step.condition, value)) next_.push_back(&value);
    return;
  }
  for (const JsonValue& element : value) {
    if (holds(*step.condition, element)) next_.push_back(&element);
  }
}

bool JsonSelector::holds(const Condition& condition, const JsonValue& value) {
  using enum Condition::Operator;
  const auto part_holds = [&](const Condition& part) { return holds(part, value); };
  if (condition.op == any) return std::ranges::any_of(condition.parts, part_holds);
  if (condition.op == all) return std::ranges::all_of(condition.parts, part_holds);
  if (condition.op == negation) return !part_holds(condition.parts.front());

  const std::optional<JsonValue> left = evaluate(condition.operands.front(), value, 0);
  if (!left || condition.op == exists) return left.has_value();
  const std::optional<JsonValue> right = evaluate(condition.operands.back(), value, 1);
  if (!right) return false;
  const std::partial_ordering order = compare(*left, *right);
  return condition.op == equal  ? std::is_eq(order)
         : condition.op == less ? std::is_lt(order)
                                : std::is_lteq(order);
}

std::optional<JsonValue> JsonSelector::evaluate(const Condition::Operand& operand, const JsonValue& value,
                                                size_t side) {
  if (const auto* constant = std::get_if<Condition::Constant>(&operand)) {
    return JsonValue{.kind = constant->kind, .text = constant->text};
  }
  operands_.resize(2);
  const JsonValue* found = operands_[side].select(std::get<JsonPath>(operand), *root_, value);
  if (found == nullptr) return std::nullopt;
  return JsonValue{.kind = found->kind, .text = found->text};
}

void JsonSelector::list_elements(const JsonValue& value) {
  elements_.clear();
  if (!value.is(Kind::array)) return;
  for (const JsonValue& element : value) elements_.push_back(&element);
}

const JsonValue* JsonSelector::gather(Kind kind) {
  made_.assign(1, {.kind = kind});
  for (const JsonValue* match : matches_) {
    check_size(made_.size() + match->descendants);
    made_.insert(made_.end(), match->subtree().begin(), match->subtree().end());
  }
  made_.front().descendants = static_cast<uint32_t>(made_.size() - 1);
  return made_.data();
}

const JsonValue* JsonSelector::count(const JsonValue* value) {
  if (value == nullptr || value->is_scalar()) return nullptr;

  digits_.clear();
  append_integer(digits_, value->size());
  made_.assign(1, {.kind = Kind::number, .text = digits_});
  return made_.data();
}

}  // namespace weir
