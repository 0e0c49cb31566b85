#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "clients/files/file_system.hpp"
#include "sql/catalog/stored_form.hpp"

namespace weir::catalog {

/// Keeps the permanent objects of a catalog in a local folder, which people and other sessions may change
/// too.
class CatalogFolder {
public:
  /// The folder is made when there is first something to keep.
  explicit CatalogFolder(std::string_view path);

  /// If the files have changed, makes `catalog` hold what they define, and returns true. A file that cannot
  /// be used is left out, with a notice.
  bool refresh(Catalog& catalog);

  /// Runs `statement` on a refreshed `catalog`, and stores what it changes; if that fails, `catalog` is as it
  /// was. The statement is run again if another session got in between, so it must change nothing else.
  void keep(Catalog& catalog, const std::function<void()>& statement);

  std::vector<std::string> take_notices() { return std::exchange(notices_, {}); }

private:
  struct File {
    /// Unset while a further edit might leave it the same.
    std::optional<FileStatus> status;
    std::string text;
    std::optional<Error> read_failure;
    /// Why it was left out. Such a file is never overwritten.
    std::optional<Error> problem;
  };
  /// By file. An empty value removes the file.
  using Changes = std::map<std::string, std::optional<Definition>>;

  static Changes changes_between(const Catalog& before, const Catalog& after);

  /// Whether any file differs from what was known.
  bool scan();
  bool read(const FileStatus& status, File& file) const;
  Catalog assemble();
  std::unique_ptr<FileLock> lock() const;
  void store(const Changes& changes, const Catalog& catalog);
  void write(const std::string& path, std::string_view text) const;
  std::string path_of(const std::string& name) const { return folder_.path + "/" + name; }

  Location folder_;
  /// By their paths within the folder.
  std::map<std::string, File> files_;
  std::vector<std::string> notices_;
};

}  // namespace weir::catalog
