#include <condition_variable>
#include <deque>
#include <mutex>

#include "core/errors.hpp"
#include "sql/session/script_runner.hpp"
#include "weir/query.hpp"

namespace weir::detail {
namespace {

/// Gives a result's batches the columns that C++ types have.
class Converter final : public SessionListener {
public:
  Converter(Delivery delivery, std::shared_ptr<session::Audience> notices)
      : delivery_{std::move(delivery)}, notices_{std::move(notices)} {}

  void on_result(const ResultHeader& header) override {
    const auto split = header.columns.begin() + static_cast<std::ptrdiff_t>(key_width());
    if (delivery_.key) key_ = RowAdapter::reading({header.columns.begin(), split}, *delivery_.key);
    values_ = RowAdapter::reading({split, header.columns.end()}, delivery_.shape);
  }

  void on_changes(const Batch& batch) override {
    std::vector<Column> columns;
    const auto convert = [&](std::optional<RowAdapter>& adapter, std::span<const Column> part) {
      if (!adapter) return;
      const Batch converted = (*adapter)(batch.with_columns({part.begin(), part.end()}));
      columns.insert(columns.end(), converted.columns().begin(), converted.columns().end());
    };
    convert(key_, batch.columns().first(key_width()));
    convert(values_, batch.columns().subspan(key_width()));
    delivery_.on_rows(batch.with_columns(std::move(columns)));
  }

  void on_watermark(Millis watermark) override {
    if (delivery_.on_watermark) delivery_.on_watermark(Instant{std::chrono::milliseconds{watermark}});
  }
  void on_result_end() override {
    if (delivery_.on_end) delivery_.on_end(std::nullopt);
  }
  void on_notice(const std::string& text) override { notices_->notify(text); }

  size_t key_width() const { return delivery_.key ? delivery_.key->columns.size() : 0; }

private:
  Delivery delivery_;
  std::shared_ptr<session::Audience> notices_;
  std::optional<RowAdapter> key_;
  std::optional<RowAdapter> values_;
};

Job start_query(Session& session, std::string sql, Delivery delivery, std::function<void()> on_stop_request) {
  session::Workspace& workspace = session::Workspace::of(session);
  const bool follows_time = delivery.on_watermark != nullptr;
  std::function<void(const Error&)> on_failure = delivery.on_end;
  auto converter = std::make_shared<Converter>(std::move(delivery), workspace.notices());
  const plan::ResultNeeds needs{.key_width = converter->key_width(), .watermarks = follows_time};
  return session::ScriptRunner{workspace, session::ScriptRunner::Mode::execute, workspace.notices()}.start(
      session::share(session::unnamed_script(std::move(sql))),
      {std::make_shared<session::Audience>(std::move(converter)), needs, std::move(on_failure),
       std::move(on_stop_request)});
}

}  // namespace

Job deliver(Session& session, std::string sql, Delivery delivery) {
  return start_query(session, std::move(sql), std::move(delivery), {});
}

/// Hands batches from the job's thread to the reader's.
class BatchStream::Mailbox {
public:
  void put(const Batch& batch) {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [this] { return batches_.size() < capacity || stopping_; });
    batches_.push_back(batch);
    changed_.notify_all();
  }

  std::optional<Batch> take() {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [this] { return !batches_.empty() || ended_; });
    if (batches_.empty()) return std::nullopt;
    Batch batch = std::move(batches_.front());
    batches_.pop_front();
    changed_.notify_all();
    return batch;
  }

  /// A job must be able to stop though nobody reads. What it still has on its way is bounded by its credit.
  void stop_waiting() { raise(stopping_); }
  void end() { raise(ended_); }

private:
  static constexpr size_t capacity = 16;

  void raise(bool& flag) {
    const std::scoped_lock lock{mutex_};
    flag = true;
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Batch> batches_;
  bool stopping_ = false;
  bool ended_ = false;
};

BatchStream::BatchStream(Session& session, std::string sql, RowShape shape)
    : mailbox_{std::make_shared<Mailbox>()},
      job_{start_query(session, std::move(sql),
                       {.shape = std::move(shape),
                        .on_rows = [mailbox = mailbox_](const Batch& batch) { mailbox->put(batch); },
                        .on_end = [mailbox = mailbox_](const std::optional<Error>&) { mailbox->end(); }},
                       [mailbox = mailbox_] { mailbox->stop_waiting(); })} {}

std::optional<Batch> BatchStream::next() {
  const std::shared_ptr<JobControl>& job = job_.control();
  std::optional<Batch> batch = mailbox_->take();
  if (!batch) job->wait();
  return batch;
}

}  // namespace weir::detail
