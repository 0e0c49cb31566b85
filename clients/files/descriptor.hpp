#pragma once

#include <cerrno>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "weir/error.hpp"

namespace weir {

/// "cannot `action` `path`", and what the system says of `code`.
Error file_failure(std::string_view action, std::string_view path, int code = errno);

/// An open local file.
class Descriptor {
public:
  /// `flags` are those of open(2).
  Descriptor(std::string path, int flags, unsigned permissions = 0666);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  Descriptor(Descriptor&&) = delete;
  Descriptor& operator=(Descriptor&&) = delete;
  ~Descriptor();

  const std::string& path() const { return path_; }
  int number() const { return number_; }

  /// Fills all of `bytes`, or throws.
  void read(uint64_t offset, std::span<char> bytes) const;
  void write(std::string_view bytes) const;
  void sync() const;
  /// The last call. A network file system may tell only now that a write has failed.
  void close();

private:
  std::string path_;
  int number_;
};

}  // namespace weir
