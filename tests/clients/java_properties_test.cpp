#include "clients/kafka/java_properties.hpp"

#include <cstdlib>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "clients/kafka/client.hpp"
#include "tests/support/files.hpp"

namespace weir::kafka {

using Catch::Contains;

TEST_CASE("Java's properties get librdkafka's names", "[kafka]") {
  const Properties native = from_java({{"fetch.max.wait.ms", "5"},
                                       {"max.poll.records", "9"},
                                       {"auto.offset.reset", "none"},
                                       {"ssl.endpoint.identification.algorithm", ""},
                                       {"security.protocol", "SASL_SSL"}});
  CHECK(native == Properties{{"fetch.wait.max.ms", "5"},
                             {"auto.offset.reset", "error"},
                             {"ssl.endpoint.identification.algorithm", "none"},
                             {"security.protocol", "SASL_SSL"}});
  CHECK_NOTHROW(check_properties(native));
}

TEST_CASE("of librdkafka's two names for a property, Java's is kept", "[kafka]") {
  CHECK(from_java({{"fetch.message.max.bytes", "5"}, {"max.in.flight", "2"}}) ==
        Properties{{"max.partition.fetch.bytes", "5"}, {"max.in.flight.requests.per.connection", "2"}});
}

TEST_CASE("values that only Java allows get the nearest that librdkafka does", "[kafka]") {
  CHECK(from_java({{"batch.size", "0"},
                   {"connections.max.idle.ms", "-1"},
                   {"fetch.max.bytes", "1000"},
                   {"max.poll.interval.ms", "30000"},
                   {"session.timeout.ms", "600000"}}) ==
        Properties{{"batch.size", "1"}, {"connections.max.idle.ms", "0"}, {"fetch.max.bytes", "1000000"}});
  CHECK(from_java({{"fetch.max.bytes", "5000"}, {"max.request.size", "2000"}}).at("fetch.max.bytes") ==
        "5000");
}

TEST_CASE("a JAAS entry gives its credentials", "[kafka]") {
  const auto login = [](const std::string& options) {
    return from_java({{"sasl.jaas.config", "a.LoginModule required " + options}});
  };
  CHECK(login(R"(username = 'a b' password="p;\"=";)") ==
        Properties{{"sasl.username", "a b"}, {"sasl.password", R"(p;"=)"}});
  CHECK(login(R"(useKeyTab=true keyTab="/etc/k.keytab" principal="me@EXAMPLE.COM";)") ==
        Properties{{"sasl.kerberos.keytab", "/etc/k.keytab"}, {"sasl.kerberos.principal", "me@EXAMPLE.COM"}});
  CHECK_THROWS_WITH(login(R"(principal="two words";)"), Contains("may hold only"));
}

TEST_CASE("a trust store made by Java's keytool gives its certificates", "[kafka]") {
  const test::TemporaryFolder folder;
  const auto keytool = [&](std::string_view arguments) {
    const std::string command =
        fmt::format("cd '{}' && keytool -storepass secret -alias ca {} 2>log", folder.path(), arguments);
    REQUIRE(std::system(command.c_str()) == 0);  // NOLINT(bugprone-command-processor)
  };
  keytool("-keystore keys -storetype JKS -keypass secret -genkeypair -keyalg EC -dname CN=weir");
  keytool("-keystore keys -exportcert -rfc -file ca.pem");
  std::string pem = test::read_file(folder / "ca.pem");
  std::erase(pem, '\r');
  const auto trusting = [&](const std::string& name, const std::string& password) {
    return from_java({{"ssl.truststore.location", folder / name}, {"ssl.truststore.password", password}});
  };

  for (const std::string type : {"JKS", "PKCS12"}) {
    keytool(fmt::format("-keystore {0} -storetype {0} -importcert -noprompt -file ca.pem", type));
    CHECK(trusting(type, "secret") == Properties{{"ssl.ca.pem", pem}});
  }
  CHECK(trusting("keys", "") == Properties{{"ssl.ca.pem", pem}});
  CHECK_THROWS_WITH(trusting("PKCS12", "guess"), Contains("password is wrong"));
  test::write_file(folder / "short", test::read_file(folder / "JKS").substr(0, 100));
  CHECK_THROWS_WITH(trusting("short", ""), Contains("cut short"));
  CHECK_THROWS_WITH(from_java({{"ssl.keystore.location", folder / "keys"}}),
                    Contains("password of its key is wrong"));
  CHECK_THROWS_WITH(from_java({{"ssl.keystore.location", folder / "JKS"}}), Contains("holds no"));
}

}  // namespace weir::kafka
