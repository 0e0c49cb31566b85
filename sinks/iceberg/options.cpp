#include "sinks/iceberg/options.hpp"

#include <algorithm>
#include <array>

#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/take.hpp"
#include "sinks/iceberg/iceberg.hpp"

namespace weir::iceberg {
namespace {

/// Of the options that become properties of a new table.
constexpr std::array property_prefixes{"write.", "commit.", "read.", "history.", "gc."};

/// Iceberg's names for the settings that reach S3.
constexpr auto s3_settings = std::to_array<std::pair<const char*, const char*>>({
    {"s3.endpoint", "s3.endpoint"},
    {"s3.access-key-id", "s3.access-key"},
    {"s3.secret-access-key", "s3.secret-key"},
    {"s3.session-token", "s3.session.token"},
    {"s3.path-style-access", "s3.path.style.access"},
    {"client.region", "s3.endpoint.region"},
});

MetricsMode parse_metrics_mode(std::string_view text) {
  const std::string lower = ascii::lower(ascii::trim(text));
  if (lower == "none") return {false, 0};
  if (lower == "counts") return {true, 0};
  if (lower == "full") return {true, SIZE_MAX};
  std::string_view rest = lower;
  const int64_t length = take_prefix(rest, "truncate(") ? parse_integer(take_digits(rest)).value_or(0) : 0;
  if (length == 0 || rest != ")") throw input_error("expected 'none', 'counts', 'truncate(N)' or 'full'");
  return {true, static_cast<size_t>(length)};
}

CatalogKind parse_catalog_kind(std::string_view text) {
  if (ascii::equal_ignoring_case(text, "hadoop") || text == "org.apache.iceberg.hadoop.HadoopCatalog")
    return CatalogKind::hadoop;
  if (ascii::equal_ignoring_case(text, "rest") || text == "org.apache.iceberg.rest.RESTCatalog")
    return CatalogKind::rest;
  throw input_error("weir supports only 'hadoop' and 'rest' catalogs");
}

OptionTable::Declaration& add_only(OptionTable& table, std::string key, const std::string& value) {
  return table.add_custom(std::move(key), value, [value](std::string_view text) {
    if (!ascii::equal_ignoring_case(text, value)) throw input_error("weir writes only '{}'", value);
  });
}

OptionTable::Declaration& add_unread(OptionTable& table, std::string key) {
  return table.add_custom(std::move(key), "", [](std::string_view) {});
}

struct IcebergOptions {
  Declaration declared;
  std::optional<std::string> database;
  std::optional<std::string> name;
  std::string base_namespace;
  Duration timeout{60'000};
  WriteProperties writing;
  Options unread;

  void declare(OptionTable& table) {
    table
        .add_custom("catalog-type", "",
                    [this](std::string_view text) { declared.catalog = parse_catalog_kind(text); })
        .alias("catalog-impl")
        .required()
        .doc("`hadoop` or `rest`. Flink's default, `hive`, is not supported.");
    table.add("warehouse", declared.warehouse)
        .doc("The folder of a Hadoop catalog, or which of a REST server's catalogs.");
    table.add("catalog-database", database)
        .doc("The table's namespace. Unset: the name of its database here.");
    table.add("catalog-table", name).doc("Unset: its name here.");
    table.add("base-namespace", base_namespace).doc("The levels above that namespace, with `.` between.");
    table.add("branch", declared.branch).doc("Where snapshots go. A new branch starts from `main`.");
    declare_rest(table);
    for (const auto& [key, setting] : s3_settings)
      add_unread(table, key).doc(fmt::format("Overrides the [setting](settings.md) `{}`.", setting));
    add_only(table, "format-version", "2").doc("No other is written.");
    add_only(table, "write-format", "parquet").alias("write.format.default").doc("No other is written.");
    writing.declare(table);
    for (const char* prefix : property_prefixes)
      table.add_group(prefix, unread).doc("Properties of a new table.");
    table.add("write-parallelism", declared.parallelism)
        .alias("sink.parallelism")
        .at_least(1)
        .doc("How many writers to run. Unset: as the query.");
    add_unread(table, "catalog-name")
        .alias("property-version")
        .alias("cache-enabled")
        .alias("io-impl")
        .alias("distribution-mode")
        .alias("compression-level")
        .doc("Have no effect.");
  }

  void declare_rest(OptionTable& table) {
    RestAccess& rest = declared.rest;
    table.add("uri", rest.uri).doc("Of a REST catalog, without `/v1`.");
    table.add("token", rest.token).doc("A bearer token.");
    table.add("credential", rest.credential).doc("`id:secret`, for which an OAuth server gives tokens.");
    table.add("oauth2-server-uri", rest.token_uri)
        .doc("Where it does. Unset: the catalog's `/v1/oauth/tokens`.");
    table.add("scope", rest.scope).doc("Of those tokens.");
    table.add("audience", rest.audience).doc("Of those tokens.");
    table.add("resource", rest.resource).doc("Of those tokens.");
    table.add_group("header.", rest.headers).doc("More headers for the catalog.");
    table.add("rest.client.socket-timeout-ms", timeout).at_least(1000).doc("How long it may be silent.");
  }
};

/// Of `` `catalog`.`database` ``, within which backticks are doubled.
std::string database_name(std::string_view quoted) {
  std::string name;
  bool is_inside = false;
  for (size_t i = 0; i < quoted.size(); ++i) {
    if (is_inside && quoted.substr(i).starts_with("``")) {
      name += quoted[i++];
    } else if (quoted[i] == '`') {
      is_inside = !is_inside;
    } else if (is_inside) {
      name += quoted[i];
    } else {
      name.clear();
    }
  }
  return name;
}

/// It becomes one step of a path.
std::string checked_name(std::string name) {
  if (name.empty() || name == "." || name == ".." || name.find_first_of("/\n\x1f") != std::string::npos)
    throw input_error("{} cannot name an Iceberg table or namespace", quoted_excerpt(name));
  return name;
}

TableName name_of(const IcebergOptions& options, const TableSpec& table) {
  TableName name{.name = checked_name(options.name.value_or(table.name))};
  for (std::string_view rest = options.base_namespace; !rest.empty();) {
    const size_t dot = std::min(rest.find('.'), rest.size());
    name.space.push_back(checked_name(std::string{rest.substr(0, dot)}));
    rest.remove_prefix(std::min(dot + 1, rest.size()));
  }
  name.space.push_back(checked_name(options.database.value_or(database_name(table.database))));
  return name;
}

/// With a scheme, or Hadoop would look for a local folder on its default file system.
std::string full_address(const std::string& warehouse, const Options& settings) {
  const Location location = locate(warehouse, settings);
  const Option* nodes = settings.find("weir.nodes");
  const bool is_relative =
      !location.files->is_remote() && !warehouse.starts_with('/') && !warehouse.starts_with("file:/");
  if (is_relative && nodes != nullptr && !nodes->value.empty())
    throw input_error("on nodes, 'warehouse' cannot be a relative path");
  std::string address = (location.files->is_remote() ? "" : "file://") + location.address();
  if (address.ends_with('/')) address.pop_back();
  return address;
}

void check_key_column(const Field& column) {
  const Type& type = column.type;
  // Keys that differ only in their nanoseconds would be stored as equal.
  if (type.is_nested() || type.is_floating() || (type.is_timestamp() && type.precision() > 6))
    throw input_error("column `{}`: the key of an Iceberg table cannot be {}", column.name,
                      type.with_nullable(true).to_string());
}

NewTable new_table(const TableSpec& table) {
  NewTable made{.schema = schema_for(table.columns),
                .properties = {{"write.parquet.compression-codec", "zstd"}}};
  for (const int column : table.primary_key) {
    check_key_column(table.columns[column]);
    made.identifier_ids.push_back(made.schema.inner[column].id);
  }
  for (const int column : table.partition_key) {
    const TableField& source = made.schema.inner[column];
    if (source.type.is_nested())
      throw input_error("column `{}`: a nested value cannot name a partition", source.name);
    const int id = first_partition_field_id + static_cast<int>(made.partitioning.size());
    made.partitioning.push_back({id, source.name, source.id, "identity"});
  }
  for (const Option& option : table.options) {
    const auto is_under = [&](const char* prefix) { return option.key.starts_with(prefix); };
    if (std::ranges::any_of(property_prefixes, is_under)) made.properties[option.key] = option.value;
  }
  return made;
}

}  // namespace

// Flink's options come first, since they override the properties.
void WriteProperties::declare(OptionTable& table) {
  using columnar::Codec;
  table.add("upsert-enabled", upsert)
      .alias("write.upsert.enabled")
      .doc("Whether an insert replaces the row with its key.");
  table.add("target-file-size-bytes", file_bytes)
      .alias("write.target-file-size-bytes")
      .at_least(1)
      .doc("Start another file at this size.");
  table
      .add("compression-codec", codec,
           {{"zstd", Codec::zstd},
            {"gzip", Codec::gzip},
            {"snappy", Codec::snappy},
            {"lz4_raw", Codec::lz4},
            {"uncompressed", Codec::none}})
      .alias("write.parquet.compression-codec")
      .doc("Or `gzip`, `snappy`, `lz4_raw`, `uncompressed`.");
  table.add("write.parquet.row-group-size-bytes", group_bytes)
      .at_least(1)
      .doc("End a row group at this size, before compression.");
  table.add("write.parquet.page-size-bytes", page_bytes)
      .at_least(1)
      .at_most(INT32_MAX)
      .doc("End a page at this size.");
  table.add("write.parquet.dict-size-bytes", dictionary_bytes)
      .at_least(1)
      .doc("Give up on a dictionary at this size.");
  table
      .add_custom("write.metadata.metrics.default", "truncate(16)",
                  [this](std::string_view text) { metrics = parse_metrics_mode(text); })
      .doc("What manifests say of each column. Or `none`, `counts`, `full`.");
  table.add_group("write.metadata.metrics.column.", column_metrics).doc("The same for one column.");
  table.add("commit.manifest-merge.enabled", merges_manifests)
      .doc("Whether weir merges its small manifests.");
  table.add("commit.manifest.min-count-to-merge", manifests_to_merge)
      .at_least(1)
      .doc("Once there are so many,");
  table.add("commit.manifest.target-size-bytes", manifest_bytes)
      .at_least(1)
      .doc("or they have this size together.");
}

WriteProperties WriteProperties::from(const Properties& stored, const Options& overrides) {
  WriteProperties properties;
  OptionTable table;
  properties.declare(table);
  Options own;
  for (const auto& [key, value] : stored) {
    if (table.declares(key)) own.set({key, value});
  }
  for (const Option& option : overrides) {
    if (table.declares(option.key)) own.set(option);
  }
  table.read(own);
  for (const Option& option : properties.column_metrics) properties.metrics_of(option.key);
  return properties;
}

MetricsMode WriteProperties::metrics_of(const std::string& column) const {
  const Option* own = column_metrics.find(column);
  try {
    return own != nullptr ? parse_metrics_mode(own->value) : metrics;
  } catch (Error& error) {
    throw std::move(error).within(quoted_excerpt(column_metrics.full_key(column))).at(own->span);
  }
}

Declaration read_declaration(const TableSpec& table) {
  const auto options = read_options<IcebergOptions>(table.options);
  Declaration declared = options.declared;
  declared.rest.timeout = options.timeout.millis;
  declared.name = name_of(options, table);
  declared.columns = table.columns;
  declared.key = table.primary_key;
  declared.new_table = new_table(table);
  declared.options = table.options;
  declared.batch_mode = table.batch_mode;
  declared.file_settings = table.settings;
  for (const auto& [key, setting] : s3_settings) {
    if (const Option* given = table.options.find(key))
      declared.file_settings.set({setting, given->value, given->span});
  }
  if (declared.branch.empty()) throw input_error("the option 'branch' cannot be empty");
  if (WriteProperties::from({}, table.options).upsert && declared.key.empty())
    throw input_error("upserts need a PRIMARY KEY");
  if (declared.catalog == CatalogKind::rest) {
    if (declared.rest.uri.empty()) throw input_error("a REST catalog needs the option 'uri'");
  } else {
    if (!declared.warehouse) throw input_error("a Hadoop catalog needs the option 'warehouse'");
    declared.warehouse = full_address(*declared.warehouse, declared.file_settings);
  }
  return declared;
}

}  // namespace weir::iceberg

namespace weir {

std::string iceberg_options_reference() { return options_reference<iceberg::IcebergOptions>(); }

}  // namespace weir
