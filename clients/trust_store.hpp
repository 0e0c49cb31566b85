#pragma once

#include <string>

namespace weir {

/// The certificates of a Java trust store, JKS or PKCS#12, in the form that OpenSSL reads.
std::string trust_store_as_pem(const std::string& path, const std::string& password);

/// Whether a key store is in Java's own format.
bool is_jks(const std::string& path);

}  // namespace weir
