#pragma once

#include <memory>
#include <string>

#include "checkpoints/manifest.hpp"
#include "clients/files/file_system.hpp"
#include "state/state_store.hpp"

/// A checkpoint is one file of frames: the format's version, blocks of state, and a manifest.
namespace weir::checkpoints {

/// State in an older layout is converted by the code that owns it.
inline constexpr uint32_t oldest_readable_format = 1;

class CheckpointWriter {
public:
  explicit CheckpointWriter(std::unique_ptr<Draft> file);

  /// Returns the block's offset.
  uint64_t add(const StateBlock& block);
  /// Seals the draft, and returns its receipt.
  std::string finish(const Manifest& manifest);

private:
  template <class Content>
  void append(char kind, const Content& content);

  std::unique_ptr<Draft> file_;
  uint64_t size_ = 0;
  std::string payload_;
};

/// Thread-safe.
class Checkpoint {
public:
  /// Checks every byte, and gives null if the file is damaged. Throws if it is of another version.
  static std::shared_ptr<const Checkpoint> open(std::unique_ptr<InputFile> file);
  Checkpoint(std::unique_ptr<InputFile> file, Manifest manifest)
      : file_{std::move(file)}, manifest_{std::move(manifest)} {}

  const std::string& path() const { return file_->status().path; }
  const Manifest& manifest() const { return manifest_; }
  /// Adds to `state` what one partition owns of a node's blocks, whichever partitions saved them.
  void restore(const NodeRecord& node, KeyGroups owned, StateStore& state) const;

private:
  std::unique_ptr<InputFile> file_;
  Manifest manifest_;
};

}  // namespace weir::checkpoints
