#include <cstring>
#include <filesystem>

#include "clients/files/file_system.hpp"
#include "clients/files/local_files.hpp"
#include "clients/files/remote/hdfs_files.hpp"
#include "clients/files/remote/s3_files.hpp"
#include "core/ascii.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

/// Without `.`, `..`, doubled slashes or a slash at its end. As in Flink, `%` stands for itself.
std::string normal_path(std::string_view path) {
  std::string normal =
      (std::filesystem::path{"/"} / std::filesystem::path{path}.relative_path()).lexically_normal();
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  return normal;
}

std::shared_ptr<const FileSystem> remote_files(const std::string& scheme, const std::string& authority,
                                               const Options& settings) {
  if (scheme == "hdfs") return hdfs_files(authority, FileSettings::from(settings));
  if (scheme == "s3" || scheme == "s3a" || scheme == "s3p")
    return s3_files(scheme, authority, FileSettings::from(settings));
  throw input_error("cannot reach files over {}", quoted_excerpt(scheme))
      .hint("write a local path, or an address with `file:`, `hdfs:` or `s3:`");
}

}  // namespace

Location locate(std::string_view address, const Options& settings) {
  if (address.starts_with("file:"))
    address.remove_prefix(std::strlen(address.starts_with("file://") ? "file://" : "file:"));
  if (address.empty()) throw input_error("the path is empty");
  const size_t colon = address.find("://");
  if (colon >= address.find('/'))
    return {local_files(), normal_path(std::filesystem::absolute(address).native())};

  const std::string_view rest = address.substr(colon + std::strlen("://"));
  const std::string authority{rest.substr(0, rest.find('/'))};
  const std::string scheme = ascii::lower(address.substr(0, colon));
  // A secret key may hold a slash, and so end the authority before its `@`.
  if (authority.find_first_of(scheme.starts_with("s3") ? "@:" : "@") != std::string::npos) {
    throw input_error("the address of a file cannot hold a user, a key or the port of an S3 server")
        .hint("use the settings 's3.access-key', 's3.secret-key' and 's3.endpoint', or HADOOP_USER_NAME");
  }
  return {remote_files(scheme, authority, settings), normal_path(rest.substr(authority.size()))};
}

}  // namespace weir
