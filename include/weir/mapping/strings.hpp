#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "weir/error.hpp"
#include "weir/mapping/protocol.hpp"

/// Text and bytes.
namespace weir {

namespace detail {

template <class T>
struct TextMapping {
  static Type type() { return Type::string().not_null(); }
  static void write(ColumnBuilder& column, RowIndex row, std::string_view text) {
    check_utf8(text);
    column.set_text(row, text);
  }

  class Reader {
  public:
    explicit Reader(const Column& column) : texts_{column.view<StringRef>()} {}
    void read(RowIndex row, T& text) const { text = texts_[row].view(); }

  private:
    ColumnView<StringRef> texts_;
  };
};

}  // namespace detail

template <>
struct Mapping<std::string> : detail::TextMapping<std::string> {};
/// A view that is read is valid until the call that was given it returns.
template <>
struct Mapping<std::string_view> : detail::TextMapping<std::string_view> {};
/// Can only be written.
template <>
struct Mapping<const char*> : detail::TextMapping<std::string_view> {
  static void write(ColumnBuilder& column, RowIndex row, const char* text) {
    if (text == nullptr) throw Error{"a `const char*` is null"}.hint("only a std::optional can be NULL");
    TextMapping::write(column, row, text);
  }
};

template <>
struct Mapping<std::vector<std::byte>> : detail::FlatMapping<std::vector<std::byte>, StringRef> {
  static Type type() { return Type::bytes().not_null(); }
  static void write(ColumnBuilder& column, RowIndex row, const std::vector<std::byte>& bytes) {
    column.set_text(row, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  }
  static std::vector<std::byte> load(const StringRef& stored) {
    const auto bytes = std::as_bytes(std::span{stored.view()});
    return {bytes.begin(), bytes.end()};
  }
};

}  // namespace weir
