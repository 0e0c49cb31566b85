#pragma once

#include <span>
#include <string>
#include <string_view>

#include <openssl/ssl.h>

#include "clients/tls/key_store.hpp"
#include "weir/options.hpp"

namespace weir::tls {

struct ClientOptions {
  bool enabled = false;
  StoreFile trust_store;
  StoreFile key_store;

  void declare(OptionTable& table);
};

/// The bytes of a blocking socket that someone else has connected and will close, encrypted if the options
/// say so. A failure is an `Error` that gives only the reason.
class SocketStream {
public:
  /// With TLS, the server must show a trusted certificate for `host`.
  SocketStream(int socket, const std::string& host, const ClientOptions& options);

  void send(std::string_view bytes);
  /// Waits for some bytes, and says how many came.
  size_t receive(std::span<char> bytes);

private:
  /// Repeats `step` while a signal interrupts it. Throws unless it gives a positive number.
  size_t attempt(const auto& step);
  [[noreturn]] void fail(int error_number) const;

  int socket_;
  Handle<SSL, SSL_free> session_;
};

}  // namespace weir::tls
