#include "sources/feed/queue.hpp"

#include <algorithm>
#include <utility>

#include "core/errors.hpp"

namespace weir {
namespace {

size_t rows_in(const FeedQueue::Parcel& parcel) {
  const auto* batch = std::get_if<Batch>(&parcel);
  return batch != nullptr ? batch->size() : 1;
}

FeedQueue::Parcel finish(FeedQueue::Draft& draft, const std::string& table) {
  try {
    return draft.to_table(draft.writer->take());
  } catch (Error& error) {
    return std::move(error).within(fmt::format("a row that was pushed into table `{}`", table));
  }
}

}  // namespace

void FeedQueue::Backlog::add(const Parcel& parcel) {
  parcels.push_back(parcel);
  rows += rows_in(parcel);
}

FeedQueue::Parcel FeedQueue::Backlog::take() {
  Parcel parcel = std::move(parcels.front());
  parcels.pop_front();
  rows -= rows_in(parcel);
  return parcel;
}

bool FeedQueue::append(const std::shared_ptr<Draft>& draft, ChangeSet kinds, Patience patience,
                       const std::function<void()>& write) {
  check_kinds(kinds);
  std::unique_lock lock{mutex_};
  while (!has_room()) {
    if (patience == Patience::give_up) return false;
    if (subscriptions_.empty()) {
      throw input_error("table `{}` is full, and no job reads it yet", table_.name)
          .hint("start the job first, or raise the table's 'buffer.max-rows'");
    }
    room_.wait(lock);
  }
  if (!subscriptions_.empty() && early_.rows > 0) early_ = {};
  if (draft_ != draft) {
    seal_draft();
    draft_ = draft;
  }
  // Readers wait for the lock, so they find whatever is written, even if a later row throws.
  wake_readers();
  write();
  if (draft_->writer->size() >= detail::FeedPort::slice_rows) seal_draft();
  return true;
}

void FeedQueue::close() {
  const std::scoped_lock lock{mutex_};
  closed_ = true;
  wake_readers();
  room_.notify_all();
}

bool FeedQueue::closed() const {
  const std::scoped_lock lock{mutex_};
  return closed_;
}

void FeedQueue::check_kinds(ChangeSet kinds) const {
  if ((table_.changes | kinds) == table_.changes) return;
  if (table_.changes.insert_only()) {
    throw input_error("table `{}` takes only inserts", table_.name)
        .hint("give it a PRIMARY KEY, or 'changelog-mode' = 'retract'");
  }
  throw input_error("table `{}` is updated by its key, and takes no -U", table_.name)
      .hint("push only the new row, or give the table 'changelog-mode' = 'retract'");
}

bool FeedQueue::has_room() const {
  if (closed_) throw input_error("table `{}` has been closed", table_.name);
  if (subscriptions_.empty() && has_been_read_)
    throw input_error("every job that read table `{}` has ended", table_.name);
  size_t waiting = subscriptions_.empty() ? early_.rows : 0;
  for (const Subscription* subscription : subscriptions_)
    waiting = std::max(waiting, subscription->backlog_.rows);
  return waiting + (draft_ ? draft_->writer->size() : 0) < table_.capacity;
}

void FeedQueue::seal_draft() {
  if (!draft_ || draft_->writer->empty()) return;
  const Parcel parcel = finish(*draft_, table_.name);
  if (subscriptions_.empty() && !has_been_read_) early_.add(parcel);
  for (Subscription* subscription : subscriptions_) subscription->backlog_.add(parcel);
}

void FeedQueue::wake_readers() {
  for (Subscription* subscription : subscriptions_) {
    if (std::exchange(subscription->paused_, false)) subscription->wake_();
  }
}

FeedQueue::Subscription::Subscription(std::shared_ptr<FeedQueue> queue) : queue_{std::move(queue)} {
  const std::scoped_lock lock{queue_->mutex_};
  queue_->seal_draft();
  backlog_ = queue_->early_;
  queue_->subscriptions_.push_back(this);
}

void FeedQueue::Subscription::start(std::function<void()> wake) {
  const std::scoped_lock lock{queue_->mutex_};
  if (std::exchange(started_, true)) {
    throw input_error("the job cannot restart, because the rows that were pushed into table `{}` are gone",
                      queue_->table_.name);
  }
  wake_ = std::move(wake);
  queue_->has_been_read_ = true;
}

auto FeedQueue::Subscription::take() -> std::variant<Parcel, Pause, End> {
  const std::scoped_lock lock{queue_->mutex_};
  if (backlog_.parcels.empty()) queue_->seal_draft();
  if (backlog_.parcels.empty()) {
    if (queue_->closed_) return End{};
    paused_ = true;
    return Pause{};
  }
  queue_->room_.notify_all();
  return backlog_.take();
}

void FeedQueue::Subscription::leave() {
  const std::scoped_lock lock{queue_->mutex_};
  if (std::erase(queue_->subscriptions_, this) == 0) return;
  // A plan that never ran, such as a check's, must not use up the rows that wait for the first job.
  if (!queue_->has_been_read_ && backlog_.rows > queue_->early_.rows) queue_->early_ = backlog_;
  backlog_ = {};
  queue_->room_.notify_all();
}

}  // namespace weir
