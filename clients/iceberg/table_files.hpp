#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "clients/files/file_system.hpp"

namespace weir::iceberg {

/// Reaches files by the full addresses that metadata holds, with one client for each server. Thread-safe.
class TableFiles {
public:
  /// `settings` say how to reach remote files.
  explicit TableFiles(Options settings) : settings_{std::move(settings)} {}

  Location locate(const std::string& address);
  std::string read(const std::string& address);
  /// Into a folder that exists. The file's name is durable too.
  void write(const std::string& address, std::string_view bytes);
  void remove(const std::string& address);

private:
  Options settings_;
  std::mutex mutex_;
  std::map<std::string, std::shared_ptr<const FileSystem>> by_root_;
};

}  // namespace weir::iceberg
