#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weir/options.hpp"
#include "weir/type.hpp"

namespace weir::datagen {

/// The options under `fields.<name>.`, for a column or for a value inside one.
struct FieldRule {
  enum class Kind : uint8_t { random, sequence };

  /// What the keys of its options start with.
  std::string prefix = "fields.#.";
  Type type;
  /// One per field of `type`.
  std::vector<FieldRule> parts;

  Kind kind = Kind::random;
  std::optional<int64_t> start;
  std::optional<int64_t> end;
  std::optional<std::string> min;
  std::optional<std::string> max;
  std::optional<int> length;
  bool variable_length = false;
  Duration max_past;
  double null_rate = 0;

  /// The defaults for `field` and for all that it holds.
  static FieldRule of(const Field& field, const std::string& parent_prefix = "fields.");

  void declare(OptionTable& table);
  /// Refuses the options among `given` that do not suit the type or each other.
  void check(const Options& given) const;

  /// Of a random string or collection.
  int longest() const;
  /// An upper estimate of the memory that one value takes.
  double bytes_per_value() const;
};

}  // namespace weir::datagen
