#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weir/type.hpp"

namespace weir {

/// A key that stands for a field whose name differs in letter case.
struct KeyAlias {
  /// Leads from the columns to the field, through the fields of nested types.
  std::vector<size_t> path;
  std::string key;
};

/// The aliases of the fields that `records` name only in another letter case. The records must be padded as
/// a `Buffer` is, and may be broken.
std::vector<KeyAlias> find_key_aliases(const Schema& columns, std::span<const std::string_view> records);

}  // namespace weir
