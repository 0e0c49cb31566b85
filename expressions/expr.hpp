#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/hash.hpp"
#include "weir/column.hpp"
#include "weir/error.hpp"

namespace weir {

class Expr;
class Kernel;
using ExprPtr = std::shared_ptr<const Expr>;

/// A typed, immutable expression over the columns of a batch. Subexpressions may be shared.
class Expr {
public:
  struct ColumnRef {
    int index;
  };
  struct Literal {
    /// A constant column.
    Column value;
  };
  /// A field of the one argument, which is a ROW.
  struct FieldRef {
    int index;
  };
  /// Makes an expression for work on an argument that different calls can share, such as parsing it.
  using Preparation = ExprPtr (*)(const ExprPtr& argument);
  /// Within one statement, calls with the same name, type and arguments are the same call.
  struct Call {
    std::string name;
    /// Makes the running state of one evaluator.
    std::function<std::unique_ptr<Kernel>(const Expr& call)> make_kernel;
    /// Whether some arguments make it throw.
    bool fallible = false;
    /// Whether equal arguments always give equal results.
    bool deterministic = true;
    /// If not, it stays a call even with constant arguments, for the calls around it to recognise.
    bool foldable = true;
    /// If set, the kernel gets this in place of the first argument. Only evaluators know of it.
    Preparation prepare = nullptr;
  };
  using Node = std::variant<ColumnRef, Literal, FieldRef, Call>;

  Expr(Node node, Type type, std::vector<ExprPtr> arguments, Span span);

  const Node& node() const { return node_; }
  /// Null if this is another kind of expression.
  template <class Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&node_);
  }
  bool is_call(std::string_view name) const;

  const Type& type() const { return type_; }
  const std::vector<ExprPtr>& arguments() const { return arguments_; }
  const Span& span() const { return span_; }

  /// Of the whole tree. No rewrite may show a fallible expression more rows.
  bool fallible() const { return fallible_; }
  bool deterministic() const { return deterministic_; }
  /// Of the structure, like equality: spans do not count.
  Hash hash() const { return hash_; }
  friend bool operator==(const Expr& left, const Expr& right);

private:
  Node node_;
  Type type_;
  std::vector<ExprPtr> arguments_;
  Span span_;
  bool fallible_ = false;
  bool deterministic_ = true;
  Hash hash_ = 0;
};

ExprPtr column_ref(int index, Type type, Span span = {});
/// `value` must be a constant column.
ExprPtr literal(Column value, Span span = {});
ExprPtr field_ref(ExprPtr row, int index, Span span = {});

/// The same operation on other arguments, which must have the same types but for nullability.
ExprPtr with_arguments(const ExprPtr& expr, std::vector<ExprPtr> arguments);

/// Rebuilds `expr` from the top down, visiting each shared subexpression once. `replace` returns a
/// replacement, or null to go on into the arguments.
ExprPtr rewrite(const ExprPtr& expr, const std::function<ExprPtr(const ExprPtr&)>& replace);

/// The columns that `expr` reads, in ascending order.
std::vector<int> columns_used(const ExprPtr& expr);

}  // namespace weir
