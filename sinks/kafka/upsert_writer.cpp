#include "sinks/kafka/upsert_writer.hpp"

#include <fmt/core.h>

#include "sinks/kafka/undo.hpp"
#include "sinks/keyed_writer.hpp"

namespace weir::kafka {
namespace {

std::vector<int> key_columns(const RecordEncoding& encoding) {
  std::vector<int> key = encoding.key->columns;
  if (encoding.topic_at) key.push_back(*encoding.topic_at);
  return key;
}

class UpsertWriter final : public SinkWriter {
public:
  UpsertWriter(std::unique_ptr<SinkWriter> records, SinkOptions options, RecordEncoding encoding,
               ChangeSet changes, TaskContext context)
      : records_{std::move(records)},
        options_{std::move(options)},
        encoding_{std::move(encoding)},
        context_{std::move(context)},
        changes_{std::make_unique<Store>(*this),
                 key_columns(encoding_),
                 {.rows = options_.buffered_rows},
                 changes} {}

  // With `exactly-once`, nothing is written before its checkpoint, and so nothing has to be undone.
  void use_checkpoints(const SinkCheckpoints& checkpoints) override {
    records_->use_checkpoints(checkpoints);
    if (options_.guarantee == Guarantee::at_least_once) changes_.use_checkpoints(checkpoints);
  }
  void write(const Batch& batch) override { changes_.write(batch); }
  void on_pause() override { changes_.on_pause(); }
  void on_timer(Millis now) override { records_->on_timer(now); }
  std::string prepare() override {
    changes_.prepare();
    if (recorder_) recorder_->on_barrier();
    return records_->prepare();
  }
  void commit(std::string_view prepared) override { records_->commit(prepared); }
  void undo(std::string_view record) override { changes_.undo(record); }

  // A user who may write a topic need not be allowed to read it, and the job must still resume.
  void discard_uncommitted() override {
    try {
      undoer_.put_back(options_, context_);
    } catch (const Error& error) {
      if (error.cause() == Error::Cause::environment) throw;
      context_.notify(
          fmt::format("{}; keys that were written after the checkpoint are not put back", error.what()));
    }
  }

private:
  /// It need not wait for the brokers: records stay in order, and `prepare` waits for them all.
  class Store final : public KeyedStore {
  public:
    explicit Store(UpsertWriter& writer) : writer_{writer} {}

    void apply(const Batch& changes) override { writer_.records_->write(changes); }
    std::string read_prior(const Batch& changes) override {
      if (!writer_.recorder_) writer_.recorder_.emplace(writer_.options_, writer_.encoding_);
      return writer_.recorder_->record_of(changes);
    }
    void put_back(std::string_view prior) override { writer_.undoer_.add(prior); }

  private:
    UpsertWriter& writer_;
  };

  std::unique_ptr<SinkWriter> records_;
  SinkOptions options_;
  RecordEncoding encoding_;
  TaskContext context_;
  KeyedWriter changes_;
  std::optional<UndoRecorder> recorder_;
  Undoer undoer_;
};

}  // namespace

std::unique_ptr<SinkWriter> make_upsert_writer(std::unique_ptr<SinkWriter> records,
                                               const SinkOptions& options, const RecordEncoding& encoding,
                                               ChangeSet changes, const TaskContext& context) {
  return std::make_unique<UpsertWriter>(std::move(records), options, encoding, changes, context);
}

}  // namespace weir::kafka
