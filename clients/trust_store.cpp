#include "clients/trust_store.hpp"

#include <cstdint>
#include <fstream>
#include <iterator>
#include <string_view>
#include <vector>

#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#include "clients/handle.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

using Certificate = Handle<X509, X509_free>;
using Bio = Handle<BIO, BIO_free>;

constexpr std::string_view jks_magic = "\xFE\xED\xFE\xED";

std::string read_store(const std::string& path) {
  std::ifstream file{path, std::ios::binary};
  if (!file) throw input_error("cannot open the key store `{}`", path);
  return {std::istreambuf_iterator{file}, {}};
}

Bio reading(std::string_view bytes) {
  return Bio{BIO_new_mem_buf(bytes.data(), static_cast<int>(bytes.size()))};
}

/// JKS is a list of named entries, with big-endian lengths. Only private keys are encrypted.
class JksReader {
public:
  explicit JksReader(std::string_view bytes) : rest_{bytes} {}

  std::vector<Certificate> certificates() {
    constexpr size_t private_key_tag = 1;
    take(8);  // the magic number and the version
    std::vector<Certificate> result;
    for (size_t entries = number(4); entries > 0; --entries) {
      const bool has_key = number(4) == private_key_tag;
      take(number(2) + 8);  // the alias and the date
      if (has_key) take(number(4));
      for (size_t chain = has_key ? number(4) : 1; chain > 0; --chain) result.push_back(certificate());
    }
    return result;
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

std::vector<Certificate> pkcs12_certificates(std::string_view bytes, const std::string& password) {
  const Handle<PKCS12, PKCS12_free> store{d2i_PKCS12_bio(reading(bytes).get(), nullptr)};
  if (!store) throw input_error("the file is neither JKS nor PKCS#12");
  STACK_OF(X509)* stack = nullptr;
  if (PKCS12_parse(store.get(), password.c_str(), nullptr, nullptr, &stack) != 1) {
    throw input_error("the password is wrong, or the encryption is obsolete");
  }
  std::vector<Certificate> result;
  while (X509* certificate = sk_X509_shift(stack)) result.emplace_back(certificate);
  sk_X509_free(stack);
  return result;
}

std::string as_pem(const std::vector<Certificate>& certificates) {
  if (certificates.empty()) throw input_error("it holds no certificate");
  const Bio pem{BIO_new(BIO_s_mem())};
  for (const Certificate& certificate : certificates) PEM_write_bio_X509(pem.get(), certificate.get());
  std::string text(BIO_ctrl_pending(pem.get()), '\0');
  BIO_read(pem.get(), text.data(), static_cast<int>(text.size()));
  return text;
}

}  // namespace

std::string trust_store_as_pem(const std::string& path, const std::string& password) {
  const std::string bytes = read_store(path);
  try {
    return as_pem(bytes.starts_with(jks_magic) ? JksReader{bytes}.certificates()
                                               : pkcs12_certificates(bytes, password));
  } catch (Error& error) {
    throw std::move(error).within(fmt::format("trust store `{}`", path));
  }
}

bool is_jks(const std::string& path) { return read_store(path).starts_with(jks_magic); }

}  // namespace weir
