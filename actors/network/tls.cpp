#include "actors/network/tls.hpp"

#include <array>
#include <system_error>

#include <openssl/err.h>
#include <openssl/ssl.h>

#include "clients/handle.hpp"
#include "core/errors.hpp"

namespace weir::network {
namespace {

Error bad_file(const std::string& path, std::string_view reason) {
  return input_error("cannot use `{}`: {}", path, reason)
      .hint("`weir certs DIR` makes the files that TLS needs");
}

/// Otherwise a certificate that is foreign or has expired would only show as peers that hang up.
void check_against_authority(SSL_CTX* context, const std::string& path) {
  const Handle<X509_STORE_CTX, X509_STORE_CTX_free> check{X509_STORE_CTX_new()};
  STACK_OF(X509)* chain = nullptr;
  SSL_CTX_get0_chain_certs(context, static_cast<void*>(&chain));
  X509_STORE_CTX_init(check.get(), SSL_CTX_get_cert_store(context), SSL_CTX_get0_certificate(context), chain);
  if (X509_verify_cert(check.get()) != 1)
    throw bad_file(path, X509_verify_cert_error_string(X509_STORE_CTX_get_error(check.get())));
}

}  // namespace

std::string openssl_failure() {
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return std::generic_category().message(ERR_GET_REASON(code));
  const char* reason = ERR_reason_error_string(code);
  return reason != nullptr ? reason : "the peer has ended the session";
}

Credentials load_credentials(const std::string& folder) {
  if (folder.empty()) return nullptr;
  Credentials credentials{SSL_CTX_new(TLS_method()), SSL_CTX_free};
  SSL_CTX* context = credentials.get();
  if (context == nullptr) throw environment_error("cannot start TLS: {}", openssl_failure());
  SSL_CTX_set_min_proto_version(context, TLS1_3_VERSION);
  SSL_CTX_set_num_tickets(context, 0);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  // OpenSSL would ask the terminal for the password of a key.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });

  const auto load = [&](std::string_view name, auto from_file, auto... format) {
    std::string path = fmt::format("{}/{}", folder, name);
    if (from_file(context, path.c_str(), format...) != 1) throw bad_file(path, openssl_failure());
    return path;
  };
  load(authority_file, SSL_CTX_load_verify_file);
  const std::string certificate = load(certificate_file, SSL_CTX_use_certificate_chain_file);
  const std::string key = load(key_file, SSL_CTX_use_PrivateKey_file, SSL_FILETYPE_PEM);
  if (SSL_CTX_check_private_key(context) != 1) throw bad_file(key, openssl_failure());
  check_against_authority(context, certificate);
  return credentials;
}

TlsSession::TlsSession(const Credentials& credentials, Side side)
    : ssl_{SSL_new(credentials.get()), SSL_free} {
  if (!ssl_) throw environment_error("cannot start TLS: {}", openssl_failure());
  SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  if (side == Side::acceptor) {
    SSL_set_accept_state(ssl_.get());
  } else {
    // This only writes the first message. `decrypt` does the rest of the handshake.
    SSL_connect(ssl_.get());
  }
}

bool TlsSession::is_established() const { return SSL_is_init_finished(ssl_.get()) == 1; }

void TlsSession::decrypt(std::string_view bytes, std::vector<char>& plain) {
  ERR_clear_error();
  size_t size = 0;
  BIO_write_ex(SSL_get_rbio(ssl_.get()), bytes.data(), bytes.size(), &size);
  std::array<char, SSL3_RT_MAX_PLAIN_LENGTH> record;
  while (SSL_read_ex(ssl_.get(), record.data(), record.size(), &size) == 1)
    plain.insert(plain.end(), record.data(), record.data() + size);
  if (SSL_get_error(ssl_.get(), 0) != SSL_ERROR_WANT_READ) fail();
}

void TlsSession::encrypt(std::string_view plain) {
  size_t size = 0;
  if (!plain.empty() && SSL_write_ex(ssl_.get(), plain.data(), plain.size(), &size) != 1) fail();
}

void TlsSession::take_output(std::vector<char>& bytes) {
  BIO* output = SSL_get_wbio(ssl_.get());
  size_t size = BIO_ctrl_pending(output);
  if (size == 0) return;
  bytes.resize(bytes.size() + size);
  BIO_read_ex(output, bytes.data() + bytes.size() - size, size, &size);
}

void TlsSession::fail() const {
  const long verdict = SSL_get_verify_result(ssl_.get());
  const std::string reason = openssl_failure();
  if (verdict == X509_V_OK) throw input_error("TLS failed: {}", reason);
  throw input_error("its certificate is not trusted: {}", X509_verify_cert_error_string(verdict))
      .hint("give all nodes and clients the files of one `weir certs`");
}

}  // namespace weir::network
