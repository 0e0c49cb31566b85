#include "clients/iceberg/table_files.hpp"

#include "core/errors.hpp"

namespace weir::iceberg {

Location TableFiles::locate(const std::string& address) {
  if (!address.starts_with('/') && !address.starts_with("file:/") && address.find("://") == std::string::npos)
    throw input_error("{} is not the full address of a file", quoted_excerpt(address));
  Location location = weir::locate(address, settings_);
  const std::scoped_lock lock{mutex_};
  location.files = by_root_.try_emplace(location.files->address_of("/"), location.files).first->second;
  return location;
}

std::string TableFiles::read(const std::string& address) {
  const auto [files, path] = locate(address);
  return read_whole(*files->open(path));
}

void TableFiles::write(const std::string& address, std::string_view bytes) {
  const auto [files, path] = locate(address);
  files->write(path, bytes);
  files->sync_folder(folder_of(path));
}

void TableFiles::remove(const std::string& address) {
  const auto [files, path] = locate(address);
  files->remove(path);
}

}  // namespace weir::iceberg
