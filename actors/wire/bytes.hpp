#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "core/bytes.hpp"
#include "core/errors.hpp"

/// Values as they cross the network. Numbers are little-endian, as on every machine that weir runs on.
namespace weir::wire {

inline Error malformed(std::string_view what) {
  return environment_error("a message is malformed: {}", what);
}

class Writer {
public:
  explicit Writer(size_t expected_size = 0) { bytes_.reserve(expected_size); }

  template <class T>
  void put(const T& value) {
    store(extend(sizeof value), value);
  }
  void put_bytes(std::string_view bytes) { bytes_.append(bytes); }
  /// With its size.
  void put_text(std::string_view text) {
    put<uint64_t>(text.size());
    put_bytes(text);
  }
  /// Room for the caller to fill, before any other call.
  char* extend(size_t size) {
    bytes_.resize(bytes_.size() + size);
    return bytes_.data() + bytes_.size() - size;
  }
  void take_back(size_t size) { bytes_.resize(bytes_.size() - size); }

  std::string finish() && { return std::move(bytes_); }

private:
  std::string bytes_;
};

/// Throws rather than read past the end.
class Reader {
public:
  explicit Reader(std::string_view bytes) : rest_{bytes} {}

  /// Every pattern of bits must be a valid `T`.
  template <class T>
  T take() {
    return load<T>(take_bytes(sizeof(T)).data());
  }
  bool take_flag() { return take<uint8_t>() != 0; }
  std::string_view take_bytes(size_t size) {
    require(size);
    const std::string_view bytes = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return bytes;
  }
  std::string_view take_text() { return take_bytes(take<uint64_t>()); }

  /// To be called before memory is set aside for what a message only claims to hold.
  void require(size_t size) const {
    if (size > rest_.size()) throw malformed("it is cut short");
  }
  void require_end() const {
    if (!rest_.empty()) throw malformed("it has bytes left over");
  }

private:
  std::string_view rest_;
};

}  // namespace weir::wire
