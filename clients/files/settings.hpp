#pragma once

#include <optional>
#include <string>

#include "weir/options.hpp"

namespace weir {

/// The settings that say how to reach remote files.
struct FileSettings {
  std::optional<std::string> hdfs_http_address;

  std::optional<std::string> s3_endpoint;
  std::optional<std::string> s3_region;
  std::optional<std::string> s3_access_key;
  std::optional<std::string> s3_secret_key;
  std::optional<std::string> s3_session_token;
  std::optional<bool> s3_path_style;
  std::optional<bool> s3_commits_by_copy;

  Duration timeout{30'000};
  Duration lease{20'000};

  void declare(OptionTable& table);
  /// Picks them out of all of a session's, and fills in `${env:NAME}`.
  static FileSettings from(const Options& settings);
};

/// The first of these variables that is set and not empty.
std::optional<std::string> environment_variable(std::initializer_list<const char*> names);

}  // namespace weir
