#pragma once

#include <optional>
#include <string>

#include "clients/iceberg/catalog.hpp"
#include "formats/arrow/module_api.hpp"
#include "weir/connector.hpp"

namespace weir::iceberg {

/// What a manifest says of a column.
struct MetricsMode {
  bool has_counts = true;
  /// How many characters or bytes a bound keeps. 0: there are no bounds.
  size_t bound_length = 16;
};

/// How files are written, as a table's properties and the options that override them say.
struct WriteProperties {
  bool upsert = false;
  int64_t file_bytes = int64_t{512} << 20U;
  columnar::Codec codec = columnar::Codec::zstd;
  int64_t group_bytes = int64_t{128} << 20U;
  int64_t page_bytes = int64_t{1} << 20U;
  int64_t dictionary_bytes = int64_t{2} << 20U;
  MetricsMode metrics;
  Options column_metrics;
  bool merges_manifests = true;
  int64_t manifests_to_merge = 100;
  int64_t manifest_bytes = int64_t{8} << 20U;

  void declare(OptionTable& table);
  static WriteProperties from(const Properties& stored, const Options& overrides);
  /// `column` has dots between the names of nested fields.
  MetricsMode metrics_of(const std::string& column) const;
};

enum class CatalogKind : uint8_t { hadoop, rest };

/// A table as the user has declared it.
struct Declaration {
  CatalogKind catalog = CatalogKind::hadoop;
  /// Of a Hadoop catalog, a full address.
  std::optional<std::string> warehouse;
  RestAccess rest;
  TableName name;
  std::string branch = main_branch;
  std::optional<int> parallelism;

  Schema columns;
  std::vector<int> key;
  /// For the case that it is missing.
  NewTable new_table;
  Options options;
  /// How to reach remote files.
  Options file_settings;
  bool batch_mode = false;
};

Declaration read_declaration(const TableSpec& table);

}  // namespace weir::iceberg
