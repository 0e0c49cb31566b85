#include "expressions/casts/cast.hpp"

#include "core/errors.hpp"
#include "expressions/casts/coercion.hpp"
#include "expressions/casts/conversion.hpp"
#include "expressions/folding.hpp"

namespace weir {
namespace {

class RetypeKernel final : public Kernel {
public:
  explicit RetypeKernel(Type type) : type_{std::move(type)} {}

  Column evaluate(Arguments& arguments, const Selection& rows) override {
    return arguments.evaluate(0, rows).with_type(type_);
  }

private:
  Type type_;
};

std::string_view way_around(const Type& from, const Type& to) {
  if (from.is_numeric() && to.is_timestamp())
    return "use TO_TIMESTAMP_LTZ(seconds, 0) or TO_TIMESTAMP_LTZ(millis, 3)";
  if (from.is_timestamp() && to.is_numeric()) return "use UNIX_TIMESTAMP(CAST(time AS STRING))";
  if (from.is_numeric() && to.is_interval()) return "multiply instead, as in n * INTERVAL '1' DAY";
  return "";
}

Conversion conversion_of(const Expr& value, const Type& type, const ExprContext& context, const Span& span) {
  const Type& from = value.type();
  if (!can_cast(from, type)) {
    throw input_error("cannot cast {} to {}", from.with_nullable(true).to_string(),
                      type.with_nullable(true).to_string())
        .at(span)
        .at(value.span())
        .hint(std::string{way_around(from, type)});
  }
  return {from, type.with_nullable(from.nullable()), context.settings.zone, context.settings.overflow};
}

enum class OnFailure : uint8_t { error, null };

ExprPtr make_cast(ExprPtr value, const Conversion& conversion, OnFailure on_failure, Span span) {
  Expr::Call call{.name = on_failure == OnFailure::null ? "TRY_CAST" : "CAST"};
  bool nullable = conversion.to.nullable() || on_failure == OnFailure::null;
  if (keeps_values(conversion)) {
    if (conversion.to.with_nullable(nullable) == value->type()) return value;
    call.make_kernel = [](const Expr& expr) { return std::make_unique<RetypeKernel>(expr.type()); };
  } else {
    ColumnFunction function = convert(conversion);
    if (on_failure == OnFailure::null) function.failure = nullptr;
    call.fallible = function.failure != nullptr;
    nullable = nullable || (function.gives_null && !call.fallible);
    call.make_kernel = kernel_of(std::move(function));
  }
  if (!span.known()) span = value->span();
  ExprPtr result = fold(std::make_shared<Expr>(std::move(call), conversion.to.with_nullable(nullable),
                                               std::vector{std::move(value)}, span));
  // A constant that did not overflow is as sure to have a value as before.
  const Column* constant = constant_value(*result);
  if (on_failure == OnFailure::null || constant == nullptr || constant->is_null(0)) return result;
  return literal(constant->with_type(conversion.to), std::move(span));
}

}  // namespace

ExprPtr cast(ExprPtr value, const Type& type, const ExprContext& context, Span span) {
  const Conversion conversion = conversion_of(*value, type, context, span);
  return make_cast(std::move(value), conversion, OnFailure::error, std::move(span));
}

ExprPtr try_cast(ExprPtr value, const Type& type, const ExprContext& context, Span span) {
  const Conversion conversion = conversion_of(*value, type, context, span);
  return make_cast(std::move(value), conversion, OnFailure::null, std::move(span));
}

}  // namespace weir
