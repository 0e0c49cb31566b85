#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "sql/binder/placeholder.hpp"
#include "sql/binder/window_shapes.hpp"
#include "sql/binder/windows.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/window_table.hpp"

namespace weir::binder {
namespace {

using Bound = plan::WindowBound::Kind;

/// The placeholder's argument is the time.
struct PendingWindow {
  std::string name;
  WindowShape shape;
  /// Unset for the window itself.
  std::optional<Bound> bound;
};

struct WindowName {
  const WindowFunction* function;
  std::optional<Bound> bound;
};

std::optional<WindowName> parse_name(std::string_view name) {
  static const std::map<std::string_view, std::optional<Bound>> suffixes{{"", std::nullopt},
                                                                         {"_START", Bound::start},
                                                                         {"_END", Bound::end},
                                                                         {"_ROWTIME", Bound::time},
                                                                         {"_PROCTIME", Bound::time}};
  const std::string_view stem = name.substr(0, name.find('_'));
  const WindowFunction* function = find_window_function(stem);
  const auto suffix = suffixes.find(name.substr(stem.size()));
  if (function == nullptr || function->kind == WindowShape::Kind::cumulate || suffix == suffixes.end())
    return std::nullopt;
  return WindowName{function, suffix->second};
}

Error unmatched(const Expr& call) {
  const std::string& name = payload_of<PendingWindow>(call)->name;
  return input_error("{} needs a {} with the same arguments in GROUP BY", name,
                     name.substr(0, name.find('_')))
      .at(call.span());
}

/// The position of the window among the keys, if there is one.
std::optional<int> find_window_key(const GroupBy& group_by) {
  const std::vector<ExprPtr> windows = find_placeholders<PendingWindow>(group_by.keys);
  std::optional<int> found;
  for (const ExprPtr& window : windows) {
    if (payload_of<PendingWindow>(*window)->bound) continue;
    const auto key = std::ranges::find(group_by.keys, window);
    if (found || key == group_by.keys.end())
      throw input_error("GROUP BY takes one window, as an item of its own").at(window->span());
    found = static_cast<int>(key - group_by.keys.begin());
  }
  return found;
}

/// Puts the three bounds in the place of the window, or refuses a grouping set that lacks it.
void group_by_bounds(GroupBy& group_by, int window_key, const plan::Node& table) {
  const Span span = group_by.keys[window_key]->span();
  const auto next_key = static_cast<int>(group_by.keys.size());
  group_by.keys[window_key] = table.ref(table.width() - 3);
  group_by.keys.push_back(table.ref(table.width() - 2));
  group_by.keys.push_back(table.ref(table.width() - 1));
  for (std::vector<int>& set : group_by.sets) {
    if (std::ranges::count(set, window_key) == 0)
      throw input_error("a window must be in every grouping set").at(span);
    set.insert(set.end(), {next_key, next_key + 1});
  }
}

}  // namespace

bool is_group_window_call(const syntax::Call& call) { return parse_name(call.name).has_value(); }

ExprPtr bind_group_window_call(const syntax::Call& call, const Span& span, ExpressionBinder& binder) {
  const auto [function, bound] = *parse_name(call.name);
  if (!bound && binder.clause().name != "GROUP BY") {
    throw input_error("{} belongs in GROUP BY, or with a TABLE in FROM", call.name)
        .at(span)
        .hint(fmt::format("select {0}_START or {0}_END", call.name));
  }
  if (bound && !binder.clause().allows_aggregates && binder.clause().name != "GROUP BY")
    throw input_error("{} cannot be used in {}", call.name, binder.clause().name).at(span);
  if (call.arguments.size() != function->intervals.size() + 1) {
    throw input_error("{} takes a time and {}", call.name,
                      function->intervals.size() == 1 ? "an interval" : "two intervals")
        .at(span)
        .hint("for an offset, use the table function in FROM");
  }
  const std::vector<ExprPtr> arguments = binder.bind(call.arguments);
  const ExprPtr& time = arguments.front();
  const WindowShape shape = window_shape(*function, std::span{arguments}.subspan(1));
  const bool is_instant = bound == Bound::time && time->type().is(TypeKind::timestamp_ltz);
  return placeholder(fmt::format("${} {} {}", call.name, shape.step, shape.size),
                     PendingWindow{call.name, shape, bound},
                     is_instant ? Type::timestamp_ltz(3).not_null() : window_bound_type(), {time}, span);
}

void expand_group_window(Projection& projection, GroupBy& group_by) {
  ExprPtr window;
  if (const std::optional<int> key = find_window_key(group_by)) {
    window = group_by.keys[*key];
    const PendingWindow& pending = *payload_of<PendingWindow>(*window);
    const ExprPtr& time = window->arguments().front();
    plan::ExtraColumns extra{projection.input};
    const int time_column = extra.add(time);
    check_window_time(*extra.plan(), time_column, time->span().known() ? time->span() : window->span());
    projection.input =
        std::make_shared<plan::WindowTable>(extra.plan(), plan::WindowTable::Spec{pending.shape, time_column},
                                            plan::Origin{pending.name, window->span()});
    group_by_bounds(group_by, *key, *projection.input);
  }

  const auto bound_for = [&](const ExprPtr& expr) -> ExprPtr {
    const auto* pending = payload_of<PendingWindow>(*expr);
    if (pending == nullptr) return nullptr;
    if (window == nullptr || pending->shape != payload_of<PendingWindow>(*window)->shape ||
        *expr->arguments().front() != *window->arguments().front()) {
      throw unmatched(*expr);
    }
    return projection.input->ref(projection.input->width() - 3 + static_cast<int>(*pending->bound));
  };
  projection.rewrite(bound_for);
  for (ExprPtr& key : group_by.keys) key = rewrite(key, bound_for);
}

}  // namespace weir::binder
