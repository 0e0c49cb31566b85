#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "expressions/aggregates/accumulator.hpp"

namespace weir {

/// The base of the aggregates that keep their values in the order of arrival. Taking a value back removes
/// its oldest copy, if there is one.
class ValueList {
public:
  using State = Blob;

  explicit ValueList(Removal removal) : indexed_{removal == Removal::any} {}

  void update(Blob& state, std::string_view value, Weight weight);
  void merge(Blob& state, Blob& other, Weight weight);

protected:
  size_t size(Blob& state) const;
  /// The list must not be empty.
  std::string_view front(Blob& state) const;
  std::string_view back(Blob& state) const;
  void for_each(Blob& state, const std::function<void(std::string_view)>& visit) const;

private:
  void add_indexed(Blob& state, std::string_view value);
  void remove_indexed(Blob& state, std::string_view value);
  void start_index_key(std::string_view value);

  /// If not, values leave only from the front, and the state is a plain queue.
  bool indexed_;
  std::string key_;
};

}  // namespace weir
