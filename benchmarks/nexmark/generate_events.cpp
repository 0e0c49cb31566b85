// Writes an auction stream in the shape of the Nexmark benchmark.
//
// Of every 50 events, 1 is a person, 3 are auctions and 46 are bids. They span 100 seconds of event time
// and are dealt to two time-ordered files, as to two Kafka partitions. The same events are written as
// nested JSON lines (events/) and as flat CSV (person/, auction/, bid/).

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

namespace {

constexpr int64_t span_millis = 100'000;
constexpr int64_t lateness_millis = 30'000;
constexpr int64_t events_per_round = 50;
constexpr int64_t auctions_per_round = 3;
constexpr int64_t first_id = 1000;
constexpr size_t parts = 2;

enum Kind : uint8_t { person, auction, bid };
constexpr std::array<std::string_view, 3> kind_names = {"person", "auction", "bid"};

struct Field {
  std::string_view name;
  std::string value;
  bool quoted;
};

struct Event {
  Kind kind;
  std::vector<Field> fields;
};

Field number(std::string_view name, int64_t value) { return {name, std::to_string(value), false}; }
Field text(std::string_view name, std::string value) { return {name, std::move(value), true}; }

std::string timestamp(int64_t millis_since_nine) {
  const int64_t millis = 9 * 3'600'000 + millis_since_nine;
  return fmt::format("2026-03-01 {:02}:{:02}:{:02}.{:03}", millis / 3'600'000, millis / 60'000 % 60,
                     millis / 1000 % 60, millis % 1000);
}

class Market {
public:
  Market(int64_t events, uint64_t seed) : events_{events}, engine_{seed} {}

  int64_t time_of(int64_t index) const { return index * span_millis / events_; }

  Event event(int64_t index) {
    const int64_t round = index / events_per_round;
    const int64_t slot = index % events_per_round;
    const int64_t expires = time_of(index) + 1 + below(1 + 3400 * span_millis / events_);
    if (slot == 0) return new_person(round);
    if (slot <= auctions_per_round) return new_auction(round * auctions_per_round + slot - 1, round, expires);
    return new_bid((round + 1) * auctions_per_round - 1, round);
  }

private:
  Event new_person(int64_t id) {
    const std::string surname = letters(4, 9);
    return {person,
            {number("id", first_id + id), text("name", letters(4, 8) + " " + surname),
             text("email", letters(5, 9) + "@example.com"), text("card", letters(19, 19)),
             text("city", pick({"Salem", "Boise", "Fresno", "Tucson", "Tacoma", "Casper"})),
             text("state", pick({"OR", "ID", "CA", "AZ", "WA", "WY"})), text("extra", letters(80, 140))}};
  }

  Event new_auction(int64_t id, int64_t latest_person, int64_t expires) {
    const int64_t opening = price();
    return {auction,
            {number("id", first_id + id), text("item", letters(8, 20)), text("description", letters(20, 100)),
             number("opening_price", opening), number("reserve", opening + price()),
             text("expires", timestamp(expires)), number("seller", skewed(latest_person, 1000, 4)),
             number("category", 10 + below(5)), text("extra", letters(250, 400))}};
  }

  Event new_bid(int64_t latest_auction, int64_t latest_person) {
    const bool major = below(2) == 0;
    const std::string channel_id = std::to_string(below(10'000));
    std::string url = "/item.htm?query=1";
    for (int folder = 0; folder < 3; ++folder) url.insert(0, "/" + letters(3, 5));
    if (!major && below(10) > 0) url += "&channel_id=" + channel_id;
    return {bid,
            {number("auction", skewed(latest_auction, 100, 2)),
             number("bidder", skewed(latest_person, 1000, 4)), number("price", price()),
             text("channel", major ? pick({"Search", "Social", "Mail", "Store"}) : "channel-" + channel_id),
             text("url", "https://shop.example.com" + url), text("extra", letters(55, 80))}};
  }

  int64_t below(int64_t bound) { return static_cast<int64_t>(engine_() % static_cast<uint64_t>(bound)); }

  std::string letters(int64_t shortest, int64_t longest) {
    std::string result(shortest + below(longest - shortest + 1), ' ');
    for (char& c : result) c = static_cast<char>('a' + below(26));
    return result;
  }

  std::string pick(const std::vector<std::string>& choices) { return choices[below(std::ssize(choices))]; }

  /// Between 100 and 100 million, evenly on a logarithmic scale.
  int64_t price() {
    constexpr int64_t steps = 1 << 30;
    return std::llround(100 * std::pow(10.0, 6.0 * static_cast<double>(below(steps)) / steps));
  }

  /// The id that is hot at the moment or, once in `calm` times, any of the latest `recent` ids.
  int64_t skewed(int64_t latest, int64_t recent, int64_t calm) {
    return first_id + (below(calm) > 0 ? latest / 100 * 100 : latest - below(std::min(latest + 1, recent)));
  }

  int64_t events_;
  std::mt19937_64 engine_;
};

class Files {
public:
  explicit Files(const std::filesystem::path& folder) : json_{open(folder / "events")} {
    for (const std::string_view name : kind_names) csv_.push_back(open(folder / name));
  }

  void write(size_t part, const std::string& time, const Event& event) {
    std::string csv = time;
    std::string json;
    for (const Field& field : event.fields) {
      csv += "," + field.value;
      json += fmt::format(R"({0}"{1}":{2}{3}{2})", json.empty() ? "" : ",", field.name,
                          field.quoted ? "\"" : "", field.value);
    }
    csv_[event.kind][part] << csv << '\n';
    json_[part] << fmt::format(R"({{"kind":{},"ts":"{}","{}":{{{}}}}})", +event.kind, time,
                               kind_names[event.kind], json)
                << '\n';
  }

private:
  using Table = std::array<std::ofstream, parts>;

  static Table open(const std::filesystem::path& folder) {
    std::filesystem::create_directories(folder);
    Table table;
    for (size_t part = 0; part < parts; ++part) {
      table[part].exceptions(std::ios::failbit | std::ios::badbit);
      table[part].open(folder / fmt::format("part-{}", part));
    }
    return table;
  }

  Table json_;
  std::vector<Table> csv_;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 5) {
    fmt::print(stderr, "usage: generate_events FOLDER EVENTS SEED PERCENT_LATE\n");
    return 2;
  }
  const int64_t events = std::stoll(argv[2]);
  const int64_t percent_late = std::stoll(argv[4]);
  Market market{events, std::stoull(argv[3])};
  Files files{argv[1]};
  for (int64_t index = 0; index < events; ++index) {
    const bool late = index * percent_late % 100 < percent_late;
    const size_t part = (index / events_per_round + index % events_per_round) % parts;
    files.write(part, timestamp(market.time_of(index) - (late ? lateness_millis : 0)), market.event(index));
  }
}
