#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "weir/error.hpp"
#include "weir/type.hpp"

namespace weir {

struct UserFunction;

/// An aggregate or OVER function, applied to columns of an operator's input.
struct AggregateCall {
  /// In upper case, unless it is a user's.
  std::string name;
  std::vector<int> arguments;
  Type type;
  /// A BOOLEAN column: only the rows in which it is TRUE count.
  std::optional<int> filter;
  bool distinct = false;
  /// RESPECT NULLS or NULL ON NULL, for the functions that have the choice.
  bool keep_nulls = false;
  /// The constants that are not among the arguments: percentages, an offset or a number of buckets.
  std::vector<double> parameters;
  /// Of LISTAGG.
  std::string separator;
  Span span;
  /// Null for a built-in function.
  std::shared_ptr<const UserFunction> user;

  /// The name with all that modifies it but the filter: `LISTAGG DISTINCT ';'`.
  std::string function_text() const;

  /// These throw if it is a user's function that lacks the method. `why` values must be taken back.
  void require_retraction(std::string_view why) const;
  void require_merging() const;

  /// Spans do not count.
  friend bool operator==(const AggregateCall& left, const AggregateCall& right) {
    return left.name == right.name && left.arguments == right.arguments && left.type == right.type &&
           left.filter == right.filter && left.distinct == right.distinct &&
           left.keep_nulls == right.keep_nulls && left.parameters == right.parameters &&
           left.separator == right.separator;
  }
};

}  // namespace weir
