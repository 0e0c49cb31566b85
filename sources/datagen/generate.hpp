#pragma once

#include <cstdint>
#include <span>

#include "sources/datagen/field_rule.hpp"
#include "weir/batch.hpp"
#include "weir/connector.hpp"

namespace weir::datagen {

/// A stretch of a generated table.
struct Stretch {
  /// How many rows came before it.
  int64_t first;
  RowIndex rows;
  uint64_t seed;
  Millis now;
  TimeZone zone;
};

Batch generate(std::span<const FieldRule> rules, const FieldUse& use, const Stretch& stretch);

}  // namespace weir::datagen
