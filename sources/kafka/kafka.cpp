#include "sources/kafka/kafka.hpp"

#include <utility>

#include "core/errors.hpp"
#include "sources/kafka/record_decoder.hpp"
#include "sources/kafka/splits.hpp"

namespace weir::kafka {
namespace {

ClientConfig reporting_to(const TaskContext& context, ClientConfig config) {
  config.on_trouble = context.notify;
  return config;
}

class KafkaReader final : public SourceReader {
public:
  KafkaReader(const SourceOptions& options, std::shared_ptr<const RecordDecoder> decoder, TaskContext context)
      : context_{std::move(context)},
        decoder_{std::move(decoder)},
        client_{RD_KAFKA_CONSUMER, reporting_to(context_, options.consumer_config())} {
    if (options.auto_commit) commit_interval_ = options.auto_commit_interval.millis;
    if (context_.partition == 0 && decoder_->reads("leader-epoch"))
      context_.notify(
          "the Kafka metadata `leader-epoch` is always NULL, since librdkafka 2.0 does not tell it");
  }
  ~KafkaReader() override { commit(); }

  std::unique_ptr<SplitReader> open(const Split& split) override {
    return std::make_unique<PartitionReader>(*this, PartitionRange::of(split));
  }
  std::optional<Millis> next_timer() const override { return commit_at_; }
  void on_timer(Millis now) override {
    if (commit_at_ && now >= *commit_at_) commit();
  }

private:
  class PartitionReader final : public SplitReader {
  public:
    PartitionReader(KafkaReader& reader, PartitionRange range)
        : reader_{reader},
          range_{std::move(range)},
          consumer_{reader.client_, range_.partition, range_.next, reader.context_.wake} {}

    std::optional<Chunk> fetch() override {
      std::vector<Record> records;
      if (!range_.empty()) {
        records = consumer_.take(reader_.context_.max_rows);
        std::erase_if(records, [&](const Record& record) { return record->offset >= range_.end; });
        range_.next = std::min(consumer_.position(), range_.end);
      }
      if (records.empty() && !range_.empty()) return std::nullopt;
      return reader_.chunk_of(records, range_);
    }
    bool caught_up() const override { return consumer_.at_end(); }

  private:
    KafkaReader& reader_;
    PartitionRange range_;
    PartitionConsumer consumer_;
  };

  Chunk chunk_of(std::span<const Record> records, const PartitionRange& rest) {
    Chunk chunk{.position = rest.split().position, .ends_split = rest.empty()};
    if (records.empty()) return chunk;
    chunk.decode = [decoder = decoder_, context = context_,
                    copy = std::make_shared<const Records>(
                        Records::copy_of(rest.partition, records, decoder_->wanted()))] {
      return decoder->decode(copy, context);
    };
    if (commit_interval_) {
      uncommitted_[rest.partition] = rest.next;
      if (!commit_at_) commit_at_ = context_.clock->now() + *commit_interval_;
    }
    return chunk;
  }

  // A failed commit loses nothing, and the next may succeed.
  void commit() {
    commit_at_.reset();
    try {
      if (!uncommitted_.empty()) client_.commit(uncommitted_);
      uncommitted_.clear();
    } catch (const Error& error) {
      context_.notify(error.what());
    }
  }

  TaskContext context_;
  std::shared_ptr<const RecordDecoder> decoder_;
  Client client_;
  std::optional<Millis> commit_interval_;
  std::optional<Millis> commit_at_;
  Offsets uncommitted_;
};

Source make_source(const SourceOptions& options, const std::shared_ptr<const RecordDecoder>& decoder) {
  const bool discovers = !options.bounded() && options.discovery_interval.millis > 0;
  return {.make_enumerator = [=](const TaskContext& context) { return make_enumerator(options, context); },
          .make_reader =
              [=](const TaskContext& context) {
                return std::make_unique<KafkaReader>(options, decoder, context);
              },
          .discovery_interval = discovers ? std::optional{options.discovery_interval.millis} : std::nullopt,
          .bounded = options.bounded(),
          .blocks = true};
}

TableSource table_source(const TableSpec& table, Flavor flavor) {
  const auto options = SourceOptions::read(table, flavor);
  const auto layout = RecordLayout::of(table, options, flavor);
  return {.changes = flavor == Flavor::upsert ? ChangeSet::upserts() : layout.value.format.changes,
          .metadata = layout.metadata(),
          .scan = [options, layout](const ScanRequest& request) {
            return make_source(options, std::make_shared<const RecordDecoder>(layout, request));
          }};
}

}  // namespace
}  // namespace weir::kafka

namespace weir {

TableSource kafka_source(const TableSpec& table) { return kafka::table_source(table, kafka::Flavor::log); }

TableSource upsert_kafka_source(const TableSpec& table) {
  return kafka::table_source(table, kafka::Flavor::upsert);
}

std::string kafka_options_reference() { return options_reference<kafka::TableOptions>(); }

std::string kafka_source_options_reference() {
  kafka::SourceOptions options;
  OptionTable table;
  options.declare_own(table);
  return table.reference();
}

}  // namespace weir
