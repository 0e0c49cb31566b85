#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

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

/// Held until it is destroyed or its process ends.
class FileLock {
public:
  virtual ~FileLock() = default;
};

/// A place where files live. Paths are absolute, with `/` between their parts. Thread-safe. Whatever fails
/// throws an error that names the path.
class FileSystem {
public:
  virtual ~FileSystem() = default;

  /// Nothing if there is no such file or folder.
  virtual std::optional<FileStatus> status(const std::string& path) const = 0;
  /// In no particular order.
  virtual std::vector<FileStatus> list(const std::string& folder) const = 0;

  virtual std::unique_ptr<InputFile> open(const std::string& path) const = 0;
  /// Makes the file if it is missing.
  virtual std::unique_ptr<OutputFile> open_to_append(const std::string& path) const = 0;
  /// With any folders that lead to it.
  virtual void make_folder(const std::string& path) const = 0;
  /// Atomic.
  virtual void rename(const std::string& from, const std::string& to) const = 0;
  /// Of a file, which need not exist.
  virtual void remove(const std::string& path) const = 0;
  /// Returns once the names in a folder would survive a power cut.
  virtual void sync_folder(const std::string& path) const = 0;
  /// Makes the file if it is missing. Null if someone holds its lock.
  virtual std::unique_ptr<FileLock> try_lock(const std::string& path) const = 0;
};

struct Location {
  std::shared_ptr<const FileSystem> files;
  /// Without a slash at its end.
  std::string path;
};

/// Of a path or a `file:` URI. Touches no file.
Location locate(std::string_view address);

/// The files at or below the folder `path`, hidden ones too, but for those in a hidden folder.
std::vector<FileStatus> files_below(const FileSystem& files, const std::string& path);

/// The files at or below `path`, but for those under a name that starts with `.` or `_`. They are sorted by
/// path, with runs of digits in the order of their values. Throws if there is no such path.
std::vector<FileStatus> visible_files(const FileSystem& files, const std::string& path);

}  // namespace weir
