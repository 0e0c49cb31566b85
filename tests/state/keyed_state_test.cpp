#include <algorithm>
#include <map>

#include <catch2/catch.hpp>

#include "state/state_store.hpp"
#include "tests/state/churn.hpp"
#include "tests/support/changelog.hpp"
#include "tests/support/random.hpp"

namespace weir::test {
namespace {

Key key_of(const std::string& bytes) { return {bytes, hash_bytes(bytes)}; }

}  // namespace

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
