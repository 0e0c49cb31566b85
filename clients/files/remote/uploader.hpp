#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "clients/files/file_system.hpp"

namespace weir {

/// All pieces of a draft but the last have at least this size.
inline constexpr size_t least_piece_size = size_t{8} << 20U;

/// How one draft gets to a server.
class Upload {
public:
  virtual ~Upload() = default;

  /// Whether `send` may run for several pieces at once. If not, they come in order.
  virtual bool is_concurrent() const = 0;
  /// The first piece has the index 0, and may be empty.
  virtual void send(size_t index, std::string_view piece) = 0;
  /// Gives the draft's receipt.
  virtual std::string finish(uint64_t size) = 0;
  /// Removes what was sent. Tries only once.
  virtual void abandon() = 0;
};

/// Makes drafts that send their bytes in large pieces while more are appended. They share one bound on memory
/// and on requests under way. Thread-safe.
class Uploader {
public:
  explicit Uploader(size_t piece_size);

  std::unique_ptr<Draft> draft_for(std::unique_ptr<Upload> upload) const;

private:
  class Shared;
  class PieceDraft;

  std::shared_ptr<Shared> shared_;
};

}  // namespace weir
