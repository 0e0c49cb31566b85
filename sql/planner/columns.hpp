#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "expressions/expr.hpp"
#include "weir/connector.hpp"

namespace weir::plan {

/// In batch mode no column is a time attribute.
enum class TimeAttribute : uint8_t { none, event, processing };

/// How a window table function cuts time.
struct Windowing {
  /// The same for windows that line up: "TUMBLE(60000 ms)".
  std::string definition;
  TimeAttribute time = TimeAttribute::none;
  /// Whether rows carry instants (TIMESTAMP_LTZ), so that the bounds are readings in the session's zone.
  bool zoned = false;

  friend bool operator==(const Windowing&, const Windowing&) = default;
};

/// Marks an untouched `window_start`, `window_end` or `window_time`.
struct WindowBound {
  enum class Kind : uint8_t { start, end, time };

  Kind kind = Kind::start;
  Windowing windowing;

  friend bool operator==(const WindowBound&, const WindowBound&) = default;
};

struct OutputColumn {
  /// For EXPLAIN and messages only: the binder keeps the names that queries use.
  std::string name;
  Type type;
  TimeAttribute time = TimeAttribute::none;
  std::optional<WindowBound> window;

  /// The same values once they no longer arrive in step with the watermark.
  OutputColumn untimed() const { return {name, type}; }
};

using Columns = std::vector<OutputColumn>;

std::vector<Type> types_of(const Columns& columns);
Schema schema_of(const Columns& columns);
/// `first`, `first + 1`, and so on.
std::vector<int> column_range(int first, int count);

/// The windowing whose start and end are both among some columns, and where they are.
struct WindowColumns {
  Windowing windowing;
  int start;
  int end;
};
std::optional<WindowColumns> find_window(const Columns& columns, std::span<const int> among);

/// Which columns of a row are read, and of a ROW column which fields.
class ColumnUse {
public:
  static ColumnUse none(int width) { return ColumnUse{width, false}; }
  static ColumnUse all(int width) { return ColumnUse{width, true}; }

  int width() const { return static_cast<int>(columns_.size()); }
  bool has(int column) const { return columns_[column].used; }
  const FieldUse& of(int column) const { return columns_[column]; }
  /// In ascending order.
  std::vector<int> columns() const;
  ColumnUse slice(int first, int count) const;

  void add(int column) { columns_[column] = {}; }
  void add(std::span<const int> columns);
  /// What `expr` reads if `result` of its value is read.
  void add(const ExprPtr& expr, const FieldUse& result = {});
  void add(std::span<const ExprPtr> exprs);
  void add(const ColumnUse& other);

private:
  ColumnUse(int width, bool used) : columns_(width, FieldUse{.used = used}) {}

  std::vector<FieldUse> columns_;
};

/// Where the columns of a row are after a rewrite.
class ColumnMap {
public:
  static constexpr int gone = -1;

  explicit ColumnMap(std::vector<int> positions = {}) : positions_{std::move(positions)} {}
  static ColumnMap identity(int width) { return ColumnMap{column_range(0, width)}; }
  /// The columns that are used close ranks, and the others are gone.
  static ColumnMap keeping(const ColumnUse& used);
  /// For a row that holds `columns` of one that was `width` wide, in that order.
  static ColumnMap picking(std::span<const int> columns, int width);

  int width() const { return static_cast<int>(positions_.size()); }
  bool has(int column) const { return positions_[column] != gone; }
  int operator()(int column) const { return positions_[column]; }
  std::vector<int> operator()(std::span<const int> columns) const;
  ExprPtr operator()(const ExprPtr& expr) const;
  std::vector<ExprPtr> operator()(std::span<const ExprPtr> exprs) const;

  /// For a row with more columns after these, which `more` moves and which then start at `first`.
  ColumnMap followed_by(const ColumnMap& more, int first) const;

private:
  std::vector<int> positions_;
};

}  // namespace weir::plan
