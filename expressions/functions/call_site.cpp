#include "expressions/functions/call_site.hpp"

#include <algorithm>
#include <numeric>

#include "core/errors.hpp"
#include "core/utf8.hpp"
#include "expressions/casts/cast.hpp"
#include "expressions/casts/coercion.hpp"
#include "expressions/folding.hpp"
#include "expressions/functions/registry.hpp"

namespace weir {

CallSite::CallSite(const FunctionRegistry& registry, const ExprContext& context,
                   std::vector<ExprPtr> arguments, Span span)
    : registry_{&registry},
      context_{&context},

      arguments_{std::move(arguments)},
      span_{std::move(span)} {}

CallSite CallSite::as(std::string_view name, CallTraits traits) const {
  CallSite call = *this;
  call.name_ = name;
  call.traits_ = traits;
  return call;
}

bool CallSite::any_nullable() const {
  return std::ranges::any_of(arguments_, [](const ExprPtr& argument) { return argument->type().nullable(); });
}

std::optional<int64_t> CallSite::constant_integer(size_t index) const {
  const Column* value = constant_value(*argument(index));
  if (value == nullptr || value->is_null(0) || type(index).storage() != Storage::int64) return std::nullopt;
  return value->at<int64_t>(0);
}

std::optional<std::string> CallSite::constant_text(size_t index) const {
  const Column* value = constant_value(*argument(index));
  if (value == nullptr || value->is_null(0) || type(index).storage() != Storage::string) return std::nullopt;
  return std::string{value->at<StringRef>(0).view()};
}

std::string CallSite::keyword(size_t index) const {
  if (auto text = constant_text(index)) return std::move(*text);
  throw error(index, fmt::format("argument {} must be constant text", index + 1));
}

void CallSite::cast(size_t index, const Type& type) {
  replace(index, weir::cast(argument(index), type, context()));
}

Type CallSite::unify(const std::vector<size_t>& indexes) {
  Type common = type(indexes.front());
  for (const size_t index : indexes) {
    const auto wider = common_type(common, type(index));
    if (!wider) {
      throw error(index, fmt::format("{} and {} have no common type", common.with_nullable(true).to_string(),
                                     type(index).with_nullable(true).to_string()))
          .hint("CAST one to the type of the other");
    }
    common = *wider;
  }
  for (const size_t index : indexes) cast(index, common);
  return common;
}

Type CallSite::unify_all() {
  std::vector<size_t> indexes(size());
  std::iota(indexes.begin(), indexes.end(), 0);
  return unify(indexes);
}

void CallSite::default_integer(size_t index, int64_t value) {
  if (size() == index) arguments_.push_back(literal(constant<int64_t>(Type::integer().not_null(), value)));
}

void CallSite::default_text(size_t index, std::string_view value) {
  if (size() != index) return;
  const Type type = Type::character(static_cast<int>(utf8::length(value))).not_null();
  arguments_.push_back(literal(weir::constant_text(type, value)));
}

CallSite& CallSite::fallible(bool fallible) {
  traits_.fallible = fallible;
  return *this;
}

CallSite& CallSite::nondeterministic() {
  traits_.deterministic = false;
  return *this;
}

CallSite& CallSite::nullable(bool nullable) {
  traits_.nullable = nullable;
  return *this;
}

CallSite& CallSite::prepared_by(Expr::Preparation prepare) {
  traits_.prepare = prepare;
  return *this;
}

ExprPtr CallSite::compute(const Type& result, ColumnFunction function,
                          const std::vector<size_t>& inputs) const {
  if (!inputs.empty()) function.inputs = inputs;
  bool nullable = traits_.nullable || (function.gives_null && !function.failure);
  for (size_t i = 0; i < function.input_count(size()); ++i) {
    nullable = nullable || (function.propagates_null(i) && type(function.argument_of(i)).nullable());
  }
  CallSite call = *this;
  if (function.failure) call.fallible();
  return call.with_kernel(result.with_nullable(nullable), kernel_of(std::move(function)));
}

ExprPtr CallSite::with_kernel(Type result, KernelFactory make_kernel) const {
  return std::make_shared<Expr>(Expr::Call{name_, std::move(make_kernel), traits_.fallible,
                                           traits_.deterministic, traits_.foldable, traits_.prepare},
                                std::move(result), arguments_, span_);
}

ExprPtr CallSite::call(std::string_view name, std::vector<ExprPtr> arguments) const {
  return registry_->resolve(name, std::move(arguments), context(), span_);
}

Error CallSite::error(std::string_view problem) const {
  return input_error("`{}`: {}", name_, problem).at(span_);
}

Error CallSite::error(size_t index, std::string_view problem) const {
  return input_error("`{}`: {}", name_, problem).at(argument(index)->span()).at(span_);
}

}  // namespace weir
