#include "clients/kafka/java_properties.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <optional>
#include <sstream>
#include <string_view>

#include "clients/tls/key_store.hpp"
#include "core/ascii.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"

namespace weir::kafka {
namespace {

struct Renaming {
  const char* java;
  const char* native;
};

constexpr std::array renamings = std::to_array<Renaming>({
    {"client.id.prefix", "client.id"},
    {"fetch.max.wait.ms", "fetch.wait.max.ms"},
    {"max.request.size", "message.max.bytes"},
    {"receive.buffer.bytes", "socket.receive.buffer.bytes"},
    {"request.timeout.ms", "socket.timeout.ms"},
    {"send.buffer.bytes", "socket.send.buffer.bytes"},
    {"ssl.keystore.certificate.chain", "ssl.certificate.pem"},
    {"ssl.keystore.key", "ssl.key.pem"},
    {"ssl.truststore.certificates", "ssl.ca.pem"},
});

/// librdkafka takes either name, so a default under one would override the user's value under the other.
constexpr std::array synonyms = std::to_array<Renaming>({
    {"acks", "request.required.acks"},
    {"delivery.timeout.ms", "message.timeout.ms"},
    {"max.in.flight.requests.per.connection", "max.in.flight"},
    {"max.partition.fetch.bytes", "fetch.message.max.bytes"},
    {"retries", "message.send.max.retries"},
});

/// The beginnings of names that only tune the Java client, or Flink's use of it, or the membership of a
/// group, which no reader joins.
constexpr std::array java_only = std::to_array<std::string_view>({
    "auto.include.jmx.reporter",
    "buffer.memory",
    "client.dns.lookup",
    "commit.offsets.on.checkpoint",
    "default.api.timeout.ms",
    "enable.metrics.push",
    "exclude.internal.topics",
    "flink.",
    "heartbeat.interval.ms",
    "key.deserializer",
    "key.serializer",
    "max.block.ms",
    "max.poll.",
    "metadata.max.idle.ms",
    "metadata.recovery.",
    "metric.reporters",
    "metrics.",
    "partition.assignment.strategy",
    "partition.discovery.interval.ms",
    "partitioner.adaptive.",
    "partitioner.availability.",
    "register.consumer.metrics",
    "retry.backoff.max.ms",
    "sasl.login.refresh.",
    "session.timeout.ms",
    "socket.connection.setup.timeout.max.ms",
    "ssl.enabled.protocols",
    "ssl.keymanager.algorithm",
    "ssl.protocol",
    "ssl.trustmanager.algorithm",
    "value.deserializer",
    "value.serializer",
    "zookeeper.connect",
});

std::optional<std::string> take(Properties& properties, const std::string& name) {
  auto entry = properties.extract(name);
  return entry ? std::optional{std::move(entry.mapped())} : std::nullopt;
}

void respell(Properties& properties, const std::string& name, std::string_view java, const char* native) {
  const auto entry = properties.find(name);
  if (entry != properties.end() && ascii::equal_ignoring_case(entry->second, java)) entry->second = native;
}

/// To Java the size of a fetch is a soft limit. librdkafka refuses one below the size of a record.
void make_room_for_a_record(Properties& properties) {
  const auto fetch = properties.find("fetch.max.bytes");
  if (fetch == properties.end()) return;
  const auto given = properties.find("message.max.bytes");
  const std::string record = given == properties.end() ? "1000000" : given->second;
  if (const auto size = parse_integer(fetch->second); size && size < parse_integer(record))
    fetch->second = record;
}

/// The options of a JAAS entry: `SomeLoginModule required name="value" other = value;`.
Properties jaas_options(const std::string& entry) {
  std::istringstream in{entry.substr(0, entry.rfind(';'))};
  std::string login_module;
  std::string flag;
  in >> login_module >> flag;
  Properties options;
  for (std::string name; std::getline(in >> std::ws, name, '=');) {
    const char quote = (in >> std::ws).peek() == '\'' ? '\'' : '"';
    in >> std::quoted(options[std::string{ascii::trim(name)}], quote);
  }
  return options;
}

/// librdkafka puts the principal and the keytab's path into a shell command.
void require_inert_in_shell(std::string_view name, std::string_view value) {
  const auto inert = [](char c) {
    return ascii::is_letter(c) || ascii::is_digit(c) ||
           std::string_view{"@/._-+"}.find(c) != std::string::npos;
  };
  if (value.starts_with('-') || !std::ranges::all_of(value, inert)) {
    throw input_error("`{}` may hold only letters, digits and `@/._-+`", name);
  }
}

void translate_login(Properties& properties) {
  constexpr std::array jaas_names = std::to_array<Renaming>({{"username", "sasl.username"},
                                                             {"password", "sasl.password"},
                                                             {"keyTab", "sasl.kerberos.keytab"},
                                                             {"principal", "sasl.kerberos.principal"}});
  Properties options = jaas_options(take(properties, "sasl.jaas.config").value_or(""));
  for (const auto& [java, native] : jaas_names) {
    if (auto value = take(options, java)) properties[native] = *value;
  }
  for (const char* name : {"sasl.kerberos.keytab", "sasl.kerberos.principal"}) {
    if (properties.contains(name)) require_inert_in_shell(name, properties[name]);
  }
}

void translate_trust_store(Properties& properties) {
  take(properties, "ssl.truststore.type");  // The file tells its own.
  const std::string password = take(properties, "ssl.truststore.password").value_or("");
  if (const auto path = take(properties, "ssl.truststore.location"))
    properties["ssl.ca.pem"] = tls::as_pem(tls::read_trust_store({*path, password}));
}

void translate_key_store(Properties& properties) {
  const bool is_pem = ascii::upper(take(properties, "ssl.keystore.type").value_or("")) == "PEM";
  const auto path = take(properties, "ssl.keystore.location");
  if (!path) return;
  const std::string password = take(properties, "ssl.keystore.password").value_or("");
  // Only from a file does librdkafka 2.0 take the certificates that follow the first.
  if (is_pem) {
    properties["ssl.certificate.location"] = properties["ssl.key.location"] = *path;
    return;
  }
  const tls::Identity identity =
      tls::read_key_store({*path, password, take(properties, "ssl.key.password").value_or("")});
  properties["ssl.certificate.pem"] = tls::as_pem(identity.chain);
  properties["ssl.key.pem"] = tls::as_pem(identity.key);
}

}  // namespace

Properties from_java(const Properties& java) {
  Properties properties = java;
  std::erase_if(properties, [](const auto& entry) {
    return std::ranges::any_of(java_only, [&](auto start) { return entry.first.starts_with(start); });
  });
  for (const auto& [old_name, name] : renamings) {
    if (auto value = take(properties, old_name)) properties[name] = *value;
  }
  for (const auto& [name, synonym] : synonyms) {
    if (auto value = take(properties, synonym)) properties[name] = *value;
  }
  respell(properties, "auto.offset.reset", "none", "error");
  respell(properties, "ssl.endpoint.identification.algorithm", "", "none");
  respell(properties, "socket.receive.buffer.bytes", "-1", "0");
  respell(properties, "socket.send.buffer.bytes", "-1", "0");
  respell(properties, "connections.max.idle.ms", "-1", "0");
  respell(properties, "batch.size", "0", "1");
  make_room_for_a_record(properties);
  translate_login(properties);
  translate_trust_store(properties);
  translate_key_store(properties);
  return properties;
}

}  // namespace weir::kafka
