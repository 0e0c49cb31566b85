#include "operators/rank/rank_ledger.hpp"

#include "core/bytes.hpp"

namespace weir {

std::string RankLedger::key_of_copy(std::string_view row, uint32_t index) {
  return std::string{row}.append(bytes_of(index));
}

void RankLedger::add(std::string_view row, int64_t arrival) {
  const size_t size = map_.size();
  BlobMap::Item item = map_.find_or_add(row);
  if (map_.size() == size) item = map_.find_or_add(key_of_copy(row, item.value<Copies>().end++));
  item.value<Copies>().arrival = arrival;
}

std::optional<int64_t> RankLedger::remove_oldest(std::string_view row) {
  BlobMap::Item item = map_.find(row);
  if (!item) return std::nullopt;
  auto& copies = item.value<Copies>();
  const int64_t oldest = copies.arrival;
  if (copies.first != copies.end) {
    item = map_.find(key_of_copy(row, copies.first++));
    copies.arrival = item.value<Copies>().arrival;
  }
  map_.erase(item);
  return oldest;
}

void RankLedger::remove_newest(std::string_view row) {
  const BlobMap::Item item = map_.find(row);
  auto& copies = item.value<Copies>();
  map_.erase(copies.first == copies.end ? item : map_.find(key_of_copy(row, --copies.end)));
}

}  // namespace weir
