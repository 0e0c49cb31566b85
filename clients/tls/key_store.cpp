#include "clients/tls/key_store.hpp"

#include <array>
#include <cstdint>
#include <fstream>
#include <iterator>
#include <string_view>
#include <utility>

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/sha.h>

#include "core/errors.hpp"

namespace weir::tls {
namespace {

using Bio = Handle<BIO, BIO_free>;

/// A key store gives one key with its chain, and a trust store every certificate.
enum class Use : uint8_t { trust, identity };

constexpr std::string_view jks_magic = "\xFE\xED\xFE\xED";

Bio reading(std::string_view bytes) {
  return Bio{BIO_new_mem_buf(bytes.data(), static_cast<int>(bytes.size()))};
}

std::string written_by(const auto& write) {
  const Bio out{BIO_new(BIO_s_mem())};
  write(out.get());
  std::string text(BIO_ctrl_pending(out.get()), '\0');
  BIO_read(out.get(), text.data(), static_cast<int>(text.size()));
  return text;
}

std::string sha1(const std::string& bytes) {
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha1(), nullptr);
  return {digest.begin(), digest.end()};
}

std::string as_utf16(const std::string& text) {
  constexpr auto release = [](unsigned char* bytes) { OPENSSL_free(bytes); };
  int size = 0;
  const std::unique_ptr<unsigned char, decltype(release)> units{
      OPENSSL_utf82uni(text.data(), static_cast<int>(text.size()), nullptr, &size)};
  if (!units) throw input_error("the password is not UTF-8");
  return {units.get(), units.get() + size - 2};  // without the zero at its end
}

/// JKS keeps a salt, the key XORed with a chain of digests that starts from that salt, and a check.
PrivateKey unlock_jks_key(std::string_view entry, const std::string& password) {
  constexpr size_t digest_size = SHA_DIGEST_LENGTH;
  const Handle<X509_SIG, X509_SIG_free> envelope{d2i_PKCS8_bio(reading(entry).get(), nullptr)};
  const ASN1_OCTET_STRING* octets = nullptr;
  if (envelope) X509_SIG_get0(envelope.get(), nullptr, &octets);
  if (octets == nullptr || std::cmp_less(octets->length, 2 * digest_size))
    throw input_error("its key is damaged");
  const std::string locked{octets->data, octets->data + octets->length};
  const std::string secret = as_utf16(password);
  std::string digest = locked.substr(0, digest_size);
  std::string key = locked.substr(digest_size, locked.size() - (2 * digest_size));
  for (size_t i = 0; i < key.size(); ++i) {
    if (i % digest_size == 0) digest = sha1(digest.insert(0, secret));
    key[i] = static_cast<char>(key[i] ^ digest[i % digest_size]);
  }
  if (!locked.ends_with(sha1(secret + key))) throw input_error("the password of its key is wrong");
  return PrivateKey{d2i_PrivateKey_bio(reading(key).get(), nullptr)};
}

/// JKS is a list of named entries, with big-endian lengths. Only private keys are encrypted.
class JksReader {
public:
  explicit JksReader(std::string_view bytes) : rest_{bytes} {}

  Identity read(Use use, const std::string& key_password) {
    constexpr size_t private_key_tag = 1;
    take(8);  // the magic number and the version
    Identity found;
    for (size_t entries = number(4); entries > 0; --entries) {
      const bool has_key = number(4) == private_key_tag;
      take(number(2) + 8);  // the alias and the date
      const std::string_view key = has_key ? take(number(4)) : "";
      if (use == Use::identity) found.chain.clear();
      for (size_t left = has_key ? number(4) : 1; left > 0; --left) found.chain.push_back(certificate());
      if (use == Use::identity && has_key) return {unlock_jks_key(key, key_password), std::move(found.chain)};
    }
    return found;
  }

private:
  Certificate certificate() {
    take(number(2));  // the type's name
    Certificate result{d2i_X509_bio(reading(take(number(4))).get(), nullptr)};
    if (!result) throw input_error("a certificate is damaged");
    return result;
  }

  std::string_view take(size_t size) {
    if (size > rest_.size()) throw input_error("the file is cut short");
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  size_t number(size_t size) {
    size_t value = 0;
    for (const char byte : take(size)) value = value << 8 | static_cast<uint8_t>(byte);
    return value;
  }

  std::string_view rest_;
};

Identity read_pkcs12(std::string_view bytes, const std::string& password) {
  const Handle<PKCS12, PKCS12_free> store{d2i_PKCS12_bio(reading(bytes).get(), nullptr)};
  if (!store) throw input_error("the file is not JKS, PKCS#12 or PEM");
  EVP_PKEY* key = nullptr;
  X509* own = nullptr;
  STACK_OF(X509)* others = nullptr;
  if (PKCS12_parse(store.get(), password.c_str(), &key, &own, &others) != 1) {
    throw input_error("the password is wrong, or the encryption is obsolete");
  }
  Identity found{PrivateKey{key}};
  if (own != nullptr) found.chain.emplace_back(own);
  while (X509* certificate = sk_X509_shift(others)) found.chain.emplace_back(certificate);
  sk_X509_free(others);
  return found;
}

// Given a password, be it empty, OpenSSL does not ask for one on the terminal.
Identity read_pem(std::string_view text, std::string password) {
  Identity found{PrivateKey{PEM_read_bio_PrivateKey(reading(text).get(), nullptr, nullptr, password.data())}};
  const Bio in = reading(text);
  while (X509* certificate = PEM_read_bio_X509(in.get(), nullptr, nullptr, password.data()))
    found.chain.emplace_back(certificate);
  ERR_clear_error();  // The end of the text counts as one.
  return found;
}

Identity read_contents(const StoreFile& file, Use use) {
  std::ifstream in{file.path, std::ios::binary};
  if (!in) throw input_error("cannot open it");
  const std::string bytes{std::istreambuf_iterator{in}, {}};
  const std::string& key_password = file.key_password.empty() ? file.password : file.key_password;
  if (bytes.starts_with(jks_magic)) return JksReader{bytes}.read(use, key_password);
  if (bytes.find("-----BEGIN ") != std::string::npos) return read_pem(bytes, key_password);
  return read_pkcs12(bytes, file.password);
}

Identity read_store(const StoreFile& file, Use use) {
  try {
    Identity found = read_contents(file, use);
    if (found.chain.empty()) throw input_error("it holds no certificate");
    if (use == Use::identity && !found.key) throw input_error("it holds no key that the password opens");
    return found;
  } catch (Error& error) {
    throw std::move(error).within(
        fmt::format("{} store `{}`", use == Use::trust ? "trust" : "key", file.path));
  }
}

}  // namespace

std::vector<Certificate> read_trust_store(const StoreFile& file) {
  return read_store(file, Use::trust).chain;
}

Identity read_key_store(const StoreFile& file) { return read_store(file, Use::identity); }

std::string as_pem(const std::vector<Certificate>& certificates) {
  return written_by([&](BIO* out) {
    for (const Certificate& certificate : certificates) PEM_write_bio_X509(out, certificate.get());
  });
}

std::string as_pem(const PrivateKey& key) {
  return written_by(
      [&](BIO* out) { PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr); });
}

}  // namespace weir::tls
