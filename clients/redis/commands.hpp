#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weir::redis {

/// Commands as they are sent.
class Commands {
public:
  /// Some that follow each other, and have the same first argument.
  struct Run {
    std::string_view key;
    std::string_view bytes;
    size_t size = 0;
  };

  /// The words may hold any bytes.
  void add(std::span<const std::string_view> words);
  void add(std::initializer_list<std::string_view> words) { add(std::span{words}); }
  void add(const Run& run);
  /// Between MULTI and EXEC.
  void add_transaction(const Run& run);

  size_t size() const { return size_; }
  std::string_view bytes() const { return bytes_; }
  /// Each command as a run of its own. Each must have an argument. The result points into this.
  std::vector<Run> split() const;

  /// For undo logs, and so part of the checkpoint format.
  std::string saved() const;
  static Commands from_saved(std::string_view saved);

private:
  void add_count(char kind, size_t count);

  std::string bytes_;
  uint64_t size_ = 0;
};

}  // namespace weir::redis
