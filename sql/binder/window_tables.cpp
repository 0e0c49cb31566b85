#include <algorithm>

#include "core/errors.hpp"
#include "sql/binder/function_names.hpp"
#include "sql/binder/window_shapes.hpp"
#include "sql/binder/windows.hpp"
#include "sql/planner/expr_tools.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/window_table.hpp"

namespace weir::binder {
namespace {

using Argument = syntax::TableFunction::Argument;

/// The arguments of a call, in the order of the function's parameters.
class WindowArguments {
public:
  WindowArguments(const WindowFunction& function, const syntax::TableFunction& call, const Span& span)
      : function_{&function} {
    names_.insert(names_.end(), function.intervals.begin(), function.intervals.end());
    const size_t needed = names_.size();
    if (function.kind != WindowShape::Kind::session) names_.emplace_back("OFFSET");
    arguments_.resize(names_.size());
    for (size_t i = 0; i < call.arguments.size(); ++i) place(call.arguments[i], i);
    for (size_t i = 0; i < needed; ++i) {
      if (arguments_[i] == nullptr) throw misuse(fmt::format("needs its argument {}", names_[i]), span);
    }
    std::erase(arguments_, nullptr);
  }

  size_t size() const { return arguments_.size(); }
  const Span& span(size_t index) const { return arguments_[index]->span; }

  template <class Kind>
  const Kind& get(size_t index, std::string_view wanted) const {
    if (const auto* value = std::get_if<Kind>(&arguments_[index]->value)) return *value;
    throw misuse(fmt::format("needs {} here", wanted), span(index));
  }

  Error misuse(std::string_view problem, const Span& span) const {
    std::string usage = "TABLE t, DESCRIPTOR(time)";
    for (const std::string_view interval : function_->intervals) usage += fmt::format(", {}", interval);
    return input_error("{} {}", function_->name, problem)
        .at(span)
        .hint(fmt::format("write {}({})", function_->name, usage));
  }

private:
  void place(const Argument& argument, size_t position) {
    if (argument.name) position = std::ranges::find(names_, argument.name->text) - names_.begin();
    if (position >= names_.size())
      throw misuse(argument.name ? "has no parameter " + argument.name->text : "has too many arguments",
                   argument.span);
    if (std::exchange(arguments_[position], &argument) != nullptr)
      throw misuse(fmt::format("is given its {} twice", names_[position]), argument.span);
  }

  const WindowFunction* function_;
  std::vector<std::string_view> names_{"DATA", "TIMECOL"};
  std::vector<const Argument*> arguments_;
};

/// A relation with a column for each name, and no other.
Relation flattened(const Relation& relation) {
  std::vector<ExprPtr> columns;
  for (const Scope::Entry& entry : relation.scope.expand({})) columns.push_back(entry.value);
  const plan::PlanPtr rows = plan::project(relation.plan, std::move(columns), relation.scope.names());
  return {rows, Scope{*rows, relation.scope.names()}};
}

int column_named(const syntax::Name& name, const Scope& scope) {
  const syntax::Name unqualified{{name.parts.back()}};
  const auto match = scope.find(unqualified);
  if (!match) throw scope.unknown(unqualified);
  return *plan::as_column(*match->value);
}

std::vector<int> partition_of(const syntax::TableArgument& data, const Scope& scope) {
  std::vector<int> columns;
  for (const syntax::ExpressionPtr& key : data.partition_by) {
    const auto* name = key->as<syntax::Name>();
    if (name == nullptr)
      throw input_error("PARTITION BY of a table takes only names of columns").at(key->span);
    columns.push_back(column_named(*name, scope));
  }
  return columns;
}

}  // namespace

Relation bind_window_table(const syntax::TableFunction& function, const Span& span, const Context& context) {
  const WindowFunction* window = find_window_function(function.name.text);
  if (window == nullptr) {
    std::vector<std::string> known =
        context.environment().functions->names(*context.environment().catalog, *context.database);
    std::erase_if(known, [&](const std::string& name) {
      return find_user_function(name, UserFunction::Kind::table, context) == nullptr;
    });
    known.insert(known.end(), {"TUMBLE", "HOP", "CUMULATE", "SESSION"});
    throw input_error("unknown table function `{}`", function.name.text)
        .at(function.name.span)
        .hint(did_you_mean(function.name.text, known));
  }
  const WindowArguments arguments{*window, function, span};
  const auto& data = arguments.get<syntax::TableArgument>(0, "a TABLE");
  const Relation input = flattened(bind_table(*data.table, context));

  const auto& time = arguments.get<syntax::Descriptor>(1, "a DESCRIPTOR").columns;
  if (time.size() != 1) throw arguments.misuse("needs one column in its DESCRIPTOR", arguments.span(1));
  const int time_column = column_named({time}, input.scope);
  check_window_time(*input.plan, time_column, time.front().span);

  std::vector<ExprPtr> intervals;
  for (size_t i = 2; i < arguments.size(); ++i)
    intervals.push_back(
        bind_constant(*arguments.get<syntax::ExpressionPtr>(i, "an interval"), context, window->name));
  plan::WindowTable::Spec spec{window_shape(*window, intervals), time_column};
  if (!spec.shape.is_aligned()) {
    spec.partition = partition_of(data, input.scope);
  } else if (!data.partition_by.empty()) {
    throw arguments.misuse("takes no PARTITION BY", data.partition_by.front()->span);
  }

  const auto table = std::make_shared<plan::WindowTable>(input.plan, std::move(spec),
                                                         plan::Origin{function.name.text, span});
  std::vector<std::string> names = input.scope.names();
  for (const plan::OutputColumn& bound : table->bounds()) names.push_back(bound.name);
  return {table, Scope{*table, names}};
}

}  // namespace weir::binder
