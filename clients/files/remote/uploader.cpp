#include "clients/files/remote/uploader.hpp"

#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <utility>

#include "clients/files/spool.hpp"

namespace weir {

class Uploader::Shared {
public:
  explicit Shared(size_t piece_size) : piece_size_{piece_size} {}

  /// S3 takes 10,000 pieces at most, so later ones are larger.
  size_t size_of_piece(size_t index) const { return piece_size_ * (1 + (index / 1000)); }
  std::shared_ptr<Backlog> new_piece() const { return std::make_shared<Backlog>(spool_); }

  /// Waits until there is room for another request.
  std::shared_future<void> start(std::function<void()> request) {
    const std::scoped_lock lock{mutex_};
    if (under_way_.size() == most_under_way) {
      under_way_.front().wait();
      under_way_.pop_front();
    }
    return under_way_.emplace_back(std::async(std::launch::async, std::move(request)));
  }

private:
  static constexpr size_t most_under_way = 4;
  static constexpr size_t memory_limit = size_t{64} << 20U;

  size_t piece_size_;
  std::shared_ptr<Spool> spool_ = std::make_shared<Spool>(memory_limit);
  std::mutex mutex_;
  std::deque<std::shared_future<void>> under_way_;
};

class Uploader::PieceDraft final : public Draft {
public:
  PieceDraft(std::shared_ptr<Shared> shared, std::unique_ptr<Upload> upload)
      : shared_{std::move(shared)}, upload_{std::move(upload)} {}

  ~PieceDraft() override {
    for (const std::shared_future<void>& request : requests_) request.wait();
    if (is_sealed_ || pieces_sent_ == 0) return;
    try {
      upload_->abandon();
    } catch (const Error&) {
      // The job is failing already, and a draft does no harm.
      return;
    }
  }

  void append(std::string_view bytes) override {
    size_ += bytes.size();
    while (!bytes.empty()) {
      const size_t piece_size = shared_->size_of_piece(pieces_sent_);
      const std::string_view part = bytes.substr(0, piece_size - piece_->size());
      piece_->append(part);
      bytes.remove_prefix(part.size());
      if (piece_->size() < piece_size) return;
      await_requests(upload_->is_concurrent() ? most_concurrent - 1 : 0);
      requests_.push_back(shared_->start(next_request()));
    }
  }

  std::string seal() override {
    if (!upload_->is_concurrent()) await_requests(0);
    if (piece_->size() > 0 || pieces_sent_ == 0) next_request()();
    await_requests(0);
    std::string receipt = upload_->finish(size_);
    is_sealed_ = true;
    return receipt;
  }

private:
  static constexpr size_t most_concurrent = 3;

  /// It lets go of the piece when it runs, however long it is kept.
  std::function<void()> next_request() {
    return [this, index = pieces_sent_++, piece = std::exchange(piece_, shared_->new_piece())]() mutable {
      const std::shared_ptr<Backlog> bytes = std::move(piece);
      std::string scratch;
      upload_->send(index, bytes->whole(scratch));
    };
  }

  void await_requests(size_t left) {
    for (; requests_.size() > left; requests_.pop_front()) requests_.front().get();
  }

  std::shared_ptr<Shared> shared_;
  std::unique_ptr<Upload> upload_;
  std::shared_ptr<Backlog> piece_ = shared_->new_piece();
  std::deque<std::shared_future<void>> requests_;
  size_t pieces_sent_ = 0;
  uint64_t size_ = 0;
  bool is_sealed_ = false;
};

Uploader::Uploader(size_t piece_size) : shared_{std::make_shared<Shared>(piece_size)} {}

std::unique_ptr<Draft> Uploader::draft_for(std::unique_ptr<Upload> upload) const {
  return std::make_unique<PieceDraft>(shared_, std::move(upload));
}

}  // namespace weir
