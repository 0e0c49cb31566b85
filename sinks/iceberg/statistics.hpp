#pragma once

#include <optional>
#include <string>

#include "weir/batch.hpp"

namespace weir::iceberg {

/// What readers need to pass over a file or a manifest, for one column that is not nested.
class Statistics {
public:
  /// `type` is the one that the values are stored as.
  explicit Statistics(Type type) : type_{std::move(type)} {}

  void add(const Column& column, const Selection& rows);

  int64_t nulls() const { return nulls_; }
  /// Nothing if the type has no NaN.
  std::optional<int64_t> nans() const { return type_.is_floating() ? std::optional{nans_} : std::nullopt; }

  /// In Iceberg's binary form, with strings cut to `length` characters or bytes. Nothing if there are only
  /// NULLs and NaNs, or if no string of that length is great enough.
  std::optional<std::string> lower_bound(size_t length = SIZE_MAX) const;
  std::optional<std::string> upper_bound(size_t length = SIZE_MAX) const;

private:
  Type type_;
  int64_t nulls_ = 0;
  int64_t nans_ = 0;
  /// In their first rows.
  std::optional<Column> least_;
  std::optional<Column> greatest_;
};

}  // namespace weir::iceberg
