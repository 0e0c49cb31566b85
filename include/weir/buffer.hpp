#pragma once

#include <cstddef>
#include <memory>

namespace weir {

/// Uninitialised bytes, shared by the columns that point into them.
class Buffer {
public:
  /// So many bytes past the end may be read, which spares vector code a tail loop.
  static constexpr size_t padding = 64;

  explicit Buffer(size_t size) : bytes_{static_cast<char*>(::operator new(size + padding))}, size_{size} {}

  char* data() { return bytes_.get(); }
  const char* data() const { return bytes_.get(); }
  size_t size() const { return size_; }

private:
  struct Release {
    void operator()(char* bytes) const { ::operator delete(bytes); }
  };

  std::unique_ptr<char, Release> bytes_;
  size_t size_;
};

using BufferPtr = std::shared_ptr<const Buffer>;

}  // namespace weir
