#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "weir/feed.hpp"

namespace weir {

/// The rows of one `feed` table, on their way from any threads to each job that reads it.
///
/// Single rows gather in a draft until a job asks for more, so batches grow only while jobs are busy.
class FeedQueue {
public:
  using Draft = detail::FeedPort::Draft;
  using Patience = detail::FeedPort::Patience;

  struct Table {
    std::string name;
    Schema columns;
    ChangeSet changes = ChangeSet::inserts();
    /// A push waits while so many rows are waiting for one job.
    size_t capacity = 0;

    friend bool operator==(const Table&, const Table&) = default;
  };

  /// Rows, or why they do not fit the table.
  using Parcel = std::variant<Batch, Error>;
  struct Pause {};
  struct End {};

  /// One scan's place in the queue.
  class Subscription;

  explicit FeedQueue(Table table) : table_{std::move(table)} {}

  const Table& table() const { return table_; }

  /// As `FeedPort::append`.
  bool append(const std::shared_ptr<Draft>& draft, ChangeSet kinds, Patience patience,
              const std::function<void()>& write);
  void close();
  bool closed() const;

private:
  struct Backlog {
    void add(const Parcel& parcel);
    Parcel take();

    std::deque<Parcel> parcels;
    size_t rows = 0;
  };

  void check_kinds(ChangeSet kinds) const;
  /// Throws if there never will be any.
  bool has_room() const;
  void seal_draft();
  void wake_readers();

  Table table_;
  mutable std::mutex mutex_;
  std::condition_variable room_;
  std::shared_ptr<Draft> draft_;
  std::vector<Subscription*> subscriptions_;
  /// What was pushed while there was no job, for each that starts before the next push.
  Backlog early_;
  bool has_been_read_ = false;
  bool closed_ = false;
};

/// It is made when a job is planned, so that the job misses no row that is pushed once it has been started.
class FeedQueue::Subscription {
public:
  explicit Subscription(std::shared_ptr<FeedQueue> queue);
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;
  Subscription(Subscription&&) = delete;
  Subscription& operator=(Subscription&&) = delete;
  ~Subscription() { leave(); }

  /// `wake` is called when there is more after a `Pause`, and never after `leave`. Throws the second time.
  void start(std::function<void()> wake);
  std::variant<Parcel, Pause, End> take();
  void leave();

private:
  friend FeedQueue;

  std::shared_ptr<FeedQueue> queue_;
  Backlog backlog_;
  std::function<void()> wake_;
  bool started_ = false;
  bool paused_ = false;
};

}  // namespace weir
