#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "expressions/expr.hpp"

namespace weir::plan {

/// Distinct expressions, in the order in which they were added.
class ExprList {
public:
  /// The position of `expr`, which is appended if it is new.
  int add(const ExprPtr& expr);
  std::optional<int> find(const Expr& expr) const;

  const std::vector<ExprPtr>& exprs() const { return exprs_; }
  int size() const { return static_cast<int>(exprs_.size()); }

private:
  std::vector<ExprPtr> exprs_;
  std::unordered_multimap<Hash, int> positions_;
};

/// The column that `expr` is, if it is no more than that.
std::optional<int> as_column(const Expr& expr);
/// The value of an integer or interval literal that is not NULL.
std::optional<int64_t> as_integer(const Expr& expr);

/// `expr` without the casts around it that change no value, such as INT to BIGINT.
ExprPtr unwidened(const ExprPtr& expr);

/// `left <= right`, `left < right` or `left = right`, whichever way round it was written.
struct Comparison {
  enum class Kind : uint8_t { less, at_most, equal };

  Kind kind;
  ExprPtr left;
  ExprPtr right;
};
std::optional<Comparison> as_comparison(const Expr& condition);

/// `a` and `b`, if `condition` is `a IS NOT DISTINCT FROM b`.
std::optional<Comparison> as_null_safe_equality(const Expr& condition);

/// The operands of the ANDs at the top of `condition`, but for those that are always TRUE.
std::vector<ExprPtr> conjuncts_of(const ExprPtr& condition);

/// `expr` with each column `i` replaced by `columns[i]`.
ExprPtr substitute(const ExprPtr& expr, std::span<const ExprPtr> columns);
/// `expr` over a row in which its columns lie `offset` further on.
ExprPtr shift(const ExprPtr& expr, int offset);

/// Whether `expr` nests too deeply to be made a part of anything more.
bool is_too_deep(const Expr& expr);

/// Whether `test` holds for `expr` or any part of it.
bool contains(const ExprPtr& expr, const std::function<bool(const Expr&)>& test);

/// Whether `expr` gives the same answer, without failing, wherever in a plan it is computed.
inline bool is_movable(const Expr& expr) { return expr.deterministic() && !expr.fallible(); }

ExprPtr boolean_literal(bool value);
ExprPtr bigint_literal(int64_t value);
ExprPtr null_literal(const Type& type);

}  // namespace weir::plan
