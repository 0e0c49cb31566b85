#include "sources/kudu/scan.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "core/calendar.hpp"
#include "weir/column_builder.hpp"

namespace weir::kudu {
namespace {

using jvm::Request;
using Comparison = ColumnTest::Kind;

struct Plan {
  std::shared_ptr<const Table> table;
  std::vector<int> columns;
  /// The column, the comparison and the value of each.
  Cells tests;

  void add_test(int column, Comparison comparison, const Column& value) {
    constexpr std::array names = {"LESS", "LESS_EQUAL", "EQUAL", "GREATER_EQUAL", "GREATER"};
    tests.add({Cell::Kind::integer, std::to_string(column)});
    tests.add({Cell::Kind::text, names.at(static_cast<size_t>(comparison))});
    table->write_value(tests, value, 0);
  }

  /// With a margin: Kudu may hold more digits than are read, and a wall clock can go back.
  void add_time_test(const ColumnTest& test) {
    const TimeZone& zone = table->zone();
    const Millis time = test.value.at<Timestamp>(0).millis;
    const Millis instant = test.value.type().is(TypeKind::timestamp) ? zone.to_instant(time) : time;
    const Millis shift = zone.offset_at(instant + millis_per_day) - zone.offset_at(instant - millis_per_day);
    const Millis margin = millis_per_second + std::abs(shift);
    const auto bound = [](Millis at) { return constant<Timestamp>(Type::timestamp_ltz(3), {at}); };
    if (test.kind >= Comparison::equal) add_test(test.column, Comparison::at_least, bound(instant - margin));
    if (test.kind <= Comparison::equal) add_test(test.column, Comparison::at_most, bound(instant + margin));
  }
};

/// Its position is the number of rows that were read, and then the last one's key.
class TabletReader final : public SplitReader {
public:
  TabletReader(std::shared_ptr<const Plan> plan, jvm::Channel& channel, const Split& split, RowIndex max_rows)
      : plan_{std::move(plan)}, max_rows_{max_rows}, channel_{channel}, tablet_{split.name} {
    std::string_view last_key = split.position;
    if (last_key.size() >= sizeof rows_read_) {
      rows_read_ = load<int64_t>(last_key.data());
      last_key.remove_prefix(sizeof rows_read_);
    }
    Request request{"scan"};
    request.text(split.name).add({Cell::Kind::bytes, last_key}).list(plan_->columns);
    channel_.call(request.add(Cells::list(plan_->tests.bytes())));
  }

  std::optional<Chunk> fetch() override {
    const int64_t limit = plan_->table->options().rows_per_tablet;
    const int64_t allowed = limit > 0 ? limit - rows_read_ : INT64_MAX;
    jvm::Answer answer =
        channel_.call(Request{"fetch"}.text(tablet_).integer(std::min<int64_t>(allowed, max_rows_)));
    const bool has_more = answer.take_boolean();
    const std::string_view last_key = answer.take_text();
    const auto rows = static_cast<RowIndex>(answer.take_integer());
    rows_read_ += rows;
    Chunk chunk{.position = std::string{bytes_of(rows_read_)}.append(last_key),
                .ends_split = !has_more || std::cmp_greater_equal(rows, allowed)};
    if (rows > 0) {
      chunk.decode = [plan = plan_, answer = std::move(answer), rows] {
        return plan->table->read_rows(answer.cells(), plan->columns, rows);
      };
    }
    return chunk;
  }

private:
  std::shared_ptr<const Plan> plan_;
  RowIndex max_rows_;
  jvm::Channel& channel_;
  std::string tablet_;
  int64_t rows_read_ = 0;
};

class ScanReader final : public SourceReader {
public:
  ScanReader(std::shared_ptr<const Plan> plan, RowIndex max_rows)
      : plan_{std::move(plan)}, max_rows_{max_rows} {}

  std::unique_ptr<SplitReader> open(const Split& split) override {
    if (!channel_) channel_ = plan_->table->open();
    return std::make_unique<TabletReader>(plan_, *channel_, split, max_rows_);
  }

private:
  std::shared_ptr<const Plan> plan_;
  RowIndex max_rows_;
  std::unique_ptr<jvm::Channel> channel_;
};

class TabletEnumerator final : public SplitEnumerator {
public:
  explicit TabletEnumerator(std::shared_ptr<const Plan> plan) : plan_{std::move(plan)} {}

  std::vector<Split> discover(Round) override {
    const jvm::Answer tablets =
        plan_->table->open()->call(Request{"tablets"}.add(Cells::list(plan_->tests.bytes())));
    std::vector<Split> splits;
    for (const Cell& tablet : tablets.cells()) splits.push_back({std::string{tablet.text}});
    return splits;
  }

private:
  std::shared_ptr<const Plan> plan_;
};

}  // namespace

Source scan(std::shared_ptr<const Table> table, const ScanRequest& request) {
  const auto plan = std::make_shared<Plan>(Plan{.table = std::move(table)});
  plan->columns = plan->table->all_columns();
  std::erase_if(plan->columns, [&](int column) { return !request.columns.field(column).used; });
  for (const ColumnTest& test : request.tests) {
    const Type& type = test.value.type();
    if (type.is_timestamp()) {
      plan->add_time_test(test);
    } else if (type.is_exact_numeric() || type.is_text() || type.is(TypeKind::date)) {
      plan->add_test(test.column, test.kind, test.value);
    }
  }
  return {
      .make_enumerator = [plan](const TaskContext&) { return std::make_unique<TabletEnumerator>(plan); },
      .make_reader =
          [plan](const TaskContext& context) { return std::make_unique<ScanReader>(plan, context.max_rows); },
      .blocks = true};
}

}  // namespace weir::kudu
