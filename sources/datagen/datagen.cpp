#include "sources/datagen/datagen.hpp"

#include <algorithm>
#include <random>
#include <utility>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "sources/datagen/generate.hpp"

namespace weir {
namespace {

using datagen::FieldRule;

constexpr int64_t endless = INT64_MAX;
constexpr int most_row_megabytes = 64;
constexpr double megabyte = 1 << 20;
constexpr double chunk_bytes = 4 * megabyte;

struct DatagenOptions {
  int64_t rows_per_second = 10'000;
  std::optional<int64_t> number_of_rows;
  std::optional<int> parallelism;
  std::vector<FieldRule> fields{1};

  void declare(OptionTable& table) {
    table.add("rows-per-second", rows_per_second).at_least(1).doc("The most rows to make in a second.");
    table.add("number-of-rows", number_of_rows)
        .at_least(0)
        .doc("When to end. Unset: never, or with a sequence.");
    table.add("scan.parallelism", parallelism).at_least(1).doc("Has no effect: rows are made on all cores.");
    for (FieldRule& field : fields) field.declare(table);
  }

  int64_t total_rows() const {
    Int128 rows = number_of_rows.value_or(endless);
    for (const FieldRule& field : fields) {
      if (field.kind == FieldRule::Kind::sequence) {
        rows = std::min(rows, Int128{*field.end} - *field.start + 1);
      }
    }
    return static_cast<int64_t>(rows);
  }

  double bytes_per_row() const {
    double bytes = 1;
    for (const FieldRule& field : fields) bytes += field.bytes_per_value();
    return bytes;
  }
};

DatagenOptions read_datagen_options(const TableSpec& table) {
  DatagenOptions options{.fields = {}};
  for (const Field& column : table.columns) options.fields.push_back(FieldRule::of(column));
  OptionTable declared;
  options.declare(declared);
  declared.read(table.options);
  for (const FieldRule& field : options.fields) field.check(table.options);
  if (options.bytes_per_row() > most_row_megabytes * megabyte) {
    throw input_error("the rows of table `{}` would be over {} MB each", table.name, most_row_megabytes)
        .hint("set a shorter `fields.<column>.length`");
  }
  return options;
}

struct DatagenScan {
  DatagenOptions options;
  FieldUse use;
  TimeZone zone;
};

/// Allows so many rows a second. Time that was not used carries over for a second at most.
class RateLimiter {
public:
  RateLimiter(int64_t per_second, Millis now) : per_second_{per_second}, refilled_at_{now} {}

  /// How many of `wanted` rows may go now.
  int64_t take(int64_t wanted, Millis now) {
    const Millis elapsed = std::max<Millis>(now - std::exchange(refilled_at_, now), 0);
    credit_ = std::min(credit_ + elapsed * per_second_, per_second_ * millis_per_second);
    const auto rows = static_cast<int64_t>(std::min<Int128>(wanted, credit_ / millis_per_second));
    credit_ -= Int128{rows} * millis_per_second;
    return rows;
  }

  /// When to ask again, if no row may go now. Waking for each row would cost more than making it.
  Millis next_time() const {
    constexpr Millis shortest_wait = 10;
    const Int128 missing = millis_per_second - credit_;
    return refilled_at_ +
           std::max(shortest_wait, static_cast<Millis>((missing + per_second_ - 1) / per_second_));
  }

private:
  Int128 per_second_;
  Millis refilled_at_;
  /// In thousandths of a row.
  Int128 credit_ = millis_per_second;
};

/// The table is one split, so that its sequences are in order and resume at any parallelism. Its position is
/// the number of rows made.
class DatagenEnumerator final : public SplitEnumerator {
public:
  std::vector<Split> discover(Round) override { return {{"generated rows", "0"}}; }
};

class DatagenSplit final : public SplitReader {
public:
  DatagenSplit(std::shared_ptr<const DatagenScan> scan, const TaskContext& context, int64_t made,
               std::optional<Millis>& timer)
      : scan_{std::move(scan)},
        clock_{context.clock},
        limiter_{scan_->options.rows_per_second, clock_->now()},
        chunk_rows_{std::clamp<int64_t>(static_cast<int64_t>(chunk_bytes / scan_->options.bytes_per_row()), 1,
                                        context.max_rows)},
        total_{scan_->options.total_rows()},
        made_{made},
        timer_{timer} {}

  std::optional<Chunk> fetch() override {
    if (made_ >= total_) return Chunk{.position = std::to_string(made_), .ends_split = true};
    const Millis now = clock_->now();
    const int64_t rows = limiter_.take(std::min(chunk_rows_, total_ - made_), now);
    if (rows == 0) {
      timer_ = limiter_.next_time();
      return std::nullopt;
    }
    const datagen::Stretch stretch{made_, static_cast<RowIndex>(rows), seeds_(), now, scan_->zone};
    made_ += rows;
    return Chunk{
        .decode = [scan = scan_, stretch] { return generate(scan->options.fields, scan->use, stretch); },
        .position = std::to_string(made_)};
  }

private:
  std::shared_ptr<const DatagenScan> scan_;
  std::shared_ptr<const Clock> clock_;
  RateLimiter limiter_;
  int64_t chunk_rows_;
  int64_t total_;
  int64_t made_;
  std::optional<Millis>& timer_;
  std::mt19937_64 seeds_{std::random_device{}()};
};

class DatagenReader final : public SourceReader {
public:
  DatagenReader(std::shared_ptr<const DatagenScan> scan, TaskContext context)
      : scan_{std::move(scan)}, context_{std::move(context)} {}

  std::unique_ptr<SplitReader> open(const Split& split) override {
    return std::make_unique<DatagenSplit>(scan_, context_, parse_integer(split.position).value(), timer_);
  }
  std::optional<Millis> next_timer() const override { return timer_; }
  void on_timer(Millis) override { timer_.reset(); }

private:
  std::shared_ptr<const DatagenScan> scan_;
  TaskContext context_;
  std::optional<Millis> timer_;
};

}  // namespace

TableSource datagen_source(const TableSpec& table) {
  return {.scan = [options = read_datagen_options(table), zone = table.zone](const ScanRequest& request) {
    const auto scan = std::make_shared<const DatagenScan>(options, request.columns, zone);
    return Source{
        .make_enumerator = [](const TaskContext&) { return std::make_unique<DatagenEnumerator>(); },
        .make_reader =
            [scan](const TaskContext& context) { return std::make_unique<DatagenReader>(scan, context); },
        .bounded = options.total_rows() != endless};
  }};
}

std::string datagen_options_reference() { return options_reference<DatagenOptions>(); }

}  // namespace weir
