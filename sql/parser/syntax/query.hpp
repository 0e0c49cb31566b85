#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "sql/parser/syntax/expression.hpp"

namespace weir::syntax {

/// `'key' = 'value'`
struct Option {
  std::string key;
  std::string value;
  Span key_span;
  Span value_span;
};

/// One item of `/*+ ... */`: `OPTIONS('k' = 'v')` has options, `BROADCAST(t)` has arguments.
struct Hint {
  /// In upper case.
  Identifier name;
  std::vector<Option> options;
  std::vector<Identifier> arguments;
};

struct TableReference;
using TableReferencePtr = std::shared_ptr<const TableReference>;

/// A table, a view or a name bound by WITH.
struct NamedTable {
  Name name;
  std::vector<Hint> hints;
  /// FOR SYSTEM_TIME AS OF, or null.
  ExpressionPtr as_of;
};

/// A query in parentheses.
struct DerivedTable {
  QueryPtr query;
  bool lateral = false;
  /// FOR SYSTEM_TIME AS OF, or null.
  ExpressionPtr as_of;
};

/// `TABLE t [PARTITION BY ...]`, or a query in parentheses, given to a table function.
struct TableArgument {
  TableReferencePtr table;
  std::vector<ExpressionPtr> partition_by;
};

/// `DESCRIPTOR(column, ...)`
struct Descriptor {
  std::vector<Identifier> columns;
};

/// `TABLE(TUMBLE(TABLE t, DESCRIPTOR(ts), INTERVAL '1' HOUR))`, with or without the outer `TABLE(...)`.
struct TableFunction {
  struct Argument {
    /// The `name =>`, in upper case.
    std::optional<Identifier> name;
    std::variant<ExpressionPtr, TableArgument, Descriptor> value;
    Span span;
  };

  /// In upper case.
  Identifier name;
  std::vector<Argument> arguments;
  bool lateral = false;
};

struct Unnest {
  std::vector<ExpressionPtr> collections;
  bool with_ordinality = false;
};

struct Join {
  /// A comma, CROSS JOIN and CROSS APPLY are inner joins with no condition; OUTER APPLY is such a left join.
  enum class Kind : uint8_t { inner, left, right, full };

  Kind kind = Kind::inner;
  TableReferencePtr left;
  TableReferencePtr right;
  /// ON, or null.
  ExpressionPtr condition;
  std::vector<Identifier> using_columns;
  bool natural = false;
  /// Of the keywords, or the comma.
  Span operator_span;
};

struct SelectItem {
  ExpressionPtr value;
  std::optional<Identifier> alias;
};

/// The PATTERN of MATCH_RECOGNIZE, or a part of it.
struct Pattern {
  enum class Kind : uint8_t { variable, sequence, alternation };

  Kind kind = Kind::variable;
  Identifier variable;
  /// Of a sequence or an alternation.
  std::vector<Pattern> parts;
  int32_t min_repeats = 1;
  /// Unset: no limit.
  std::optional<int32_t> max_repeats = 1;
  bool reluctant = false;
  Span span;
};

struct MatchRecognize {
  enum class Skip : uint8_t { to_next_row, past_last_row, to_first, to_last };

  struct Definition {
    Identifier variable;
    ExpressionPtr condition;
  };

  TableReferencePtr input;
  std::vector<ExpressionPtr> partition_by;
  std::vector<SortKey> order_by;
  /// Each has an alias. RUNNING and FINAL are calls of one argument.
  std::vector<SelectItem> measures;
  bool all_rows_per_match = false;
  Skip skip = Skip::to_next_row;
  /// Of `to_first` and `to_last`.
  Identifier skip_target;
  /// A sequence, even of one part.
  Pattern pattern;
  /// Or null.
  ExpressionPtr within;
  std::vector<Definition> definitions;
};

struct TableReference {
  std::variant<NamedTable, DerivedTable, TableFunction, Unnest, Join, MatchRecognize> node;
  std::optional<Identifier> alias;
  /// `AS t (a, b)`
  std::vector<Identifier> column_aliases;
  Span span;
};

struct NamedWindow {
  Identifier name;
  Window window;
};

/// `TABLE t` is parsed as `SELECT * FROM t`.
struct Select {
  std::vector<Hint> hints;
  bool distinct = false;
  std::vector<SelectItem> items;
  /// Or null, as are the conditions.
  TableReferencePtr from;
  ExpressionPtr where;
  /// Items may be calls of GROUPING SETS, ROLLUP and CUBE. `(a, b)` and `()` are calls of ROW.
  std::vector<ExpressionPtr> group_by;
  /// GROUP BY DISTINCT: equal grouping sets count once.
  bool distinct_groupings = false;
  ExpressionPtr having;
  std::vector<NamedWindow> windows;
  ExpressionPtr qualify;
};

struct Values {
  struct Row {
    std::vector<ExpressionPtr> values;
    Span span;
  };

  std::vector<Row> rows;
};

/// A chain of one operator, applied from left to right.
struct SetOperation {
  enum class Kind : uint8_t { unite, intersect, except };

  Kind kind = Kind::unite;
  bool all = false;
  /// Two or more.
  std::vector<QueryPtr> inputs;
  /// Of the first operator.
  Span operator_span;
};

/// One item of WITH.
struct CommonTable {
  Identifier name;
  std::vector<Identifier> columns;
  QueryPtr query;
};

struct Query {
  std::vector<CommonTable> with;
  /// A `QueryPtr` is a query in parentheses that has clauses both inside and outside them.
  std::variant<Select, Values, SetOperation, QueryPtr> body;
  std::vector<SortKey> order_by;
  /// LIMIT or FETCH.
  std::optional<int64_t> limit;
  std::optional<int64_t> offset;
  Span span;
};

/// `PARTITION (column = value)`
struct PartitionValue {
  Identifier column;
  /// A literal, or null for a dynamic partition.
  ExpressionPtr value;
};

struct Insert {
  Name table;
  bool overwrite = false;
  std::vector<Hint> hints;
  std::vector<PartitionValue> partition;
  /// Empty: all of them.
  std::vector<Identifier> columns;
  QueryPtr query;
  Span span;
};

}  // namespace weir::syntax
