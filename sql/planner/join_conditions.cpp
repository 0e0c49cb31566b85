#include "sql/planner/join_conditions.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/calendar.hpp"
#include "sql/planner/expr_tools.hpp"

namespace weir::plan {
namespace {

std::optional<KeyPart> as_key_part(const Expr& condition, int left_width) {
  const auto null_safe = as_null_safe_equality(condition);
  auto equality = null_safe ? null_safe : as_comparison(condition);
  if (!equality || equality->kind != Comparison::Kind::equal || !condition.deterministic())
    return std::nullopt;
  if (side_of(equality->left, left_width) == Side::right) std::swap(equality->left, equality->right);
  if (side_of(equality->left, left_width) != Side::left ||
      side_of(equality->right, left_width) != Side::right)
    return std::nullopt;
  return KeyPart{unwidened(equality->left), shift(unwidened(equality->right), -left_width),
                 null_safe.has_value()};
}

/// A timestamp plus a constant.
struct ShiftedTime {
  int column;
  Millis offset;
};

std::optional<ShiftedTime> as_shifted_time(const ExprPtr& written, const Columns& columns) {
  const ExprPtr time_value = unwidened(written);
  const Expr& expr = *time_value;
  if (const auto column = as_column(expr))
    return columns[*column].type.is_timestamp() ? std::optional{ShiftedTime{*column, 0}} : std::nullopt;
  if ((!expr.is_call("+") && !expr.is_call("-")) || expr.arguments().size() != 2) return std::nullopt;
  const size_t interval = expr.arguments()[0]->type().is_interval() ? 0 : 1;
  const Expr& amount = *expr.arguments()[interval];
  const auto millis = amount.type().is(TypeKind::interval_millis) ? as_integer(amount) : std::nullopt;
  auto time = millis ? as_shifted_time(expr.arguments()[1 - interval], columns) : std::nullopt;
  if (time) time->offset += expr.is_call("+") ? *millis : -*millis;
  return time;
}

/// Limits on the left time less the right one.
struct TimeBounds {
  Millis least = start_of_time;
  Millis most = end_of_time;
};
using TimePair = std::pair<int, int>;

std::optional<std::pair<TimePair, TimeBounds>> as_time_bounds(const Expr& condition, const Columns& columns,
                                                              int left_width) {
  const auto comparison = as_comparison(condition);
  const auto lesser = comparison ? as_shifted_time(comparison->left, columns) : std::nullopt;
  const auto greater = lesser ? as_shifted_time(comparison->right, columns) : std::nullopt;
  if (!greater || (lesser->column < left_width) == (greater->column < left_width)) return std::nullopt;
  if (columns[lesser->column].type.kind() != columns[greater->column].type.kind()) return std::nullopt;

  const Millis most = greater->offset - lesser->offset - (comparison->kind == Comparison::Kind::less ? 1 : 0);
  const bool is_equal = comparison->kind == Comparison::Kind::equal;
  if (lesser->column < left_width)
    return {{{lesser->column, greater->column}, {is_equal ? most : start_of_time, most}}};
  return {{{greater->column, lesser->column}, {-most, is_equal ? -most : end_of_time}}};
}

/// Whether `expr` is NULL if every column of `side` is.
bool passes_nulls(const ExprPtr& expr, Side side, int left_width) {
  constexpr std::array strict{"=", "<>", "<", "<=", ">", ">=", "+", "-", "*", "/", "NOT", "CAST", "LIKE"};
  bool found = false;
  rewrite(expr, [&](const ExprPtr& part) -> ExprPtr {
    if (part->is_call("IN")) found = found || passes_nulls(part->arguments().front(), side, left_width);
    if (as_column(*part)) found = found || side_of(part, left_width) == side;
    const bool is_strict = part->as<Expr::FieldRef>() != nullptr ||
                           std::ranges::any_of(strict, [&](const char* name) { return part->is_call(name); });
    return is_strict ? nullptr : part;
  });
  return found;
}

}  // namespace

Side side_of(const ExprPtr& expr, int left_width) {
  const std::vector<int> columns = columns_used(expr);
  if (columns.empty()) return Side::neither;
  if (columns.back() < left_width) return Side::left;
  return columns.front() >= left_width ? Side::right : Side::both;
}

std::vector<int> JoinKey::columns(ExprPtr KeyPart::* side) const {
  std::vector<int> found;
  for (const KeyPart& part : parts) {
    if (const auto column = as_column(*(part.*side))) found.push_back(*column);
  }
  return found;
}

JoinKey find_key(const Conditions& conditions, int left_width) {
  JoinKey key;
  for (const ExprPtr& condition : conditions) {
    auto part = as_key_part(*condition, left_width);
    part ? key.parts.push_back(std::move(*part)) : key.rest.push_back(condition);
  }
  return key;
}

JoinKey find_key(const Conditions& conditions, int left_width, std::vector<int> right_columns) {
  JoinKey key;
  for (const ExprPtr& condition : conditions) {
    auto part = as_key_part(*condition, left_width);
    const auto column = part ? as_column(*part->right) : std::nullopt;
    const bool is_wanted = column && std::erase(right_columns, *column) > 0;
    is_wanted ? key.parts.push_back(std::move(*part)) : key.rest.push_back(condition);
  }
  return key;
}

std::optional<JoinWindow> find_window(const JoinKey& key, const Node& left, const Node& right) {
  Columns agreed(key.parts.size());
  for (size_t i = 0; i < agreed.size(); ++i) {
    const auto one = as_column(*key.parts[i].left);
    const auto other = as_column(*key.parts[i].right);
    if (one && other && left.column(*one).window == right.column(*other).window)
      agreed[i] = left.column(*one);
  }
  const auto window = find_window(agreed, column_range(0, static_cast<int>(agreed.size())));
  if (!window || window->windowing.time != TimeAttribute::event) return std::nullopt;
  return JoinWindow{window->windowing, window->end};
}

std::optional<JoinInterval> take_interval(Conditions& conditions, const Columns& columns, int left_width) {
  std::map<TimePair, TimeBounds> pairs;
  for (const ExprPtr& condition : conditions) {
    const auto found = as_time_bounds(*condition, columns, left_width);
    if (!found) continue;
    TimeBounds& bounds = pairs[found->first];
    bounds = {std::max(bounds.least, found->second.least), std::min(bounds.most, found->second.most)};
  }
  for (const auto& pair : pairs) {
    const auto& [times, bounds] = pair;
    const TimeAttribute time = columns[times.first].time;
    if (time == TimeAttribute::none || time != columns[times.second].time) continue;
    if (bounds.least == start_of_time || bounds.most == end_of_time) continue;
    std::erase_if(conditions, [&](const ExprPtr& condition) {
      const auto found = as_time_bounds(*condition, columns, left_width);
      return found && found->first == pair.first;
    });
    JoinInterval interval{.least = bounds.least, .most = bounds.most};
    if (time == TimeAttribute::event) interval.event_time = {times.first, times.second - left_width};
    return interval;
  }
  return std::nullopt;
}

std::optional<LastChance> find_last_chance(const Conditions& conditions, const Columns& columns, Port port,
                                           const Node& other) {
  const bool is_left = port == Port::left;
  const int left_width = is_left ? static_cast<int>(columns.size()) - other.width() : other.width();
  for (const ExprPtr& condition : conditions) {
    const auto found = as_time_bounds(*condition, columns, left_width);
    if (!found) continue;
    const auto& [times, bounds] = *found;
    if (is_left ? bounds.least == start_of_time : bounds.most == end_of_time) continue;
    const int right_time = times.second - left_width;
    const auto lag = other.longest_lag(is_left ? right_time : times.first);
    if (!lag) continue;
    // One millisecond more, since bounds count whole ones and a timestamp can be finer.
    const Millis wait = saturating_add(is_left ? -bounds.least : bounds.most, *lag + 1);
    return LastChance{is_left ? times.first : right_time, wait};
  }
  return std::nullopt;
}

bool rejects_nulls(const ExprPtr& condition, Side side, int left_width) {
  const auto rejects = [&](const ExprPtr& operand) { return rejects_nulls(operand, side, left_width); };
  if (condition->is_call("OR")) return std::ranges::all_of(condition->arguments(), rejects);
  if (condition->is_call("AND")) return std::ranges::any_of(condition->arguments(), rejects);
  const bool tests_operand = condition->is_call("IS NOT NULL") || condition->is_call("IS TRUE");
  return passes_nulls(tests_operand ? condition->arguments().front() : condition, side, left_width);
}

}  // namespace weir::plan
