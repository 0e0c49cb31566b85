#include <future>
#include <thread>

#include <catch2/catch.hpp>

#include "actors/flow/inputs.hpp"
#include "actors/flow/output_channel.hpp"
#include "actors/network/peer.hpp"
#include "actors/nodes/protocol.hpp"
#include "actors/wire/batch_codec.hpp"
#include "core/storage.hpp"
#include "tests/support/changelog.hpp"
#include "tests/support/random.hpp"
#include "weir/column_builder.hpp"

namespace weir {
namespace {

using namespace std::chrono_literals;
using test::draw;
using test::draw_bool;

Type random_type(int depth) {
  switch (draw(0, depth == 0 ? 5 : 9)) {
    case 0: return Type::boolean();
    case 1: return Type::bigint();
    case 2: return Type::float64();
    case 3: return Type::decimal(38, 2);
    case 4: return Type::timestamp(3);
    case 5: return Type::string();
    case 6: return Type::array(random_type(depth - 1));
    case 7: return Type::multiset(random_type(0));
    case 8: return Type::map(Type::string(), random_type(depth - 1));
    default: return Type::row({{"a", random_type(depth - 1)}, {"b", random_type(depth - 1)}});
  }
}

void set_at_random(ColumnBuilder& column, RowIndex row) {
  const Storage storage = column.type().storage();
  if (draw(0, 3) == 3) return column.set_null(row);
  if (storage == Storage::string)
    return column.set_text(row, std::string(draw(0, 30), static_cast<char>(draw('a', 'z'))));
  if (is_scalar(storage)) {
    return visit_scalar(storage, [&]<class T>(std::type_identity<T>) {
      if constexpr (!std::is_same_v<T, StringRef>) column.set<T>(row, T(draw_bool() ? 0 : draw(-999, 999)));
    });
  }
  const ListRef rows = storage == Storage::row ? ListRef{row, 1} : column.set_list(row, draw(0, 3));
  for (size_t child = 0; child < column.type().fields().size(); ++child) {
    for (RowIndex inner = rows.first; inner < rows.end(); ++inner) set_at_random(column.child(child), inner);
  }
}

Batch random_batch() {
  const auto size = static_cast<RowIndex>(draw(1, 12));
  std::vector<Column> columns;
  for (int64_t left = draw(0, 4); left > 0; --left) {
    ColumnBuilder column{random_type(2), size};
    for (RowIndex row = 0; row < size; ++row) set_at_random(column, row);
    const Column made = std::move(column).finish();
    columns.push_back(draw(0, 3) == 3 ? made.constant_of(0) : made);
  }
  std::vector<ChangeKind> kinds(draw_bool() ? size : 0);
  for (ChangeKind& kind : kinds) kind = static_cast<ChangeKind>(draw(0, 3));
  std::vector<WatermarkMark> marks;
  if (draw_bool()) marks.push_back({static_cast<RowIndex>(draw(0, size - 1)), draw(0, 99)});
  const Selection rows = Selection::all(size).filter([](RowIndex) { return draw(0, 2) < 2; });
  return Batch{std::move(columns), rows, std::move(kinds)}.with_marks(std::move(marks));
}

std::string encoded(const Batch& batch) {
  return nodes::encode(actors::Envelope{actors::Down{{1, 2}, actors::Changes{batch, 3}}});
}

Batch decoded(std::string_view bytes) {
  const auto down = std::get<actors::Down>(std::get<actors::Envelope>(nodes::decode(bytes)));
  return std::get<actors::Changes>(down.element).batch;
}

TEST_CASE("a batch comes off the wire as it went on") {
  test::check_property([] {
    const Batch sent = random_batch();
    const Batch received = decoded(encoded(sent));
    test::require_equal(test::text_of(received), test::text_of(sent.compact()));
    WatermarkCursor before{sent, start_of_time};
    WatermarkCursor after{received, start_of_time};
    for (const RowIndex row : received.rows())
      test::require_equal(std::to_string(after.at(row)), std::to_string(before.at(sent.rows()[row])));
    for (size_t i = 0; i < sent.columns().size(); ++i)
      test::require_equal(received.column(i).type().to_string(), sent.column(i).type().to_string());
  });
}

TEST_CASE("only the selected rows are sent") {
  std::string text = "+I a_string_of_some_length 0";
  for (int row = 1; row < 1000; ++row) text += " | +I a_string_of_some_length 7";
  const Batch half = test::changelog({Type::string(), Type::bigint()}, text).slice(250, 500);
  CHECK(wire::estimate_size(half) == 500 * (4 + 23 + 8));
  CHECK(encoded(half).size() < wire::estimate_size(half) + 100);
}

TEST_CASE("damaged bytes give an error, or a message that is sound") {
  test::check_property([] {
    const std::string sound = encoded(random_batch());
    for (int trial = 0; trial < 50; ++trial) {
      std::string bytes = sound;
      bytes[draw(0, std::ssize(bytes) - 1)] = static_cast<char>(draw_bool() ? draw(0, 255) : draw(-1, 1));
      if (draw(0, 9) == 9) bytes.resize(draw(0, std::ssize(bytes)));
      std::optional<nodes::Message> message;
      try {
        message = nodes::decode(bytes);
      } catch (const Error&) {
        continue;
      }
      const std::string again = nodes::encode(*message);
      test::require_equal(nodes::encode(nodes::decode(again)), again);
    }
  });
}

TEST_CASE("a count that the bytes do not bear out takes no memory") {
  wire::Writer out;
  out.put<RowIndex>(60'000'000);
  out.put(false);
  out.put<uint32_t>(0);
  out.put<uint32_t>(1);
  out.put_bytes(std::string{static_cast<char>(TypeKind::bigint)} + std::string(11, '\0'));
  const std::string bytes = std::move(out).finish();
  wire::Reader in{bytes};
  CHECK_THROWS_WITH(wire::read_batch(in), Catch::Contains("cut short"));
}

/// A channel from one process to another.
struct FarChannel final : actors::Post {
  void send_down(actors::Link to, actors::Element element) override {
    inputs.push(to.slot, std::move(element));
  }
  void send_up(actors::Link /*to*/, actors::Feedback feedback) override {
    ++credits;
    output.grant(std::get<actors::Credit>(feedback));
  }
  void instruct(actors::TaskId /*task*/, actors::Instruction /*instruction*/) override {}
  void report(actors::Report /*report*/) override {}
  void decode_aside(actors::TaskId /*task*/, std::function<actors::Decoded()> /*decode*/) override {}
  bool is_far(actors::TaskId /*task*/) const override { return true; }

  actors::OutputChannel output{{1, 0}, *this};
  actors::Inputs inputs{{{{0, 0}, Port::left}}, *this};
  int credits = 0;
};

TEST_CASE("credit crosses the wire in lumps, which stall no batch of any size") {
  constexpr size_t window = actors::OutputChannel::window_bytes;
  FarChannel channel;
  for (int index = 0; index < 300; ++index)
    channel.output.push(actors::Changes{{}, index % 100 == 3 ? 2 * window : window / 64});
  CHECK(channel.output.backed_up());
  int received = 0;
  while (channel.inputs.next()) ++received;
  CHECK(received == 300);
  CHECK(channel.credits < 30);
}

/// Both ends of a connection, with the test for a network.
struct Ends {
  explicit Ends(Millis timeout) : dialer{network::Side::dialer, {.timeout = timeout}} {}

  static std::string output_of(network::Peer& peer) {
    std::vector<char> bytes;
    peer.take_output(bytes);
    return {bytes.begin(), bytes.end()};
  }
  void exchange() {
    acceptor.on_bytes(output_of(dialer));
    dialer.on_bytes(output_of(acceptor));
  }

  network::Peer dialer;
  network::Peer acceptor{network::Side::acceptor, {}};
};

TEST_CASE("messages arrive whole and in order, however the bytes are cut") {
  Ends ends{60'000};
  bool is_delivered = false;
  ends.dialer.send("first");
  ends.dialer.send("second");
  ends.dialer.after_delivery([&] { is_delivered = true; });
  for (const char& byte : Ends::output_of(ends.dialer)) ends.acceptor.on_bytes({&byte, 1});
  CHECK(ends.acceptor.receive_within(0) == "first");
  CHECK(ends.acceptor.receive_within(0) == "second");
  CHECK_FALSE(is_delivered);
  ends.exchange();
  CHECK(is_delivered);
}

TEST_CASE("an answer that waited while the worker was frozen gives it no lease") {
  Ends ends{200};
  ends.exchange();
  const std::string late_answer = Ends::output_of(ends.dialer);
  std::this_thread::sleep_for(250ms);
  ends.acceptor.on_bytes(late_answer);
  REQUIRE_FALSE(ends.acceptor.loss());

  auto sink = std::async(std::launch::async, [&] { ends.acceptor.await_lease(); });
  CHECK(sink.wait_for(50ms) == std::future_status::timeout);
  SECTION("a fresh answer does") {
    while (sink.wait_for(1ms) == std::future_status::timeout) {
      ends.acceptor.after_delivery({});
      ends.exchange();
    }
    CHECK_NOTHROW(sink.get());
  }
  SECTION("and none comes once the coordinator has hung up") {
    ends.acceptor.finish();
    CHECK_THROWS_AS(sink.get(), Error);
  }
}

}  // namespace
}  // namespace weir
