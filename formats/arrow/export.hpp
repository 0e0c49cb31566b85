#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/arrow/c_data.hpp"
#include "weir/batch.hpp"
#include "weir/time_zone.hpp"

namespace weir::columnar {

/// What a table format knows a field by.
struct FieldMark {
  int id = 0;
  /// Of a BINARY(16).
  bool is_uuid = false;
  /// One for each of the fields of its type.
  std::vector<FieldMark> inner;
};

struct ExportRules {
  /// For messages.
  std::string format;
  bool holds_time = true;
  /// Timestamps stand for this zone's wall clock, and are stored as instants.
  TimeZone zone;
  /// The digits of a second that timestamps count: 3, 6 or 9. Unset: 6, unless a type has more.
  std::optional<int> timestamp_digits;
  /// Of the columns as one ROW. If set, the types are stored exactly: NOT NULL at any depth, BINARY with its
  /// length, TIME in microseconds and TIMESTAMP_LTZ as an instant.
  std::optional<FieldMark> marks;
};

/// Gathers values of one type as an Arrow array.
class ArrayExport {
public:
  /// Throws if the format cannot hold the type. `path` is what messages call the column. `rules` must outlive
  /// this object. `mark` is this field's part of their `marks`.
  ArrayExport(Field field, std::string path, const ExportRules& rules, const FieldMark* mark = nullptr);

  /// Of a ROW, whose fields are the columns of `batch`.
  void append(const Batch& batch);
  void clear();
  bool empty() const { return size_ == 0; }
  size_t bytes() const;

  /// These point into this object, and are valid until it changes.
  ArrowSchema* schema();
  ArrowArray* array();

private:
  /// `absent` of the rows are NULL because the ROW that holds the column is.
  void append(const Column& column, std::span<const RowIndex> rows, int64_t absent = 0);
  void append_values(const Column& column, std::span<const RowIndex> rows);
  void append_strings(const Column& column, std::span<const RowIndex> rows);
  void append_fixed(const Column& column, std::span<const RowIndex> rows);
  void append_lists(const Column& column, std::span<const RowIndex> rows);
  void append_fields(std::span<const Column> columns, std::span<const RowIndex> rows, int64_t absent = 0);
  template <class From, class To>
  void append_as(const Column& column, std::span<const RowIndex> rows, auto convert);
  void end_value_at(size_t offset);
  int timestamp_digits() const;
  int64_t count_of(Timestamp time) const;
  std::string format() const;

  Field field_;
  std::string path_;
  const ExportRules* rules_;
  std::string format_;
  /// In the encoding of Arrow's C interface.
  std::string metadata_;
  /// A map has one child: its entries, which are rows of a key and a value.
  std::vector<ArrayExport> children_;

  size_t size_ = 0;
  int64_t null_count_ = 0;
  std::string validity_;
  std::string values_;
  std::vector<int32_t> offsets_{0};

  ArrowSchema schema_{};
  ArrowArray array_{};
  std::vector<ArrowSchema*> child_schemas_;
  std::vector<ArrowArray*> child_arrays_;
  std::array<const void*, 3> buffers_{};
};

}  // namespace weir::columnar
