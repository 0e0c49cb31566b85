#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>

#include "weir/source.hpp"

namespace weir::test {

/// A source whose splits a test fills, also while a job reads them. It must outlive the job.
class Feed {
public:
  /// Each of these makes the split if it is new.
  void push(const std::string& split, Batch batch);
  void push_lazily(const std::string& split, std::function<Batch()> decode);
  void end(const std::string& split);
  void add(const std::string& split);

  Source source();
  std::vector<Split> splits() const;
  size_t chunks_fetched() const;
  size_t most_open() const;

private:
  class Enumerator;
  class Reader;
  class Cursor;

  void append(const std::string& split, Chunk chunk);

  mutable std::mutex mutex_;
  std::map<std::string, std::deque<Chunk>> splits_;
  std::vector<std::function<void()>> wakers_;
  size_t chunks_fetched_ = 0;
  size_t open_ = 0;
  size_t most_open_ = 0;
};

}  // namespace weir::test
