#include "clients/iceberg/metadata.hpp"

#include <algorithm>

#include "core/errors.hpp"

namespace weir::iceberg {

const PartitionSpec& TableMetadata::spec(int id) const {
  const auto found = std::ranges::find(specs, id, &PartitionSpec::id);
  if (found == specs.end()) throw input_error("it has no partition spec {}", id);
  return *found;
}

const PartitionSpec* TableMetadata::unpartitioned_spec() const {
  const auto found =
      std::ranges::find_if(specs, [](const PartitionSpec& each) { return each.fields.empty(); });
  return found == specs.end() ? nullptr : &*found;
}

const Snapshot* TableMetadata::snapshot(int64_t id) const {
  const auto found = std::ranges::find(snapshots, id, &Snapshot::id);
  return found == snapshots.end() ? nullptr : &*found;
}

const Snapshot* TableMetadata::head_of(const std::string& branch) const {
  const auto head = heads.find(branch);
  if (head == heads.end()) return nullptr;
  const Snapshot* found = snapshot(head->second);
  if (found == nullptr) throw input_error("it lacks the latest snapshot of the branch `{}`", branch);
  return found;
}

std::string TableMetadata::folder(std::string_view kind) const {
  const auto trimmed = [](const std::string& address) {
    return address.substr(0, address.find_last_not_of('/') + 1);
  };
  const auto chosen = properties.find(fmt::format("write.{}.path", kind));
  return chosen != properties.end() ? trimmed(chosen->second) : fmt::format("{}/{}", trimmed(location), kind);
}

}  // namespace weir::iceberg
