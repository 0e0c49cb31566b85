#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "weir/batch.hpp"

/// Changelogs as text: `+I oslo 3 | -U oslo NULL`. A timestamp is its milliseconds, and `@7` in place of a
/// change marks the watermark.
namespace weir::test {

Batch changelog(const std::vector<Type>& types, std::string_view text);
std::string text_of(const Batch& batch);

/// Both changelogs, one after the other.
std::string joined(std::string_view first, std::string_view second);

/// How often each row is there.
using Table = std::map<std::string, int>;

/// Throws if a change retracts a row that is not there.
void apply_changes(Table& table, std::string_view changes);
Table table_of(std::string_view changes);
std::string text_of(const Table& table);

}  // namespace weir::test
