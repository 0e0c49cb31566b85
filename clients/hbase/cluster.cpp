#include "clients/hbase/cluster.hpp"

#include <algorithm>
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

Node read_node(const HostPort& zookeeper, const std::string& path, Millis timeout) {
  // It outlives the session, whose closing answers a question that is still open.
  std::promise<Node> promise;
  std::future<Node> node = promise.get_future();
  const auto answer = [](int status, const char* bytes, int size, const Stat*, const void* context) {
    (*static_cast<std::promise<Node>* const*>(context))
        ->set_value({status, size > 0 ? std::string(bytes, size) : ""});
  };
  std::promise<Node>* const context = &promise;
  const Handle<zhandle_t, zookeeper_close> session{zookeeper_init2(zookeeper.to_string().c_str(), nullptr,
                                                                   longest_wait, nullptr, nullptr, 0,
                                                                   [](const char* /*log line*/) {})};
  if (session == nullptr) return {ZCONNECTIONLOSS};
  if (const int status = zoo_aget(session.get(), path.c_str(), 0, answer, static_cast<const void*>(&context));
      status != ZOK)
    return {status};
  if (node.wait_for(std::chrono::milliseconds{timeout}) != std::future_status::ready)
    return {ZOPERATIONTIMEOUT};
  return node.get();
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
