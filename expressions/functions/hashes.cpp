#include <array>
#include <cstdint>
#include <memory>
#include <string>

#include <openssl/evp.h>

#include "core/errors.hpp"
#include "core/hex.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/prepared.hpp"

namespace weir {
namespace {

using Text = std::string_view;

class Digest {
public:
  /// By OpenSSL's name.
  explicit Digest(Text algorithm)
      : algorithm_{EVP_MD_fetch(nullptr, std::string{algorithm}.c_str(), nullptr), EVP_MD_free} {
    if (algorithm_ == nullptr) throw input_error("this machine's OpenSSL does not offer {}", algorithm);
  }

  /// Valid until the next call.
  Text hex_of(Text bytes) {
    std::array<unsigned char, EVP_MAX_MD_SIZE> digest;
    unsigned size = 0;
    if (EVP_DigestInit_ex2(context_.get(), algorithm_.get(), nullptr) != 1 ||
        EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size()) != 1 ||
        EVP_DigestFinal_ex(context_.get(), digest.data(), &size) != 1) {
      throw environment_error("OpenSSL failed to compute a hash");
    }
    for (size_t i = 0; i < size; ++i) hex::lower(static_cast<char>(digest[i])).copy(&hex_[2 * i], 2);
    return {hex_.data(), size_t{2} * size};
  }

private:
  std::unique_ptr<EVP_MD, void (*)(EVP_MD*)> algorithm_;
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  std::array<char, size_t{2} * EVP_MAX_MD_SIZE> hex_{};
};

struct FixedHash {
  Text algorithm;
  Prepared<Digest> digest;

  Text operator()(Text bytes) { return digest.get(algorithm).hex_of(bytes); }
};

Text sha2_algorithm(int64_t bits) {
  switch (bits) {
    case 224: return "SHA224";
    case 256: return "SHA256";
    case 384: return "SHA384";
    case 512: return "SHA512";
    default: throw input_error("SHA-2 has 224, 256, 384 or 512 bits, not {}", bits);
  }
}

struct Sha2 {
  Prepared<Digest> digest;

  Text operator()(Text bytes, int64_t bits) { return digest.get(sha2_algorithm(bits)).hex_of(bytes); }
};

void add_hash(FunctionRegistry& registry, FunctionDoc doc, int digits) {
  const FixedHash hash{.algorithm = doc.name};
  registry.add(std::move(doc))
      .lifted(Type::character(digits), hash)
      .lifted({param::binary}, Type::character(digits), hash);
}

}  // namespace

void add_hash_functions(FunctionRegistry& registry) {
  registry.begin_family("Hashes");
  add_hash(registry, {"MD5", "MD5(s)", "The MD5 hash of text or bytes, in 32 hexadecimal digits."}, 32);
  add_hash(registry, {"SHA1", "SHA1(s)", "The SHA-1 hash, in 40 digits."}, 40);
  add_hash(registry, {"SHA224", "SHA224(s)", "The SHA-224 hash, in 56 digits."}, 56);
  add_hash(registry, {"SHA256", "SHA256(s)", "The SHA-256 hash, in 64 digits."}, 64);
  add_hash(registry, {"SHA384", "SHA384(s)", "The SHA-384 hash, in 96 digits."}, 96);
  add_hash(registry, {"SHA512", "SHA512(s)", "The SHA-512 hash, in 128 digits."}, 128);
  registry.add({"SHA2", "SHA2(s, bits)", "The SHA-2 hash of 224, 256, 384 or 512 bits."})
      .fallible()
      .lifted(Type::varchar(128), Sha2{})
      .lifted({param::binary, param::integer}, Type::varchar(128), Sha2{});
}

}  // namespace weir
