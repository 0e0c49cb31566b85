#include "clients/redis/client.hpp"

#include "clients/redis/cluster.hpp"

namespace weir::redis {
namespace {

class SingleServer final : public Client {
public:
  SingleServer(const Server& server, const HostPort& address) : connection_{server, address} {}

  std::vector<Reply> read(const Commands& commands) override { return connection_.execute(commands); }

  void write(const Commands& commands) override {
    Commands transaction;
    transaction.add_transaction({.bytes = commands.bytes(), .size = commands.size()});
    connection_.execute(transaction);
  }

private:
  Connection connection_;
};

}  // namespace

Connector make_connector(const Server& server) {
  if (server.is_cluster) return make_cluster_connector(server);
  return
      [server, address = server.seeds().front()] { return std::make_unique<SingleServer>(server, address); };
}

}  // namespace weir::redis
