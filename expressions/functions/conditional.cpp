#include <algorithm>

#include "core/compare.hpp"
#include "expressions/functions/families.hpp"

namespace weir {
namespace {

/// Gives each row the value of the first branch that takes it.
class BranchKernel : public Kernel {
public:
  explicit BranchKernel(Type type) : type_{std::move(type)} {}

  Column evaluate(Arguments& arguments, const Selection& rows) final {
    std::optional<ColumnBuilder> out;
    Selection open = rows;
    for (size_t index = 0; !open.empty(); ++index) {
      const Branch branch = take(arguments, index, open);
      if (branch.rows.size() == rows.size()) return branch.values->with_type(type_);
      if (branch.rows.empty()) continue;
      if (!out) out.emplace(type_, rows.bound());
      out->copy_rows(branch.rows, *branch.values);
      open = open.without(branch.rows);
    }
    return std::move(*out).finish();
  }

protected:
  struct Branch {
    Selection rows;
    /// Needed only if there are rows.
    std::optional<Column> values;
  };

  /// Those of `open` that branch `index` takes. The last takes them all.
  virtual Branch take(Arguments& arguments, size_t index, const Selection& open) const = 0;

private:
  Type type_;
};

/// The arguments are conditions and their results in turn, and a last result for all other rows.
class CaseKernel final : public BranchKernel {
public:
  using BranchKernel::BranchKernel;

protected:
  Branch take(Arguments& arguments, size_t index, const Selection& open) const override {
    const size_t condition = 2 * index;
    if (condition + 1 == arguments.size()) return {open, arguments.evaluate(condition, open)};
    const Selection rows = arguments.select(condition, open, true);
    if (rows.empty()) return {};
    return {rows, arguments.evaluate(condition + 1, rows)};
  }
};

class CoalesceKernel final : public BranchKernel {
public:
  using BranchKernel::BranchKernel;

protected:
  Branch take(Arguments& arguments, size_t index, const Selection& open) const override {
    const Column values = arguments.evaluate(index, open);
    return {index + 1 == arguments.size() ? open : rows_with_value(values, open), values};
  }
};

template <class Branches>
ExprPtr with_branches(const CallSite& call, Type type) {
  return call.with_kernel(std::move(type),
                          [](const Expr& expr) { return std::make_unique<Branches>(expr.type()); });
}

ExprPtr resolve_case(CallSite& call) {
  if (call.size() % 2 == 0) return nullptr;
  std::vector<size_t> results;
  for (size_t i = 0; i + 1 < call.size(); i += 2) {
    if (!call.type(i).is(TypeKind::boolean) && !call.type(i).is(TypeKind::null)) {
      throw call.error(i, "a condition must be BOOLEAN, not " + call.type(i).with_nullable(true).to_string());
    }
    call.cast(i, Type::boolean());
    results.push_back(i + 1);
  }
  results.push_back(call.size() - 1);
  return with_branches<CaseKernel>(call, call.unify(results));
}

ExprPtr resolve_if(CallSite& call) {
  const Type type = call.unify({1, 2});
  return with_branches<CaseKernel>(call, type.with_nullable(call.any_nullable()));
}

ExprPtr resolve_coalesce(CallSite& call) {
  const Type type = call.unify_all();
  const bool nullable =
      std::ranges::all_of(call.arguments(), [](const ExprPtr& value) { return value->type().nullable(); });
  return with_branches<CoalesceKernel>(call, type.with_nullable(nullable));
}

ExprPtr resolve_nullif(CallSite& call) {
  const ExprPtr null = literal(Column::null(call.type(0).with_nullable(true)));
  return call.call("CASE", {call.call("=", call.arguments()), null, call.argument(0)});
}

Resolver extreme(std::weak_ordering better) {
  return [better](CallSite& call) {
    const auto loop = [better](std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
      std::vector<const Column*> best(rows.bound(), inputs.data());
      for (const Column& input : inputs.subspan(1)) {
        for (const RowIndex row : rows)
          best[row] = compare_values(input, row, *best[row], row) == better ? &input : best[row];
      }
      for (const Column& input : inputs)
        out.copy_rows(rows.filter([&](RowIndex row) { return best[row] == &input; }), input);
    };
    const Type type = call.unify_all();
    return call.compute(type, {.loop = loop});
  };
}

}  // namespace

void add_conditional_functions(FunctionRegistry& registry) {
  const std::vector<Parameter> one_or_more{param::any, param::repeated(param::any)};
  registry.begin_family("Conditionals");
  registry
      .add({"CASE", "CASE [x] WHEN a THEN b ... [ELSE c] END",
            "The result of the first WHEN that is TRUE, or that equals `x`."})
      .overload(one_or_more, resolve_case);
  registry.add({"IF", "IF(condition, a, b)", "`a` if the condition is TRUE, or else `b`."})
      .overload({param::boolean, param::any, param::any}, resolve_if);
  registry.add({"COALESCE", "COALESCE(a, ...)", "The first argument that is not NULL."})
      .overload(one_or_more, resolve_coalesce);
  registry.add({"IFNULL", "IFNULL(a, b)", "`a`, or `b` if that is NULL."})
      .overload({param::any, param::any}, resolve_coalesce);
  registry.add({"NULLIF", "NULLIF(a, b)", "`a`, or NULL if it equals `b`."})
      .overload({param::any, param::any}, resolve_nullif);
  registry.add({"GREATEST", "GREATEST(a, ...)", "The greatest argument; NULL if any is NULL."})
      .overload(one_or_more, extreme(std::weak_ordering::greater));
  registry.add({"LEAST", "LEAST(a, ...)", "The least argument; NULL if any is NULL."})
      .overload(one_or_more, extreme(std::weak_ordering::less));
}

}  // namespace weir
