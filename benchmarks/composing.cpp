// What C++ steps and functions cost beside the SQL that does the same. Exits with 1 if the answers differ, or
// if the C++ takes over twice the processor time.
#include <algorithm>
#include <ctime>

#include <fmt/core.h>

#include "weir/functions.hpp"
#include "weir/pipeline.hpp"

namespace {

using namespace std::chrono_literals;

constexpr int64_t row_count = 10'000'000;

struct Bid {
  int64_t auction = 0;
  int64_t price = 0;
  weir::Instant at;
};

struct Priced {
  int64_t auction = 0;
  int64_t cents = 0;
};

struct Sum {
  int64_t cents = 0;

  void add(const Priced& bid) { cents += bid.cents; }
  int64_t result() const { return cents; }
  void serialize(auto& archive, unsigned /*version*/) { archive & cents; }
};

struct RunningSum {
  using Context = weir::KeyContext<int64_t, int64_t, int64_t>;

  static void on_row(const Bid& bid, Context& auction) { auction.emit(auction.state() += bid.price); }
};

/// A hundred thousand bids a second, on ten thousand auctions.
std::optional<Bid> make_bid(int64_t index) {
  if (index == row_count) return std::nullopt;
  return Bid{index * 7919 % 10'000, index % 1000, weir::Instant{1ms * (index / 100)}};
}

using Bids = weir::Stream<Bid>;
using Steps = std::function<weir::Stream<int64_t>(weir::Pipeline&, const Bids&)>;

Steps sql(std::string query) {
  return [query = std::move(query)](weir::Pipeline& pipeline, const Bids&) {
    return pipeline.query<int64_t>(query);
  };
}

weir::Stream<int64_t> typed_window(weir::Pipeline& /*pipeline*/, const Bids& bids) {
  return bids.map([](const Bid& bid) { return Priced{bid.auction, bid.price * 100}; })
      .key_by(&Priced::auction)
      .window(weir::tumbling(10s))
      .aggregate<Sum>()
      .map([](const auto& window) { return window.value; });
}

weir::Stream<int64_t> custom_operator(weir::Pipeline& /*pipeline*/, const Bids& bids) {
  return bids.key_by(&Bid::auction).process("running sum", RunningSum{});
}

struct Timing {
  double nanoseconds_per_row;
  int64_t checksum;
};

Timing time_once(const Steps& steps) {
  weir::Session session;
  session.add_function(weir::scalar_function("with_fee", [](int64_t price) { return (price * 103) + 30; }));
  weir::Pipeline pipeline{session};
  const Bids bids = pipeline.source("bids", make_bid).with_event_time(&Bid::at);
  bids.as_table("bids", "event_time");
  int64_t checksum = 0;
  steps(pipeline, bids).sink("checksum", [&](const weir::Change<int64_t>& change) {
    checksum += weir::is_retraction(change.kind) ? 0 : change.row;
  });
  const std::clock_t start = std::clock();
  pipeline.run();
  return {1e9 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / row_count, checksum};
}

Timing median_time(const Steps& steps) {
  std::array timings{time_once(steps), time_once(steps), time_once(steps)};
  std::ranges::sort(timings, {}, &Timing::nanoseconds_per_row);
  return timings[1];
}

bool compare(std::string_view name, const Steps& in_cpp, const Steps& in_sql) {
  const Timing cpp = median_time(in_cpp);
  const Timing plain = median_time(in_sql);
  fmt::print("| {} | {:.1f} | {:.1f} |{}\n", name, cpp.nanoseconds_per_row, plain.nanoseconds_per_row,
             cpp.checksum == plain.checksum ? "" : " the answers differ");
  return cpp.checksum == plain.checksum && cpp.nanoseconds_per_row <= 2 * plain.nanoseconds_per_row;
}

}  // namespace

int main() {
  fmt::print("| CPU ns per row, with source and sink | C++ | SQL |\n| --- | ---: | ---: |\n");
  const std::array met{
      compare(
          "map, key_by, tumbling window", typed_window,
          sql("SELECT SUM(price * 100) FROM TUMBLE(TABLE bids, DESCRIPTOR(event_time), INTERVAL '10' SECOND) "
              "GROUP BY auction, window_start, window_end")),
      compare("running sum in a custom operator", custom_operator,
              sql("SELECT SUM(price) FROM bids GROUP BY auction")),
      compare("scalar function", sql("SELECT with_fee(price) FROM bids"),
              sql("SELECT price * 103 + 30 FROM bids"))};
  return std::ranges::all_of(met, std::identity{}) ? 0 : 1;
}
