#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "clients/files/descriptor.hpp"
#include "clients/files/file_system.hpp"

namespace weir {

/// Room for bytes on their way to or from a server: in memory up to a limit, and beyond it in one temporary
/// file that has no name, so that no crash leaves it behind. Thread-safe.
class Spool {
public:
  explicit Spool(size_t memory_limit) : memory_left_{memory_limit} {}

private:
  friend class Backlog;

  struct Extent {
    uint64_t offset;
    size_t size;
  };

  bool reserve_memory(size_t size);
  Extent store(std::string_view bytes);
  void read(uint64_t offset, std::span<char> bytes) const { file_->read(offset, bytes); }
  void release(size_t memory, std::span<const Extent> extents);

  std::mutex mutex_;
  size_t memory_left_;
  /// Open while any extent is in use.
  std::unique_ptr<Descriptor> file_;
  uint64_t file_size_ = 0;
  size_t extents_ = 0;
};

/// A run of bytes in a spool.
class Backlog {
public:
  explicit Backlog(std::shared_ptr<Spool> spool) : spool_{std::move(spool)} {}
  Backlog(const Backlog&) = delete;
  Backlog& operator=(const Backlog&) = delete;
  Backlog(Backlog&&) = delete;
  Backlog& operator=(Backlog&&) = delete;
  ~Backlog() { spool_->release(head_.size(), tail_); }

  uint64_t size() const { return size_; }
  void append(std::string_view bytes);
  /// The bytes must lie within `size`. Thread-safe.
  void read(uint64_t offset, std::span<char> bytes) const;
  /// All of it, which is copied into `scratch` unless it is in memory.
  std::string_view whole(std::string& scratch) const;

private:
  std::shared_ptr<Spool> spool_;
  std::string head_;
  /// What came once memory had run out, and where each extent of it ends in the backlog.
  std::vector<Spool::Extent> tail_;
  std::vector<uint64_t> tail_ends_;
  uint64_t size_ = 0;
};

/// Opens a file such that reading it waits for no server: a remote one is fetched first.
std::unique_ptr<InputFile> open_local_copy(const FileSystem& files, const std::string& path);

}  // namespace weir
