#pragma once

#include <optional>
#include <string>
#include <vector>

#include "clients/kafka/client.hpp"
#include "weir/connector.hpp"

namespace weir::kafka {

/// Whether records stand for themselves (`kafka`), or each replaces the last with its key (`upsert-kafka`).
enum class Flavor : uint8_t { log, upsert };

/// The key or the value of a table's records.
struct RecordPart {
  FormatChoice format;
  /// Where the table has `fields`.
  std::vector<int> columns;
  /// As the format names them.
  Schema fields;
};

/// The options that reading and writing a table share.
struct TableOptions {
  std::vector<std::string> topics;
  std::optional<std::string> topic_pattern;
  std::string bootstrap_servers;
  std::string group;
  Duration timeout{ClientConfig{}.timeout};
  Options properties;

  std::optional<FormatChoice> format;
  std::optional<FormatChoice> value_format;
  std::optional<FormatChoice> key_format;
  std::vector<std::string> key_fields;
  std::string key_prefix;
  bool value_has_key = true;

  void declare(OptionTable& table);
  /// Checks the options against each other. An upsert table's primary key becomes its `key_fields`.
  void complete(const TableSpec& table, Flavor flavor);

  std::optional<RecordPart> key_part(const Schema& columns) const;
  RecordPart value_part(const Schema& columns) const;
  /// The user's properties, and the defaults of readers and writers alike. May read a trust store.
  ClientConfig client_config() const;
};

/// Throws if a value format that makes or takes `changes` does not suit the table.
void check_value_changes(const TableSpec& table, Flavor flavor, const FormatChoice& format,
                         ChangeSet changes);
/// Throws unless a format's `changes` are inserts alone, as those of a key must be.
void check_key_changes(const FormatChoice& format, ChangeSet changes);

}  // namespace weir::kafka
