#include "expressions/functions/families.hpp"

namespace weir {
namespace {

/// AND or OR. One `decisive` argument settles a row, and no later argument sees it.
class ConnectiveKernel final : public Kernel {
public:
  ConnectiveKernel(Type type, bool decisive) : type_{std::move(type)}, decisive_{decisive} {}

  Column evaluate(Arguments& arguments, const Selection& rows) override {
    ColumnBuilder out{type_, rows.bound()};
    bool* results = out.values<bool>();
    Selection open = rows;
    std::vector<Column> with_nulls;
    for (size_t i = 0; i < arguments.size() && !open.empty(); ++i) {
      const Column argument = arguments.evaluate(i, open);
      open = open.filter(
          [results, decisive = decisive_, settles = TruthTest{argument, decisive_}](RowIndex row) {
            const bool settled = settles(row);
            results[row] = settled == decisive;
            return !settled;
          });
      if (argument.may_have_nulls()) with_nulls.push_back(argument);
    }
    for (const Column& argument : with_nulls) {
      for (const RowIndex row : open.without(rows_with_value(argument, open))) out.set_null(row);
    }
    return std::move(out).finish();
  }

  Selection select(Arguments& arguments, const Selection& rows, bool wanted) override {
    Selection open = rows;
    for (size_t i = 0; i < arguments.size() && !open.empty(); ++i) {
      Selection matching = arguments.select(i, open, wanted);
      open = wanted == decisive_ ? open.without(matching) : std::move(matching);
    }
    return wanted == decisive_ ? rows.without(open) : open;
  }

private:
  Type type_;
  bool decisive_;
};

class NotKernel final : public Kernel {
public:
  explicit NotKernel(Type type) : type_{std::move(type)} {}

  Column evaluate(Arguments& arguments, const Selection& rows) override {
    const Column argument = arguments.evaluate(0, rows);
    return negate_.apply(type_, {&argument, 1}, rows);
  }

  Selection select(Arguments& arguments, const Selection& rows, bool wanted) override {
    return arguments.select(0, rows, !wanted);
  }

private:
  Type type_;
  ColumnFunction negate_ = lift([](bool value) { return !value; });
};

void add_connective(FunctionRegistry& registry, FunctionDoc doc, bool decisive) {
  registry.add(std::move(doc))
      .overload({param::boolean, param::repeated(param::boolean)}, [decisive](CallSite& call) {
        if (call.size() == 1) return call.argument(0);
        return call.with_kernel(Type::boolean().with_nullable(call.any_nullable()),
                                [decisive](const Expr& expr) {
                                  return std::make_unique<ConnectiveKernel>(expr.type(), decisive);
                                });
      });
}

void add_truth_test(FunctionRegistry& registry, FunctionDoc doc, bool truth, bool negated) {
  registry.add(std::move(doc)).lifted([=](std::optional<bool> value) { return (value == truth) != negated; });
}

}  // namespace

void add_logical_functions(FunctionRegistry& registry) {
  registry.begin_family("Logic");
  add_connective(registry, {"AND", "a AND b", "FALSE if either is FALSE, or else NULL if either is NULL."},
                 false);
  add_connective(registry, {"OR", "a OR b", "TRUE if either is TRUE, or else NULL if either is NULL."}, true);
  registry.add({"NOT", "NOT a", "The opposite of `a`; NULL stays NULL."})
      .overload({param::boolean}, [](CallSite& call) {
        return call.with_kernel(call.type(0),
                                [](const Expr& expr) { return std::make_unique<NotKernel>(expr.type()); });
      });
  add_truth_test(registry, {"IS TRUE", "a IS TRUE", "Whether `a` is TRUE; never NULL."}, true, false);
  add_truth_test(registry, {"IS NOT TRUE", "a IS NOT TRUE", "Whether `a` is FALSE or NULL."}, true, true);
  add_truth_test(registry, {"IS FALSE", "a IS FALSE", "Whether `a` is FALSE; never NULL."}, false, false);
  add_truth_test(registry, {"IS NOT FALSE", "a IS NOT FALSE", "Whether `a` is TRUE or NULL."}, false, true);
}

}  // namespace weir
