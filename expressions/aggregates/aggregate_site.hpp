#pragma once

#include <string_view>
#include <vector>

#include "expressions/aggregates/resolve.hpp"

namespace weir {

/// A call of an aggregate function that is being resolved.
class AggregateSite {
public:
  AggregateSite(AggregateRequest request, const ExprContext& context, std::string_view usage);

  AggregateCall& call() { return call_; }
  std::vector<ExprPtr>& arguments() { return request_.arguments; }
  size_t size() const { return request_.arguments.size(); }
  const Type& type(size_t index) const { return request_.arguments[index]->type(); }

  void expect_count(size_t least, size_t most) const;
  /// `wanted` is what the message says the argument must be. A bare NULL becomes `usual`.
  void expect(size_t index, bool (*accepts)(const Type&), std::string_view wanted, const Type& usual);
  /// Takes RESPECT NULLS or IGNORE NULLS, which is otherwise refused.
  void choose_nulls(bool keep_by_default);

  void cast(size_t index, const Type& type);
  /// Replaces an argument by a scalar function of it.
  void apply(size_t index, std::string_view function);
  /// Removes an argument that must be a constant other than NULL, and returns it.
  Column take_constant(size_t index);

  /// `type`, nullable if there may be no value to aggregate.
  Type unless_empty(const Type& type) const;

  Error error(size_t index, std::string_view problem) const;
  ResolvedAggregate finish(Type result) &&;

private:
  AggregateRequest request_;
  const ExprContext* context_;
  std::string_view usage_;
  AggregateCall call_;
};

}  // namespace weir
