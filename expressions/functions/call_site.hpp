#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "expressions/context.hpp"
#include "expressions/expr.hpp"
#include "expressions/lift.hpp"

namespace weir {

class FunctionRegistry;

/// What sets a call apart from a pure, total function.
struct CallTraits {
  /// Some arguments make it throw.
  bool fallible = false;
  bool deterministic = true;
  bool foldable = true;
  /// Its type is nullable whatever the arguments are.
  bool nullable = false;
  Expr::Preparation prepare = nullptr;
};

/// A call that is being resolved. Whatever decides its result must stay among its arguments, because calls
/// with the same name, type and arguments are taken to be the same.
class CallSite {
public:
  CallSite(const FunctionRegistry& registry, const ExprContext& context, std::vector<ExprPtr> arguments,
           Span span);
  /// A copy for one overload of a function to work on.
  CallSite as(std::string_view name, CallTraits traits) const;

  const std::string& name() const { return name_; }
  const Span& span() const { return span_; }
  const ExprContext& context() const { return *context_; }
  const Settings& settings() const { return context_->settings; }

  size_t size() const { return arguments_.size(); }
  const std::vector<ExprPtr>& arguments() const { return arguments_; }
  const ExprPtr& argument(size_t index) const { return arguments_[index]; }
  const Type& type(size_t index) const { return arguments_[index]->type(); }
  bool any_nullable() const;

  /// Nothing unless the argument is a constant other than NULL.
  std::optional<int64_t> constant_integer(size_t index) const;
  std::optional<std::string> constant_text(size_t index) const;
  /// A unit or another keyword. Throws unless the argument is constant text.
  std::string keyword(size_t index) const;

  void cast(size_t index, const Type& type);
  /// Casts the arguments at `indexes` to their common type, and returns it. Throws if there is none.
  Type unify(const std::vector<size_t>& indexes);
  Type unify_all();
  void replace(size_t index, ExprPtr argument) { arguments_[index] = std::move(argument); }
  /// Supplies the argument at `index` if the call stops just short of it.
  void default_integer(size_t index, int64_t value);
  void default_text(size_t index, std::string_view value);

  CallSite& fallible(bool fallible = true);
  CallSite& nondeterministic();
  CallSite& nullable(bool nullable = true);
  CallSite& prepared_by(Expr::Preparation prepare);

  /// The call as `function` of single values, which takes the arguments at `inputs`, or else all of them.
  /// Its nullability follows from theirs and from `function`, not from `result`.
  template <class Function>
  ExprPtr lift(const Type& result, Function function, const std::vector<size_t>& inputs = {}) const {
    return compute(result, weir::lift(std::move(function)), inputs);
  }
  /// As `lift`, for a function of columns.
  ExprPtr compute(const Type& result, ColumnFunction function, const std::vector<size_t>& inputs = {}) const;
  /// The call with a kernel of its own, and exactly the type `result`.
  ExprPtr with_kernel(Type result, KernelFactory make_kernel) const;
  /// Another call in the same place, for a function that is defined by others.
  ExprPtr call(std::string_view name, std::vector<ExprPtr> arguments) const;

  /// An error that names the function and points at the call, or at one argument.
  Error error(std::string_view problem) const;
  Error error(size_t index, std::string_view problem) const;

private:
  const FunctionRegistry* registry_;
  const ExprContext* context_;
  std::string name_;
  std::vector<ExprPtr> arguments_;
  Span span_;
  CallTraits traits_;
};

}  // namespace weir
