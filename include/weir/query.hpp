#pragma once

#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <string>
#include <utility>

#include "weir/rows.hpp"
#include "weir/session.hpp"

/// Three ways to read a query as C++ values: by callback, by iteration and by key. Each takes SQL as
/// `Session::start` does, and throws at once if the columns do not fit the type.
namespace weir {
namespace detail {

/// Where the columns of a result go.
struct Delivery {
  RowShape shape;
  /// If set, so many columns come first, as the key by which rows are replaced and deleted.
  std::optional<RowShape> key;
  /// Gets batches with the columns of `key` and `shape`.
  std::function<void(const Batch&)> on_rows;
  /// These may be unset.
  std::function<void(Instant)> on_watermark;
  std::function<void(const std::optional<Error>&)> on_end;
};

Job deliver(Session& session, std::string sql, Delivery delivery);

/// The part of `ChangeStream` that is the same for all types of row.
class BatchStream {
public:
  BatchStream(Session& session, std::string sql, RowShape shape);

  /// Nothing, once the job has ended. Throws if it has failed.
  std::optional<Batch> next();
  const Job& job() const { return job_; }

private:
  class Mailbox;
  std::shared_ptr<Mailbox> mailbox_;
  Job job_;
};

}  // namespace detail

/// Calls `on_change` with each `Change<T>`, on a thread of the job. A slow callback holds the job back, and
/// one that throws fails it. `on_watermark` hears how far event time has come; at the end of the input, that
/// is `Instant::max()`.
template <class T, std::invocable<const Change<T>&> OnChange>
Job subscribe(Session& session, std::string sql, OnChange on_change,
              std::function<void(Instant)> on_watermark = {}) {
  auto on_rows = [callback = std::make_shared<OnChange>(std::move(on_change))](const Batch& batch) {
    const RowReader<T> reader{batch.columns()};
    Change<T> change{};
    for (const RowIndex row : batch.rows()) {
      change.kind = batch.kind(row);
      reader.read(row, change.row);
      (*callback)(std::as_const(change));
    }
  };
  return detail::deliver(session, std::move(sql),
                         {shape_of<T>(), {}, std::move(on_rows), std::move(on_watermark)});
}

/// A query's changes, for one thread to go through. The job waits for that thread, and is stopped with this.
///
///     for (const auto& [kind, row] : weir::ChangeStream<Views>{session, sql}) ...
template <class T>
class ChangeStream {
public:
  class Iterator {
  public:
    using value_type = Change<T>;
    using difference_type = std::ptrdiff_t;

    explicit Iterator(ChangeStream& stream) : stream_{&stream} { ++*this; }

    const Change<T>& operator*() const { return change_; }
    Iterator& operator++() {
      ended_ = !stream_->read(change_);
      return *this;
    }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t /*end*/) const { return ended_; }

  private:
    ChangeStream* stream_;
    Change<T> change_{};
    bool ended_ = false;
  };

  ChangeStream(Session& session, std::string sql) : batches_{session, std::move(sql), shape_of<T>()} {}

  /// Waits for the next change. Nothing, once the job has ended; throws if it has failed.
  std::optional<Change<T>> next() {
    Change<T> change{};
    return read(change) ? std::optional{std::move(change)} : std::nullopt;
  }
  Iterator begin() { return Iterator{*this}; }
  std::default_sentinel_t end() const { return {}; }

  const Job& job() const { return batches_.job(); }

private:
  bool read(Change<T>& change) {
    while (!reader_ || position_ == batch_.size()) {
      std::optional<Batch> batch = batches_.next();
      if (!batch) return false;
      batch_ = std::move(*batch);
      position_ = 0;
      reader_.emplace(batch_.columns());
    }
    const RowIndex row = batch_.rows()[position_++];
    change.kind = batch_.kind(row);
    reader_->read(row, change.row);
    return true;
  }

  detail::BatchStream batches_;
  Batch batch_;
  RowIndex position_ = 0;
  std::optional<RowReader<T>> reader_;
};

/// The current result of a query, which any thread may read. Its first columns are the `Key` and the others
/// the `Value`; of several rows with one key, the latest counts. The job is stopped with this.
///
///     weir::LiveMap<std::string, int64_t> views{session, "SELECT page, COUNT(*) FROM clicks GROUP BY page"};
///
/// Reading throws if the job has failed, so that a stale answer never passes for a current one.
template <class Key, class Value>
class LiveMap {
public:
  LiveMap(Session& session, std::string sql)
      : job_{detail::deliver(session, std::move(sql),
                             {shape_of<Value>(), shape_of<Key>(),
                              [rows = rows_, width = shape_of<Key>().columns.size()](const Batch& batch) {
                                rows->apply(batch, width);
                              }})} {}

  std::optional<Value> find(const Key& key) const {
    const std::shared_lock lock = read_lock();
    const auto found = rows_->values.find(key);
    return found != rows_->values.end() ? std::optional<Value>{found->second} : std::nullopt;
  }

  /// A copy of the whole result at one moment.
  std::map<Key, Value> snapshot() const {
    const std::shared_lock lock = read_lock();
    return rows_->values;
  }

  const Job& job() const { return job_; }

private:
  struct Rows {
    void apply(const Batch& batch, size_t key_width) {
      const RowReader<Key> keys{batch.columns().first(key_width)};
      const RowReader<Value> others{batch.columns().subspan(key_width)};
      const std::scoped_lock lock{mutex};
      for (const RowIndex row : batch.rows()) {
        if (is_retraction(batch.kind(row))) {
          values.erase(keys(row));
        } else {
          others.read(row, values[keys(row)]);
        }
      }
    }

    std::shared_mutex mutex;
    std::map<Key, Value> values;
  };

  std::shared_lock<std::shared_mutex> read_lock() const {
    if (job_.has_ended()) job_.wait();
    return std::shared_lock{rows_->mutex};
  }

  std::shared_ptr<Rows> rows_ = std::make_shared<Rows>();
  Job job_;
};

}  // namespace weir
