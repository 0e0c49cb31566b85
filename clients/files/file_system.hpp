#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weir/options.hpp"
#include "weir/values.hpp"

namespace weir {

struct FileStatus {
  std::string path;
  bool is_folder = false;
  uint64_t size = 0;
  Millis modified = 0;

  std::string_view name() const { return std::string_view{path}.substr(path.rfind('/') + 1); }
};

/// Thread-safe.
class InputFile {
public:
  virtual ~InputFile() = default;

  /// As it was when the file was opened.
  virtual const FileStatus& status() const = 0;
  /// Fills all of `bytes`, or throws.
  virtual void read(uint64_t offset, std::span<char> bytes) const = 0;
};

class OutputFile {
public:
  virtual ~OutputFile() = default;

  virtual void append(std::string_view bytes) = 0;
  /// Returns once the contents would survive a power cut.
  virtual void sync() = 0;
};

/// A file in the making, which no reader sees until `FileSystem::publish`. One that is destroyed before it is
/// sealed removes itself. Any number of drafts may be open: together they hold few descriptors and little
/// memory.
class Draft {
public:
  Draft() = default;
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  Draft(Draft&&) = delete;
  Draft& operator=(Draft&&) = delete;
  virtual ~Draft() = default;

  virtual void append(std::string_view bytes) = 0;
  /// The last call. Makes the contents durable, and gives a receipt for `publish`: one line, perhaps empty.
  virtual std::string seal() = 0;
};

/// Held until it is destroyed or its process ends.
class FileLock {
public:
  virtual ~FileLock() = default;

  /// Throws unless the lock is still held, and will be for some moments. Thread-safe.
  virtual void confirm() const {}
};

/// Whether what is in subfolders counts too.
enum class Depth : uint8_t { shallow, deep };

/// A place where files live. Paths are absolute, with `/` between their parts. Thread-safe. Whatever fails
/// throws an error that names the path.
class FileSystem {
public:
  virtual ~FileSystem() = default;

  /// Whether calls wait for a server. Threads that others share must then make none.
  virtual bool is_remote() const = 0;
  /// A path as users write it: `s3://bucket/path`.
  virtual std::string address_of(std::string_view path) const = 0;

  /// Nothing if there is no such file or folder.
  virtual std::optional<FileStatus> status(const std::string& path) const = 0;
  /// In no particular order.
  virtual std::vector<FileStatus> list(const std::string& folder) const = 0;
  /// Likewise, but nothing if the folder has been removed, as old partitions are while a job reads others.
  std::vector<FileStatus> list_unless_gone(const std::string& folder) const;
  /// The files at any depth, hidden ones too, but for those in a hidden folder.
  virtual std::vector<FileStatus> files_below(const std::string& folder) const;
  virtual std::unique_ptr<InputFile> open(const std::string& path) const = 0;

  /// With any folders that lead to it.
  virtual void make_folder(const std::string& path) const = 0;
  /// Makes or replaces a small file, in a folder that exists. Its contents are then durable.
  virtual void write(const std::string& path, std::string_view bytes) const = 0;
  /// Likewise, but false if the file exists. Of several that try at once, one succeeds. None sees a part.
  virtual bool write_new(const std::string& path, std::string_view bytes) const = 0;
  /// Makes the file if it is missing. Throws if the file system is remote.
  virtual std::unique_ptr<OutputFile> open_to_append(const std::string& path) const;
  /// Of a file, which need not exist.
  virtual void remove(const std::string& path) const = 0;
  /// Returns once the names in a folder would survive a power cut.
  virtual void sync_folder(const std::string& /*path*/) const {}

  /// Makes any folders that lead to it.
  virtual std::unique_ptr<Draft> start_draft(const std::string& path) const = 0;
  /// Likewise, and perhaps cheaper, but a crash during `publish` may leave it unfit to be published again.
  virtual std::unique_ptr<Draft> start_expendable_draft(const std::string& path) const {
    return start_draft(path);
  }
  /// Puts a sealed draft at its path, atomically. Any process may do it, and do it again. False if there is
  /// neither the draft nor the file.
  virtual bool publish(const std::string& path, std::string_view receipt) const = 0;
  /// Removes the drafts whose file names hold `tag`, sealed or not, so that none can be
  /// published.
  virtual void discard_drafts(const std::string& folder, std::string_view tag,
                              Depth depth = Depth::shallow) const;

  /// Null if someone holds the lock of that name.
  virtual std::unique_ptr<FileLock> try_lock(const std::string& path) const = 0;
};

struct Location {
  std::shared_ptr<const FileSystem> files;
  /// Without a slash at its end.
  std::string path;

  std::string address() const { return files->address_of(path); }
};

/// Of a path, or a `file:`, `hdfs:` or `s3:` URI. `settings` are the session's. Touches no file or server.
Location locate(std::string_view address, const Options& settings = {});

/// Whether readers pass over a file or folder of this name.
bool is_hidden_name(std::string_view name);
/// All before the last slash.
std::string folder_of(std::string_view path);
/// Where a draft is kept, on file systems that publish by renaming.
std::string draft_path_of(std::string_view path);

std::string read_whole(const InputFile& file);

/// The files at or below `path`, but for those under a name that starts with `.` or `_`. They are sorted by
/// path, with runs of digits in the order of their values. Throws if there is no such path.
std::vector<FileStatus> visible_files(const FileSystem& files, const std::string& path);

}  // namespace weir
