#include "weir/pipeline.hpp"

#include <future>

#include <catch2/catch.hpp>

#include "tests/support/files.hpp"
#include "tests/support/manual_clock.hpp"
#include "tests/support/sql.hpp"

namespace weir::test {
namespace {

using Catch::Contains;
using namespace std::chrono_literals;

struct Click {
  std::string user;
  int n = 0;
  Instant at;
};

Instant second(int64_t count) { return Instant{1s * count}; }
std::string text_of(Instant time) { return std::to_string(time.time_since_epoch() / 1s); }

struct Trail {
  std::vector<int> seen;

  void add(const Click& click) { seen.push_back(click.n); }
  void merge(const Trail& later) { seen.insert(seen.end(), later.seen.begin(), later.seen.end()); }
  std::string result() const {
    std::string text;
    for (const int n : seen) text += std::to_string(n);
    return text;
  }
  void serialize(auto& archive, unsigned /*version*/) { archive & seen; }
};

std::string window_text(const Windowed<std::string, std::string>& window) {
  return window.key + " " + text_of(window.window_start) + "-" + text_of(window.window_end) + " " +
         window.value;
}

/// Gives a user's clicks once there has been none for ten seconds.
struct Visits {
  struct Visit {
    Trail trail;
    std::optional<Instant> ends;

    void serialize(auto& archive, unsigned /*version*/) { archive & trail & ends; }
  };
  using Context = KeyContext<std::string, Visit, std::string>;

  TimeDomain domain = TimeDomain::event;

  void on_row(const Click& click, Context& user) const {
    if (click.n < 0) throw std::domain_error{"a negative click"};
    Visit& visit = user.state();
    if (visit.ends) user.cancel_timer(*visit.ends, domain);
    visit.trail.add(click);
    visit.ends = (domain == TimeDomain::event ? user.time() : user.now()) + 10s;
    user.set_timer(*visit.ends, domain);
  }

  static void on_timer(Timer timer, Context& user) {
    user.emit(user.key() + " " + text_of(timer.time) + " " + user.state().trail.result());
    user.clear_state();
  }
};

Stream<Click> clicks_of(Pipeline& pipeline) {
  const std::vector<Click> clicks{{"ann", 1, second(1)},  {"bob", 2, second(4)},  {"ann", 3, second(7)},
                                  {"ann", 4, second(12)}, {"bob", 5, second(31)}, {"ann", 6, second(33)}};
  return pipeline.source("clicks", clicks).with_event_time(&Click::at);
}

Lines sorted_output(Pipeline& pipeline, const Stream<std::string>& stream) {
  Lines lines;
  stream.sink("lines", [&](const std::string& line) { lines.push_back(line); });
  pipeline.run();
  std::ranges::sort(lines);
  return lines;
}

struct Fixture {
  Session session;
  Pipeline pipeline{session};
  Stream<Click> clicks = clicks_of(pipeline);

  Lines output(const Stream<std::string>& stream) { return sorted_output(pipeline, stream); }
  Lines windows(Windows shape) {
    return output(clicks.key_by(&Click::user).window(shape).aggregate<Trail>().map(window_text));
  }
};

TEST_CASE_METHOD(Fixture, "map, filter and flat_map work on the user's structs") {
  const auto small = clicks.filter([](const Click& click) { return click.n < 3; });
  small.map([](const Click& click) { return click.n * 10; }).as_table("tens");
  small.map([](const Click& click) { return click.n * 100; }).as_table("hundreds");
  CHECK(output(pipeline.query<int>("SELECT * FROM tens UNION ALL SELECT * FROM hundreds").flat_map([](int n) {
          return std::vector<std::string>(n == 10 ? 2 : n == 20 ? 0 : 1, std::to_string(n));
        })) == Lines{"10", "10", "100", "200"});
}

TEST_CASE_METHOD(Fixture, "windows aggregate the rows of each key") {
  pipeline.set_parallelism(GENERATE(1, 3));
  SECTION("tumbling") {
    CHECK(windows(tumbling(10s)) ==
          Lines{"ann 0-10 13", "ann 10-20 4", "ann 30-40 6", "bob 0-10 2", "bob 30-40 5"});
  }
  SECTION("sliding") {
    CHECK(windows(sliding(40s, 20s, 5s)) == Lines{"ann -15-25 134", "ann -35-5 1", "ann 25-65 6",
                                                  "ann 5-45 346", "bob -15-25 2", "bob -35-5 2",
                                                  "bob 25-65 5", "bob 5-45 5"});
  }
  SECTION("sessions") {
    CHECK(windows(sessions(7s)) == Lines{"ann 1-19 134", "ann 33-40 6", "bob 31-38 5", "bob 4-11 2"});
  }
  SECTION("by a computed key of two parts") {
    const auto key = [](const Click& click) { return std::pair{click.user, click.n % 2 == 0}; };
    CHECK(output(clicks.key_by(key).window(tumbling(1h)).aggregate<Trail>().map([](const auto& window) {
            return window.key.first + window.value;
          })) == Lines{"ann13", "ann46", "bob2", "bob5"});
  }
}

TEST_CASE_METHOD(Fixture, "timers fire between the same rows wherever batches end") {
  session.execute("SET 'weir.batch.max-rows' = '" + std::to_string(GENERATE(1, 2, 4096)) + "'");
  pipeline.set_parallelism(GENERATE(1, 3));
  // Bob's second click moves the watermark only after it has arrived, so it still belongs to his visit.
  CHECK(output(clicks.key_by(&Click::user).process("visits", Visits{})) ==
        Lines{"ann 22 134", "ann 43 6", "bob 41 25"});
}

TEST_CASE_METHOD(Fixture, "the output of an operator has event time in SQL, in any time zone") {
  session.execute("SET 'table.local-time-zone' = 'Asia/Tokyo'");
  clicks.key_by(&Click::user).process("visits", Visits{}).as_table("visits", "ended");
  CHECK(output(pipeline.query<std::string>(R"(
      SELECT DATE_FORMAT(window_end, 'HH:mm:ss ') || CAST(COUNT(*) AS STRING)
      FROM TUMBLE(TABLE visits, DESCRIPTOR(ended), INTERVAL '30' SECOND) GROUP BY window_start, window_end)")) ==
        Lines{"09:00:30 1", "09:01:00 2"});
}

TEST_CASE_METHOD(Fixture, "a stream that updates needs steps that take changes") {
  clicks.as_table("clicks");
  const auto counts =
      pipeline.query<int64_t>("SELECT COUNT(*) FROM clicks WHERE n < 3").map([](int64_t n) { return n * 2; });
  CHECK_THROWS_WITH(counts.sink("inserts", [](int64_t) {}),
                    "sink `inserts` only accepts inserts, but its stream makes updates");
  struct Log {
    using Context = KeyContext<bool, int, std::string>;
    static void on_row(const Change<int64_t>& change, Context& key) {
      key.emit(std::to_string(++key.state()) + std::string{symbol_of(change.kind)} +
               std::to_string(change.row));
    }
  };
  CHECK(output(counts.key_by([](int64_t) { return true; }).process("log", Log{})) ==
        Lines{"1+I2", "2-U2", "3+U4"});
}

TEST_CASE_METHOD(Fixture, "errors name the step") {
  const auto untimed = pipeline.source("more", std::vector<Click>{{"ann", 1}}).key_by(&Click::user);
  CHECK_THROWS_WITH(pipeline.run(), "the pipeline writes nothing");
  CHECK_THROWS_WITH(clicks_of(pipeline), "the pipeline already has a source `clicks`");
  CHECK_THROWS_WITH(untimed.window(tumbling(1s)).aggregate<Trail>(),
                    "a window needs a stream with event time");
  CHECK_THROWS_WITH(windows(tumbling(0s)), "the SIZE of a window must be positive");
  CHECK_THROWS_WITH(pipeline.query<Click>("SELECT 1 AS n"), "there is no `user` among `n`");
  CHECK_THROWS_WITH(pipeline.insert("SELECT 1"), "expected an INSERT, and nothing else");
  CHECK_THROWS_WITH(pipeline.set_parallelism(0), Contains("at least 1"));
  SECTION("an operator without event time") {
    CHECK_THROWS_WITH(output(untimed.process("visits", Visits{})),
                      "custom operator `visits`: its stream has no event time");
  }
  SECTION("an operator that throws") {
    const auto negative = clicks.map([](const Click& click) { return Click{click.user, -1, click.at}; });
    CHECK_THROWS_WITH(output(negative.key_by(&Click::user).process("visits", Visits{})),
                      "custom operator `visits`: a negative click");
  }
  SECTION("a map that throws") {
    CHECK_THROWS_WITH(output(clicks.map([](const Click& click) { return click.user.substr(9); })),
                      Contains("`map` on rows of (user, n, at): basic_string"));
  }
}

TEST_CASE_METHOD(Fixture, "a timer that always sets the next lets the job end") {
  struct Ticks {
    using Context = KeyContext<int, int, std::string>;
    static void on_row(const Click& click, Context& key) {
      if (click.n == 1) key.set_timer(second(10));
    }
    static void on_timer(Timer timer, Context& key) {
      key.emit(text_of(timer.time));
      key.set_timer(timer.time + 10s);
    }
  };
  CHECK(output(clicks.key_by(&Click::n).process("ticks", Ticks{})) == Lines{"10", "20", "30", "40"});
}

TEST_CASE("timers in processing time follow the clock") {
  const auto clock = std::make_shared<ManualClock>(5000);
  Session session{{.clock = clock}};
  Pipeline pipeline{session};
  struct Greeting {
    using Context = Visits::Context;

    static void on_row(const Click& click, Context& user) {
      Visits{TimeDomain::processing}.on_row(click, user);
      user.emit("hello");
    }
    static void on_timer(Timer timer, Context& user) { Visits::on_timer(timer, user); }
  };
  std::promise<std::string> heard;
  const auto one_click = [](int64_t index) {
    return index == 0 ? std::optional{Click{"ann", 7}} : std::nullopt;
  };
  pipeline.source("click", one_click, Boundedness::endless)
      .key_by(&Click::user)
      .process("visits", Greeting{})
      .sink("lines", [&](const std::string& line) {
        line == "hello" ? clock->advance(10'000) : heard.set_value(line);
      });
  const Job job = pipeline.start();
  CHECK(heard.get_future().get() == "ann 15 7");
}

constexpr int64_t click_count = 3000;

/// Runs a job over the first `count` clicks, and gives what it wrote. Unless that is all of them it is
/// stopped.
template <class Steps>
Lines run_until(int64_t count, int parallelism, const std::string& folder, Steps steps) {
  Session session;
  session.execute("SET 'execution.checkpointing.interval' = '1 h'; SET 'execution.checkpointing.dir' = '" +
                  folder + "'");
  Pipeline pipeline{session};
  pipeline.set_parallelism(parallelism);
  const auto read = [count](int64_t index) -> std::optional<Click> {
    if (index >= count) return std::nullopt;
    return Click{"user " + std::to_string(index * index % 499), static_cast<int>(index % 10),
                 Instant{30ms * index}};
  };
  const bool is_last = count == click_count;
  Lines lines;
  std::promise<void> under_way;
  steps(pipeline.source("clicks", read, is_last ? Boundedness::bounded : Boundedness::endless)
            .with_event_time(&Click::at))
      .sink("lines", [&](const std::string& line) {
        if (lines.empty()) under_way.set_value();
        lines.push_back(line);
      });
  const Job job = pipeline.start();
  if (!is_last) {
    under_way.get_future().wait();
    job.stop();
  }
  job.wait();
  return lines;
}

Stream<std::string> visits_of(const Stream<Click>& clicks) {
  return clicks.key_by(&Click::user).process("visits", Visits{});
}

Stream<std::string> windows_of(const Stream<Click>& clicks) {
  return clicks.map([](const Click& click) { return click; })
      .key_by(&Click::user)
      .window(sliding(30s, 10s))
      .aggregate<Trail>()
      .map(window_text);
}

TEST_CASE("state, timers and accumulators are restored and rescaled") {
  const auto steps = GENERATE(&visits_of, &windows_of);
  const TemporaryFolder folder;
  Lines expected = run_until(click_count, 1, folder / "whole", steps);
  Lines resumed;
  for (const auto& [count, parallelism] : {std::pair{1100, 2}, {2100, 5}, {click_count, 1}}) {
    const Lines more = run_until(count, parallelism, folder / "parts", steps);
    resumed.insert(resumed.end(), more.begin(), more.end());
  }
  std::ranges::sort(expected);
  std::ranges::sort(resumed);
  CHECK(resumed == expected);
}

template <class State>
struct Remember {
  using Context = KeyContext<std::string, State, std::string>;
  static void on_row(const Click& /*click*/, Context& user) { user.emit(std::to_string(++user.state())); }
};

TEST_CASE("state that has changed its form is refused") {
  const TemporaryFolder folder;
  const auto remember = []<class State>(State) {
    return [](const Stream<Click>& clicks) {
      return clicks.key_by(&Click::user).process("memory", Remember<State>{});
    };
  };
  run_until(100, 1, folder.path(), remember(int64_t{}));
  CHECK_THROWS_WITH(run_until(click_count, 1, folder.path(), remember(int{})),
                    Contains("the checkpoint does not hold a `int` as it is now"));
}

}  // namespace
}  // namespace weir::test
