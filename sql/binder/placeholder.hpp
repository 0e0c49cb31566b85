#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "expressions/expr.hpp"
#include "expressions/kernel.hpp"

/// Aggregates, OVER calls and subqueries are computed by plan nodes, not by expressions. Each is first bound
/// as a placeholder: a call whose arguments are all that it needs of the current row. Later, one step per
/// kind adds the nodes and puts columns in the placeholders' places. Until then, whatever rewrites
/// expressions, as GROUP BY does, rewrites the arguments of placeholders like any others.
namespace weir::binder {

/// Stands where a call has the maker of its kernel, and carries what the later step needs to know.
template <class Payload>
struct Pending {
  std::shared_ptr<const Payload> payload;

  std::unique_ptr<Kernel> operator()(const Expr& call) const {
    throw Error{"this cannot be computed here"}.at(call.span());
  }
};

/// Placeholders with equal names and arguments must mean the same. None is ever folded or moved.
template <class Payload>
ExprPtr placeholder(std::string name, Payload payload, Type type, std::vector<ExprPtr> arguments, Span span) {
  Expr::Call call{.deterministic = false};
  call.name = std::move(name);
  call.make_kernel = Pending<Payload>{std::make_shared<const Payload>(std::move(payload))};
  return std::make_shared<const Expr>(std::move(call), std::move(type), std::move(arguments),
                                      std::move(span));
}

/// Null unless `expr` is a placeholder of this kind.
template <class Payload>
const Payload* payload_of(const Expr& expr) {
  const auto* call = expr.as<Expr::Call>();
  const auto* pending = call != nullptr ? call->make_kernel.target<Pending<Payload>>() : nullptr;
  return pending != nullptr ? pending->payload.get() : nullptr;
}

/// The placeholders of one kind in `exprs`, but for those inside another of the kind.
template <class Payload>
std::vector<ExprPtr> find_placeholders(std::span<const ExprPtr> exprs) {
  std::vector<ExprPtr> found;
  for (const ExprPtr& expr : exprs) {
    rewrite(expr, [&](const ExprPtr& part) {
      return payload_of<Payload>(*part) != nullptr ? found.emplace_back(part) : nullptr;
    });
  }
  return found;
}

}  // namespace weir::binder
