#include "sinks/kafka/transactional_writer.hpp"

#include <utility>

#include "core/errors.hpp"
#include "core/random_tag.hpp"
#include "core/reconnecting.hpp"
#include "sinks/kafka/epoch.hpp"

namespace weir::kafka {
namespace {

/// An epoch of this size ends, and is spilled. That also keeps each transaction far from its time-out.
constexpr size_t spilled_size = size_t{8} << 20U;
/// For a job with nowhere to spill.
constexpr size_t largest_epoch = size_t{512} << 20U;

ClientConfig with_properties(ClientConfig config, Properties properties) {
  properties.merge(config.properties);
  config.properties = std::move(properties);
  return config;
}

/// The transactions of one writer, over all runs of its job. Each call may be repeated on a new ledger,
/// whatever became of it on one that failed.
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
    for_each_record(epoch.records, [&](const OutgoingRecord& record) { producer_.send(record); });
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

  void use_checkpoints(const SinkCheckpoints& checkpoints) override { checkpoints_ = checkpoints; }

  void write(const Batch& batch) override {
    if (!last_epoch_) start();
    encoder_.encode(batch, [&](const OutgoingRecord& record) { append_record(records_, record); });
    if (checkpoints_.spill && records_.size() >= spilled_size)
      spilled_.push_back(checkpoints_.spill(end_epoch()));
    if (records_.size() > largest_epoch) {
      throw input_error("the Kafka records that wait for their transaction exceed the limit of {} MB",
                        largest_epoch >> 20U)
          .hint("set 'execution.checkpointing.dir', where they can wait on disk");
    }
  }

  std::string prepare() override {
    return describe_epochs(std::exchange(spilled_, {}), records_.empty() ? "" : end_epoch());
  }

  void commit(std::string_view prepared) override {
    for_each_epoch(prepared, checkpoints_, [&](const Epoch& epoch) {
      ledger_of(static_cast<int>(epoch.writer)).run([&](Ledger& ledger) { ledger.commit(epoch); });
    });
  }

private:
  // Not in the constructor: a writer that recovers must find the markers as they were left.
  void start() {
    if (checkpoints_.tag.empty()) {
      checkpoints_.tag = random_tag();
      if (context_.partition == 0) {
        context_.notify(
            "the job stores no checkpoints, so running it again repeats its Kafka records; "
            "set 'execution.checkpointing.interval' and 'execution.checkpointing.dir'");
      }
    }
    last_epoch_ = ledger_of(context_.partition).run([](Ledger& ledger) { return ledger.start(); });
  }

  std::string end_epoch() {
    std::string bytes = Epoch{context_.partition, ++*last_epoch_, records_}.serialize();
    records_.clear();
    return bytes;
  }

  Reconnecting<Ledger>& ledger_of(int writer) {
    const auto open = [this, writer] {
      return std::make_unique<Ledger>(options_, context_, checkpoints_.tag, writer);
    };
    return ledgers_.try_emplace(writer, open, RetryPolicy{RetryPolicy::outlasting_a_restart, context_.notify})
        .first->second;
  }

  SinkOptions options_;
  TaskContext context_;
  RecordEncoder encoder_;
  SinkCheckpoints checkpoints_;
  /// Only its own, unless it recovers the sink.
  std::map<int, Reconnecting<Ledger>> ledgers_;
  std::optional<int64_t> last_epoch_;
  /// Since the last barrier.
  std::vector<std::string> spilled_;
  std::string records_;
};

}  // namespace

std::unique_ptr<SinkWriter> make_transactional_writer(const SinkOptions& options,
                                                      const RecordEncoding& encoding,
                                                      const TaskContext& context) {
  return std::make_unique<TransactionalWriter>(options, encoding, context);
}

}  // namespace weir::kafka
