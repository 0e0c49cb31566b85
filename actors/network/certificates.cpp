#include <array>
#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>
#include <unistd.h>

#include "actors/network/tls.hpp"
#include "clients/files/file_system.hpp"
#include "clients/handle.hpp"
#include "core/errors.hpp"
#include "core/random_tag.hpp"
#include "weir/cluster.hpp"

namespace weir {
namespace {

constexpr std::string_view authority_key_file = "ca.key";
constexpr int days_of_life = 3650;

void require(bool succeeded) {
  if (!succeeded) throw environment_error("cannot make a certificate: {}", network::openssl_failure());
}

/// A new key, and a certificate for it.
class KeyHolder {
public:
  using Extension = std::pair<int, const char*>;

  /// Without an `issuer`, it signs its own certificate.
  KeyHolder(const std::string& name, const KeyHolder* issuer, std::initializer_list<Extension> extensions) {
    X509* made = certificate_.get();
    require(key_ && made != nullptr);
    if (issuer == nullptr) issuer = this;
    X509_set_version(made, X509_VERSION_3);
    ASN1_INTEGER_set(X509_get_serialNumber(made), issuer == this ? 1 : 2);
    // From yesterday, for the machines whose clocks are behind.
    X509_time_adj_ex(X509_getm_notBefore(made), -1, 0, nullptr);
    X509_time_adj_ex(X509_getm_notAfter(made), days_of_life, 0, nullptr);
    X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_ASC,
                               reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0);
    X509_set_issuer_name(made, X509_get_subject_name(issuer->certificate_.get()));
    X509_set_pubkey(made, key_.get());
    for (const auto& [id, value] : extensions) {
      const Handle<X509_EXTENSION, X509_EXTENSION_free> extension{
          X509V3_EXT_conf_nid(nullptr, nullptr, id, value)};
      require(extension && X509_add_ext(made, extension.get(), -1) == 1);
    }
    require(X509_sign(made, issuer->key_.get(), EVP_sha256()) > 0);
  }

  void save(const std::string& certificate_path, const std::string& key_path) const {
    require(PEM_write_bio_X509(create(certificate_path, 0644).get(), certificate_.get()) == 1);
    require(PEM_write_bio_PrivateKey(create(key_path, 0600).get(), key_.get(), nullptr, nullptr, 0, nullptr,
                                     nullptr) == 1);
  }

private:
  static Handle<BIO, BIO_free> create(const std::string& path, mode_t mode) {
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0)
      throw environment_error("cannot make `{}`: {}", path, std::generic_category().message(errno));
    return Handle<BIO, BIO_free>{BIO_new_fd(file, BIO_CLOSE)};
  }

  Handle<EVP_PKEY, EVP_PKEY_free> key_{EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")};
  Handle<X509, X509_free> certificate_{X509_new()};
};

}  // namespace

void make_certificates(const std::string& folder) {
  const Location location = locate(folder);
  const auto path_of = [&](std::string_view name) { return fmt::format("{}/{}", location.path, name); };
  for (const auto name :
       {network::authority_file, authority_key_file, network::certificate_file, network::key_file}) {
    if (location.files->status(path_of(name)))
      throw input_error("`{}` exists already", path_of(name)).hint("name a new folder");
  }
  location.files->make_folder(location.path);

  const KeyHolder authority{
      "weir authority " + random_tag(),
      nullptr,
      {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"}, {NID_key_usage, "critical,keyCertSign"}}};
  const KeyHolder member{"weir node",
                         &authority,
                         {{NID_basic_constraints, "critical,CA:FALSE"},
                          {NID_key_usage, "critical,digitalSignature"},
                          {NID_ext_key_usage, "serverAuth,clientAuth"}}};
  authority.save(path_of(network::authority_file), path_of(authority_key_file));
  member.save(path_of(network::certificate_file), path_of(network::key_file));
}

}  // namespace weir
