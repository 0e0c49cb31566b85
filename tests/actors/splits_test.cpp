#include <catch2/catch.hpp>

#include "actors/coordinator/split_dealer.hpp"
#include "actors/hosts/split_set.hpp"
#include "tests/actors/feed.hpp"
#include "tests/actors/rows.hpp"
#include "tests/support/manual_clock.hpp"

namespace weir::actors {
namespace {

using test::describe;
using test::timed_batch_of;
using Lines = std::vector<std::string>;

constexpr EventTime event_time{.time_column = 1, .watermark_column = 2};

struct OneReader {
  void start(std::optional<EventTime> rules, bool more_may_follow = false, bool leads = true) {
    node.event_time = rules;
    splits.emplace(node, "table `t`", leads, *reader);
    splits->add({feed.splits(), more_may_follow});
  }
  Lines read_all(Millis now = 0) {
    Lines lines;
    while (auto fetched = splits->fetch(now)) {
      const Batch rows = fetched->chunk.decode ? fetched->chunk.decode() : Batch{};
      const Batch sent = splits->pass_on(std::move(*fetched), rows);
      if (!sent.empty()) lines.push_back(describe(sent));
    }
    return lines;
  }
  Progress progress() const { return splits->watermarks()->progress(); }

  test::Feed feed;
  SourceNode node{feed.source()};
  std::unique_ptr<SourceReader> reader = node.source.make_reader({});
  std::optional<SplitSet> splits;
};

TEST_CASE("only a row that is behind gets a mark") {
  EventTime rules = event_time;
  SECTION("and rows that share a time are not behind") {
    SplitWatermarks watermarks{rules};
    const Batch sent = watermarks.stamp(watermarks.add("a"), timed_batch_of({10, 10, 20, 5, 6, 30, 30, 29}));
    CHECK(describe(sent) == "10 10 20 [19] 5 6 30 30 [29] 29");
    CHECK(sent.columns().size() == 2);
    CHECK(watermarks.progress() == Progress{29});
  }
  SECTION("unless watermarks are exact") {
    rules.exact = true;
    SplitWatermarks watermarks{rules};
    CHECK(describe(watermarks.stamp(watermarks.add("a"), timed_batch_of({10, 10, 20}))) == "10 [10] 10 20");
    CHECK(watermarks.progress() == Progress{20});
  }
  SECTION("the slowest split") {
    SplitWatermarks watermarks{rules};
    const auto fast = watermarks.add("fast");
    watermarks.stamp(watermarks.add("slow"), timed_batch_of({8}));
    CHECK(describe(watermarks.stamp(fast, timed_batch_of({20, 15, 3}))) == "20 15 [7] 3");
  }
}

TEST_CASE("a NULL event time is an error that names the split") {
  SplitWatermarks watermarks{event_time};
  const Column null = Column::null(Type::timestamp(3));
  CHECK_THROWS_WITH(watermarks.stamp(watermarks.add("a.csv"), Batch{{null, null, null}, Selection::all(1)}),
                    "a row of a.csv has NULL for its event time");
}

TEST_CASE_METHOD(OneReader, "a silent split settles, then falls idle, and wakes with its next row") {
  EventTime rules = event_time;
  rules.idle_after = 1000;
  feed.push("a", timed_batch_of({10}));
  start(rules);
  read_all(0);
  CHECK(splits->watermarks()->deadline() == 200);
  read_all(199);
  CHECK(progress() == Progress{9});
  read_all(200);
  CHECK(progress() == Progress{10});
  CHECK(splits->watermarks()->deadline() == 1000);
  read_all(1000);
  CHECK(progress() == Progress{10, true});
  CHECK_FALSE(splits->watermarks()->deadline());

  feed.push("a", timed_batch_of({20}));
  read_all(5000);
  CHECK(progress() == Progress{19});
}

TEST_CASE_METHOD(OneReader, "a split is not silent while its rows are being decoded") {
  EventTime rules = event_time;
  rules.idle_after = 1000;
  feed.push("a", timed_batch_of({10}));
  start(rules);
  CHECK(splits->fetch(0));
  CHECK_FALSE(splits->fetch(0));
  CHECK_FALSE(splits->fetch(9000));
  CHECK(progress() == Progress{});
}

TEST_CASE_METHOD(OneReader, "the split that is furthest behind is read first") {
  for (const Millis time : {10, 20, 30}) feed.push("a", timed_batch_of({time}));
  for (const Millis time : {1, 2, 25}) feed.push("b", timed_batch_of({time}));
  start(event_time);
  CHECK(read_all() == Lines{"10", "1", "2", "25", "20", "30"});
  CHECK(progress() == Progress{24});
}

TEST_CASE_METHOD(OneReader, "many files are not all open at once") {
  Lines in_order;
  for (int file = 1000; file < 1200; ++file) {
    for (const int time : {-file, -2 * file}) feed.push(std::to_string(file), timed_batch_of({time}, 10'000));
    feed.end(std::to_string(file));
    in_order.insert(in_order.end(), {std::to_string(-file), std::to_string(-2 * file)});
  }
  SECTION("without event time they are read one after another") {
    start(std::nullopt);
    CHECK(read_all() == in_order);
    CHECK(feed.most_open() == 1);
  }
  SECTION("with it, those not yet open hold the watermark back") {
    start(event_time);
    CHECK_THAT(read_all(), Catch::UnorderedEquals(in_order));
    CHECK(feed.most_open() == 64);
  }
  CHECK(splits->exhausted());
}

TEST_CASE_METHOD(OneReader, "splits that pause take turns, unless they form one changelog") {
  node.source.ordered = GENERATE(false, true);
  feed.add("a");
  feed.add("b");
  start(std::nullopt);
  read_all();
  for (const int number : {1, 2}) feed.push("a", test::batch_of({number}));
  for (const int number : {3, 4}) feed.push("b", test::batch_of({number}));
  CHECK(read_all() == (node.source.ordered ? Lines{"1", "2"} : Lines{"1", "3", "2", "4"}));
}

TEST_CASE_METHOD(OneReader, "between rounds of discovery only the leading reader holds the watermark") {
  const bool leads = GENERATE(false, true);
  feed.push("a", timed_batch_of({10}));
  feed.end("a");
  start(event_time, true, leads);
  read_all(0);
  read_all(200);
  CHECK_FALSE(splits->exhausted());
  CHECK(progress() == (leads ? Progress{10} : Progress{9, true}));

  feed.push("b", timed_batch_of({30}));
  splits->add({{{"b"}}, true});
  read_all(300);
  CHECK(progress() == Progress{29});
}

TEST_CASE("splits are dealt evenly, and once") {
  test::Feed feed;
  for (const char* name : {"a", "b", "c"}) feed.add(name);
  SourceNode node{feed.source()};
  node.source.discovery_interval = 100;
  SplitDealer dealer{node, {.parallelism = 2, .clock = std::make_shared<test::ManualClock>(5)}};
  const auto deal = [&] {
    Lines hands;
    for (const Splits& share : dealer.deal()) {
      hands.emplace_back();
      for (const Split& split : share.splits) hands.back() += split.name;
    }
    return hands;
  };

  SECTION("to all readers") {
    CHECK(deal() == Lines{"ac", "b"});
    CHECK(dealer.next_round() == 105);
    feed.add("d");
    CHECK(deal() == Lines{"", "d"});
  }
  SECTION("but those of a changelog to one") {
    node.source.ordered = true;
    CHECK(deal() == Lines{"abc", ""});
  }
}

}  // namespace
}  // namespace weir::actors
