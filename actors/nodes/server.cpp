#include "actors/nodes/server.hpp"

#include <future>
#include <list>

#include "actors/network/sockets.hpp"
#include "actors/nodes/share.hpp"
#include "core/errors.hpp"

namespace weir::nodes {

class Server::Parts {
public:
  Parts(const Settings& settings, Services services)
      : services_{std::move(services)},
        credentials_{network::load_credentials(settings.certificates)},
        threads_{actors::count_threads(settings.threads)} {
    HostPort place = network::parse_node_address(settings.address);
    const auto on_refusal = [this](const std::string& peer, const Error& error) {
      services_.notify(fmt::format("refused a connection from {}: {}", peer, error.what()));
    };
    try {
      place.port = network_.listen(place, {credentials_}, {std::bind_front(&Parts::admit, this), on_refusal});
    } catch (Error& error) {
      throw std::move(error).within(settings.address);
    }
    address = place.to_string();
  }
  Parts(const Parts&) = delete;
  Parts& operator=(const Parts&) = delete;
  Parts(Parts&&) = delete;
  Parts& operator=(Parts&&) = delete;

  ~Parts() {
    std::unique_lock lock{mutex_};
    is_closing_ = true;
    const std::list<std::future<void>> conversations = std::move(conversations_);
    lock.unlock();
    network_.stop_listening();
  }

  std::string address;

private:
  using ShareKey = std::pair<std::string, Site>;

  void admit(network::ConnectionPtr connection) {
    const std::scoped_lock lock{mutex_};
    if (is_closing_) return;
    conversations_.remove_if([](const std::future<void>& conversation) {
      return conversation.wait_for(std::chrono::seconds{0}) == std::future_status::ready;
    });
    try {
      conversations_.push_back(std::async(std::launch::async, &Parts::converse, this, std::move(connection)));
    } catch (const std::system_error& error) {
      services_.notify(fmt::format("refused a connection: {}", error.what()));
    }
  }

  void converse(network::ConnectionPtr given) {
    const network::ConnectionPtr connection = std::move(given);
    Message opening = receive_message(*connection);
    try {
      if (auto* order = std::get_if<Assign>(&opening)) return serve(std::move(*order), connection);
      if (const auto* join = std::get_if<Join>(&opening)) return add_peer(*join, connection);
      const auto* call = std::get_if<Call>(&opening);
      if (call == nullptr) throw unexpected_message();
      connection->send(encode(Accepted{services_.answer(call->request)}));
    } catch (...) {
      connection->send(encode(Refusal{current_error()}));
    }
    // The peer hangs up once it has the answer, which ends this thread by throwing.
    receive_message(*connection);
  }

  void serve(Assign order, const network::ConnectionPtr& coordinator) {
    const ShareKey key{order.attempt, order.site};
    Topology topology = services_.build(order.recipe);
    const Workshop workshop{system_, network_, credentials_, threads_,
                            std::bind_front(&Parts::count_shares, this)};
    const auto share = std::make_shared<Share>(std::move(order), std::move(topology), coordinator, workshop);
    {
      const std::scoped_lock lock{mutex_};
      shares_[key] = share;
    }
    share->run();
    const std::scoped_lock lock{mutex_};
    shares_.erase(key);
  }

  void add_peer(const Join& join, const network::ConnectionPtr& connection) {
    std::unique_lock lock{mutex_};
    const auto found = shares_.find({join.attempt, join.to});
    if (found == shares_.end()) {
      throw environment_error("a node that has no part in the job answered at another's address")
          .hint("name each node by an address that the other nodes reach it at");
    }
    const std::shared_ptr<Share> share = found->second;
    lock.unlock();
    share->add_peer(join.from, connection);
    connection->send(encode(Accepted{}));
  }

  size_t count_shares() {
    const std::scoped_lock lock{mutex_};
    return shares_.size();
  }

  Services services_;
  network::Credentials credentials_;
  int threads_;

  std::mutex mutex_;
  bool is_closing_ = false;
  /// A thread for each connection that was accepted.
  std::list<std::future<void>> conversations_;
  std::map<ShareKey, std::shared_ptr<Share>> shares_;

  /// Before the network, whose connections hold handles of actors.
  actors::ActorSystem system_{threads_, nullptr};
  actors::Network network_;
};

Server::Server(const Settings& settings, Services services)
    : parts_{std::make_unique<Parts>(settings, std::move(services))} {}

Server::~Server() = default;

const std::string& Server::address() const { return parts_->address; }

}  // namespace weir::nodes
