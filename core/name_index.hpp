#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>

namespace weir {

/// Where each name first came in a list, for looking up many without walking it each time.
class NameIndex {
public:
  NameIndex(const auto& items, auto name_of) {
    size_t position = 0;
    for (const auto& item : items) positions_.emplace(std::invoke(name_of, item), position++);
  }

  std::optional<size_t> find(const std::string& name) const {
    const auto found = positions_.find(name);
    return found == positions_.end() ? std::nullopt : std::optional{found->second};
  }

private:
  std::unordered_map<std::string, size_t> positions_;
};

}  // namespace weir
