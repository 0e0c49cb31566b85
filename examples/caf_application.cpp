// A CAF application with a query between two of its actors: a sensor sends readings, and a display is sent
// the highest of each minute. weir's actors share the application's threads.
#include <iostream>

#include <caf/actor_system_config.hpp>
#include <caf/event_based_actor.hpp>
#include <weir/caf.hpp>

namespace {

using namespace std::chrono_literals;
using weir::message::Changes;

struct Reading {
  weir::Instant taken;
  int celsius = 0;
};

struct Peak {
  std::string clock;
  int celsius = 0;
};

/// Sends the next reading only once the table has taken the last, so it never outruns the query.
void sensor(caf::event_based_actor* self, const weir::FeedActor<Reading>& table, int step) {
  if (step == 9) return self->send(table, weir::message::End{});
  const Reading reading{weir::Instant{step * 20s}, 15 + (step * 7 % 10)};
  self->request(table, caf::infinite, Changes<Reading>{{{.row = reading}}}).then([=] {
    sensor(self, table, step + 1);
  });
}

weir::ResultActor<Peak>::behavior_type display(weir::ResultActor<Peak>::pointer self, std::ostream* out) {
  return {[out](const Changes<Peak>& peaks) {
            for (const auto& [kind, peak] : peaks.changes) *out << peak.clock << ' ' << peak.celsius << '\n';
          },
          [](weir::message::Watermark /*watermark*/) {},
          [self](const weir::message::End& /*end*/) { self->quit(); }};
}

}  // namespace

int main() try {
  caf::actor_system_config config;
  caf::actor_system system{config};

  weir::Session session{weir::running_on(system)};
  session.execute(R"(
      CREATE TABLE readings (taken TIMESTAMP(3), celsius INT, WATERMARK FOR taken AS taken)
      WITH ('connector' = 'feed'))");
  const weir::Job job = weir::subscribe<Peak>(session, R"(
      SELECT DATE_FORMAT(window_start, 'HH:mm') AS clock, MAX(celsius) AS celsius
      FROM TABLE(TUMBLE(TABLE readings, DESCRIPTOR(taken), INTERVAL '1' MINUTE))
      GROUP BY window_start, window_end)",
                                              system.spawn(display, &std::cout));

  system.spawn(sensor, weir::spawn_feed(system, weir::Feed<Reading>{session, "readings"}), 0);
  job.wait();
} catch (const weir::Error& error) {
  std::cerr << error.report();
  return 1;
}
