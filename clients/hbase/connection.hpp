#pragma once

#include <map>
#include <optional>
#include <string>

#include "clients/hbase/replies.hpp"
#include "clients/hbase/requests.hpp"
#include "clients/hbase/socket.hpp"

namespace weir::hbase {

/// Calls to one region server, which works on several at once and answers in any order. The first call
/// connects. Once the network has failed, every call does so at once.
class Connection {
public:
  Connection(HostPort server, Millis timeout) : server_{std::move(server)}, timeout_{timeout} {}

  /// Returns the number of the call.
  uint32_t send(const Request& request);
  /// Valid until the next is received.
  Reply receive(uint32_t call);
  Reply call(const Request& request) { return receive(send(request)); }

private:
  void communicate(const auto& steps);
  void read_frame();

  HostPort server_;
  Millis timeout_;
  std::optional<Socket> socket_;
  std::optional<Error> failure_;
  uint32_t next_call_ = 0;
  /// The calls that have not been received, with the frames of those that have been answered.
  std::map<uint32_t, std::optional<std::string>> open_calls_;
  std::string received_;
};

}  // namespace weir::hbase
