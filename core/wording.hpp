#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

/// Lists and counts, as messages and generated SQL write them.
namespace weir {

/// What `spell` makes of each item, with `separator` in between.
template <class Items, class Spell = std::identity>
std::string joined(const Items& items, std::string_view separator, Spell spell = {}) {
  std::string text;
  std::string_view before;
  for (const auto& item : items) {
    text.append(before).append(std::invoke(spell, item));
    before = separator;
  }
  return text;
}

/// The `name` of each item.
template <class Items>
std::vector<std::string> names_of(const Items& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.emplace_back(item.name);
  return names;
}

/// `1 row`, `2 rows`.
template <class Count>
std::string counted(Count count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace weir
