#include "tests/actors/feed.hpp"

#include <algorithm>

namespace weir::test {

class Feed::Enumerator final : public SplitEnumerator {
public:
  explicit Enumerator(const Feed& feed) : feed_{feed} {}
  std::vector<Split> discover(Round /*round*/) override { return feed_.splits(); }

private:
  const Feed& feed_;
};

class Feed::Cursor final : public SplitReader {
public:
  Cursor(Feed& feed, std::string split) : feed_{feed}, split_{std::move(split)} {
    const std::scoped_lock lock{feed_.mutex_};
    feed_.most_open_ = std::max(feed_.most_open_, ++feed_.open_);
  }
  ~Cursor() override {
    const std::scoped_lock lock{feed_.mutex_};
    --feed_.open_;
  }

  std::optional<Chunk> fetch() override {
    const std::scoped_lock lock{feed_.mutex_};
    std::deque<Chunk>& chunks = feed_.splits_.at(split_);
    if (chunks.empty()) return std::nullopt;
    Chunk chunk = std::move(chunks.front());
    chunks.pop_front();
    ++feed_.chunks_fetched_;
    return chunk;
  }

private:
  Feed& feed_;
  std::string split_;
};

class Feed::Reader final : public SourceReader {
public:
  Reader(Feed& feed, const TaskContext& context) : feed_{feed} {
    const std::scoped_lock lock{feed_.mutex_};
    if (context.wake) feed_.wakers_.push_back(context.wake);
  }
  std::unique_ptr<SplitReader> open(const Split& split) override {
    return std::make_unique<Cursor>(feed_, split.name);
  }

private:
  Feed& feed_;
};

void Feed::push(const std::string& split, Batch batch) {
  push_lazily(split, [batch = std::move(batch)] { return batch; });
}

void Feed::push_lazily(const std::string& split, std::function<Batch()> decode) {
  append(split, {.decode = std::move(decode)});
}

void Feed::end(const std::string& split) { append(split, {.ends_split = true}); }

void Feed::add(const std::string& split) { append(split, {}); }

void Feed::append(const std::string& split, Chunk chunk) {
  const std::scoped_lock lock{mutex_};
  splits_[split].push_back(std::move(chunk));
  for (const auto& wake : wakers_) wake();
}

Source Feed::source() {
  return {
      .make_enumerator = [this](const TaskContext&) { return std::make_unique<Enumerator>(*this); },
      .make_reader = [this](const TaskContext& context) { return std::make_unique<Reader>(*this, context); }};
}

std::vector<Split> Feed::splits() const {
  const std::scoped_lock lock{mutex_};
  std::vector<Split> splits;
  splits.reserve(splits_.size());
  for (const auto& [name, chunks] : splits_) splits.push_back({name});
  return splits;
}

size_t Feed::chunks_fetched() const {
  const std::scoped_lock lock{mutex_};
  return chunks_fetched_;
}

size_t Feed::most_open() const {
  const std::scoped_lock lock{mutex_};
  return most_open_;
}

}  // namespace weir::test
