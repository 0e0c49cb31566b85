#pragma once

#include <functional>
#include <memory>

#include "actors/network/peer.hpp"
#include "core/host_port.hpp"

namespace weir::actors {

/// CAF's middleman, with a broker for each connection. It has threads of its own, so that heartbeats go on
/// however busy the tasks are, and only a process that deals with nodes starts them.
class Network {
public:
  /// Called on the network's thread, so they must not wait.
  struct Doorkeeper {
    /// The peer has greeted.
    std::function<void(network::ConnectionPtr)> on_connection;
    /// The peer sent something else.
    std::function<void(const std::string& peer, const Error&)> on_refusal;
  };

  Network();
  Network(const Network&) = delete;
  Network& operator=(const Network&) = delete;
  Network(Network&&) = delete;
  Network& operator=(Network&&) = delete;
  /// Waits until the connections that were dialled have been closed.
  ~Network();

  /// Returns once the peer has greeted. Any thread may call it.
  network::ConnectionPtr dial(const HostPort& address, const network::PeerOptions& options);

  /// At most once. Returns the port, which the system chooses if the address has 0.
  uint16_t listen(const HostPort& address, network::PeerOptions options, Doorkeeper doorkeeper);
  /// Also closes the connections that were accepted.
  void stop_listening();

private:
  struct Caf;
  std::unique_ptr<Caf> caf_;
};

}  // namespace weir::actors
