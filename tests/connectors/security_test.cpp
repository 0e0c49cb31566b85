#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "tests/connectors/servers.hpp"
#include "tests/support/files.hpp"
#include "tests/support/server_control.hpp"
#include "tests/support/sql.hpp"

namespace weir::test {
namespace {

using Catch::Contains;

/// A server's certificates as stores of one type, made as Java's users make them.
class Stores {
public:
  Stores(const std::string& server, const std::string& type) : type_{type} {
    const std::string from = server_folder(server);
    if (type == "PEM") {
      run(fmt::format(
          "cp {0}/ca.pem trust && openssl pkey -in {0}/client.pem -aes128 -passout pass:keypass -out keys && "
          "openssl x509 -in {0}/client.pem >> keys",
          from));
      return;
    }
    run(fmt::format(
        "keytool -importcert -noprompt -file {}/ca.pem -keystore trust -storetype {} -storepass hunter2",
        from, type));
    run(fmt::format("openssl pkcs12 -export -in {}/client.pem -name me -passout pass:hunter2 -out given",
                    from));
    run(fmt::format(
        "keytool -importkeystore -srckeystore given -srcstorepass hunter2 -alias me -destkeystore keys "
        "-deststoretype {} -deststorepass hunter2 -destkeypass {}",
        type, key_password()));
  }

  /// Options whose names start with `prefix`.
  std::string trust(std::string_view prefix) const { return store(prefix, "truststore", "trust"); }
  std::string identity(std::string_view prefix) const {
    return store(prefix, "keystore", "keys") +
           fmt::format(", '{}ssl.key.password' = '{}'", prefix, key_password());
  }

private:
  std::string key_password() const { return type_ == "PKCS12" ? "hunter2" : "keypass"; }

  std::string store(std::string_view prefix, std::string_view kind, std::string_view file) const {
    std::string options = fmt::format(", '{}ssl.{}.location' = '{}'", prefix, kind, folder_ / file);
    if (type_ != "PEM") options += fmt::format(", '{}ssl.{}.password' = 'hunter2'", prefix, kind);
    if (!prefix.empty()) options += fmt::format(", '{}ssl.{}.type' = '{}'", prefix, kind, type_);
    return options;
  }

  void run(const std::string& command) const {
    INFO(command);
    const std::string line = fmt::format("cd {} && ({}) 2>log", folder_.path(), command);
    REQUIRE(std::system(line.c_str()) == 0);  // NOLINT(bugprone-command-processor)
  }

  std::string type_;
  TemporaryFolder folder_;
};

/// Writes a number exactly once through the broker's listener for `protocol`, and reads it back.
std::string through_kafka(const std::string& protocol, const std::string& options,
                          const std::string& host = "127.0.0.1") {
  const KafkaTopic topic;
  const std::string listener =
      replaced(read_file(fmt::format("{}/{}.address", server_folder("kafka"), protocol)), "127.0.0.1", host);
  return fmt::format(
      "CREATE TABLE t (n INT) WITH ({}, 'format' = 'csv', 'properties.security.protocol' = '{}', "
      "'sink.delivery-guarantee' = 'exactly-once', 'sink.transactional-id-prefix' = 'secure'{});"
      "INSERT INTO t VALUES (7);",
      replaced(topic.options(), KafkaTopic::broker(), listener), protocol, options);
}

bool gets_through(const std::string& script) {
  run_sql(script);
  const std::string query = script.substr(0, script.find("INSERT")) + "SELECT * FROM t;";
  return eventually([&] { return run_sql(query).table() == Lines{"7"}; });
}

std::string login(const std::string& mechanism, const std::string& password) {
  return fmt::format(R"(, 'properties.sasl.mechanism' = '{}', 'properties.sasl.jaas.config' =
      'org.apache.kafka.common.security.{} required username="weir" password="{}";')",
                     mechanism, mechanism == "PLAIN" ? "plain.PlainLoginModule" : "scram.ScramLoginModule",
                     password);
}

const std::string impatient = ", 'properties.default.api.timeout.ms' = '1000'";

/// Writes a row to Redis at `address`, and looks it up.
std::string through_redis(const std::string& address, const std::string& options) {
  const HostPort server = HostPort::parse(address).value();
  return fmt::format(
      "CREATE TABLE r (k INT PRIMARY KEY NOT ENFORCED, v STRING) WITH ('connector' = 'redis', 'host' = '{}', "
      "'port' = '{}', 'ssl' = 'true'{}); INSERT INTO r VALUES (1, REPEAT('x', 100000)), (2, 'y'), (3, 'z');"
      "SELECT SUM(CHAR_LENGTH(v)) FROM (SELECT *, PROCTIME() AS now FROM (VALUES (1), (2), (3)) AS t (n)) t "
      "JOIN r FOR SYSTEM_TIME AS OF t.now ON k = n;",
      server.host, server.port, options);
}

}  // namespace

TEST_CASE("a Kafka user logs in with a JAAS entry", "[kafka][security]") {
  const std::string mechanism = GENERATE("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512");
  CHECK(gets_through(through_kafka("SASL_PLAINTEXT", login(mechanism, "weir"))));
  CHECK_THAT(sql_error(through_kafka("SASL_PLAINTEXT", login(mechanism, "hunter2") + impatient)),
             Contains("Authentication failed") && !Contains("hunter2"));
}

TEST_CASE("Kafka's TLS takes Java's stores", "[kafka][security]") {
  const Stores stores{"kafka", GENERATE("JKS", "PKCS12", "PEM")};
  CHECK(gets_through(through_kafka("SSL", stores.trust("properties.") + stores.identity("properties."))));
  CHECK(
      gets_through(through_kafka("SASL_SSL", stores.trust("properties.") + login("SCRAM-SHA-512", "weir"))));
}

TEST_CASE("a broker must be trusted, and be the one that was named", "[kafka][security]") {
  const Stores stores{"kafka", "PEM"};
  const std::string both = stores.trust("properties.") + stores.identity("properties.");
  CHECK_THAT(sql_error(through_kafka("SSL", stores.identity("properties.") + impatient)),
             Contains("certificate verify failed"));
  // librdkafka would try the name's IPv6 address too, and report that refusal last.
  const std::string by_name = ", 'properties.broker.address.family' = 'v4'";
  CHECK_THAT(sql_error(through_kafka("SSL", both + by_name + impatient, "localhost")),
             Contains("certificate verify failed"));
  CHECK(gets_through(through_kafka(
      "SSL", both + by_name + ", 'properties.ssl.endpoint.identification.algorithm' = ''", "localhost")));
}

TEST_CASE("Redis's TLS takes the same stores", "[redis][security]") {
  const RedisDatabase emptied;
  const Stores stores{"redis", GENERATE("JKS", "PKCS12", "PEM")};
  const std::string script = through_redis(read_file(server_folder("redis") + "/tls.address"),
                                           stores.trust("") + stores.identity(""));
  CHECK(run_sql(script).table() == Lines{"100002"});
  CHECK_THAT(sql_error(replaced(script, "password' = '", "password' = 'not ")),
             Contains("password") && Contains("store `") && !Contains("hunter2"));
}

TEST_CASE("Redis must be trusted, and be the server that was named", "[redis][security]") {
  const Stores stores{"redis", "PEM"};
  const std::string address = read_file(server_folder("redis") + "/tls.address");
  const std::string both = stores.trust("") + stores.identity("");
  CHECK_THAT(sql_error(through_redis(address, stores.identity(""))), Contains("its certificate is refused"));
  CHECK_THAT(sql_error(through_redis(replaced(address, "127.0.0.1", "localhost"), both)),
             Contains("hostname mismatch"));
  CHECK_THAT(sql_error(through_redis(address, stores.trust(""))),
             Contains("cannot reach Redis at " + address));
  CHECK_THAT(sql_error(through_redis(server_address("redis"), both + ", 'timeout' = '200'")),
             Contains("cannot reach Redis"));
  CHECK_THAT(sql_error(through_redis(address, both + ", 'ssl' = 'false'")), Contains("TLS is off"));
}

TEST_CASE("each node of a Redis cluster is reached over TLS", "[redis][security]") {
  const Stores stores{"redis_cluster", "PEM"};
  const int port = HostPort::parse(server_address("redis_cluster")).value().port;
  const std::string address =
      read_file(fmt::format("{}/{}/tls.address", server_folder("redis_cluster"), port));
  CHECK(run_sql(through_redis(address, stores.trust("") + stores.identity("") +
                                           ", 'redis-mode' = 'cluster', 'key-prefix' = 'tls:'"))
            .table() == Lines{"100002"});
}

}  // namespace weir::test
