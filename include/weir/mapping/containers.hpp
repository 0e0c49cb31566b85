#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "weir/mapping/numbers.hpp"

/// Optionals, vectors and maps.
namespace weir {

namespace detail {

template <class T>
concept Map = requires(T map) { map.try_emplace(typename T::key_type{}, typename T::mapped_type{}); };

}  // namespace detail

template <class T>
struct Mapping<std::optional<T>> {
  static Type type() { return Mapping<T>::type().with_nullable(true); }
  static void write(ColumnBuilder& column, RowIndex row, const std::optional<T>& value) {
    value ? Mapping<T>::write(column, row, *value) : column.set_null(row);
  }

  class Reader {
  public:
    explicit Reader(const Column& column) : nulls_{column.nulls()}, values_{column} {}
    void read(RowIndex row, std::optional<T>& value) const {
      nulls_.is_null(row) ? value.reset() : values_.read(row, value ? *value : value.emplace());
    }

  private:
    NullsView nulls_;
    Mapping<T>::Reader values_;
  };
};

template <class T>
struct Mapping<std::vector<T>> {
  static Type type() { return Type::array(Mapping<T>::type()).not_null(); }
  static void write(ColumnBuilder& column, RowIndex row, const std::vector<T>& elements) {
    RowIndex next = column.set_list(row, Mapping<RowIndex>::load(std::ssize(elements))).first;
    for (const T& element : elements) Mapping<T>::write(column.child(0), next++, element);
  }

  class Reader {
  public:
    explicit Reader(const Column& column) : lists_{column.view<ListRef>()}, elements_{column.child(0)} {}
    void read(RowIndex row, std::vector<T>& elements) const {
      elements.clear();
      for (RowIndex position = lists_[row].first; position < lists_[row].end(); ++position) {
        T element{};
        elements_.read(position, element);
        elements.push_back(std::move(element));
      }
    }

  private:
    ColumnView<ListRef> lists_;
    Mapping<T>::Reader elements_;
  };
};

template <detail::Map T>
struct Mapping<T> {
  using Keys = Mapping<typename T::key_type>;
  using Values = Mapping<typename T::mapped_type>;

  static Type type() { return Type::map(Keys::type(), Values::type()).not_null(); }
  static void write(ColumnBuilder& column, RowIndex row, const T& map) {
    RowIndex next = column.set_list(row, Mapping<RowIndex>::load(std::ssize(map))).first;
    for (const auto& [key, value] : map) {
      Keys::write(column.child(0), next, key);
      Values::write(column.child(1), next++, value);
    }
  }

  class Reader {
  public:
    explicit Reader(const Column& column)
        : lists_{column.view<ListRef>()}, keys_{column.child(0)}, values_{column.child(1)} {}
    void read(RowIndex row, T& map) const {
      map.clear();
      for (RowIndex position = lists_[row].first; position < lists_[row].end(); ++position) {
        typename T::key_type key{};
        keys_.read(position, key);
        values_.read(position, map[std::move(key)]);
      }
    }

  private:
    ColumnView<ListRef> lists_;
    Keys::Reader keys_;
    Values::Reader values_;
  };
};

}  // namespace weir
