#include "sinks/kafka/kafka.hpp"

#include "sinks/kafka/epoch.hpp"
#include "sinks/kafka/options.hpp"
#include "sinks/kafka/record_encoder.hpp"
#include "sinks/kafka/transactional_writer.hpp"
#include "sinks/keyed_writer.hpp"

namespace weir::kafka {
namespace {

/// Sends records as they come. A barrier waits for the brokers to have them, so none is lost.
class DirectWriter final : public SinkWriter {
public:
  DirectWriter(const SinkOptions& options, const RecordEncoding& encoding, const TaskContext& context)
      : encoder_{encoding},
        producer_{options.producer_config(context), options.lane_of(context.partition), context.wake} {
    for (const std::string& topic : options.topics) producer_.open(topic);
  }

  void write(const Batch& batch) override {
    encoder_.encode(batch, [&](const OutgoingRecord& record) { producer_.send(record); });
  }
  void on_timer(Millis /*now*/) override { producer_.check(); }
  std::string prepare() override {
    producer_.flush();
    return {};
  }
  // Only a checkpoint from when the table was `exactly-once` holds records, which may not have been sent.
  void commit(std::string_view prepared) override {
    if (prepared.empty()) return;
    Epoch::parse(prepared).for_each_record([&](const OutgoingRecord& record) { producer_.send(record); });
    producer_.flush();
  }

private:
  RecordEncoder encoder_;
  Producer producer_;
};

/// Gives a writer of records only the net change of each key.
class UpsertWriter final : public SinkWriter {
public:
  UpsertWriter(std::unique_ptr<SinkWriter> records, std::vector<int> key, FlushLimits limits)
      : records_{std::move(records)}, changes_{std::make_unique<Log>(*records_), std::move(key), limits} {}

  void use_checkpoints(const SinkCheckpoints& checkpoints) override {
    records_->use_checkpoints(checkpoints);
  }
  void write(const Batch& batch) override { changes_.write(batch); }
  void on_pause() override { changes_.on_pause(); }
  void on_timer(Millis now) override { records_->on_timer(now); }
  std::string prepare() override {
    changes_.prepare();
    return records_->prepare();
  }
  void commit(std::string_view prepared) override { records_->commit(prepared); }

private:
  /// It need not wait for the brokers: records stay in order, and `prepare` waits for them all.
  class Log final : public KeyedStore {
  public:
    explicit Log(SinkWriter& records) : records_{records} {}
    void apply(const Batch& changes) override { records_.write(changes); }
    // Never called, since `changes_` is given no checkpoints: a topic cannot be asked for a key's row.
    std::string read_prior(const Batch& /*changes*/) override { return {}; }
    void put_back(std::string_view /*prior*/) override {}

  private:
    SinkWriter& records_;
  };

  std::unique_ptr<SinkWriter> records_;
  KeyedWriter changes_;
};

std::unique_ptr<SinkWriter> make_writer(const SinkOptions& options, const RecordEncoding& encoding,
                                        const TaskContext& context) {
  std::unique_ptr<SinkWriter> records = options.guarantee == Guarantee::exactly_once
                                            ? make_transactional_writer(options, encoding, context)
                                            : std::make_unique<DirectWriter>(options, encoding, context);
  if (encoding.flavor == Flavor::log) return records;
  std::vector<int> key = encoding.key->columns;
  if (encoding.topic_at) key.push_back(*encoding.topic_at);
  FlushLimits limits;
  if (options.buffered_rows > 0) limits.rows = options.buffered_rows;
  return std::make_unique<UpsertWriter>(std::move(records), std::move(key), limits);
}

TableSink table_sink(const TableSpec& table, Flavor flavor) {
  const auto options = SinkOptions::read(table, flavor);
  const auto encoding = RecordEncoding::of(table, options, flavor);
  const auto width = static_cast<int>(table.columns.size());
  return {
      .accepts = flavor == Flavor::upsert ? ChangeSet::upserts() : encoding.value.format.accepts,
      .metadata = encoding.metadata(),
      .parallelism = options.parallelism,
      .write = [=](const WriteRequest& request) {
        return Sink{std::bind_front(make_writer, options, encoding.with_metadata(request.metadata, width))};
      }};
}

}  // namespace
}  // namespace weir::kafka

namespace weir {

TableSink kafka_sink(const TableSpec& table) { return kafka::table_sink(table, kafka::Flavor::log); }

TableSink upsert_kafka_sink(const TableSpec& table) {
  return kafka::table_sink(table, kafka::Flavor::upsert);
}

std::string kafka_sink_options_reference() {
  kafka::SinkOptions options;
  OptionTable table;
  options.declare_own(table);
  return table.reference();
}

}  // namespace weir
