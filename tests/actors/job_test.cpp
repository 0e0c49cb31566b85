#include <algorithm>
#include <future>
#include <thread>

#include <catch2/catch.hpp>

#include "actors/flow/output_channel.hpp"
#include "actors/hosts/source_host.hpp"
#include "tests/actors/feed.hpp"
#include "tests/actors/journal.hpp"
#include "tests/support/manual_clock.hpp"
#include "weir/joint_sink.hpp"
#include "weir/runtime.hpp"

namespace weir::test {
namespace {

struct Relay : Operator {
  Output on_changes(Port /*port*/, Batch batch) override { co_yield batch; }
};

/// Holds rows back until a flush, or until the processing time `due`.
struct Hoard final : Operator {
  explicit Hoard(std::optional<Millis> time) : due{time} {}
  Output on_changes(Port /*port*/, Batch batch) override {
    held.push_back(std::move(batch));
    return {};
  }
  Output on_flush() override {
    for (const Batch& batch : std::exchange(held, {})) co_yield batch;
  }
  Output on_timer(Millis /*now*/) override { return on_flush(); }
  Output on_end() override { co_yield batch_of(count_from(-1, 1)); }
  std::optional<Millis> next_timer() const override { return held.empty() ? std::nullopt : due; }

  std::optional<Millis> due;
  std::vector<Batch> held;
};

struct Rig {
  NodeId add_source(int parallelism = 1, std::optional<EventTime> event_time = {}) {
    return topology.add({"table `t`", parallelism, {}, SourceNode{feed.source(), {}, event_time}});
  }
  template <class Step, class... Arguments>
  NodeId add(std::vector<Input> inputs, int parallelism = 1, Arguments... arguments) {
    const auto make = [=](const TaskContext&) { return std::make_unique<Step>(arguments...); };
    return topology.add({"step", parallelism, std::move(inputs), OperatorNode{make, true}});
  }
  void add_sink(NodeId from, const std::function<void()>& before_write = [] {}) {
    topology.add({"sink", 1, {{from}}, journal.sink(before_write)});
  }
  void fill(const std::string& split, int64_t first, int chunks, int rows) {
    for (int i = 0; i < chunks; ++i)
      feed.push_lazily(split, [=] { return batch_of(count_from(first + i * rows, rows)); });
  }
  Job spawn() { return runtime.spawn(topology, options); }
  /// For what happens some time after a moment that the test cannot observe.
  void advance_until(const std::string& line, Millis step) {
    while (journal.count(line) == 0) clock->advance(step);
  }

  Feed feed;
  Journal journal;
  std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>();
  Topology topology;
  JobOptions options{.on_notice = [this](const std::string& text) { journal.note(text); }};
  Runtime runtime{{.threads = 3, .clock = clock}};
};

TEST_CASE_METHOD(Rig, "rows that are decoded on many threads arrive in order, and are committed at the end") {
  options.max_rows = GENERATE(1, 4096);
  fill("a", 0, 200, 10);
  feed.end("a");
  add_sink(add<Relay>({{add_source()}}));
  CHECK_FALSE(spawn().wait().stopped);
  CHECK(journal.numbers() == count_from(0, 2000));
  CHECK(journal.count("commit 2000") == 1);
}

TEST_CASE_METHOD(Rig, "each routing rule delivers every row") {
  const auto [routing, copies] =
      GENERATE(std::pair{Routing::forward(), 1}, std::pair{Routing::by_key({0}), 1},
               std::pair{Routing::to_one(), 1}, std::pair{Routing::to_all(), 4});
  for (const int split : {0, 1}) {
    fill(std::to_string(split), split * 100, 10, 10);
    feed.end(std::to_string(split));
  }
  add_sink(add<Relay>({{add_source(3), routing}}, 4));
  spawn().wait();
  Numbers expected;
  for (const int64_t number : count_from(0, 200)) expected.insert(expected.end(), copies, number);
  Numbers numbers = journal.numbers();
  std::ranges::sort(numbers);
  CHECK(numbers == expected);
}

TEST_CASE_METHOD(Rig, "a source stays only a few chunks ahead of a slow sink") {
  const auto rows = static_cast<RowIndex>(actors::OutputChannel::window_bytes / sizeof(int64_t));
  const Batch heavy = batch_of(count_from(0, rows)).slice(0, 1);
  for (int i = 0; i < 500; ++i) feed.push("a", heavy);
  feed.end("a");
  size_t written = 0;
  size_t lead = 0;
  add_sink(add<Relay>({{add_source()}}), [&] { lead = std::max(lead, feed.chunks_fetched() - ++written); });
  spawn().wait();
  CHECK(written == 500);
  CHECK(lead <= 12);
}

TEST_CASE_METHOD(Rig, "barriers cut both sides of a diamond at the same row, under backpressure") {
  struct Balance final : Operator {
    explicit Balance(Journal* notes) : journal{notes} {}
    Output on_changes(Port port, Batch batch) override {
      surplus += (port == Port::left ? 1 : -1) * int64_t{batch.size()};
      if (port == Port::left) co_yield batch;
    }
    Output on_flush() override {
      journal->note(surplus == 0 ? "aligned" : "skewed");
      return {};
    }
    Journal* journal;
    int64_t surplus = 0;
  };
  options.max_rows = 2;
  fill("a", 0, 50, 400);
  feed.end("a");
  const NodeId source = add_source();
  const NodeId detour = add<Relay>({{source, Routing::by_key({0})}}, 3);
  const NodeId join = add<Balance>({{source}, {detour, Routing::to_one(), Port::right}}, 1, &journal);
  int writes = 0;
  add_sink(join, [&] {
    if (writes++ % 100 == 0) clock->advance(options.barrier_interval);
  });
  spawn().wait();
  CHECK(journal.count("aligned") > 1);
  CHECK(journal.count("skewed") == 0);
  CHECK(journal.count("commit 20000") >= 1);
}

TEST_CASE_METHOD(Rig, "what an operator holds back") {
  feed.push("a", timed_batch_of({7}));
  add_sink(add<Hoard>({{add_source(1, EventTime{1, 2})}}, 1, std::optional<Millis>{1000}));
  const Job job = spawn();
  REQUIRE(journal.sees("watermark 6"));
  CHECK(journal.numbers().empty());

  SECTION("is flushed and committed by a stop, which does not advance time") {
    job.stop();
    CHECK(job.wait().stopped);
    CHECK(journal.numbers() == Numbers{7});
    CHECK(journal.count("commit 1") == 1);
    CHECK(journal.count("end of time") == 0);
  }
  SECTION("comes before its last words, at the end") {
    feed.end("a");
    CHECK_FALSE(job.wait().stopped);
    CHECK(journal.numbers() == Numbers{7, -1});
    CHECK(journal.count("end of time") == 1);
  }
  SECTION("is released by a timer, and the sink hears of the pause after it") {
    clock->advance(1000);
    CHECK(journal.sees("pause"));
    CHECK(journal.numbers() == Numbers{7});
    CHECK(journal.count("commit") == 0);
  }
  SECTION("is committed within a minute") {
    clock->advance(60'000);
    CHECK(journal.sees("commit 1"));
  }
}

TEST_CASE_METHOD(Rig, "timers ring by the system's clock too") {
  feed.push("a", batch_of({7}));
  add_sink(add<Hoard>({{add_source()}}, 1, std::optional{system_clock()->now() + 20}));
  Runtime real;
  const Job job = real.spawn(topology);
  CHECK(journal.sees("7"));
}

TEST_CASE_METHOD(Rig, "an operator that wants no more ends an endless job") {
  struct FirstBatch final : Operator {
    Output on_changes(Port /*port*/, Batch batch) override {
      satisfied = true;
      co_yield batch;
    }
    bool wants_input() const override { return !satisfied; }
    bool satisfied = false;
  };
  fill("a", 0, 1000, 2);
  add_sink(add<FirstBatch>({{add<Relay>({{add_source(2)}}, 2)}}));
  CHECK_FALSE(spawn().wait().stopped);
  CHECK(journal.numbers() == Numbers{0, 1});
  CHECK(journal.count("commit 2") == 1);
}

TEST_CASE_METHOD(Rig, "a sink that commits jointly does so once, on its first partition") {
  struct Joint final : JointSinkWriter {
    Joint(Journal& notes, int index) : journal{notes}, partition{index} {}
    void write(const Batch& batch) override { rows += batch.size(); }
    std::string prepare() override { return std::string(std::exchange(rows, 0), 'x'); }
    void commit_all(std::span<const std::string> prepared) override {
      size_t all_rows = 0;
      for (const std::string& part : prepared) all_rows += part.size();
      journal.note("commit " + std::to_string(all_rows) + " on " + std::to_string(partition));
    }
    Journal& journal;
    int partition;
    size_t rows = 0;
  };
  fill("a", 0, 10, 10);
  feed.end("a");
  const Sink sink{[&](const TaskContext& task) { return std::make_unique<Joint>(journal, task.partition); }};
  topology.add({"sink", 3, {{add_source(), Routing::by_key({0})}}, sink});
  spawn().wait();
  CHECK(journal.count("commit") == 1);
  CHECK(journal.count("commit 100 on 0") == 1);
}

TEST_CASE_METHOD(Rig, "a failure anywhere is the job's error, and commits nothing") {
  struct Fragile final : Relay {
    Output on_end() override { throw std::runtime_error{"broken"}; }
  };
  const auto fail = [](auto&&...) -> std::nullptr_t { throw Error{"broken"}; };
  fill("a", 0, 50, 10);
  SourceNode source{feed.source()};
  std::function<void(NodeId)> add_branch = [](NodeId) {};
  SECTION("enumerator") { source.source.make_enumerator = fail; }
  SECTION("reader") { source.source.make_reader = fail; }
  SECTION("the first chunk that cannot be decoded") {
    feed.push_lazily("a", []() -> Batch { throw Error{"broken"}; });
    feed.push_lazily("a", []() -> Batch { throw Error{"later"}; });
  }
  SECTION("operator") {
    add_branch = [&](NodeId from) { add_sink(add<Fragile>({{from}})); };
  }
  SECTION("sink") {
    add_branch = [&](NodeId from) { add_sink(from, fail); };
  }
  feed.end("a");
  const NodeId from = topology.add({"source", 2, {}, source});
  add_sink(from);
  add_branch(from);
  CHECK_THROWS_WITH(spawn().wait(), Catch::Contains("broken"));
  CHECK(journal.count("commit") == 0);
}

TEST_CASE_METHOD(Rig, "a silent split holds the watermark back") {
  EventTime rules{1, 2};
  const int readers = GENERATE(1, 2, 3);
  feed.push("busy", timed_batch_of({50}));
  feed.push("quiet", timed_batch_of({10}));

  SECTION("until its idle timeout") {
    rules.idle_after = 1000;
    add_sink(add<Relay>({{add_source(readers, rules)}}));
    const Job job = spawn();
    REQUIRE(journal.sees("watermark 9"));
    advance_until("watermark 50", 1000);
  }
  SECTION("and the user is told once") {
    add_sink(add<Relay>({{add_source(readers, rules)}}));
    const Job job = spawn();
    const std::string notice = "step is waiting for the watermark, which table `t` (quiet) holds back";
    advance_until(notice, actors::SourceHost::patience);
    feed.push("busy", timed_batch_of({60}));
    REQUIRE(journal.sees("60"));
    clock->advance(actors::SourceHost::patience);
    job.stop();
    job.wait();
    CHECK(journal.count("step is waiting") == 1);
    CHECK(journal.count("watermark 5") == 0);
  }
}

TEST_CASE_METHOD(Rig, "metrics show which task holds the others up") {
  const auto rows = static_cast<RowIndex>(actors::OutputChannel::window_bytes / sizeof(int64_t));
  const Batch heavy = batch_of(count_from(0, rows)).slice(0, 3);
  for (int i = 0; i < 50; ++i) feed.push("a", heavy);
  feed.end("a");
  std::promise<void> release;
  add_sink(add<Relay>({{add_source()}}), [released = release.get_future().share()] { released.wait(); });
  const Job job = spawn();
  const auto of = [&](NodeId node) { return job.metrics().nodes.at(node).total(); };
  while (std::min({of(0).backpressured_seconds, of(1).backpressured_seconds, of(2).busy_seconds}) < 0.02)
    std::this_thread::yield();
  CHECK(of(2).rows_in == 3);
  release.set_value();
  job.wait();
  CHECK(of(0).splits_finished == 1);
  CHECK(of(1).rows_in == 150);
  CHECK(of(1).rows_out == 150);
  CHECK(of(2).ended);
  CHECK(of(2).backpressured_seconds == 0);
}

TEST_CASE_METHOD(Rig, "metrics list the splits from the slowest on") {
  feed.push("ahead", timed_batch_of({50}));
  feed.push("behind", timed_batch_of({10}));
  add_sink(add_source(GENERATE(1, 2), EventTime{.time_column = 1, .watermark_column = 2, .exact = true}));
  const Job job = spawn();
  REQUIRE(journal.sees("watermark 10"));
  std::vector<SplitMetrics> splits;
  while (splits.size() < 2 || splits[0].watermark != 10 || splits[1].watermark != 50) {
    clock->advance(1000);
    splits = job.metrics().nodes.front().total().slowest_splits;
  }
  CHECK(splits[0].name == "behind");
  CHECK(job.metrics().nodes.back().total().watermark == 10);
}

TEST_CASE_METHOD(Rig, "a late row keeps its mark when its batch is cut, and beside readers with no split") {
  options.max_rows = 1;
  feed.push("a", timed_batch_of({10, 3}));
  feed.end("a");
  const int readers = GENERATE(1, 64);
  add_sink(add<Relay>({{add_source(readers, EventTime{1, 2})}}, readers));
  spawn().wait();
  CHECK(journal.count("10") == 1);
  CHECK(journal.count("[9] 3") == 1);
}

TEST_CASE_METHOD(Rig, "the rows that partitions drop are added up") {
  struct Counter final : Relay {
    explicit Counter(const TaskContext& context) { context.count_dropped(DropReason::late, 2); }
  };
  feed.end("a");
  const auto make = [](const TaskContext& context) { return std::make_unique<Counter>(context); };
  add_sink(topology.add({"window", 3, {{add_source()}}, OperatorNode{make}}));
  const JobReport report = spawn().wait();
  REQUIRE(report.dropped.size() == 1);
  CHECK(report.dropped[0].node == "window");
  CHECK(report.dropped[0].rows == 6);
}

TEST_CASE_METHOD(Rig, "splits that appear later are found") {
  SourceNode source{feed.source()};
  source.source.discovery_interval = 100;
  feed.push("a", batch_of({1}));
  feed.end("a");
  add_sink(topology.add({"source", 2, {}, source}));
  const Job job = spawn();
  REQUIRE(journal.sees("1"));
  feed.push("b", batch_of({2}));
  clock->advance(100);
  CHECK(journal.sees("2"));
}

TEST_CASE_METHOD(Rig, "jobs can be stopped at any moment, again and again") {
  add_sink(add<Relay>({{add_source(2), Routing::by_key({0})}}, 2));
  for (size_t round = 1; round <= 300; ++round) {
    fill("a", 0, 3, 10);
    const Job job = spawn();
    job.stop();
    REQUIRE(job.wait().stopped);
    REQUIRE(journal.count("commit") == round);
  }
}

TEST_CASE_METHOD(Rig, "a topology refuses nodes that cannot run") {
  CHECK_THROWS_WITH(add_source(0), "the parallelism of table `t` must be from 1 to 1024, not 0");
  CHECK_THROWS_WITH(add<Relay>({}), "step has no input");
  CHECK_THROWS_WITH(add<Relay>({{0}}), "step reads from node 0, which has not been added");
  CHECK_THROWS_WITH(topology.add({"empty", 1, {}, SourceNode{}}), "empty lacks a factory for its tasks");
  add_sink(add_source());
  CHECK_THROWS_WITH(add<Relay>({{1}}), "step reads from sink, which is a sink");
}

}  // namespace
}  // namespace weir::test
