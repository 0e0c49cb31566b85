#include "sinks/kafka/transactional_writer.hpp"

#include "core/errors.hpp"
#include "core/random_tag.hpp"
#include "sinks/kafka/epoch.hpp"

namespace weir::kafka {
namespace {

constexpr size_t largest_epoch = size_t{512} << 20U;

ClientConfig with_properties(ClientConfig config, Properties properties) {
  properties.merge(config.properties);
  config.properties = std::move(properties);
  return config;
}

/// The transactions of one writer, over all runs of its job.
class Ledger {
public:
  Ledger(const SinkOptions& options, const TaskContext& context, std::string_view tag, int writer)
      : name_{fmt::format("{}-{}-{}", options.transactional_id_prefix, tag, writer)},
        marker_{options.topics.front(), 0},
        producer_{with_properties(options.producer_config(context), {{"transactional.id", name_}}),
                  options.lane_of(writer), context.wake} {
    for (const std::string& topic : options.topics) producer_.open(topic);
    // Until the transaction of a dead writer has ended, the marker could still move.
    producer_.init_transactions();
    const Client group{RD_KAFKA_CONSUMER,
                       with_properties(options.client_config(), {{"group.id", name_},
                                                                 {"isolation.level", "read_committed"},
                                                                 {"enable.auto.commit", "false"}})};
    if (const Offsets found = group.committed({marker_}); !found.empty()) last_ = found.at(marker_);
  }

  /// The number of the last epoch committed. From here on there is a marker, so that a missing one is known
  /// to have expired.
  int64_t start() {
    if (!last_) send({.number = 0});
    return *last_;
  }

  void commit(const Epoch& epoch) {
    if (!last_ || *last_ < epoch.number - 1) {
      throw input_error(
          "cannot tell whether Kafka has the last checkpoint's records: the group `{}` has lost its offset",
          name_)
          .hint("brokers keep offsets for `offsets.retention.minutes`; `--fresh` starts the job over");
    }
    if (*last_ < epoch.number) send(epoch);
  }

private:
  void send(const Epoch& epoch) {
    producer_.begin_transaction();
    epoch.for_each_record([&](const OutgoingRecord& record) { producer_.send(record); });
    producer_.commit_transaction(name_, {{marker_, epoch.number}});
    last_ = epoch.number;
  }

  std::string name_;
  /// Brokers take offsets only for a partition that exists.
  Partition marker_;
  Producer producer_;
  std::optional<int64_t> last_;
};

class TransactionalWriter final : public SinkWriter {
public:
  TransactionalWriter(SinkOptions options, const RecordEncoding& encoding, TaskContext context)
      : options_{std::move(options)}, context_{std::move(context)}, encoder_{encoding} {}

  void use_checkpoints(const SinkCheckpoints& checkpoints) override { tag_ = checkpoints.tag; }

  void write(const Batch& batch) override {
    if (!last_prepared_) start();
    encoder_.encode(batch, [&](const OutgoingRecord& record) { append_record(records_, record); });
    if (records_.size() > largest_epoch) {
      throw input_error("the Kafka records of one checkpoint exceed the limit of {} MB", largest_epoch >> 20U)
          .hint("shorten 'execution.checkpointing.interval'");
    }
  }

  std::string prepare() override {
    if (records_.empty()) return {};
    std::string prepared = Epoch{context_.partition, ++*last_prepared_, records_}.serialize();
    records_.clear();
    return prepared;
  }

  void commit(std::string_view prepared) override {
    if (prepared.empty()) return;
    const Epoch epoch = Epoch::parse(prepared);
    ledger_of(static_cast<int>(epoch.writer)).commit(epoch);
  }

private:
  // Not in the constructor: a writer that recovers must find the markers as they were left.
  void start() {
    if (tag_.empty()) {
      tag_ = random_tag();
      if (context_.partition == 0) {
        context_.notify(
            "the job stores no checkpoints, so running it again repeats its Kafka records; "
            "set 'execution.checkpointing.interval' and 'execution.checkpointing.dir'");
      }
    }
    last_prepared_ = ledger_of(context_.partition).start();
  }

  Ledger& ledger_of(int writer) {
    return ledgers_.try_emplace(writer, options_, context_, tag_, writer).first->second;
  }

  SinkOptions options_;
  TaskContext context_;
  RecordEncoder encoder_;
  std::string tag_;
  /// Only its own, unless it recovers the sink.
  std::map<int, Ledger> ledgers_;
  std::optional<int64_t> last_prepared_;
  std::string records_;
};

}  // namespace

std::unique_ptr<SinkWriter> make_transactional_writer(const SinkOptions& options,
                                                      const RecordEncoding& encoding,
                                                      const TaskContext& context) {
  return std::make_unique<TransactionalWriter>(options, encoding, context);
}

}  // namespace weir::kafka
