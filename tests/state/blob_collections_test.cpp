#include <deque>
#include <map>
#include <set>

#include <catch2/catch.hpp>

#include "state/blob_list.hpp"
#include "state/blob_map.hpp"
#include "state/blob_queue.hpp"
#include "state/blob_sorted_map.hpp"
#include "state/sort_key.hpp"
#include "tests/state/churn.hpp"

namespace weir::test {

TEST_CASE("a queue in a blob agrees with std::deque") {
  Churn churn;
  Blob blob;
  BlobQueue queue{blob};
  std::deque<std::string> model;
  for (int step = 0; step < Churn::steps || !model.empty(); ++step) {
    if (step < Churn::steps && (model.empty() || churn.adds(step))) {
      queue.push_back(model.emplace_back(churn.word()));
    } else if (churn.below(4) == 0) {
      REQUIRE(queue.back() == model.back());
      queue.pop_back();
      model.pop_back();
    } else {
      REQUIRE(queue.front() == model.front());
      queue.pop_front();
      model.pop_front();
    }
    REQUIRE(queue.size() == model.size());
  }
  CHECK(blob.capacity() == 0);
}

TEST_CASE("a list in a blob agrees with std::deque") {
  Churn churn;
  Blob blob;
  BlobList list{blob};
  std::deque<std::string> model;
  for (int step = 0; step < Churn::steps || !model.empty(); ++step) {
    if (step < Churn::steps && (model.empty() || churn.adds(step))) {
      const std::string start = churn.word();
      const std::string rest(churn.below(50) == 0 ? 16'370 + churn.below(20) : churn.below(140), 'x');
      list.push_back(start, rest);
      model.push_back(start + rest);
    } else {
      REQUIRE(list.front() == model.front());
      list.pop_front();
      model.pop_front();
    }
    if (step % 1000 != 0) continue;
    std::deque<std::string> items;
    for (BlobList::Reader reader = list.items(); reader;) items.emplace_back(reader.next());
    REQUIRE(items == model);
  }
  CHECK(blob.capacity() == 0);
}

TEST_CASE("a hash map in a blob keeps its values, in the order of insertion") {
  Churn churn;
  Blob blob;
  BlobMap map{blob, sizeof(int64_t)};
  std::map<std::string, int64_t> model;
  for (int step = 1; step < Churn::steps; ++step) {
    const std::string word = churn.word();
    REQUIRE(static_cast<bool>(map.find(word)) == model.contains(word));
    if (churn.adds(step)) {
      if (model.emplace(word, step).second) map.find_or_add(word).value<int64_t>() += step;
    } else if (model.erase(word) > 0) {
      map.erase(map.find(word));
    }
  }
  REQUIRE(map.size() == model.size());
  for (int64_t previous = 0; !map.empty(); map.erase(map.begin())) {
    REQUIRE(map.begin().value<int64_t>() > previous);
    previous = map.begin().value<int64_t>();
    REQUIRE(model.at(std::string{map.begin().key()}) == previous);
  }
  CHECK(blob.capacity() == 0);
}

TEST_CASE("a sorted map in a blob agrees with std::map") {
  Churn churn;
  Blob blob;
  BlobSortedMap map{blob};
  std::map<std::string, std::string> model;
  for (int step = 0; step < Churn::steps; ++step) {
    const std::string word = churn.word();
    const auto expected = model.lower_bound(word);
    const BlobSortedMap::Item found = map.lower_bound(word);
    REQUIRE((found ? found.value() : "none") == (expected == model.end() ? "none" : expected->second));
    if (churn.adds(step)) {
      REQUIRE(map.insert(word, "of ", word).second == model.emplace(word, "of " + word).second);
    } else if (found) {
      const auto next = model.erase(expected);
      const BlobSortedMap::Item after = map.erase(found);
      REQUIRE((after ? after.key() : "none") == (next == model.end() ? "none" : next->first));
    }
    if (step != Churn::steps / 2) continue;
    auto backwards = model.rbegin();
    for (auto item = map.last(); item; item = item.previous()) REQUIRE(item.key() == (backwards++)->first);
  }
  CHECK(map.size() == model.size());
}

TEST_CASE("a deep sorted map keeps its order as it grows, churns and shrinks") {
  // Keys that share more than the start which the tree holds, and keys that do not.
  const std::string prefix = GENERATE("", "a prefix of over sixteen bytes");
  const bool in_order = GENERATE(false, true);
  Churn churn;
  Blob blob;
  BlobSortedMap map{blob};
  std::set<std::string> model;
  constexpr int steps = 30'000;
  for (int step = 0; step < 2 * steps; ++step) {
    const int64_t number = in_order ? step % steps : static_cast<int64_t>(churn.below(steps));
    const std::string key = prefix + std::string{IntegerKey{number}.view()};
    const auto after = model.upper_bound(key);
    const BlobSortedMap::Item floor = map.floor(key);
    REQUIRE((floor ? floor.key() : "none") == (after == model.begin() ? "none" : *std::prev(after)));
    if (churn.below(8) < (step < steps ? 7U : 1U)) {
      REQUIRE(map.insert(key, {}).second == model.insert(key).second);
    } else if (floor) {
      model.erase(std::prev(after));
      map.erase(floor);
    }
  }
  auto expected = model.begin();
  REQUIRE(map.size() == model.size());
  for (const BlobSortedMap::Item item : map) REQUIRE(item.key() == *expected++);
}

}  // namespace weir::test
