// A rule with state and timers between two SQL stages. A thief tries a card with a small payment, and makes a
// large one within a minute. SQL picks the payments, C++ finds the pattern, and SQL counts the alerts.
#include <iostream>

#include <weir/pipeline.hpp>
#include <weir/weir.hpp>

namespace {

using namespace std::chrono_literals;

struct Payment {
  std::string card;
  double amount = 0;
  weir::Instant paid_at;
};

struct Alert {
  std::string card;
  double amount = 0;
};

struct Trial {
  weir::Instant expires;

  void serialize(auto& archive, unsigned /*version*/) { archive & expires; }
};

struct SmallThenLarge {
  using Context = weir::KeyContext<std::string, Trial, Alert>;

  double small = 1;
  double large = 500;

  void on_row(const Payment& payment, Context& card) const {
    if (card.has_state()) {
      if (payment.amount > large) card.emit({payment.card, payment.amount});
      card.cancel_timer(card.state().expires);
      card.clear_state();
    }
    if (payment.amount < small) {
      card.state().expires = payment.paid_at + 1min;
      card.set_timer(card.state().expires);
    }
  }

  static void on_timer(weir::Timer /*timer*/, Context& card) { card.clear_state(); }
};

struct Suspect {
  std::string card;
  int64_t alerts = 0;
  double at_risk = 0;
};

}  // namespace

int main() {
  weir::Session session;
  session.execute(R"(
    CREATE TABLE payments (card STRING, amount DOUBLE, paid_at TIMESTAMP(3), WATERMARK FOR paid_at AS paid_at)
    WITH ('connector' = 'feed'))");
  const weir::Feed<Payment> payments{session, "payments"};

  weir::Pipeline pipeline{session};
  pipeline.query<Payment>("SELECT * FROM payments WHERE amount > 0")
      .key_by(&Payment::card)
      .process("small then large", SmallThenLarge{})
      .as_table("alerts", "raised_at");
  pipeline
      .query<Suspect>(R"(
        SELECT card, COUNT(*) AS alerts, SUM(amount) AS at_risk
        FROM TUMBLE(TABLE alerts, DESCRIPTOR(raised_at), INTERVAL '1' HOUR)
        GROUP BY card, window_start, window_end)")
      .sink("console", [](const Suspect& suspect) {
        std::cout << suspect.card << ": " << suspect.alerts << " alerts, " << suspect.at_risk << " at risk\n";
      });
  const weir::Job job = pipeline.start();

  const weir::Instant start{};
  payments.push({"stolen", 0.5, start});
  payments.push({"honest", 0.8, start + 5s});
  payments.push({"stolen", 900, start + 20s});
  payments.push({"stolen", 0.2, start + 90s});
  payments.push({"stolen", 700, start + 100s});
  payments.push({"honest", 800, start + 110s});
  payments.close();
  job.wait();
}
