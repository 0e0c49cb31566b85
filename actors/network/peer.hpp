#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <vector>

#include "actors/network/connection.hpp"
#include "actors/network/framing.hpp"
#include "actors/network/tls.hpp"

namespace weir::network {

/// What this build calls itself in a greeting. Peers must agree on it.
std::string own_version();

struct PeerOptions {
  Credentials credentials;
  /// An acceptor gives the dialer this long to greet, and then takes the dialer's.
  Millis timeout = 5000;
  std::string version = own_version();
};

/// All of a connection but its socket: TLS, the greeting, frames and heartbeats.
///
/// The dialer greets first. A stranger is sent nothing but TLS's refusal, and takes no more memory than a
/// greeting does.
class Peer final : public Connection {
public:
  Peer(Side side, PeerOptions options);

  void send(std::string_view message) override;
  void after_delivery(std::function<void()> then) override;
  std::optional<std::string> receive_within(Millis patience) override;
  void route(Receiver receiver) override;
  void await_lease() override;
  void close() override;

  /// Throws if the peer is lost first.
  void await_greeting();

  // The rest is for the one thread that has the socket.

  /// `wake` asks that thread to call `take_output` and `loss`. It is not called after `finish`.
  void attach(std::function<void()> wake);
  /// Takes any bytes.
  void on_bytes(std::string_view bytes);
  /// How many more would complete a frame, as far as is known.
  size_t bytes_awaited() const;
  /// Sends a heartbeat and looks for the peer's. Returns when to call it again.
  Millis on_tick();
  void take_output(std::vector<char>& bytes);
  void lose(Error reason);
  /// The socket has gone.
  void finish();

  bool has_greeted() const;
  std::optional<Error> loss() const;

private:
  struct Ping {
    Millis sent_at;
    std::function<void()> then;
  };

  void handle_partial();
  /// Returns the bytes that are left.
  std::string_view handle_frames(std::string_view bytes);
  void check_start(std::string_view bytes) const;
  void on_greeting(std::string_view greeting);
  void on_message(std::string_view message);
  void on_pong();
  void greet();
  /// With `mutex_` held.
  void enqueue(Frame frame);

  Side side_;
  PeerOptions options_;
  std::optional<TlsSession> tls_;
  /// The start of a frame.
  std::vector<char> partial_;
  Millis last_heard_;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::function<void()> wake_;
  std::vector<char> outbox_;
  std::deque<std::string> inbox_;
  /// Those that have not been answered yet.
  std::deque<Ping> pings_;
  Millis lease_end_ = start_of_time;
  bool has_greeted_ = false;
  std::optional<Error> loss_;

  /// Held while the receiver is called, and taken before `mutex_`.
  std::mutex delivery_;
  std::optional<Receiver> receiver_;
  bool is_finished_ = false;
};

}  // namespace weir::network
