#include <algorithm>
#include <deque>
#include <map>
#include <numeric>
#include <random>
#include <set>

#include <catch2/catch.hpp>

#include "core/compare.hpp"
#include "state/blob_list.hpp"
#include "state/blob_map.hpp"
#include "state/blob_queue.hpp"
#include "state/blob_sorted_map.hpp"
#include "state/sort_key.hpp"
#include "state/state_store.hpp"
#include "tests/support/changelog.hpp"
#include "tests/support/random.hpp"
#include "weir/column_builder.hpp"

namespace weir::test {
namespace {

/// Long runs that grow and then shrink a collection, so that it is rebuilt many times.
class Churn {
public:
  static constexpr int steps = 20'000;

  size_t below(size_t bound) { return engine_() % bound; }
  bool adds(int step) { return below(10) < (step < steps / 2 ? 7 : 2); }
  std::string word() {
    const size_t number = below(3000);
    return std::string(number % 50, 'x') + std::to_string(number);
  }

private:
  std::mt19937 engine_{Catch::rngSeed()};
};

Key key_of(const std::string& bytes) { return {bytes, hash_bytes(bytes)}; }

/// [[1, NULL], NULL, [], [NULL]]
Column arrays() {
  ColumnBuilder builder{Type::array(Type::bigint()), 4};
  const ListRef first = builder.set_list(0, 2);
  builder.child(0).set<int64_t>(first.first, 1);
  builder.child(0).set_null(first.first + 1);
  builder.set_null(1);
  builder.set_list(2, 0);
  const ListRef last = builder.set_list(3, 1);
  builder.child(0).set_null(last.first);
  return std::move(builder).finish();
}

Batch awkward_values() {
  const std::string long_text(300, 'y');
  const Batch scalars =
      changelog({Type::string(), Type::decimal(38, 2), Type::float64(), Type::boolean(), Type::timestamp(3)},
                "+I a -0.01 -1e300 TRUE -1 | +I NULL NULL NULL NULL NULL | +I " + long_text +
                    " 123456789012345678901234567890.12 nan FALSE 0 | +I ab 7 0.5 TRUE 5");
  std::vector<Column> columns{scalars.columns().begin(), scalars.columns().end()};
  columns.push_back(arrays());
  columns.push_back(constant_text(Type::bytes(), std::string_view{"\0\1", 2}));
  return scalars.with_columns(std::move(columns));
}

}  // namespace

TEST_CASE("timers come out by time, and then in the order they went in") {
  check_property([] {
    TimerQueue queue;
    std::multimap<Millis, uint32_t> model;
    for (uint32_t id = 0; id < 200 || !model.empty(); ++id) {
      if (id < 200 && (model.empty() || draw(0, 2) > 0)) {
        const auto added = model.emplace((id / 10) + draw(-3, 1), id);
        queue.push(added->first, id);
        continue;
      }
      const auto next = model.extract(model.begin());
      require_equal(std::to_string(queue.next_time().value_or(end_of_time)), std::to_string(next.key()),
                    "time");
      require_equal(std::to_string(queue.pop()), std::to_string(next.mapped()), "id");
    }
  });
}

TEST_CASE("packed rows read back as they were") {
  const Batch batch = awkward_values();
  std::vector<Type> types;
  for (const Column& column : batch.columns()) types.push_back(column.type());
  RowPacker packer;
  CHECK(text_of(Batch{unpack_rows(types, packer.pack(batch)), batch.rows()}) == text_of(batch));
  for (const RowIndex row : batch.rows()) {
    for (size_t column = 0; column < types.size(); ++column) {
      std::string alone;
      pack_value(alone, batch.columns()[column], row);
      CHECK(packed_value_at(packer.rows()[row], types, column) == alone);
    }
  }
}

TEST_CASE("tightly packed rows read back as they were, whatever the size of their numbers") {
  std::string changes = "+I NULL 0 0";
  for (int bits = 0; bits < 63; ++bits) {
    for (const int64_t number :
         {int64_t{1} << bits, (int64_t{1} << bits) - 1, -(int64_t{1} << bits), -(int64_t{1} << bits) - 1})
      changes += " | +I " + std::to_string(number) + " " + std::to_string(number) + " " +
                 std::to_string(number % 1'000'000'000'000);
  }
  for (const Batch& batch :
       {awkward_values(), changelog({Type::bigint(), Type::decimal(38, 0), Type::timestamp(3)}, changes)}) {
    std::vector<Type> types;
    for (const Column& column : batch.columns()) types.push_back(column.type());
    RowPacker packer{Packing::tight};
    CHECK(text_of(Batch{unpack_rows(types, packer.pack(batch)), batch.rows()}) == text_of(batch));
    CHECK(packer.rows().bytes() < RowPacker{}.pack(batch).bytes());
  }
}

TEST_CASE("sort keys order as their values do") {
  const Batch batch = awkward_values();
  const bool descending = GENERATE(false, true);
  for (int column = 0; column < std::ssize(batch.columns()); ++column) {
    SortKeyPacker packer{{{.column = column, .descending = descending, .nulls_first = !descending}}};
    const PackedRows& keys = packer.pack(batch);
    for (const RowIndex left : batch.rows()) {
      for (const RowIndex right : batch.rows()) {
        const std::weak_ordering order =
            compare_values(batch.column(column), left, batch.column(column), right);
        CHECK((keys[left] < keys[right]) == (descending ? std::is_gt(order) : std::is_lt(order)));
      }
    }
  }
}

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

TEST_CASE("sort keys are put in order, ties in the order of their indexes") {
  const size_t shared = GENERATE(0, 60, 200);
  const size_t size = GENERATE(3, 30, 100);
  Churn churn;
  PackedRows keys;
  for (int i = 0; i < 3000; ++i) {
    std::string key(shared + size, 'a');
    if (churn.below(4) != 0) key[shared + churn.below(size)] = static_cast<char>(churn.below(3) * 127);
    // As in real keys, none is the start of another.
    keys.append(key + (churn.below(2) == 0 ? "." : "longer"));
    keys.end_row();
  }
  std::vector<RowIndex> expected(keys.size());
  std::iota(expected.begin(), expected.end(), 0);
  std::ranges::stable_sort(expected, {}, [&](RowIndex index) { return keys[index]; });
  CHECK(sorted_order(keys) == expected);
}

TEST_CASE("keyed state agrees with std::map") {
  Churn churn;
  EntryLayout layout;
  const Slot<Blob> text = layout.add<Blob>();
  KeyedState state{layout};
  std::map<std::string, std::string> model;
  for (int step = 0; step < Churn::steps; ++step) {
    const std::string word = churn.word();
    if (churn.adds(step)) {
      Blob& stored = state.find_or_add(key_of(word))[text];
      stored.append("+");
      REQUIRE(stored.view() == (model[word] += "+"));
    } else if (const Entry entry = state.find(key_of(word))) {
      REQUIRE(model.erase(word) == 1);
      state.erase(entry);
    }
    REQUIRE(state.size() == model.size());
  }
}

TEST_CASE("a snapshot holds the state as it was when it began, for any new parallelism") {
  EntryLayout layout;
  const Slot<Blob> text = layout.add<Blob>();
  StateStore store;
  KeyedState& state = store.add(layout);
  Churn churn;
  const auto change = [&] {
    const std::string word = churn.word();
    const Entry entry = state.find_or_add(key_of(word));
    entry[text].append(std::string(1000, word.back()));
    state.set_timer(entry, std::ssize(word));
    if (churn.below(4) == 0) state.erase(entry);
  };
  const auto add_contents = [&](std::map<std::string, std::string>& contents, KeyedState& table) {
    for (const Entry entry : table.entries()) {
      contents[std::string{entry.key().bytes}] +=
          std::to_string(entry.timer().value()).append(entry[text].view());
    }
  };
  for (int step = 0; step < Churn::steps; ++step) change();
  std::map<std::string, std::string> before;
  add_contents(before, state);

  store.begin_snapshot();
  std::vector<StateBlock> blocks;
  while (std::optional<StateBlock> block = store.next_block()) {
    blocks.push_back(std::move(*block));
    for (int step = 0; step < 100; ++step) change();
    state.erase(state.pop_due(end_of_time).value().entry);
  }
  REQUIRE(blocks.size() > 2);

  const int parallelism = GENERATE(1, 3);
  std::map<std::string, std::string> after;
  for (int partition = 0; partition < parallelism; ++partition) {
    StateStore restored;
    KeyedState& table = restored.add(layout);
    for (const StateBlock& block : blocks) restored.restore(block, {partition, parallelism});
    CHECK(std::ranges::all_of(table.entries(),
                              [&](Entry e) { return partition_of(e.key().hash, parallelism) == partition; }));
    add_contents(after, table);
  }
  CHECK((after == before));
}

TEST_CASE("sweeps erase what is not written and has no timer, and give its memory back") {
  StateStore store;
  KeyedState& state = store.add({});
  for (int key = 0; key < 100'000; ++key) state.find_or_add(key_of(std::to_string(key)));
  state.set_timer(state.find(key_of("7")), 5);
  const size_t full_bytes = store.memory_bytes();
  for (const size_t expected : {100'000, 100'000, 2}) {
    state.find_or_add(key_of("42"));
    REQUIRE(store.sweep(2));
    CHECK(state.size() == expected);
  }
  CHECK(state.find(key_of("42")));
  CHECK(state.pop_due(5).value().entry.key().bytes == "7");
  CHECK(store.memory_bytes() * 1000 < full_bytes);
}

TEST_CASE("timers fire by time, then in the order they were set, and only as last set") {
  KeyedState state{{}};
  const auto entry = [&](const std::string& name) { return state.find_or_add(key_of(name)); };
  state.set_timer(entry("moved"), 1);
  state.set_timer(entry("erased"), 2);
  state.set_timer(entry("first"), 5);
  state.set_timer(entry("moved"), 5);
  state.set_timer_by(entry("first"), 6);
  state.set_timer(entry("later"), 9);
  state.erase(entry("erased"));

  std::string fired;
  while (const auto due = state.pop_due(8)) fired = joined(fired, due->entry.key().bytes);
  CHECK(fired == "first | moved");
  CHECK(state.next_timer() == 9);
}

TEST_CASE("a key's suffix comes off again, and leaves it in its group") {
  const std::string bytes = "key";
  std::string storage;
  const Key longer = with_suffix(key_of(bytes), -7, storage);
  CHECK(suffix_of(longer) == -7);
  CHECK(key_group_of(longer.hash) == key_group_of(key_of(bytes).hash));
  CHECK(without_suffix(longer).bytes == bytes);
  CHECK(without_suffix(longer).hash == key_of(bytes).hash);
}

}  // namespace weir::test
