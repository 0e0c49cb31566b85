#include "clients/redis/client.hpp"

#include <utility>

#include "clients/redis/cluster.hpp"

namespace weir::redis {
namespace {

class SingleServer final : public Client {
public:
  SingleServer(const Server& server, const HostPort& address) : connection_{server, address} {}

  std::vector<Reply> read(const Commands& commands) override { return connection_.execute(commands); }

  void write(const Commands& commands) override {
    write_ahead(commands);
    send_alone("EXEC");
    connection_.await(std::exchange(unanswered_, 0));
  }

  void write_ahead(const Commands& commands) override {
    if (unanswered_ == 0) send_alone("MULTI");
    send(commands);
  }

private:
  void send(const Commands& commands) {
    connection_.send(commands);
    unanswered_ += commands.size();
  }

  void send_alone(std::string_view word) {
    Commands command;
    command.add({word});
    send(command);
  }

  Connection connection_;
  size_t unanswered_ = 0;
};

}  // namespace

Connector make_connector(const Server& server) {
  if (server.is_cluster) return make_cluster_connector(server);
  return
      [server, address = server.seeds().front()] { return std::make_unique<SingleServer>(server, address); };
}

}  // namespace weir::redis
