#include "sources/feed/feed.hpp"

#include "sources/feed/queue.hpp"

namespace weir {
namespace {

using Subscription = FeedQueue::Subscription;

struct FeedOptions {
  enum class Mode : uint8_t { by_key, append, upsert, retract };

  Mode mode = Mode::by_key;
  int64_t max_rows = 65'536;

  void declare(OptionTable& table) {
    table
        .add("changelog-mode", mode,
             {{"auto", Mode::by_key},
              {"append", Mode::append},
              {"upsert", Mode::upsert},
              {"retract", Mode::retract}})
        .doc(
            "`append` takes inserts. `upsert` replaces and deletes rows by the primary key. `retract` takes "
            "every "
            "kind of change, with whole rows. `auto` is `upsert` if there is a key, or else `append`.");
    table.add("buffer.max-rows", max_rows)
        .at_least(1)
        .doc("How far a job may fall behind before a push waits.");
  }

  ChangeSet changes(bool has_key) const {
    if (mode == Mode::retract) return ChangeSet::all();
    return mode == Mode::upsert || (mode == Mode::by_key && has_key) ? ChangeSet::upserts()
                                                                     : ChangeSet::inserts();
  }
};

class OneSplit final : public SplitEnumerator {
public:
  std::vector<Split> discover(Round /*round*/) override { return {{"pushed rows", ""}}; }
};

class PushedRows final : public SplitReader {
public:
  explicit PushedRows(Subscription& subscription) : subscription_{subscription} {}

  std::optional<Chunk> fetch() override {
    auto next = subscription_.take();
    if (std::holds_alternative<FeedQueue::Pause>(next)) return std::nullopt;
    if (std::holds_alternative<FeedQueue::End>(next)) return Chunk{.ends_split = true};
    // An error is thrown in its turn, after the rows that came before it.
    return Chunk{[parcel = std::get<FeedQueue::Parcel>(std::move(next))] {
      if (const auto* error = std::get_if<Error>(&parcel)) throw Error{*error};
      return std::get<Batch>(parcel);
    }};
  }

private:
  Subscription& subscription_;
};

class FeedReader final : public SourceReader {
public:
  FeedReader(std::shared_ptr<Subscription> subscription, const TaskContext& context)
      : subscription_{std::move(subscription)} {
    subscription_->start(context.wake);
  }
  FeedReader(const FeedReader&) = delete;
  FeedReader& operator=(const FeedReader&) = delete;
  FeedReader(FeedReader&&) = delete;
  FeedReader& operator=(FeedReader&&) = delete;
  ~FeedReader() override { subscription_->leave(); }

  std::unique_ptr<SplitReader> open(const Split& /*split*/) override {
    return std::make_unique<PushedRows>(*subscription_);
  }

private:
  std::shared_ptr<Subscription> subscription_;
};

Source scan(const std::shared_ptr<FeedQueue>& queue) {
  return {.make_enumerator = [](const TaskContext&) { return std::make_unique<OneSplit>(); },
          .make_reader =
              [subscription = std::make_shared<Subscription>(queue)](const TaskContext& context) {
                return std::make_unique<FeedReader>(subscription, context);
              },
          .bounded = queue->closed(),
          .ordered = true,
          .local = true};
}

}  // namespace

TableSource Feeds::source(const TableSpec& table) {
  const std::shared_ptr<FeedQueue> queue = queue_of(table, false);
  return {.changes = queue->table().changes, .scan = [queue](const ScanRequest&) { return scan(queue); }};
}

std::shared_ptr<FeedQueue> Feeds::queue_of(const TableSpec& table, bool reopens) {
  const auto options = read_options<FeedOptions>(table.options);
  const FeedQueue::Table wanted{table.name, table.columns, options.changes(!table.primary_key.empty()),
                                static_cast<size_t>(options.max_rows)};
  const std::pair key{table.database, table.name};
  const std::scoped_lock lock{mutex_};
  for (auto [entry, end] = queues_.equal_range(key); entry != end; ++entry) {
    std::shared_ptr<FeedQueue>& queue = entry->second;
    if (queue->table() != wanted) continue;
    if (reopens && queue->closed()) queue = std::make_shared<FeedQueue>(wanted);
    return queue;
  }
  return queues_.emplace(key, std::make_shared<FeedQueue>(wanted))->second;
}

Connector feed_connector(std::shared_ptr<Feeds> feeds) {
  return {.name = std::string{Feeds::connector_name},
          .source = [feeds = std::move(feeds)](const TableSpec& table) { return feeds->source(table); }};
}

std::string feed_options_reference() { return options_reference<FeedOptions>(); }

}  // namespace weir
