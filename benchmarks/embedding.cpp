// How fast a program can push rows, and how soon it hears of one. Exits with 1 if a target is missed.
#include <algorithm>
#include <chrono>
#include <future>
#include <thread>

#include <fmt/core.h>

#include "weir/weir.hpp"

namespace {

using Stopwatch = std::chrono::steady_clock;

struct Bid {
  int64_t auction = 0;
  int64_t price = 0;
  std::string channel;
};

struct Total {
  int64_t auction = 0;
  int64_t total = 0;
};

constexpr std::string_view totals = "SELECT auction, SUM(price) AS total FROM bids GROUP BY auction";

double seconds_since(Stopwatch::time_point start) {
  return std::chrono::duration<double>{Stopwatch::now() - start}.count();
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// From the first push until the aggregate has written its last change.
template <class Push>
double million_rows_per_second(int rounds, Push push) {
  std::vector<Bid> bids(10'000);
  for (int64_t i = 0; i < std::ssize(bids); ++i)
    bids[i] = {i * 7919 % 1000, i, i % 3 == 0 ? "mobile" : "web"};
  std::vector<double> rates;
  for (int run = 0; run < 5; ++run) {
    weir::Session session;
    const weir::Feed<Bid> feed{session, "bids"};
    const weir::Job job = session.start(
        fmt::format("CREATE TABLE totals (auction BIGINT, total BIGINT) WITH ('connector' = 'blackhole');"
                    "INSERT INTO totals {}",
                    totals));
    const auto start = Stopwatch::now();
    for (int round = 0; round < rounds; ++round) push(feed, bids);
    feed.close();
    job.wait();
    rates.push_back(rounds * std::ssize(bids) / seconds_since(start) / 1e6);
  }
  return median(rates);
}

/// Each row finds the job's threads asleep.
double microseconds_to_callback() {
  std::promise<void> heard;
  Stopwatch::time_point pushed;
  std::vector<double> delays;
  weir::Session session;
  const weir::Feed<Bid> feed{session, "bids"};
  const weir::Job job =
      weir::subscribe<Total>(session, std::string{totals}, [&](const weir::Change<Total>& change) {
        if (weir::is_retraction(change.kind)) return;
        delays.push_back(seconds_since(pushed) * 1e6);
        std::exchange(heard, {}).set_value();
      });
  for (int64_t i = 0; i < 2000; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds{1});
    const std::future<void> done = heard.get_future();
    pushed = Stopwatch::now();
    feed.push({i % 100, 1, "web"});
    done.wait();
  }
  return median(delays);
}

}  // namespace

int main() {
  const double batches =
      million_rows_per_second(2000, [](const auto& feed, const auto& bids) { feed.push_all(bids); });
  fmt::print("pushed in batches     {:6.1f} million rows/s (target 20)\n", batches);
  const double singles = million_rows_per_second(500, [](const auto& feed, const auto& bids) {
    for (const Bid& bid : bids) feed.push(bid);
  });
  fmt::print("pushed one at a time  {:6.1f} million rows/s (target 3)\n", singles);
  const double delay = microseconds_to_callback();
  fmt::print("from push to callback {:6.0f} µs at the median (target 200)\n", delay);
  return batches >= 20 && singles >= 3 && delay < 200 ? 0 : 1;
}
