#include "clients/files/local_files.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "clients/files/descriptor.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/random_tag.hpp"

namespace weir {
namespace {

FileStatus status_of(std::string path, const struct stat& facts) {
  return {.path = std::move(path),
          .is_folder = S_ISDIR(facts.st_mode),
          .size = static_cast<uint64_t>(facts.st_size),
          .modified = (facts.st_mtim.tv_sec * millis_per_second) + (facts.st_mtim.tv_nsec / nanos_per_milli)};
}

class LocalInput final : public InputFile {
public:
  // Without O_NONBLOCK, opening a pipe would wait for its writer.
  explicit LocalInput(const std::string& path) : file_{path, O_RDONLY | O_NONBLOCK} {
    struct stat facts{};
    if (::fstat(file_.number(), &facts) != 0) throw file_failure("read", path);
    if (!S_ISREG(facts.st_mode)) throw input_error("cannot read `{}`: it is not a regular file", path);
    status_ = status_of(path, facts);
  }

  const FileStatus& status() const override { return status_; }
  void read(uint64_t offset, std::span<char> bytes) const override { file_.read(offset, bytes); }

private:
  Descriptor file_;
  FileStatus status_;
};

class LocalOutput final : public OutputFile {
public:
  explicit LocalOutput(const std::string& path) : file_{path, O_WRONLY | O_CREAT | O_APPEND} {}

  void append(std::string_view bytes) override { file_.write(bytes); }
  void sync() override { file_.sync(); }

private:
  Descriptor file_;
};

/// Some file systems, such as a share of Windows, have no such call for a folder.
void sync_names(const std::string& folder) {
  const Descriptor names{folder, O_RDONLY | O_DIRECTORY};
  if (::fsync(names.number()) != 0 && errno != EINVAL) throw file_failure("sync", folder);
}

void fill(const Descriptor& file, std::string_view bytes) {
  if (bytes.empty()) return;
  file.write(bytes);
  file.sync();
}

class LocalDraft final : public Draft {
public:
  /// Unless it `stays_open`, the file is opened for each call.
  LocalDraft(std::string path, std::shared_ptr<const void> stays_open)
      : path_{std::move(path)}, stays_open_{std::move(stays_open)} {
    file_.emplace(path_, O_WRONLY | O_CREAT | O_TRUNC);
    rest();
  }
  ~LocalDraft() override {
    if (!is_sealed_) ::unlink(path_.c_str());
  }

  void append(std::string_view bytes) override {
    file().write(bytes);
    if (unsent_ += bytes.size(); unsent_ >= writeback_size) {
      // The disk starts now, so that `seal` has little to wait for. It is `seal` that reports any failure.
      ::sync_file_range(file().number(), 0, 0, SYNC_FILE_RANGE_WRITE);
      unsent_ = 0;
    }
    rest();
  }

  std::string seal() override {
    file().sync();
    file_.reset();
    sync_names(folder_of(path_));
    is_sealed_ = true;
    return {};
  }

private:
  static constexpr size_t writeback_size = size_t{8} << 20U;

  const Descriptor& file() { return file_ ? *file_ : file_.emplace(path_, O_WRONLY | O_APPEND); }
  void rest() {
    if (stays_open_ || !file_) return;
    file_->close();
    file_.reset();
  }

  std::string path_;
  std::shared_ptr<const void> stays_open_;
  std::optional<Descriptor> file_;
  size_t unsent_ = 0;
  bool is_sealed_ = false;
};

class LocalLock final : public FileLock {
public:
  explicit LocalLock(const std::string& path) : file_{path, O_RDWR | O_CREAT} {}

  bool take() const {
    if (::flock(file_.number(), LOCK_EX | LOCK_NB) == 0) return true;
    if (errno != EWOULDBLOCK) throw file_failure("lock", file_.path());
    return false;
  }

private:
  Descriptor file_;
};

class LocalFiles final : public FileSystem {
public:
  bool is_remote() const override { return false; }
  std::string address_of(std::string_view path) const override { return std::string{path}; }

  std::optional<FileStatus> status(const std::string& path) const override {
    struct stat facts{};
    if (::stat(path.c_str(), &facts) == 0) return status_of(path, facts);
    if (errno == ENOENT) return std::nullopt;
    throw file_failure("look at", path);
  }

  std::vector<FileStatus> list(const std::string& folder) const override {
    std::vector<FileStatus> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator entry{folder, error}, end; !error && entry != end;
         entry.increment(error)) {
      if (std::optional<FileStatus> found = status(entry->path())) entries.push_back(std::move(*found));
    }
    if (error) throw file_failure("list", folder, error.value());
    return entries;
  }

  std::unique_ptr<InputFile> open(const std::string& path) const override {
    return std::make_unique<LocalInput>(path);
  }

  std::unique_ptr<OutputFile> open_to_append(const std::string& path) const override {
    return std::make_unique<LocalOutput>(path);
  }

  void make_folder(const std::string& path) const override {
    const std::optional<FileStatus> existing = status(path);
    if (existing && existing->is_folder) return;
    if (existing) throw input_error("cannot write into `{}`: it is a file, not a folder", path);
    const std::string parent = std::filesystem::path{path}.parent_path();
    make_folder(parent);
    if (::mkdir(path.c_str(), 0777) != 0 && errno != EEXIST) throw file_failure("make the folder", path);
    sync_folder(parent);
  }

  void write(const std::string& path, std::string_view bytes) const override {
    fill(Descriptor{path, O_WRONLY | O_CREAT | O_TRUNC}, bytes);
  }

  bool write_new(const std::string& path, std::string_view bytes) const override {
    const std::string draft = draft_path_of(path + '.' + random_tag());
    write(draft, bytes);
    // Unlike a rename, a link replaces nothing.
    const int failure = ::link(draft.c_str(), path.c_str()) == 0 ? 0 : errno;
    remove(draft);
    if (failure != 0 && failure != EEXIST) throw file_failure("make", path, failure);
    return failure == 0;
  }

  void remove(const std::string& path) const override {
    if (::unlink(path.c_str()) != 0 && errno != ENOENT) throw file_failure("remove", path);
  }

  void sync_folder(const std::string& path) const override { sync_names(path); }

  std::unique_ptr<Draft> start_draft(const std::string& path) const override {
    make_folder(folder_of(path));
    const bool stays_open = open_drafts_.use_count() <= most_open_drafts;
    return std::make_unique<LocalDraft>(draft_path_of(path), stays_open ? open_drafts_ : nullptr);
  }

  bool publish(const std::string& path, std::string_view /*receipt*/) const override {
    if (::rename(draft_path_of(path).c_str(), path.c_str()) == 0) return true;
    if (errno != ENOENT) throw file_failure("publish", path);
    return status(path).has_value();
  }

  std::unique_ptr<FileLock> try_lock(const std::string& path) const override {
    auto lock = std::make_unique<LocalLock>(path);
    return lock->take() ? std::move(lock) : nullptr;
  }

private:
  static constexpr long most_open_drafts = 32;

  /// Each draft that keeps its descriptor holds a copy, which counts them.
  std::shared_ptr<const void> open_drafts_ = std::make_shared<char>();
};

}  // namespace

std::shared_ptr<const FileSystem> local_files() { return std::make_shared<LocalFiles>(); }

}  // namespace weir
