#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "weir/user_function.hpp"
#include "weir/windows.hpp"

namespace weir {

struct RowShape;

namespace detail {

struct KeyedLogicType;
struct RowSink;

/// A value for each row of a stream, computed from the row's columns.
struct RowFunction {
  Type result;
  RowLoop loop;
};

/// One of a row's columns, or a function of them.
using Selector = std::variant<int, RowFunction>;

/// What `Stream` and its kin are made of: their methods, without the C++ types. Immutable.
class UntypedStream {
public:
  struct Parts;
  explicit UntypedStream(Parts parts);

  /// The result is a ROW, a BOOLEAN, and an ARRAY of ROWs.
  UntypedStream map(RowFunction function) const;
  UntypedStream filter(RowFunction function) const;
  UntypedStream flat_map(RowFunction function) const;

  /// Only for a stream that comes straight from a source.
  UntypedStream with_event_time(Selector time, Millis delay) const;
  UntypedStream key_by(Selector key) const;

  /// Only for a stream that has a key.
  UntypedStream process(std::string_view name, KeyedLogicType logic, const RowShape& output) const;
  /// Likewise. `output` has the key, the result, and the start and the end of the window.
  UntypedStream aggregate(const Windows& windows, UserFunction aggregate, const RowShape& output) const;

  void sink(std::string_view name, const RowSink& sink) const;
  void as_table(std::string name, std::optional<std::string> time_column) const;

private:
  std::shared_ptr<const Parts> parts_;
};

}  // namespace detail
}  // namespace weir
