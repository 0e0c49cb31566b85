#include "clients/files/remote/read_ahead.hpp"

#include <algorithm>
#include <deque>
#include <future>
#include <mutex>

#include "core/errors.hpp"

namespace weir {
namespace {

constexpr size_t largest_fetch_size = size_t{8} << 20U;
constexpr size_t fetches_ahead = 2;

class ReadAhead final : public InputFile {
public:
  ReadAhead(FileStatus status, FetchRange fetch, std::string head)
      : status_{std::move(status)}, fetch_{std::move(fetch)} {
    if (head.empty()) return;
    std::promise<std::string> known;
    windows_.push_back({0, head.size(), known.get_future()});
    known.set_value(std::move(head));
  }

  const FileStatus& status() const override { return status_; }

  void read(uint64_t offset, std::span<char> bytes) const override {
    if (offset + bytes.size() > status_.size) throw input_error("`{}` ends too soon", status_.path);
    if (bytes.empty()) return;
    const std::scoped_lock lock{mutex_};
    // Readers of text come back for the end of what they last read, so a window goes only once a read starts
    // beyond it.
    while (windows_.size() > 1 && windows_.front().end() <= offset) windows_.pop_front();
    if (!windows_.empty() && (offset < windows_.front().offset || offset > windows_.back().end()))
      windows_.clear();
    if (windows_.empty()) add_window(offset, std::max(bytes.size(), least_fetch_size), std::launch::deferred);

    for (size_t index = 0; !bytes.empty(); ++index) {
      if (index == windows_.size()) extend(bytes.size(), std::launch::deferred);
      const Window window = windows_[index];
      if (window.end() <= offset) continue;
      const bool is_read_in_order = index > 0 && window.size >= 4 * least_fetch_size;
      while (is_read_in_order && windows_.size() <= index + fetches_ahead &&
             windows_.back().end() < status_.size)
        extend(0, std::launch::async);
      const size_t size = window.bytes.get().copy(bytes.data(), bytes.size(), offset - window.offset);
      offset += size;
      bytes = bytes.subspan(size);
    }
  }

private:
  struct Window {
    uint64_t offset;
    size_t size;
    std::shared_future<std::string> bytes;

    uint64_t end() const { return offset + size; }
  };

  void add_window(uint64_t offset, size_t size, std::launch when) const {
    size = std::min<uint64_t>({size, largest_fetch_size, status_.size - offset});
    windows_.push_back({offset, size, std::async(when, fetch_, offset, size)});
  }

  void extend(size_t wanted, std::launch when) const {
    add_window(windows_.back().end(), std::max(wanted, 4 * windows_.back().size), when);
  }

  FileStatus status_;
  FetchRange fetch_;
  mutable std::mutex mutex_;
  /// Each starts where the one before it ends.
  mutable std::deque<Window> windows_;
};

}  // namespace

std::unique_ptr<InputFile> read_ahead(FileStatus status, FetchRange fetch, std::string head) {
  return std::make_unique<ReadAhead>(std::move(status), std::move(fetch), std::move(head));
}

}  // namespace weir
