#include "sinks/kafka/kafka.hpp"

#include "sinks/kafka/epoch.hpp"
#include "sinks/kafka/options.hpp"
#include "sinks/kafka/record_encoder.hpp"
#include "sinks/kafka/transactional_writer.hpp"
#include "sinks/kafka/upsert_writer.hpp"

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

  void use_checkpoints(const SinkCheckpoints& checkpoints) override { checkpoints_ = checkpoints; }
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
    for_each_epoch(prepared, checkpoints_, [&](const Epoch& epoch) {
      for_each_record(epoch.records, [&](const OutgoingRecord& record) { producer_.send(record); });
      producer_.flush();
    });
  }

private:
  RecordEncoder encoder_;
  Producer producer_;
  SinkCheckpoints checkpoints_;
};

std::unique_ptr<SinkWriter> make_writer(const SinkOptions& options, const RecordEncoding& encoding,
                                        ChangeSet changes, const TaskContext& context) {
  std::unique_ptr<SinkWriter> records = options.guarantee == Guarantee::exactly_once
                                            ? make_transactional_writer(options, encoding, context)
                                            : std::make_unique<DirectWriter>(options, encoding, context);
  if (encoding.flavor == Flavor::log) return records;
  return make_upsert_writer(std::move(records), options, encoding, changes, context);
}

TableSink table_sink(const TableSpec& table, Flavor flavor) {
  const auto options = SinkOptions::read(table, flavor);
  const auto encoding = RecordEncoding::of(table, options, flavor);
  const auto width = static_cast<int>(table.columns.size());
  return {.accepts = flavor == Flavor::upsert ? ChangeSet::upserts() : encoding.value.format.accepts,
          .metadata = encoding.metadata(),
          .parallelism = options.parallelism,
          .write = [=](const WriteRequest& request) {
            return Sink{std::bind_front(make_writer, options, encoding.with_metadata(request.metadata, width),
                                        request.changes)};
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
