#include "sinks/iceberg/snapshot_commit.hpp"

#include <algorithm>
#include <map>

#include "clients/files/overlapped.hpp"
#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/located.hpp"
#include "core/random_tag.hpp"
#include "core/reconnecting.hpp"
#include "sinks/iceberg/prepared.hpp"
#include "sinks/iceberg/summary.hpp"
#include "weir/clock.hpp"

namespace weir::iceberg {
namespace {

/// Of the manifests that weir writes. Others may have fields that a merge would lose.
constexpr std::string_view own_suffix = "-weir.avro";

/// The same in any order, and whoever repeats the commit. No other has it, since the parts name new files.
int64_t snapshot_id_of(std::span<const std::string> prepared) {
  Hash sum = 0;
  for (const std::string& part : prepared) sum += hash_bytes(part);
  return std::max<int64_t>(static_cast<int64_t>(sum >> 1U), 1);
}

/// What `parse` gives. Its errors name the file.
auto parsing(const std::string& address, auto parse) { return located(fmt::format("`{}`", address), parse); }

/// Every attempt builds on the branch's head, and the catalog takes it only if that is still the head. So of
/// all attempts, here or in a process that was given up for lost, at most one succeeds; and each later one
/// first finds the snapshot's id in the table.
class SnapshotCommit {
public:
  SnapshotCommit(Table& table, std::span<const std::string> prepared, const CommitRules& rules)
      : table_{&table}, rules_{&rules}, id_{snapshot_id_of(prepared)} {
    for (const std::string& part : prepared) parts_.push_back(Prepared::parse(part));
  }

  void run() {
    if (std::ranges::all_of(parts_, [](const Prepared& part) { return part.entries.empty(); })) return;
    const RetryPolicy policy{RetryPolicy::outlasting_a_restart, rules_->notify};
    for (int retries = 0;; ++retries) {
      try {
        table_->contend([this] { return is_committed() || attempt(); });
        break;
      } catch (const Error& error) {
        if (!policy.await_retry(error, retries)) throw;
        rules_->await_lease();
      }
    }
    // If the job failed now, its rows might be written a second time.
    try {
      for (const std::string& address : unused_files()) table_->files().remove(address);
    } catch (const Error& error) {
      rules_->notify(error.what());
    }
  }

private:
  const TableMetadata& metadata() const { return table_->metadata(); }

  bool is_committed() {
    if (const Snapshot* found = metadata().snapshot(id_)) committed_list_ = found->manifest_list;
    if (committed_list_ || !rules_->receipt_key) return committed_list_.has_value();
    const auto receipt = metadata().properties.find(*rules_->receipt_key);
    return receipt != metadata().properties.end() && receipt->second == std::to_string(id_);
  }

  bool attempt() {
    if (!added_) stage();
    const Snapshot* parent = metadata().head_of(rules_->branch);
    if (parent == nullptr) parent = metadata().head_of(main_branch);
    const Snapshot snapshot{
        .id = id_,
        .parent_id = parent != nullptr ? std::optional{parent->id} : std::nullopt,
        .sequence_number = metadata().last_sequence_number + 1,
        .time = std::max(system_clock()->now(), metadata().last_updated),
        .manifest_list = fmt::format("{}/snap-{}-{}.avro", metadata().metadata_folder(), id_, random_tag()),
        .summary = summary_of(totals_, parent)};
    const std::vector<ManifestFile> manifests = manifests_of(snapshot, parent);
    table_->files().write(snapshot.manifest_list, write_manifest_list(snapshot, manifests));
    attempts_[snapshot.manifest_list].push_back(snapshot.manifest_list);

    TableChange change{snapshot, rules_->branch};
    if (rules_->receipt_key) change.properties[*rules_->receipt_key] = std::to_string(id_);
    rules_->await_lease();
    if (table_->commit(change)) committed_list_ = snapshot.manifest_list;
    return committed_list_.has_value();
  }

  /// Puts the files in their places and writes their manifests, which all attempts share.
  void stage() {
    std::map<std::pair<ManifestKind, int>, Manifest> manifests;
    for (const Prepared& part : parts_) {
      publish(part);
      for (const auto& [kind, spec_id, encoded] : part.entries)
        manifests.try_emplace({kind, spec_id}, blank_manifest(kind, spec_id))
            .first->second.add_encoded(encoded);
    }
    const auto [files, folder] = table_->files().locate(metadata().metadata_folder());
    files->make_folder(folder);
    std::vector<ManifestFile> added;
    totals_ = {};
    for (const auto& [key, manifest] : manifests) {
      manifest.count_into(totals_);
      added.push_back(write(manifest));
    }
    added_ = std::move(added);
  }

  void publish(const Prepared& part) const {
    if (part.table_uuid != metadata().uuid) {
      throw input_error("it is not the table that the last checkpoint was written to")
          .hint("to write it all anew, run the script with --fresh");
    }
    const std::vector<std::string> missing = part.drafts.apply(table_->files().locate(part.folder));
    if (!missing.empty())
      throw input_error("`{}/{}` was removed before it could be committed", part.folder, missing.front());
  }

  Manifest blank_manifest(ManifestKind kind, int spec_id) const {
    return {kind, spec_id, partition_struct(metadata().schema, metadata().spec(spec_id))};
  }

  ManifestFile write(const Manifest& manifest) const {
    const std::string bytes = manifest.write(metadata(), id_);
    ManifestFile file = manifest.describe();
    file.address = fmt::format("{}/{}-{}{}", metadata().metadata_folder(), id_, random_tag(), own_suffix);
    file.bytes = std::ssize(bytes);
    table_->files().write(file.address, bytes);
    return file;
  }

  std::vector<ManifestFile> listed_by(const Snapshot& snapshot) const {
    const std::string list = table_->files().read(snapshot.manifest_list);
    return parsing(snapshot.manifest_list, [&] {
      std::vector<ManifestFile> manifests = read_manifest_list(list);
      // A list that is cut after its header looks whole, and a snapshot on top of it would lack all rows.
      const auto total = snapshot.summary.find("total-data-files");
      if (manifests.empty() && total != snapshot.summary.end() && total->second != "0")
        throw input_error("it lists no manifests, though its snapshot has data files");
      return manifests;
    });
  }

  /// The newest come first.
  std::vector<ManifestFile> manifests_of(const Snapshot& snapshot, const Snapshot* parent) {
    std::vector<ManifestFile> earlier = parent != nullptr ? listed_by(*parent) : std::vector<ManifestFile>{};
    std::vector<ManifestFile> manifests = *added_;
    for (const ManifestFile& added : *added_) {
      const std::vector<ManifestFile> small = take_small_manifests(earlier, added);
      if (small.empty()) continue;
      manifests.push_back(write(merged(small)));
      attempts_[snapshot.manifest_list].push_back(manifests.back().address);
    }
    for (ManifestFile& manifest : manifests) {
      manifest.snapshot_id = id_;
      manifest.sequence_number = snapshot.sequence_number;
      manifest.least_sequence_number = std::min(manifest.least_sequence_number, snapshot.sequence_number);
    }
    manifests.insert(manifests.end(), earlier.begin(), earlier.end());
    return manifests;
  }

  /// Those of the kind and the spec of `like`, if it is time to merge them. One of half the target size is
  /// left alone, so that an entry is not copied again and again.
  std::vector<ManifestFile> take_small_manifests(std::vector<ManifestFile>& manifests,
                                                 const ManifestFile& like) const {
    const WriteProperties& properties = rules_->properties;
    const auto is_small = [&](const ManifestFile& manifest) {
      return manifest.kind == like.kind && manifest.spec_id == like.spec_id &&
             manifest.address.ends_with(own_suffix) && manifest.bytes < properties.manifest_bytes / 2;
    };
    std::vector<ManifestFile> small;
    int64_t bytes = 0;
    for (const ManifestFile& manifest : manifests) {
      if (!is_small(manifest)) continue;
      small.push_back(manifest);
      bytes += manifest.bytes;
    }
    const bool is_due =
        std::ssize(small) >= properties.manifests_to_merge || bytes >= properties.manifest_bytes;
    if (!properties.merges_manifests || !is_due || small.size() < 2) return {};
    std::erase_if(manifests, is_small);
    return small;
  }

  Manifest merged(std::span<const ManifestFile> manifests) const {
    std::vector<std::string> files(manifests.size());
    run_overlapped(files.size(), [&](size_t i) { files[i] = table_->files().read(manifests[i].address); });
    Manifest all = blank_manifest(manifests.front().kind, manifests.front().spec_id);
    for (size_t i = 0; i < files.size(); ++i)
      parsing(manifests[i].address, [&] { all.carry_over(manifests[i], files[i]); });
    return all;
  }

  /// What the attempts that failed have written. Nothing if it is not known which one succeeded.
  std::vector<std::string> unused_files() const {
    std::vector<std::string> unused;
    if (!committed_list_ || !added_) return unused;
    for (const auto& [list, files] : attempts_) {
      if (list != *committed_list_) unused.insert(unused.end(), files.begin(), files.end());
    }
    if (attempts_.contains(*committed_list_)) return unused;
    for (const ManifestFile& manifest : *added_) unused.push_back(manifest.address);
    return unused;
  }

  Table* table_;
  const CommitRules* rules_;
  int64_t id_;
  std::vector<Prepared> parts_;

  /// Unset until the files are staged.
  std::optional<std::vector<ManifestFile>> added_;
  ContentTotals totals_;
  /// The files of each attempt, by its manifest list.
  std::map<std::string, std::vector<std::string>> attempts_;
  std::optional<std::string> committed_list_;
};

}  // namespace

void commit_snapshot(Table& table, std::span<const std::string> prepared, const CommitRules& rules) {
  SnapshotCommit{table, prepared, rules}.run();
}

}  // namespace weir::iceberg
