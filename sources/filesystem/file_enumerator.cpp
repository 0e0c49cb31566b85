#include "sources/filesystem/file_enumerator.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_set>
#include <utility>

#include "core/errors.hpp"
#include "core/regex.hpp"

namespace weir {
namespace {

Error missing_path(const Location& location) {
  Error error = input_error("there is no file or folder `{}`", location.address());
  if (location.path.find('*') == std::string::npos) return error;
  return std::move(error).hint(
      "a path has no wildcards: name the folder, and set 'source.path.regex-pattern'");
}

class FileEnumerator final : public SplitEnumerator {
public:
  FileEnumerator(const FileTableOptions& options, PartitionPaths partitions, PartitionTest may_hold_rows)
      : location_{options.location},
        partitions_{std::move(partitions)},
        may_hold_rows_{std::move(may_hold_rows)} {
    if (options.path_pattern) pattern_.emplace(*options.path_pattern).require_valid();
  }

  std::vector<Split> discover(Round /*round*/) override {
    const std::optional<FileStatus> root = files().status(location_.path);
    if (!root) throw missing_path(location_);
    if (root->is_folder) {
      look_in(root->path, {});
    } else {
      note(root->path);
    }
    std::ranges::sort(found_, [](const Split& left, const Split& right) {
      return strverscmp(left.name.c_str(), right.name.c_str()) < 0;
    });
    return std::exchange(found_, {});
  }

private:
  const FileSystem& files() const { return *location_.files; }

  /// `values` are those of the first partition columns, which the folder and those above it name.
  void look_in(const std::string& folder, const std::vector<Column>& values) {
    const bool can_prune = may_hold_rows_ && values.size() < partitions_.columns().size();
    for (const FileStatus& entry :
         can_prune ? files().list_unless_gone(folder) : files().files_below(folder)) {
      if (is_hidden_name(entry.name())) continue;
      if (entry.is_folder) {
        look_in_partition(entry, values);
      } else if (entry.size > 0) {
        // An empty file may have only just been made, and is found again once it is filled.
        note(entry.path);
      }
    }
  }

  void look_in_partition(const FileStatus& folder, std::vector<Column> values) {
    if (const std::optional<Column> value = partitions_.value_in(folder.name(), values.size())) {
      values.push_back(*value);
      if (!may_hold_rows_(values)) return;
    }
    look_in(folder.path, values);
  }

  void note(const std::string& path) {
    if (seen_.insert(path).second && (!pattern_ || pattern_->matches(path))) found_.push_back({.name = path});
  }

  Location location_;
  PartitionPaths partitions_;
  PartitionTest may_hold_rows_;
  std::optional<Regex> pattern_;
  /// Spares later rounds the matching and the sorting of old files.
  std::unordered_set<std::string> seen_;
  std::vector<Split> found_;
};

}  // namespace

std::unique_ptr<SplitEnumerator> make_file_enumerator(const FileTableOptions& options,
                                                      PartitionPaths partitions,
                                                      PartitionTest may_hold_rows) {
  return std::make_unique<FileEnumerator>(options, std::move(partitions), std::move(may_hold_rows));
}

}  // namespace weir
