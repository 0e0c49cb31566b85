#include "clients/tls/socket_stream.hpp"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <system_error>

#include <openssl/err.h>
#include <sys/socket.h>

#include "core/errors.hpp"

namespace weir::tls {
namespace {

using Context = Handle<SSL_CTX, SSL_CTX_free>;

void present(SSL_CTX* context, const StoreFile& file) {
  const Identity identity = read_key_store(file);
  if (SSL_CTX_use_cert_and_key(context, identity.chain.front().get(), identity.key.get(), nullptr, 1) != 1)
    throw input_error("the key in `{}` is too weak, or not that of its certificate", file.path);
  for (const Certificate& issuer : std::span{identity.chain}.subspan(1))
    SSL_CTX_add1_chain_cert(context, issuer.get());
}

Context make_context(const ClientOptions& options) {
  Context context{SSL_CTX_new(TLS_client_method())};
  if (!context) throw std::bad_alloc{};
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER, nullptr);
  SSL_CTX_set_options(context.get(), SSL_OP_IGNORE_UNEXPECTED_EOF);
  if (options.trust_store.path.empty()) {
    SSL_CTX_set_default_verify_paths(context.get());
  } else {
    // As in Java, whatever the store holds is trusted, be it no root.
    X509_VERIFY_PARAM_set_flags(SSL_CTX_get0_param(context.get()), X509_V_FLAG_PARTIAL_CHAIN);
    for (const Certificate& trusted : read_trust_store(options.trust_store))
      X509_STORE_add_cert(SSL_CTX_get_cert_store(context.get()), trusted.get());
  }
  if (!options.key_store.path.empty()) present(context.get(), options.key_store);
  return context;
}

void expect_host(SSL* session, std::string host) {
  if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(session), host.c_str()) == 1) return;
  if (host.empty() || SSL_set1_host(session, host.c_str()) != 1)
    throw input_error("no certificate can be checked against this name");
  SSL_ctrl(session, SSL_CTRL_SET_TLSEXT_HOSTNAME, TLSEXT_NAMETYPE_host_name, host.data());
}

int clamped(size_t size) { return static_cast<int>(std::min<size_t>(size, INT_MAX)); }

}  // namespace

void ClientOptions::declare(OptionTable& table) {
  table.add("ssl", enabled).doc("Use TLS. The server's certificate must be trusted, and name its host.");
  table.add("ssl.truststore.location", trust_store.path)
      .doc("The certificates to trust, as JKS, PKCS#12 or PEM. Unset: the system's.");
  table.add("ssl.truststore.password", trust_store.password).doc("That file's password.");
  table.add("ssl.keystore.location", key_store.path)
      .doc("The key and certificate to show, if the server wants them, in one of those formats.");
  table.add("ssl.keystore.password", key_store.password).doc("That file's password.");
  table.add("ssl.key.password", key_store.key_password).doc("The key's, if it has another.");
}

size_t SocketStream::attempt(const auto& step) {
  while (true) {
    if (session_) ERR_clear_error();
    errno = 0;
    if (const ssize_t result = step(); result > 0) return result;
    if (errno != EINTR) fail(errno);
  }
}

SocketStream::SocketStream(int socket, const std::string& host, const ClientOptions& options)
    : socket_{socket} {
  if (!options.enabled) {
    if (options.trust_store.path.empty() && options.key_store.path.empty()) return;
    throw input_error("a trust store or a key store is given, but TLS is off").hint("set 'ssl' = 'true'");
  }
  session_.reset(SSL_new(make_context(options).get()));
  if (!session_ || SSL_set_fd(session_.get(), socket_) != 1) throw std::bad_alloc{};
  expect_host(session_.get(), host);
  attempt([&] { return SSL_connect(session_.get()); });
}

void SocketStream::send(std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(attempt([&] {
      return session_ ? SSL_write(session_.get(), bytes.data(), clamped(bytes.size()))
                      : ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    }));
  }
}

size_t SocketStream::receive(std::span<char> bytes) {
  return attempt([&] {
    return session_ ? SSL_read(session_.get(), bytes.data(), clamped(bytes.size()))
                    : recv(socket_, bytes.data(), bytes.size(), 0);
  });
}

void SocketStream::fail(int error_number) const {
  if (session_) {
    if (const long verdict = SSL_get_verify_result(session_.get()); verdict != X509_V_OK)
      throw input_error("its certificate is refused: {}", X509_verify_cert_error_string(verdict));
    if (const char* reason = ERR_reason_error_string(ERR_peek_error())) throw environment_error("{}", reason);
  }
  if (error_number == 0) throw environment_error("the server closed the connection");
  if (error_number == EAGAIN) throw environment_error("no answer in time");
  throw environment_error("{}", std::generic_category().message(error_number));
}

}  // namespace weir::tls
