#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace weir {

/// A value of a parsed JSON text. Everything inside it follows it in memory, in the order of the text, so a
/// copy of `subtree()` is a copy of the value.
struct JsonValue {
  enum class Kind : uint8_t { null, boolean, number, string, array, object };

  class Iterator {
  public:
    explicit Iterator(const JsonValue* value) : value_{value} {}

    const JsonValue& operator*() const { return *value_; }
    Iterator& operator++() {
      value_ += 1 + value_->descendants;
      return *this;
    }
    bool operator==(const Iterator&) const = default;

  private:
    const JsonValue* value_;
  };

  Kind kind = Kind::null;
  uint32_t descendants = 0;
  /// Its name in the object that holds it.
  std::string_view key;
  /// A string without its quotes and escapes; any other scalar as it was written.
  std::string_view text;

  bool is(Kind wanted) const { return kind == wanted; }
  bool is_scalar() const { return kind < Kind::array; }

  /// The elements or members.
  Iterator begin() const { return Iterator{this + 1}; }
  Iterator end() const { return Iterator{this + 1 + descendants}; }
  std::span<const JsonValue> subtree() const { return {this, size_t{1} + descendants}; }

  uint32_t size() const {
    uint32_t children = 0;
    for (Iterator child = begin(); child != end(); ++child) ++children;
    return children;
  }

  /// The last member of that name; null if there is none, or this is no object.
  const JsonValue* member(std::string_view name) const {
    const JsonValue* found = nullptr;
    if (!is(Kind::object)) return found;
    for (const JsonValue& child : *this) {
      if (child.key == name) found = &child;
    }
    return found;
  }
};

}  // namespace weir
