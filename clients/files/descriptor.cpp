#include "clients/files/descriptor.hpp"

#include <system_error>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

#include "core/errors.hpp"

namespace weir {

Error file_failure(std::string_view action, std::string_view path, int code) {
  const bool is_lasting = code == ENOENT || code == EACCES || code == ENOTDIR || code == EISDIR ||
                          code == EEXIST || code == ELOOP || code == ENAMETOOLONG;
  return Error{fmt::format("cannot {} `{}`: {}", action, path, std::generic_category().message(code)),
               is_lasting ? Error::Cause::input : Error::Cause::environment};
}

Descriptor::Descriptor(std::string path, int flags, unsigned permissions)
    : path_{std::move(path)}, number_{::open(path_.c_str(), flags | O_CLOEXEC, permissions)} {
  if (number_ < 0) throw file_failure("open", path_);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) ::close(number_);
}

void Descriptor::read(uint64_t offset, std::span<char> bytes) const {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t size =
        ::pread(number_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (size == 0) throw input_error("`{}` was cut short while it was being read", path_);
    if (size < 0 && errno != EINTR) throw file_failure("read", path_);
    if (size > 0) done += size;
  }
}

void Descriptor::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t size = ::write(number_, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR) throw file_failure("write", path_);
    if (size > 0) bytes.remove_prefix(size);
  }
}

void Descriptor::sync() const {
  if (::fsync(number_) != 0) throw file_failure("sync", path_);
}

void Descriptor::close() {
  if (::close(std::exchange(number_, -1)) != 0) throw file_failure("write", path_);
}

}  // namespace weir
