#include <map>
#include <set>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "actors/flow/inputs.hpp"
#include "actors/flow/outputs.hpp"
#include "actors/hosts/reorder_buffer.hpp"
#include "tests/actors/rows.hpp"

namespace weir::actors {
namespace {

using test::batch_of;
using test::count_from;
using Lines = std::vector<std::string>;

std::string show(const Changes& changes) { return test::describe(changes.batch); }
std::string show(const Inputs::Rows& rows) { return test::describe(rows.batch); }
std::string show(Watermark watermark) { return fmt::format("watermark {}", watermark.time); }
std::string show(Progress progress) {
  return show(Watermark{progress.watermark}) + (progress.idle ? " idle" : "");
}
std::string show(Barrier barrier) { return fmt::format("barrier {}", barrier.id); }
std::string show(Idle /*idle*/) { return "idle"; }
std::string show(End /*end*/) { return "end"; }
std::string show(Credit credit) { return fmt::format("credit {}", credit.bytes); }
std::string show(Unwanted /*unwanted*/) { return "unwanted"; }

template <class Messages>
Lines show_all(const Messages& messages) {
  Lines lines;
  for (const auto& message : messages)
    lines.push_back(std::visit([](const auto& m) { return show(m); }, message));
  return lines;
}

struct RecordingPost final : Post {
  void send_down(Link to, Element element) override { down[to.task].push_back(std::move(element)); }
  void send_up(Link to, Feedback feedback) override { up[to.task].push_back(feedback); }
  void instruct(TaskId /*task*/, Instruction /*instruction*/) override { FAIL("not a channel's message"); }
  void report(Report /*report*/) override { FAIL("not a channel's message"); }
  void decode_aside(TaskId /*task*/, std::function<Decoded()> /*decode*/) override { FAIL("not a source"); }

  const Changes& changes(TaskId task, size_t index) { return std::get<Changes>(down[task].at(index)); }

  std::map<TaskId, std::vector<Element>> down;
  std::map<TaskId, std::vector<Feedback>> up;
  TaskMeter meter;
};

struct TwoInputs {
  Lines drain() {
    std::vector<Inputs::Event> events;
    while (auto event = inputs.next()) events.push_back(std::move(*event));
    return show_all(events);
  }

  RecordingPost post;
  Inputs inputs{{{{0, 0}, Port::left}, {{1, 0}, Port::right}}, post};
};

const OutputEdge to_first{std::nullopt, {{0, 0}}};

TEST_CASE("outputs cut batches but never an update") {
  using enum ChangeKind;
  const Batch batch =
      batch_of({1, 2, 3, 4, 5}).with_kinds({insert, update_before, update_after, insert, remove});
  RecordingPost post;
  Outputs{{to_first}, 2, post, post.meter}.emit(batch);
  CHECK(show_all(post.down[0]) == Lines{"1 2 3", "4 5"});
}

TEST_CASE("a shuffle selects each row for the partition that owns its key") {
  RecordingPost post;
  const Batch batch = batch_of(count_from(0, 300));
  Outputs{{{std::vector{0}, {{0, 0}, {1, 0}, {2, 0}}}}, 4096, post, post.meter}.emit(batch);

  size_t rows = 0;
  for (const int partition : {0, 1, 2}) {
    const Batch& share = post.changes(partition, 0).batch;
    CHECK(&share.column(0).at<int64_t>(0) == &batch.column(0).at<int64_t>(0));
    std::vector<Hash> hashes;
    hash_rows(share.columns(), share.rows(), hashes);
    CHECK(std::ranges::all_of(hashes, [&](Hash hash) { return partition_of(hash, 3) == partition; }));
    rows += share.size();
  }
  CHECK(rows == 300);
}

TEST_CASE("a sparse batch is compacted and keeps its marks") {
  RecordingPost post;
  const Batch batch = batch_of(count_from(0, 4000)).with_marks({{100, 7}});
  Outputs{{to_first}, 4096, post, post.meter}.emit(batch.select(Selection{{5, 3999}}));
  CHECK(show_all(post.down[0]) == Lines{"5 [7] 3999"});
  CHECK(post.changes(0, 0).batch.retained_bytes() < 1000);
}

TEST_CASE("batches wait for credit, and control messages only for the batches before them") {
  RecordingPost post;
  Outputs outputs{{to_first}, 4096, post, post.meter};
  const Batch heavy = batch_of(count_from(0, OutputChannel::window_bytes / sizeof(int64_t))).slice(0, 1);
  outputs.emit(heavy);
  outputs.emit(heavy);
  outputs.broadcast(Barrier{1});
  CHECK_FALSE(outputs.backed_up());
  outputs.emit(heavy);
  outputs.broadcast(End{});
  CHECK(outputs.backed_up());
  CHECK(show_all(post.down[0]) == Lines{"0", "0", "barrier 1"});

  SECTION("until credit returns") {
    outputs.receive(OnChannel<Credit>{0, {post.changes(0, 0).cost}});
    CHECK(show_all(post.down[0]) == Lines{"0", "0", "barrier 1", "0", "end"});
  }
  SECTION("or the receiver wants no more") {
    outputs.receive(OnChannel<Unwanted>{0, {}});
    CHECK_FALSE(outputs.wanted());
  }
  CHECK_FALSE(outputs.backed_up());
}

TEST_CASE("outputs announce only what is news") {
  RecordingPost post;
  Outputs outputs{{to_first}, 4096, post, post.meter};
  for (const Progress progress : {Progress{}, {5}, {5}, {4}, {5, true}, {5, true}, {5}, {7, true}}) {
    outputs.announce(progress);
  }
  CHECK(show_all(post.down[0]) == Lines{"watermark 5", "idle", "watermark 5", "watermark 7", "idle"});
}

TEST_CASE_METHOD(TwoInputs, "the merged watermark follows the slowest active input") {
  inputs.push(0, Watermark{10});
  CHECK(drain().empty());
  inputs.push(1, Watermark{4});
  CHECK(drain() == Lines{"watermark 4"});

  SECTION("and does not retreat when an idle one returns") {
    inputs.push(1, Idle{});
    inputs.push(1, Watermark{6});
    inputs.push(0, Watermark{20});
    inputs.push(1, Watermark{12});
    CHECK(drain() == Lines{"watermark 10", "watermark 12"});
  }
  SECTION("or the fastest, when all are idle") {
    inputs.push(0, Idle{});
    inputs.push(1, Idle{});
    CHECK(drain() == Lines{"watermark 10 idle"});
  }
  SECTION("and leaves out one that has ended") {
    inputs.push(0, End{});
    inputs.push(1, Idle{});
    inputs.push(1, End{});
    CHECK(drain() == Lines{"watermark 4 idle", "watermark 4", "end"});
  }
}

TEST_CASE("the watermark of a port waits for an idle sender, but not for one that has ended") {
  RecordingPost post;
  Inputs inputs{{{{0, 0}, Port::left}, {{1, 0}, Port::right}, {{2, 0}, Port::right}}, post};
  const auto slowest_after = [&](Slot slot, Element element) {
    inputs.push(slot, std::move(element));
    while (inputs.next()) continue;
    return inputs.slowest_on(Port::right);
  };
  CHECK(slowest_after(0, Watermark{2}) == start_of_time);
  CHECK(slowest_after(1, Watermark{9}) == start_of_time);
  CHECK(slowest_after(2, Watermark{5}) == 5);
  CHECK(slowest_after(2, Idle{}) == 5);
  CHECK(slowest_after(2, End{}) == 9);
  CHECK(slowest_after(1, End{}) == end_of_time);
}

TEST_CASE_METHOD(TwoInputs, "marks are lowered to the watermark of all inputs") {
  const Batch batch = batch_of({1, 2, 3}).with_marks({{0, 5}, {1, 20}, {2, 30}});
  inputs.push(0, Changes{batch});
  inputs.push(1, Watermark{10});
  inputs.push(0, Changes{batch});
  inputs.push(1, End{});
  inputs.push(0, Changes{batch});
  CHECK(drain() == Lines{"1 2 3", "[5] 1 [10] 2 3", "[5] 1 [20] 2 [30] 3"});
}

TEST_CASE_METHOD(TwoInputs, "what follows a barrier waits until the barrier is aligned") {
  inputs.push(0, Barrier{1});
  inputs.push(0, Changes{batch_of({2}), 20});
  inputs.push(1, Changes{batch_of({1}), 10});
  CHECK(drain() == Lines{"1"});
  CHECK(post.up[0].empty());

  inputs.push(1, GENERATE(Element{Barrier{1}}, Element{End{}}));
  inputs.push(0, Changes{batch_of({3}), 30});
  CHECK(drain() == Lines{"barrier 1", "2", "3"});
  CHECK(show_all(post.up[0]) == Lines{"credit 20", "credit 30"});
  CHECK(show_all(post.up[1]) == Lines{"credit 10"});
}

TEST_CASE_METHOD(TwoInputs, "closed inputs end at once and tell their senders") {
  inputs.push(0, End{});
  CHECK(drain().empty());
  inputs.push(1, Changes{batch_of({1})});
  inputs.close();
  inputs.push(1, Changes{batch_of({2})});
  CHECK(drain() == Lines{"end"});
  CHECK(post.up[0].empty());
  CHECK(show_all(post.up[1]) == Lines{"unwanted"});
}

TEST_CASE("a reorder buffer gives results in the order of their requests") {
  ReorderBuffer<char, int> buffer;
  const auto first = buffer.reserve('a');
  buffer.fill(buffer.reserve('b'), 2);
  CHECK_FALSE(buffer.ready());
  buffer.fill(first, 1);
  CHECK(buffer.take() == std::pair{'a', 1});
  buffer.fill(buffer.reserve('c'), 3);
  CHECK(buffer.take() == std::pair{'b', 2});
  CHECK(buffer.take() == std::pair{'c', 3});
  CHECK_FALSE(buffer.ready());
}

}  // namespace
}  // namespace weir::actors
