#include <csignal>
#include <filesystem>
#include <thread>

#include <catch2/catch.hpp>
#include <malloc.h>

#include "weir/weir.hpp"

namespace weir::test {
namespace {

std::ptrdiff_t entries_in(const char* folder) {
  return std::distance(std::filesystem::directory_iterator{folder}, {});
}

struct Footprint {
  std::ptrdiff_t threads = entries_in("/proc/self/task");
  std::ptrdiff_t files = entries_in("/proc/self/fd");
  int64_t bytes = static_cast<int64_t>(mallinfo2().uordblks + mallinfo2().hblkhd);
};

/// The thread of an actor ends a moment after the actor.
Footprint settled() {
  std::this_thread::sleep_for(std::chrono::milliseconds{300});
  return {};
}

void start_and_cancel(Session& session, int cycles) {
  const Feed<std::pair<std::string, int>> words{session, "words"};
  for (int cycle = 0; cycle < cycles; ++cycle) {
    const LiveMap<std::string, int64_t> counts{session, "SELECT f0, COUNT(*) FROM words GROUP BY f0"};
    words.push({"a word that is too long to be inline", cycle});
    counts.job().cancel();
    if (!counts.job().wait().stopped) FAIL("the job was not cancelled");
  }
}

TEST_CASE("10,000 cycles of start and cancel leave no memory, thread or file behind") {
  Session session;
  start_and_cancel(session, 300);
  const Footprint before = settled();
  start_and_cancel(session, 10'000);
  const Footprint after = settled();
  CHECK(after.threads == before.threads);
  CHECK(after.files == before.files);
  // The smallest block is 32 bytes, so one left by each cycle would come to 320,000.
  CHECK(after.bytes - before.bytes < 200'000);
}

TEST_CASE("a session takes its threads with it, and leaves signals alone") {
  const auto handlers = [] {
    std::vector<sighandler_t> found;
    for (int signal = 1; signal <= SIGSYS; ++signal) {
      struct sigaction action = {};
      sigaction(signal, nullptr, &action);
      found.push_back(action.sa_handler);
    }
    return found;
  };
  const Footprint before = settled();
  const std::vector<sighandler_t> handlers_before = handlers();
  for (int round = 0; round < 20; ++round) {
    Session session;
    start_and_cancel(session, 2);
  }
  const Footprint after = settled();
  CHECK(after.threads == before.threads);
  CHECK(after.files == before.files);
  CHECK((handlers() == handlers_before));
}

}  // namespace
}  // namespace weir::test
