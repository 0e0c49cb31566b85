#pragma once

#include <string>
#include <string_view>

#include "core/host_port.hpp"
#include "weir/values.hpp"

namespace weir::hbase {

/// A TCP connection that throws an error of the environment once it has made no progress for `timeout`.
class Socket {
public:
  Socket(const HostPort& address, Millis timeout);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  Socket(Socket&&) = delete;
  Socket& operator=(Socket&&) = delete;
  ~Socket();

  void write(std::string_view bytes) const;
  std::string read(size_t size) const;

private:
  int descriptor_;
};

}  // namespace weir::hbase
