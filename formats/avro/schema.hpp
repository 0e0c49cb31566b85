#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "weir/type.hpp"

namespace weir::avro {

enum class Kind : uint8_t {
  null,
  boolean,
  int32,
  int64,
  float32,
  float64,
  bytes,
  string,
  fixed,
  enumeration,
  record,
  array,
  map,
  choice,  ///< A union.
};

struct Node;
using NodePtr = std::shared_ptr<const Node>;

/// A record's field, a union's branch, or the items of an array or a map. Only a field has a name.
struct Member {
  std::string name;
  NodePtr node;
  /// Whether a reader would fill it, where a writer lacks it, with anything but null.
  bool has_fallback = false;
};

/// An Avro schema, or a part of one.
struct Node {
  Kind kind = Kind::null;
  std::vector<Member> members;
  std::vector<std::string> symbols;
  size_t fixed_size = 0;
  /// Of a time or a timestamp: 1,000 if it counts microseconds.
  int64_t ticks_per_milli = 1;
  /// Of a decimal; otherwise negative.
  int scale = -1;
};

/// As schemas spell it.
std::string_view name_of(Kind kind);

/// Throws if `json` is no schema, is recursive, or is past the limits.
NodePtr parse_schema(std::string_view json);

enum class Timestamps : uint8_t {
  /// TIMESTAMP passes for an instant, and there is no TIMESTAMP_LTZ.
  legacy,
  faithful,
};

/// The schema that Flink derives from a table's columns, spelt as it does, for a registry tells by the text.
std::string derive_schema(const Schema& columns, Timestamps timestamps);

}  // namespace weir::avro
