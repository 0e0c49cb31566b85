#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <vector>

#include "tests/actors/rows.hpp"
#include "weir/sink.hpp"

namespace weir::test {

/// What happened in a job, for a test to wait for. It must outlive the job.
class Journal {
public:
  void note(std::string line);
  /// A sink that notes each batch as `describe` shows it, "watermark 5", "pause" and "commit 3", which
  /// counts the rows committed so far. It calls `before_write` first.
  Sink sink(const std::function<void()>& before_write = [] {});

  /// Whether a line that starts with `prefix` is noted within a generous time.
  bool sees(const std::string& prefix) const;
  size_t count(const std::string& prefix) const;
  /// All that the sinks were given.
  Numbers numbers() const;

private:
  class Writer;

  size_t count_locked(const std::string& prefix) const;

  mutable std::mutex mutex_;
  mutable std::condition_variable changed_;
  std::vector<std::string> lines_;
  Numbers numbers_;
};

}  // namespace weir::test
