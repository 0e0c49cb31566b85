#include "clients/files/spool.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "core/errors.hpp"

namespace weir {
namespace {

std::unique_ptr<Descriptor> temporary_file() {
  const char* folder = std::getenv("TMPDIR");
  try {
    return std::make_unique<Descriptor>(folder != nullptr ? folder : "/tmp", O_RDWR | O_TMPFILE, 0600);
  } catch (Error& error) {
    throw std::move(error).hint("set TMPDIR to a local folder with room for temporary files");
  }
}

class LocalCopy final : public InputFile {
public:
  LocalCopy(const InputFile& file, std::string address) : status_{file.status()} {
    status_.path = std::move(address);
    std::string piece;
    while (bytes_.size() < status_.size) {
      piece.resize(std::min<uint64_t>(piece_size, status_.size - bytes_.size()));
      file.read(bytes_.size(), piece);
      bytes_.append(piece);
    }
  }

  const FileStatus& status() const override { return status_; }

  void read(uint64_t offset, std::span<char> bytes) const override {
    if (offset + bytes.size() > status_.size) throw input_error("`{}` ends too soon", status_.path);
    bytes_.read(offset, bytes);
  }

private:
  static constexpr size_t piece_size = size_t{1} << 20U;

  FileStatus status_;
  Backlog bytes_{std::make_shared<Spool>(16 * piece_size)};
};

}  // namespace

bool Spool::reserve_memory(size_t size) {
  const std::scoped_lock lock{mutex_};
  if (size > memory_left_) return false;
  memory_left_ -= size;
  return true;
}

Spool::Extent Spool::store(std::string_view bytes) {
  const std::scoped_lock lock{mutex_};
  if (!file_) {
    file_ = temporary_file();
    file_size_ = 0;
  }
  // A write that failed may have left some of its bytes.
  ::lseek(file_->number(), static_cast<off_t>(file_size_), SEEK_SET);
  file_->write(bytes);
  ++extents_;
  return {std::exchange(file_size_, file_size_ + bytes.size()), bytes.size()};
}

void Spool::release(size_t memory, std::span<const Extent> extents) {
  const std::scoped_lock lock{mutex_};
  memory_left_ += memory;
  extents_ -= extents.size();
  if (extents_ == 0) return file_.reset();
  for (const auto [offset, size] : extents) {
    ::fallocate(file_->number(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(offset),
                static_cast<off_t>(size));
  }
}

void Backlog::append(std::string_view bytes) {
  if (bytes.empty()) return;
  if (tail_.empty() && spool_->reserve_memory(bytes.size())) {
    head_ += bytes;
  } else {
    tail_.push_back(spool_->store(bytes));
    tail_ends_.push_back(size_ + bytes.size());
  }
  size_ += bytes.size();
}

void Backlog::read(uint64_t offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    size_t size = 0;
    if (offset < head_.size()) {
      size = head_.copy(bytes.data(), bytes.size(), offset);
    } else {
      const auto end = std::ranges::upper_bound(tail_ends_, offset);
      const Spool::Extent& extent = tail_[end - tail_ends_.begin()];
      size = std::min<uint64_t>(bytes.size(), *end - offset);
      spool_->read(extent.offset + extent.size - (*end - offset), bytes.first(size));
    }
    offset += size;
    bytes = bytes.subspan(size);
  }
}

std::string_view Backlog::whole(std::string& scratch) const {
  if (tail_.empty()) return head_;
  scratch.resize(size_);
  read(0, scratch);
  return scratch;
}

std::unique_ptr<InputFile> open_local_copy(const FileSystem& files, const std::string& path) {
  std::unique_ptr<InputFile> file = files.open(path);
  if (files.is_remote()) return std::make_unique<LocalCopy>(*file, files.address_of(path));
  return file;
}

}  // namespace weir
