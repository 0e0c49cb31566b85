#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "clients/files/file_system.hpp"

namespace weir {

/// The files of some jobs' checkpoints, locked for as long as this lives. It leaves other files alone.
/// Thread-safe.
class CheckpointFolder {
public:
  enum class Kind : uint8_t {
    /// What an earlier release left of a checkpoint that it was writing.
    partial,
    checkpoint,
    /// Empty. Says that sinks may have committed the checkpoint of its number.
    committed,
    /// What a sink has overwritten since the checkpoint of its number.
    undo,
    /// Empty. Says that the job has ended and committed everything. Its number tells which job that was.
    finished,
    /// Output that a sink has prepared for the checkpoint of its number.
    spill,
    /// Empty. See `LeaseMark`. Its number is the length of the lease, in milliseconds.
    leased,
  };

  /// Spelt `JOB.NUMBER.KIND`, or `JOB.NUMBER.WRITER.KIND`.
  struct Name {
    std::string job;
    uint64_t number = 0;
    Kind kind = Kind::checkpoint;
    std::string writer;
  };

  /// Makes the folder if need be. Throws if it is in use.
  explicit CheckpointFolder(Location location);
  /// For a node that works for the folder's owner, and takes no lock.
  struct Guest {};
  CheckpointFolder(Location location, Guest /*guest*/) : location_{std::move(location)} {}

  const FileSystem& files() const { return *location_.files; }
  std::string path_of(const Name& name) const;
  /// As users write them.
  std::string address() const { return location_.address(); }
  std::string address_of(const Name& name) const { return files().address_of(path_of(name)); }
  std::vector<Name> list() const;
  /// The highest number first, and then the last writer.
  std::vector<Name> list(std::string_view job, Kind kind) const;

  /// Throws if another run may have taken the folder over.
  void confirm_lock() const {
    if (lock_) lock_->confirm();
  }

  /// These return once the change would survive a power cut.
  void write(const Name& name, std::string_view bytes) const;
  /// Of a folder that is not remote.
  std::unique_ptr<OutputFile> create(const Name& name) const;
  void sync() const { files().sync_folder(location_.path); }
  /// Removes the files of all jobs, or none: the next owner completes what a crash cuts short.
  void clear() const;

private:
  std::string clearing_mark() const { return location_.path + "/weir.clearing"; }

  Location location_;
  std::unique_ptr<FileLock> lock_;
};

}  // namespace weir
