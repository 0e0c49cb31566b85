#include "clients/kafka/table_options.hpp"

#include <algorithm>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/regex.hpp"
#include "core/wording.hpp"

namespace weir::kafka {
namespace {

void check_each_property(const Options& properties) {
  for (const Option& option : properties) {
    try {
      // A store's path is checked when the job runs, since that reads the file.
      if (!option.key.ends_with("store.location")) check_properties(from_java({{option.key, option.value}}));
    } catch (Error& error) {
      throw std::move(error).at(option.span);
    }
  }
}

std::vector<std::string> upsert_key(const TableSpec& table) {
  if (table.primary_key.empty()) {
    throw input_error("the upsert-kafka table `{}` needs a primary key, which is its records' key",
                      table.name)
        .hint("add `PRIMARY KEY (...) NOT ENFORCED`");
  }
  if (const Option* fields = table.options.find("key.fields")) {
    throw input_error("an upsert-kafka table takes no `key.fields`: its primary key is the key")
        .at(fields->span);
  }
  if (table.options.find("key.format") == nullptr) {
    throw input_error("an upsert-kafka table needs `key.format`");
  }
  std::vector<std::string> names;
  names.reserve(table.primary_key.size());
  for (const int column : table.primary_key) names.push_back(table.columns[column].name);
  return names;
}

int key_column(const Schema& columns, const std::string& name, const std::string& prefix) {
  const auto column = std::ranges::find(columns, name, &Field::name);
  if (column == columns.end()) {
    throw input_error("`key.fields` names `{}`, which is not a physical column", name)
        .hint(did_you_mean(name, names_of(columns)));
  }
  if (!name.starts_with(prefix)) {
    throw input_error("the key column `{}` does not start with the `key.fields-prefix`, `{}`", name, prefix);
  }
  return static_cast<int>(column - columns.begin());
}

/// Sets what Flink's formats assume for Kafka, unless the user has: a schema registry's subject is named
/// after the topic, and CSV has plain decimals, which in files it has not.
FormatChoice with_defaults(FormatChoice format, const std::vector<std::string>& topics, const char* suffix) {
  const auto assume = [&](const char* key, std::string value) {
    if (format.options.find(key) == nullptr) format.options.set({key, std::move(value), format.span});
  };
  if (format.name.ends_with("avro-confluent") && topics.size() == 1 &&
      format.options.find("schema-registry.subject") == nullptr) {
    assume("subject", topics.front() + suffix);
  }
  if (format.name == "csv") assume("write-bigdecimal-in-scientific-notation", "false");
  return format;
}

}  // namespace

void TableOptions::declare(OptionTable& table) {
  table.add("topic", topics).doc("The topics, separated by `;`.");
  const auto set_pattern = [this](std::string_view text) {
    Regex{topic_pattern.emplace(text)}.require_valid();
  };
  table.add_custom("topic-pattern", "", set_pattern)
      .doc("Instead of `topic`: a regular expression for whole names.");
  table.add("properties.bootstrap.servers", bootstrap_servers).required().doc("Brokers, separated by `,`.");
  table.add("properties.group.id", group).doc("The group whose offsets to read or commit.");
  table.add("properties.default.api.timeout.ms", timeout)
      .at_least(1)
      .at_most(millis_per_day)
      .doc("How long to wait for the cluster's topics and offsets.");
  table.add_group("properties.", properties).doc("Any other property of the Java client or of librdkafka.");

  table.add_format("format", format).doc("The format of values.");
  table.add_format("value.format", value_format).doc("Instead of `format`.");
  table.add_format("key.format", key_format).doc("The format of keys.");
  table.add("key.fields", key_fields).doc("The columns that a key holds, separated by `;`.");
  table.add("key.fields-prefix", key_prefix)
      .doc("What the names of those columns have in front of the key's own.");
  table.add("value.fields-include", value_has_key, {{"ALL", true}, {"EXCEPT_KEY", false}})
      .doc("The columns that a value holds: `ALL` or `EXCEPT_KEY`.");
}

void TableOptions::complete(const TableSpec& table, Flavor flavor) {
  if (topics.empty() != topic_pattern.has_value()) {
    throw input_error("a Kafka table needs either `topic` or `topic-pattern`");
  }
  if (format.has_value() == value_format.has_value()) {
    throw input_error("a Kafka table needs either `format` or `value.format`");
  }
  if (flavor == Flavor::upsert) key_fields = upsert_key(table);
  if (key_format.has_value() == key_fields.empty()) {
    throw input_error("`key.format` and `key.fields` must be given together");
  }
  if (key_format && !key_prefix.empty() && value_has_key) {
    throw input_error("`key.fields-prefix` needs 'value.fields-include' = 'EXCEPT_KEY'");
  }
  check_each_property(properties);
}

std::optional<RecordPart> TableOptions::key_part(const Schema& columns) const {
  if (!key_format) return std::nullopt;
  RecordPart part{with_defaults(*key_format, topics, "-key")};
  for (const std::string& name : key_fields) {
    part.columns.push_back(key_column(columns, name, key_prefix));
    part.fields.push_back({name.substr(key_prefix.size()), columns[part.columns.back()].type});
  }
  return part;
}

RecordPart TableOptions::value_part(const Schema& columns) const {
  RecordPart part{with_defaults(format ? *format : *value_format, topics, "-value")};
  for (int column = 0; column < std::ssize(columns); ++column) {
    if (!value_has_key && std::ranges::count(key_fields, columns[column].name) > 0) continue;
    part.columns.push_back(column);
    part.fields.push_back(columns[column]);
  }
  return part;
}

ClientConfig TableOptions::client_config() const {
  Properties java{{"bootstrap.servers", bootstrap_servers}};
  for (const Option& option : properties) java[option.key] = option.value;
  Properties native = from_java(java);
  // Unlike Java's client, librdkafka would pass on a record that a disk has damaged.
  native.insert({{"client.id", "weir"}, {"check.crcs", "true"}});
  return {.properties = std::move(native), .timeout = timeout.millis};
}

void check_value_changes(const TableSpec& table, Flavor flavor, const FormatChoice& format,
                         ChangeSet changes) {
  if (flavor == Flavor::upsert && !changes.insert_only()) {
    throw input_error("the values of an upsert-kafka table cannot be a changelog, as `{}` is", format.name)
        .at(format.span)
        .hint("use the connector `kafka` for this format");
  }
  if (flavor == Flavor::log && !table.primary_key.empty() && changes.insert_only()) {
    throw input_error("the Kafka table `{}` cannot have a primary key: nothing keeps its records unique",
                      table.name)
        .hint("use the connector `upsert-kafka`, or a changelog format such as `debezium-json`");
  }
}

void check_key_changes(const FormatChoice& format, ChangeSet changes) {
  if (!changes.insert_only()) {
    throw input_error("a key cannot be a changelog, as `{}` is", format.name).at(format.span);
  }
}

}  // namespace weir::kafka
