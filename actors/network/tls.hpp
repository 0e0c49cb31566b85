#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct ssl_ctx_st;
struct ssl_st;

/// Mutual TLS 1.3. Any certificate of the cluster's authority is trusted, whatever host it names.
namespace weir::network {

/// The files of a folder of certificates, named as in a Kubernetes secret.
inline constexpr std::string_view authority_file = "ca.crt";
inline constexpr std::string_view certificate_file = "tls.crt";
inline constexpr std::string_view key_file = "tls.key";

/// Why OpenSSL's last call on this thread failed.
std::string openssl_failure();

/// Null stands for no TLS.
using Credentials = std::shared_ptr<ssl_ctx_st>;

/// Null for an empty name. Throws unless the files would make a connection with a holder of the same.
Credentials load_credentials(const std::string& folder);

enum class Side : uint8_t { dialer, acceptor };

/// One end of a connection. It touches no socket, and throws once the peer has broken the rules.
class TlsSession {
public:
  TlsSession(const Credentials& credentials, Side side);

  bool is_established() const;
  /// Takes bytes from the peer, and appends what they have completed to `plain`.
  void decrypt(std::string_view bytes, std::vector<char>& plain);
  /// Only once it is established.
  void encrypt(std::string_view plain);
  /// Appends what is to be sent to the peer.
  void take_output(std::vector<char>& bytes);

private:
  [[noreturn]] void fail() const;

  std::unique_ptr<ssl_st, void (*)(ssl_st*)> ssl_;
};

}  // namespace weir::network
