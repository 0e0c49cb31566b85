#pragma once

#include <string>
#include <vector>

#include <openssl/x509.h>

#include "clients/handle.hpp"

namespace weir::tls {

using Certificate = Handle<X509, X509_free>;
using PrivateKey = Handle<EVP_PKEY, EVP_PKEY_free>;

/// Where a file of certificates or keys is, and what opens it. It may be JKS, PKCS#12 or PEM.
struct StoreFile {
  std::string path;
  std::string password;
  /// If the key has one of its own.
  std::string key_password;
};

/// What a client proves itself with.
struct Identity {
  PrivateKey key;
  /// Not empty. The key's own certificate comes first.
  std::vector<Certificate> chain;
};

/// These throw an error that names the file, also if it holds nothing of the kind.
std::vector<Certificate> read_trust_store(const StoreFile& file);
Identity read_key_store(const StoreFile& file);

std::string as_pem(const std::vector<Certificate>& certificates);
std::string as_pem(const PrivateKey& key);

}  // namespace weir::tls
