#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "weir/error.hpp"
#include "weir/values.hpp"

namespace weir::network {

/// Carries messages to and from one peer, in order, and notices when the peer is lost: closed, or silent
/// for its timeout. It is never mended. Any thread may use it.
class Connection {
public:
  /// Called by one thread at a time, mostly the network's, so they must not wait.
  struct Receiver {
    /// If it throws, the connection is lost.
    std::function<void(std::string_view)> on_message;
    /// Once, and last.
    std::function<void(const Error&)> on_loss;
  };

  virtual ~Connection() = default;

  /// Never waits, so the senders must keep their own credit. Does nothing once the peer is lost.
  virtual void send(std::string_view message) = 0;
  /// Calls `then` once the peer has received all that was sent before; never, if it is lost first.
  virtual void after_delivery(std::function<void()> then) = 0;

  /// The next message, unless none comes in time. Throws why the peer was lost.
  virtual std::optional<std::string> receive_within(Millis patience) = 0;
  /// Gives `receiver` the messages that wait, and all later ones.
  virtual void route(Receiver receiver) = 0;

  /// Returns once the peer has answered a heartbeat that was sent less than a timeout ago, and throws if it
  /// is lost. So a peer that hangs up knows that no call here returns from a timeout later on.
  virtual void await_lease() = 0;

  /// Drops what has not been sent.
  virtual void close() = 0;
};

/// The connection is closed when the last copy is destroyed.
using ConnectionPtr = std::shared_ptr<Connection>;

}  // namespace weir::network
