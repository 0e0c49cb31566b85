#include "clients/files/settings.hpp"

#include <cstdlib>

#include "core/secrets.hpp"

namespace weir {

void FileSettings::declare(OptionTable& table) {
  table.add("fs.hdfs.http-address", hdfs_http_address)
      .doc(
          "Where [WebHDFS](files.md#hdfs) answers; several are separated by `,`. Unset: port 9870 of the "
          "path's host.");
  table.add("s3.endpoint", s3_endpoint)
      .alias("fs.s3a.endpoint")
      .doc("The [S3](files.md#s3) server. Unset: `AWS_ENDPOINT_URL_S3`, `AWS_ENDPOINT_URL`, or Amazon's.");
  table.add("s3.endpoint.region", s3_region)
      .alias("fs.s3a.endpoint.region")
      .doc("Unset: `AWS_REGION`, `AWS_DEFAULT_REGION`, or `us-east-1`.");
  table.add("s3.access-key", s3_access_key)
      .alias("s3.access.key")
      .alias("fs.s3a.access.key")
      .doc("Unset: `AWS_ACCESS_KEY_ID`, or else requests are anonymous.");
  table.add("s3.secret-key", s3_secret_key)
      .alias("s3.secret.key")
      .alias("fs.s3a.secret.key")
      .doc("Unset: `AWS_SECRET_ACCESS_KEY`.");
  table.add("s3.session.token", s3_session_token)
      .alias("fs.s3a.session.token")
      .doc("Goes with `s3.access-key`, as `AWS_SESSION_TOKEN` does with the variables.");
  table.add("s3.path.style.access", s3_path_style)
      .alias("s3.path-style-access")
      .alias("fs.s3a.path.style.access")
      .doc(
          "Whether the bucket goes in the path, not the host. Unset: if an endpoint is set or the name has a "
          "dot.");
  table.add("weir.s3.commit-by-copy", s3_commits_by_copy)
      .doc(
          "Whether a sink's files are [copied into place](files.md#s3). Unset: unless the server is "
          "Amazon's.");
  table.add("weir.files.timeout", timeout).at_least(1000).doc("How long HDFS or S3 may be silent.");
  table.add("weir.files.lease", lease)
      .at_least(100)
      .doc("How long a run that has gone silent keeps a checkpoint folder on HDFS or S3.");
}

FileSettings FileSettings::from(const Options& settings) {
  FileSettings files;
  OptionTable table;
  files.declare(table);
  Options own;
  for (const Option& option : settings) {
    if (table.declares(option.key)) own.set({option.key, expand_environment(option.value), option.span});
  }
  table.read(own);
  return files;
}

std::optional<std::string> environment_variable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (const char* value = std::getenv(name); value != nullptr && *value != '\0') return value;
  }
  return std::nullopt;
}

}  // namespace weir
