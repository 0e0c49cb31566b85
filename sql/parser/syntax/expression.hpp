#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "weir/error.hpp"
#include "weir/type.hpp"

/// The syntax tree. It is immutable once parsed, so views and statements share its nodes.
namespace weir::syntax {

/// Case-sensitive, without its quotes.
struct Identifier {
  std::string text;
  Span span;
};

/// `a`, `t.a`, `db.t` or `t.row.field`. A name that was parsed has at least one part.
struct Name {
  std::vector<Identifier> parts;

  Span span() const { return parts.front().span.through(parts.back().span); }
  const std::string& last() const { return parts.back().text; }
  /// The parts, joined by dots.
  std::string to_string() const;
};

struct Expression;
struct Query;
using ExpressionPtr = std::shared_ptr<const Expression>;
using QueryPtr = std::shared_ptr<const Query>;

/// `*` or `t.*`, in a select list or as the argument of COUNT.
struct Star {
  /// No parts for a bare `*`.
  Name qualifier;
};

/// A constant with the type that Flink gives it: `1.50` is DECIMAL(3, 2) NOT NULL, 'ab' is CHAR(2) NOT NULL.
struct Literal {
  Type type;
  /// What casts to the value: digits with their sign, TRUE or FALSE, a date or time as written, or the
  /// characters or bytes themselves. An interval is its count of months or milliseconds. Empty for NULL.
  std::string text;
};

struct SortKey {
  ExpressionPtr value;
  bool descending = false;
  /// Set by NULLS FIRST and NULLS LAST.
  std::optional<bool> nulls_first;
};

struct FrameBound {
  enum class Kind : uint8_t { unbounded_preceding, preceding, current_row, following, unbounded_following };

  Kind kind = Kind::current_row;
  /// Of `preceding` and `following`.
  ExpressionPtr offset;
};

struct Frame {
  enum class Unit : uint8_t { rows, range };

  Unit unit = Unit::rows;
  FrameBound start;
  FrameBound end;
  Span span;
};

/// What follows OVER, or AS in a WINDOW clause.
struct Window {
  /// The named window that this one is, or extends.
  std::optional<Identifier> base;
  std::vector<ExpressionPtr> partition_by;
  std::vector<SortKey> order_by;
  std::optional<Frame> frame;
  Span span;
};

/// A function, an operator or a special form. `sql/parser/special_forms.hpp` lists their shapes.
struct Call {
  /// In upper case.
  std::string name;
  std::vector<ExpressionPtr> arguments;
  /// Empty, or the `name =>` of each argument, in upper case.
  std::vector<Identifier> argument_names;
  bool distinct = false;
  /// Set by IGNORE NULLS and RESPECT NULLS.
  std::optional<bool> ignore_nulls;
  /// The condition of FILTER (WHERE ...), or null.
  ExpressionPtr filter;
  /// Or null.
  std::shared_ptr<const Window> over;
};

struct Cast {
  ExpressionPtr value;
  Type type;
  /// TRY_CAST.
  bool null_on_failure = false;
};

/// `.field` after anything but a name: `items[1].price`.
struct FieldAccess {
  ExpressionPtr row;
  Identifier field;
};

struct Subquery {
  enum class Kind : uint8_t {
    scalar,
    exists,
    in,    ///< `operand IN (query)`, and `= ANY`. NOT IN and `<> ALL` are NOT around it.
    some,  ///< `operand comparison SOME (query)`, and ANY.
    all,   ///< `operand comparison ALL (query)`.
  };

  Kind kind = Kind::scalar;
  QueryPtr query;
  /// Of `in`, `some` and `all`. Several columns are a call of ROW.
  ExpressionPtr operand;
  /// Of `some` and `all`: the operator's name.
  std::string comparison;
};

struct Expression {
  std::variant<Name, Star, Literal, Call, Cast, FieldAccess, Subquery> node;
  Span span;

  /// Null if the node is of another kind.
  template <class Node>
  const Node* as() const {
    return std::get_if<Node>(&node);
  }
};

}  // namespace weir::syntax
