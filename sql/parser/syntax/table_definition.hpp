#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sql/parser/syntax/query.hpp"

namespace weir::syntax {

struct Column {
  enum class Kind : uint8_t { physical, computed, metadata };

  Kind kind = Kind::physical;
  Identifier name;
  /// Of a physical or metadata column.
  Type type;
  /// Of a computed column.
  ExpressionPtr expression;
  /// METADATA FROM 'key'. Unset: the key is the column's name.
  std::optional<std::string> metadata_key;
  /// A metadata column that is read but never written.
  bool is_virtual = false;
  std::optional<std::string> comment;
};

struct PrimaryKey {
  std::optional<Identifier> constraint;
  std::vector<Identifier> columns;
  Span span;
};

struct Watermark {
  Identifier column;
  ExpressionPtr expression;
};

/// DISTRIBUTED BY HASH(a) INTO 4 BUCKETS
struct Distribution {
  /// HASH, RANGE or empty.
  std::string algorithm;
  std::vector<Identifier> columns;
  std::optional<int64_t> buckets;
  Span span;
};

/// All that CREATE TABLE says about a table.
struct TableDefinition {
  std::vector<Column> columns;
  std::optional<PrimaryKey> primary_key;
  std::optional<Watermark> watermark;
  std::optional<std::string> comment;
  std::optional<Distribution> distribution;
  std::vector<Identifier> partition_keys;
  std::vector<Option> options;
};

}  // namespace weir::syntax
