#include "sinks/iceberg/summary.hpp"

#include "core/calendar.hpp"
#include "core/number_text.hpp"
#include "weir/version.hpp"

namespace weir::iceberg {

Properties summary_of(const ContentTotals& added, const Snapshot* parent) {
  const auto& [data, positions, keys] = added;
  const int64_t delete_files = positions.files + keys.files;
  Properties summary{{"operation", delete_files == 0 ? "append"
                                   : data.files == 0 ? "delete"
                                                     : "overwrite"},
                     {"engine-name", "weir"},
                     {"engine-version", std::string{version}}};
  const auto count = [&](const std::string& what, int64_t amount) {
    if (amount > 0) summary["added-" + what] = std::to_string(amount);
  };
  // A total that the parent lacks is not known.
  const auto count_with_total = [&](const std::string& what, int64_t amount) {
    count(what, amount);
    const std::string key = "total-" + what;
    std::optional<int64_t> before = 0;
    if (parent != nullptr)
      before = parent->summary.contains(key) ? parse_integer(parent->summary.at(key)) : std::nullopt;
    if (before) summary[key] = std::to_string(saturating_add(*before, amount));
  };
  count_with_total("data-files", data.files);
  count_with_total("records", data.rows);
  count_with_total("delete-files", delete_files);
  count_with_total("position-deletes", positions.rows);
  count_with_total("equality-deletes", keys.rows);
  count_with_total("files-size", data.bytes + positions.bytes + keys.bytes);
  count("position-delete-files", positions.files);
  count("equality-delete-files", keys.files);
  return summary;
}

}  // namespace weir::iceberg
