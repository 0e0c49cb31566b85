#include "clients/hbase/cluster.hpp"

#include <algorithm>
#include <array>
#include <future>

#include <zookeeper/zookeeper.h>

#include "clients/handle.hpp"
#include "clients/hbase/replies.hpp"
#include "core/errors.hpp"

namespace weir::hbase {
namespace {

/// Short, because there are other ZooKeepers to ask.
constexpr Millis longest_wait = 10'000;

struct Node {
  int status = ZOK;
  std::string bytes;
};

/// The library hands it back as a constant.
struct Question {
  mutable std::promise<Node> answer;
};

void answer_question(int status, const char* bytes, int size, const Stat* /*stat*/, const void* question) {
  static_cast<const Question*>(question)->answer.set_value(
      {status, size > 0 ? std::string(bytes, size) : ""});
}

// A name may have several addresses. At each that refuses, the library fails the question and turns to the
// next.
Node read_node(const HostPort& zookeeper, const std::string& path, Millis timeout) {
  constexpr size_t most_addresses = 8;
  // They outlive the session, whose closing answers one that is still open.
  const std::array<Question, most_addresses> questions{};
  const Handle<zhandle_t, zookeeper_close> session{zookeeper_init2(zookeeper.to_string().c_str(), nullptr,
                                                                   longest_wait, nullptr, nullptr, 0,
                                                                   [](const char* /*log line*/) {})};
  if (session == nullptr) return {ZCONNECTIONLOSS};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds{timeout};
  for (const Question& question : questions) {
    std::future<Node> answer = question.answer.get_future();
    if (const int status = zoo_aget(session.get(), path.c_str(), 0, answer_question, &question);
        status != ZOK)
      return {status};
    if (answer.wait_until(deadline) != std::future_status::ready) return {ZOPERATIONTIMEOUT};
    if (Node node = answer.get(); node.status != ZCONNECTIONLOSS) return node;
  }
  return {ZCONNECTIONLOSS};
}

Error failure(const HostPort& zookeeper, const std::string& path, int status) {
  const std::string name = "ZooKeeper at " + printable(zookeeper.to_string());
  if (status == ZCONNECTIONLOSS || status == ZOPERATIONTIMEOUT)
    return environment_error("{} does not answer", name);
  return environment_error("{} cannot give {}: {}", name, quoted_excerpt(path), zerror(status))
      .hint("see that HBase is running, and that 'zookeeper.znode.parent' is as in its hbase-site.xml");
}

}  // namespace

HostPort find_meta_server(const Cluster& cluster) {
  const std::string path =
      cluster.parent_node + (cluster.parent_node.ends_with('/') ? "" : "/") + "meta-region-server";
  std::optional<Error> error;
  for (const HostPort& zookeeper : cluster.zookeepers) {
    const Node node = read_node(zookeeper, path, std::min(cluster.timeout.millis, longest_wait));
    if (node.status == ZOK) return decode_meta_server(node.bytes);
    if (!error || node.status == ZNONODE) error = failure(zookeeper, path, node.status);
  }
  throw Error{error.value()};
}

}  // namespace weir::hbase
