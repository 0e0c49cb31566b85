#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include <boost/pfr/core.hpp>

#include "actors/wire/batch_codec.hpp"
#include "actors/wire/error_codec.hpp"
#include "actors/wire/type_codec.hpp"

/// Encodes plain structs member by member, so that a message is declared once and needs no code of its own.
/// Boost.Serialization would do that too, but trusts the sizes that it reads.
namespace weir::wire {

/// Specialised for all but plain structs.
template <class T>
struct Codec;

template <class T>
void write(Writer& out, const T& value) {
  Codec<T>::write(out, value);
}

template <class T>
T read(Reader& in) {
  return Codec<T>::read(in);
}

template <class T>
std::string encode(const T& value, size_t expected_size = 0) {
  Writer out{expected_size};
  write(out, value);
  return std::move(out).finish();
}

/// Throws unless the bytes are exactly one `T`.
template <class T>
T decode(std::string_view bytes) {
  Reader in{bytes};
  T value = read<T>(in);
  in.require_end();
  return value;
}

template <class T>
struct Codec {
  static void write(Writer& out, const T& value) {
    boost::pfr::for_each_field(value, [&out](const auto& member) { wire::write(out, member); });
  }
  static T read(Reader& in) {
    return [&in]<size_t... Index>(std::index_sequence<Index...>) {
      return T{wire::read<boost::pfr::tuple_element_t<Index, T>>(in)...};
    }(std::make_index_sequence<boost::pfr::tuple_size_v<T>>{});
  }
};

template <class T>
  requires std::is_arithmetic_v<T> || std::is_enum_v<T>
struct Codec<T> {
  static void write(Writer& out, T value) { out.put(value); }
  static T read(Reader& in) {
    if constexpr (std::is_same_v<T, bool>) {
      return in.take_flag();
    } else {
      return in.take<T>();
    }
  }
};

template <>
struct Codec<std::string> {
  static void write(Writer& out, const std::string& text) { out.put_text(text); }
  static std::string read(Reader& in) { return std::string{in.take_text()}; }
};

template <class T, void (&Write)(Writer&, const T&), T (&Read)(Reader&)>
struct CodecOfFunctions {
  static void write(Writer& out, const T& value) { Write(out, value); }
  static T read(Reader& in) { return Read(in); }
};
template <>
struct Codec<Type> : CodecOfFunctions<Type, write_type, read_type> {};
template <>
struct Codec<Batch> : CodecOfFunctions<Batch, write_batch, read_batch> {};
template <>
struct Codec<Error> : CodecOfFunctions<Error, write_error, read_error> {};

template <class T>
struct Codec<std::optional<T>> {
  static void write(Writer& out, const std::optional<T>& value) {
    out.put(value.has_value());
    if (value) wire::write(out, *value);
  }
  static std::optional<T> read(Reader& in) {
    return in.take_flag() ? std::optional<T>{wire::read<T>(in)} : std::nullopt;
  }
};

template <class T>
struct Codec<std::shared_ptr<const T>> {
  static void write(Writer& out, const std::shared_ptr<const T>& value) {
    out.put(value != nullptr);
    if (value) wire::write(out, *value);
  }
  static std::shared_ptr<const T> read(Reader& in) {
    return in.take_flag() ? std::make_shared<const T>(wire::read<T>(in)) : nullptr;
  }
};

template <class First, class Second>
struct Codec<std::pair<First, Second>> {
  static void write(Writer& out, const std::pair<First, Second>& pair) {
    wire::write(out, pair.first);
    wire::write(out, pair.second);
  }
  static std::pair<First, Second> read(Reader& in) {
    return {wire::read<std::remove_const_t<First>>(in), wire::read<Second>(in)};
  }
};

template <class T, size_t Size>
struct Codec<std::array<T, Size>> {
  static void write(Writer& out, const std::array<T, Size>& items) {
    for (const T& item : items) wire::write(out, item);
  }
  static std::array<T, Size> read(Reader& in) {
    std::array<T, Size> items{};
    for (T& item : items) item = wire::read<T>(in);
    return items;
  }
};

/// Grows as items are read, so a false count costs nothing.
template <class Items>
struct CodecOfCollection {
  static_assert(!std::is_empty_v<typename Items::value_type>);

  static void write(Writer& out, const Items& items) {
    out.put<uint64_t>(items.size());
    for (const auto& item : items) wire::write(out, item);
  }
  static Items read(Reader& in) {
    Items items;
    for (auto left = in.take<uint64_t>(); left > 0; --left)
      items.insert(items.end(), wire::read<typename Items::value_type>(in));
    return items;
  }
};
template <class T>
struct Codec<std::vector<T>> : CodecOfCollection<std::vector<T>> {};
template <class Key, class Value>
struct Codec<std::map<Key, Value>> : CodecOfCollection<std::map<Key, Value>> {};

template <class... Choices>
struct Codec<std::variant<Choices...>> {
  using Variant = std::variant<Choices...>;

  static void write(Writer& out, const Variant& value) {
    out.put(static_cast<uint8_t>(value.index()));
    std::visit([&out](const auto& choice) { wire::write(out, choice); }, value);
  }
  static Variant read(Reader& in) {
    constexpr std::array readers{&read_choice<Choices>...};
    const auto index = in.take<uint8_t>();
    if (index >= readers.size()) throw malformed("it is of no known kind");
    return readers[index](in);
  }

private:
  template <class Choice>
  static Variant read_choice(Reader& in) {
    return Variant{std::in_place_type<Choice>, wire::read<Choice>(in)};
  }
};

}  // namespace weir::wire
