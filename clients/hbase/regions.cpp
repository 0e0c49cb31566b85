#include "clients/hbase/regions.hpp"

#include "clients/hbase/cells.hpp"

namespace weir::hbase {
namespace {

/// The least key above `key` that is not too long for a server. Nothing if there is none.
std::optional<std::string> successor(std::string_view key) {
  if (key.size() < max_key_size) return std::string{key} + '\0';
  const size_t last = key.find_last_not_of('\xFF', max_key_size - 1);
  if (last == std::string_view::npos) return std::nullopt;
  return std::string{key.substr(0, last)} + static_cast<char>(key[last] + 1);
}

}  // namespace

void KeyRange::start_at(std::string_view key) {
  if (key > start) start = key;
}

void KeyRange::start_after(std::string_view key) {
  const std::optional<std::string> next = successor(key);
  start_at(next ? *next : key);
  if (!next) stop_before(key);
}

void KeyRange::stop_before(std::string_view key) {
  if (!ends_before(key)) stop = key;
}

void KeyRange::stop_after(std::string_view key) {
  if (const auto next = successor(key)) stop_before(*next);
}

}  // namespace weir::hbase
