#include "clients/files/local_files.hpp"

#include <cerrno>
#include <filesystem>
#include <system_error>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/calendar.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

Error failure(std::string_view action, std::string_view path, int code = errno) {
  const bool is_lasting = code == ENOENT || code == EACCES || code == ENOTDIR || code == EISDIR ||
                          code == EEXIST || code == ELOOP || code == ENAMETOOLONG;
  return Error{fmt::format("cannot {} `{}`: {}", action, path, std::generic_category().message(code)),
               is_lasting ? Error::Cause::input : Error::Cause::environment};
}

FileStatus status_of(std::string path, const struct stat& facts) {
  return {.path = std::move(path),
          .is_folder = S_ISDIR(facts.st_mode),
          .size = static_cast<uint64_t>(facts.st_size),
          .modified = (facts.st_mtim.tv_sec * millis_per_second) + (facts.st_mtim.tv_nsec / nanos_per_milli)};
}

class Descriptor {
public:
  Descriptor(std::string path, int flags)
      : path_{std::move(path)}, number_{::open(path_.c_str(), flags | O_CLOEXEC, 0666)} {
    if (number_ < 0) throw failure("open", path_);
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  Descriptor(Descriptor&&) = delete;
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor() { ::close(number_); }

  const std::string& path() const { return path_; }
  int number() const { return number_; }
  void sync() const {
    if (::fsync(number_) != 0) throw failure("sync", path_);
  }

private:
  std::string path_;
  int number_;
};

class LocalInput final : public InputFile {
public:
  // Without O_NONBLOCK, opening a pipe would wait for its writer.
  explicit LocalInput(const std::string& path) : file_{path, O_RDONLY | O_NONBLOCK} {
    struct stat facts{};
    if (::fstat(file_.number(), &facts) != 0) throw failure("read", path);
    if (!S_ISREG(facts.st_mode)) throw input_error("cannot read `{}`: it is not a regular file", path);
    status_ = status_of(path, facts);
  }

  const FileStatus& status() const override { return status_; }

  void read(uint64_t offset, std::span<char> bytes) const override {
    for (size_t done = 0; done < bytes.size();) {
      const ssize_t size =
          ::pread(file_.number(), &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
      if (size == 0) throw input_error("`{}` was cut short while it was being read", file_.path());
      if (size < 0 && errno != EINTR) throw failure("read", file_.path());
      if (size > 0) done += size;
    }
  }

private:
  Descriptor file_;
  FileStatus status_;
};

class LocalOutput final : public OutputFile {
public:
  explicit LocalOutput(const std::string& path) : file_{path, O_WRONLY | O_CREAT | O_APPEND} {}

  void append(std::string_view bytes) override {
    unsent_ += bytes.size();
    while (!bytes.empty()) {
      const ssize_t size = ::write(file_.number(), bytes.data(), bytes.size());
      if (size < 0 && errno != EINTR) throw failure("write", file_.path());
      if (size > 0) bytes.remove_prefix(size);
    }
    if (unsent_ < writeback_size) return;
    // The disk starts now, so that `sync` has little to wait for. It is `sync` that reports any failure.
    ::sync_file_range(file_.number(), 0, 0, SYNC_FILE_RANGE_WRITE);
    unsent_ = 0;
  }

  void sync() override { file_.sync(); }

private:
  static constexpr size_t writeback_size = size_t{8} << 20U;

  Descriptor file_;
  size_t unsent_ = 0;
};

class LocalLock final : public FileLock {
public:
  explicit LocalLock(const std::string& path) : file_{path, O_RDWR | O_CREAT} {}

  bool take() const {
    if (::flock(file_.number(), LOCK_EX | LOCK_NB) == 0) return true;
    if (errno != EWOULDBLOCK) throw failure("lock", file_.path());
    return false;
  }

private:
  Descriptor file_;
};

class LocalFiles final : public FileSystem {
public:
  std::optional<FileStatus> status(const std::string& path) const override {
    struct stat facts{};
    if (::stat(path.c_str(), &facts) == 0) return status_of(path, facts);
    if (errno == ENOENT) return std::nullopt;
    throw failure("look at", path);
  }

  std::vector<FileStatus> list(const std::string& folder) const override {
    std::vector<FileStatus> entries;
    std::error_code error;
    for (std::filesystem::directory_iterator entry{folder, error}, end; !error && entry != end;
         entry.increment(error)) {
      if (std::optional<FileStatus> found = status(entry->path())) entries.push_back(std::move(*found));
    }
    if (error) throw failure("list", folder, error.value());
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
    if (::mkdir(path.c_str(), 0777) != 0 && errno != EEXIST) throw failure("make the folder", path);
    sync_folder(parent);
  }

  void rename(const std::string& from, const std::string& to) const override {
    if (::rename(from.c_str(), to.c_str()) != 0) throw failure("rename", from);
  }

  void remove(const std::string& path) const override {
    if (::unlink(path.c_str()) != 0 && errno != ENOENT) throw failure("remove", path);
  }

  void sync_folder(const std::string& path) const override {
    Descriptor{path, O_RDONLY | O_DIRECTORY}.sync();
  }

  std::unique_ptr<FileLock> try_lock(const std::string& path) const override {
    auto lock = std::make_unique<LocalLock>(path);
    return lock->take() ? std::move(lock) : nullptr;
  }
};

}  // namespace

Location locate_locally(std::string_view path) {
  std::string absolute = std::filesystem::absolute(path).lexically_normal();
  if (absolute.size() > 1 && absolute.ends_with('/')) absolute.pop_back();
  return {std::make_shared<LocalFiles>(), std::move(absolute)};
}

}  // namespace weir
