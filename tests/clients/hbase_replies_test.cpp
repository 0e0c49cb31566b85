#include <utility>

#include <catch2/catch.hpp>
#include <netinet/in.h>
#include <unistd.h>

#include "clients/hbase/cluster.hpp"
#include "clients/hbase/connection.hpp"
#include "clients/hbase/values.hpp"
#include "tests/clients/hbase_frames.hpp"

namespace weir::hbase {
namespace {

using namespace std::string_literals;
using Catch::Contains;
using test::multi_frame;

/// Listens on a loopback port, and never answers.
class SilentServer {
public:
  SilentServer() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    REQUIRE((bind(socket_, generic, size) == 0 && listen(socket_, 4) == 0 &&
             getsockname(socket_, generic, &size) == 0));
    port_ = ntohs(address.sin_port);
  }
  SilentServer(const SilentServer&) = delete;
  SilentServer& operator=(const SilentServer&) = delete;
  ~SilentServer() { close(socket_); }

  HostPort address() const { return {"127.0.0.1", port_}; }

private:
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  int port_ = 0;
};

}  // namespace

TEST_CASE("a reply of HBase tells what was done, and whether to try the rest again", "[hbase]") {
  const std::string frame = multi_frame("RegionMovedException");
  CHECK(call_of(frame) == 1U);
  const Outcomes outcomes = decode_multi(decode_reply(frame));
  REQUIRE(outcomes.done.size() == 1);
  CHECK(outcomes.done.front().number == 5);
  CHECK(decode_regions(outcomes.done.front().cells).at(0).server == HostPort{"host", 16020});
  CHECK(outcomes.setback.value().what() == "RegionMovedException: why"s);
  CHECK_THROWS_WITH(decode_multi(decode_reply(multi_frame("AccessDeniedException"))),
                    "AccessDeniedException: why");
}

TEST_CASE("a damaged reply of HBase is an error, or is read within its bounds", "[hbase]") {
  const std::string whole = multi_frame("RegionMovedException");
  int refusals = 0;
  const auto decode = [&](const std::string& frame) {
    try {
      const Reply reply = decode_reply(frame);
      for (const Outcomes::Done& done : decode_multi(reply).done) {
        REQUIRE((done.cells.data() >= frame.data() && done.cells.end() <= frame.data() + frame.size()));
        decode_regions(done.cells);
      }
      decode_scan(reply);
    } catch (const Error&) {
      ++refusals;
    }
  };
  for (size_t size = 0; size < whole.size(); ++size) decode(whole.substr(0, size));
  CHECK(std::cmp_equal(refusals, whole.size()));
  for (size_t at = 0; at < whole.size(); ++at) {
    for (const char byte : "\x01\x7F\x80\xFF") decode(std::string{whole}.replace(at, 1, 1, byte));
  }
}

TEST_CASE("a cell with a time beyond the calendar is malformed", "[hbase]") {
  const auto reading = [](const Type& type, const std::string& bytes) {
    ColumnBuilder column{type, 1};
    return read_value(column, 0, bytes);
  };
  CHECK(reading(Type::date(), "\0\0\x7F\xFF"s) == Reading::done);
  CHECK(reading(Type::date(), "\x7F\xFF\xFF\xFF") == Reading::malformed);
  CHECK(reading(Type::timestamp(3), std::string(8, '\xFF')) == Reading::done);
  CHECK(reading(Type::timestamp_ltz(3), std::string(8, '\x80')) == Reading::malformed);
}

TEST_CASE("no wait for HBase is endless", "[hbase]") {
  const SilentServer server;
  Connection connection{server.address(), 20};
  CHECK_THROWS_WITH(connection.call(close_scanner(1)),
                    Contains(server.address().to_string()) && Contains("timed out"));
  CHECK_THROWS_WITH(find_meta_server({.zookeepers = {server.address()}, .timeout = {20}}),
                    Contains("does not answer"));
}

TEST_CASE("a range of row keys can start after the longest", "[hbase]") {
  KeyRange keys;
  keys.start_after("a");
  CHECK(keys.start == "a\0"s);
  keys.start_after("b" + std::string(max_key_size - 1, '\xFF'));
  CHECK(keys.start == "c");
  keys.start_after(std::string(max_key_size, '\xFF'));
  CHECK(keys.empty());
}

}  // namespace weir::hbase
