#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "clients/files/file_system.hpp"
#include "tests/support/files.hpp"

namespace weir::test {

/// A fresh folder: on the HDFS or else the S3 server that tests/servers/run has started, or else a local one.
/// Its name has characters that URLs treat specially.
class AnyFolder {
public:
  AnyFolder();

  const FileSystem& files() const { return *location_.files; }
  const std::string& path() const { return location_.path; }
  std::string operator/(std::string_view name) const { return path() + '/' + std::string{name}; }
  std::string address_of(std::string_view name) const { return files().address_of(*this / name); }

  /// What it takes to reach the folder.
  const Options& settings() const { return settings_; }
  /// `weir run -`, with those settings and then `more`.
  std::vector<std::string> run_arguments(const std::vector<std::string>& more = {}) const;

  /// The file appears at once, with the folders that lead to it.
  void put(std::string_view name, std::string_view content) const;
  std::string content_of(const std::string& path) const { return read_whole(*files().open(path)); }
  /// The contents of the visible files below a subfolder, one after another. It need not exist.
  std::string text_in(std::string_view name) const;

private:
  TemporaryFolder local_;
  Options settings_;
  Location location_;
};

}  // namespace weir::test
