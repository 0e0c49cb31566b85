#pragma once

#include <string_view>

#include "weir/batch.hpp"

namespace weir::iceberg {

/// Turns the values of a column into those of a partition field.
class Transform {
public:
  /// `source` is the type that the column is stored as. Throws if there is no such transform of it.
  Transform(std::string_view name, Type source);

  /// Nullable.
  const Type& result() const { return result_; }
  /// Whether its values have the type of its source.
  bool keeps_type() const { return kind_ <= Kind::truncate; }
  /// Whether it gives NULL for all, as that of a dropped field does.
  bool is_void() const { return kind_ == Kind::nothing; }

  /// Defines `rows` of the result.
  Column apply(const Column& source, const Selection& rows) const;

private:
  enum class Kind : uint8_t { nothing, identity, truncate, bucket, year, month, day, hour };

  bool takes(const Type& source) const;
  Column bucketed(const Column& source, const Selection& rows) const;
  Column truncated(const Column& source, const Selection& rows) const;
  Column dated(const Column& source, const Selection& rows) const;

  Kind kind_ = Kind::nothing;
  /// The width of `truncate`, or the number of buckets.
  int64_t parameter_ = 0;
  Type result_;
};

}  // namespace weir::iceberg
