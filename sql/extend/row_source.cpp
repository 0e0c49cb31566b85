#include "core/user_code.hpp"
#include "sql/extend/row_connectors.hpp"

namespace weir {
namespace {

constexpr Millis poll_interval = 10;

/// Each run of a job has a copy.
struct Rows {
  detail::RowSource source;
  RowAdapter adapter;
  Boundedness boundedness;
  std::string words;
};

/// The rows are one split, so that they stay in order and resume at any parallelism. Its position is the
/// index of the next.
class OneSplit final : public SplitEnumerator {
public:
  std::vector<Split> discover(Round /*round*/) override { return {{"rows", "0"}}; }
};

class RowSplit final : public SplitReader {
public:
  RowSplit(Rows rows, int64_t next, const TaskContext& context, std::optional<Millis>& timer)
      : rows_{std::move(rows)}, next_{next}, context_{&context}, timer_{&timer} {}

  std::optional<Chunk> fetch() override {
    const RowIndex wanted = context_->max_rows;
    const Batch batch =
        run_user_code(rows_.words, [&] { return rows_.adapter(rows_.source.read(next_, wanted)); });
    if (batch.empty() && rows_.boundedness == Boundedness::endless) {
      *timer_ = context_->clock->now() + poll_interval;
      return std::nullopt;
    }
    next_ += batch.size();
    Chunk chunk{.position = std::to_string(next_),
                .ends_split = batch.size() < wanted && rows_.boundedness == Boundedness::bounded};
    if (!batch.empty()) chunk.decode = [batch] { return Batch{batch}; };
    return chunk;
  }

private:
  Rows rows_;
  int64_t next_;
  const TaskContext* context_;
  std::optional<Millis>* timer_;
};

class RowSourceReader final : public SourceReader {
public:
  RowSourceReader(std::shared_ptr<const Rows> rows, TaskContext context)
      : rows_{std::move(rows)}, context_{std::move(context)} {}

  std::unique_ptr<SplitReader> open(const Split& split) override {
    return std::make_unique<RowSplit>(*rows_, std::stoll(split.position), context_, timer_);
  }
  std::optional<Millis> next_timer() const override { return timer_; }
  void on_timer(Millis /*now*/) override { timer_.reset(); }

private:
  std::shared_ptr<const Rows> rows_;
  TaskContext context_;
  std::optional<Millis> timer_;
};

}  // namespace

TableSource extend::table_source(detail::RowSource source, Boundedness boundedness, const Schema& columns,
                                 std::string words) {
  RowAdapter adapter = RowAdapter::reading(source.shape.columns, {columns, source.shape.named});
  const auto rows = std::make_shared<const Rows>(
      Rows{std::move(source), std::move(adapter), boundedness, std::move(words)});
  return {.scan = [rows](const ScanRequest&) {
    return Source{
        .make_enumerator = [](const TaskContext&) { return std::make_unique<OneSplit>(); },
        .make_reader =
            [rows](const TaskContext& context) { return std::make_unique<RowSourceReader>(rows, context); },
        .bounded = rows->boundedness == Boundedness::bounded,
        .blocks = true};
  }};
}

Connector detail::connector_for_source(std::string name, Boundedness boundedness,
                                       std::function<RowSource(const Options&)> configure) {
  const std::string words = fmt::format("connector '{}'", name);
  return {.name = std::move(name),
          .source = [words, boundedness, configure = std::move(configure)](const TableSpec& table) {
            return run_user_code(words, [&] {
              return extend::table_source(configure(table.options), boundedness, table.columns, words);
            });
          }};
}

}  // namespace weir
