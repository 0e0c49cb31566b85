#include "weir/caf.hpp"

#include <future>

#include <caf/actor_system_config.hpp>
#include <catch2/catch.hpp>

namespace weir::test {
namespace {

using Catch::Contains;
using Numbers = message::Changes<int64_t>;

struct Heard {
  std::vector<int64_t> numbers;
  std::vector<Millis> watermarks;
  std::promise<std::optional<Error>> end;
};

ResultActor<int64_t>::behavior_type listener(ResultActor<int64_t>::pointer /*self*/, Heard* heard) {
  return {[heard](const Numbers& rows) {
            for (const Change<int64_t>& change : rows.changes) heard->numbers.push_back(change.row);
          },
          [heard](message::Watermark watermark) {
            heard->watermarks.push_back(watermark.time.time_since_epoch().count());
          },
          [heard](const message::End& end) { heard->end.set_value(end.error); }};
}

struct Application {
  Application() {
    session.execute(
        "CREATE TABLE numbers (n BIGINT, ts AS TO_TIMESTAMP_LTZ(n, 3), WATERMARK FOR ts AS ts)"
        "WITH ('connector' = 'feed', 'scan.watermark.emit.strategy' = 'on-event')");
    feed = spawn_feed(system, Feed<int64_t>{session, "numbers"});
  }

  /// The refusal, if there is one.
  std::string push(int64_t number) {
    std::string refusal;
    caf::scoped_actor{system}
        ->request(feed, caf::infinite, Numbers{{{.row = number}}})
        .receive([] {}, [&](const caf::error& error) { refusal = system.render(error); });
    return refusal;
  }

  Heard heard;
  caf::actor_system_config config;
  caf::actor_system system{config};
  Session session{running_on(system)};
  FeedActor<int64_t> feed;
  ResultActor<int64_t> receiver = system.spawn(listener, &heard);
};

TEST_CASE_METHOD(Application, "a job runs on the host's system, between two of its actors") {
  const size_t actors_before = system.registry().running();
  const Job job = subscribe<int64_t>(session, "SELECT n * 2 FROM numbers", receiver);
  CHECK(system.registry().running() > actors_before);
  CHECK(push(21).empty());
  caf::anon_send(feed, message::End{});
  CHECK_FALSE(heard.end.get_future().get());
  CHECK(heard.numbers == std::vector<int64_t>{42});
  CHECK(heard.watermarks == std::vector<Millis>{21, end_of_time});
  CHECK_THAT(push(1), Contains("has been closed"));
}

TEST_CASE_METHOD(Application, "an actor hears why its query failed") {
  const Job job = subscribe<int64_t>(session, "SELECT 1 / n FROM numbers", receiver);
  push(0);
  const std::optional<Error> error = heard.end.get_future().get();
  CHECK_THAT(error ? error->what() : "", Contains("by zero"));
}

TEST_CASE_METHOD(Application, "a job fails once the actor that hears it has gone") {
  const Job job = subscribe<int64_t>(session, "SELECT n FROM numbers", receiver);
  caf::anon_send_exit(receiver, caf::exit_reason::user_shutdown);
  caf::scoped_actor{system}->wait_for(receiver);
  push(1);
  CHECK_THROWS_WITH(job.wait(), Contains("the actor that hears the query"));
}

}  // namespace
}  // namespace weir::test
