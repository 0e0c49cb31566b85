// Checkpoint files, down to the records of keyed state. What an operator keeps in a record is not looked at:
// only the checksums guard that.
#include <algorithm>

#include "checkpoints/checkpoint_file.hpp"
#include "checkpoints/frames.hpp"
#include "core/errors.hpp"
#include "state/blob_queue.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/support/files.hpp"

namespace weir::fuzz {
namespace {

using checkpoints::Checkpoint;

class MemoryFile final : public InputFile {
public:
  explicit MemoryFile(std::string_view bytes)
      : bytes_{bytes}, status_{.path = "input", .size = bytes.size()} {}

  const FileStatus& status() const override { return status_; }
  void read(uint64_t offset, std::span<char> bytes) const override {
    if (offset > bytes_.size() || bytes.size() > bytes_.size() - offset)
      throw environment_error("no such bytes");
    bytes_.copy(bytes.data(), bytes.size(), offset);
  }

private:
  std::string_view bytes_;
  FileStatus status_;
};

class MemoryDraft final : public Draft {
public:
  void append(std::string_view bytes) override { bytes_ += bytes; }
  /// The receipt is the whole file.
  std::string seal() override { return bytes_; }

private:
  std::string bytes_;
};

/// A table of each kind of layout.
struct Tables {
  EntryLayout keyed_layout;
  Slot<int64_t> count = keyed_layout.add<int64_t>();
  Slot<Blob> blob = keyed_layout.add<Blob>();
  EntryLayout routed_layout;
  Slot<Blob> queue = routed_layout.add_routed_queue();

  StateStore store;
  KeyedState& keyed = store.add(keyed_layout);
  KeyedState& routed = store.add(routed_layout);

  std::string checkpoint() {
    checkpoints::CheckpointWriter writer{std::make_unique<MemoryDraft>()};
    checkpoints::NodeRecord node{.kind = checkpoints::NodeRecord::Kind::state};
    store.begin_snapshot();
    while (const auto block = store.next_block()) node.blocks.push_back({0, writer.add(*block)});
    return writer.finish({1, {node}});
  }
};

/// No change would get past the checksums otherwise.
std::string with_sound_checksums(std::string_view file) {
  const size_t header_size = checkpoints::frame_header("").size();
  std::string repaired;
  while (file.size() >= header_size) {
    const std::string_view payload = file.substr(header_size, load<uint64_t>(file.data()));
    checkpoints::append_frame(repaired, payload);
    file.remove_prefix(header_size + payload.size());
  }
  return repaired;
}

/// The state of a file, as a checkpoint again.
std::string restored(std::string_view file) {
  Tables tables;
  if (const auto checkpoint = Checkpoint::open(std::make_unique<MemoryFile>(file))) {
    for (const auto& node : checkpoint->manifest().nodes) checkpoint->restore(node, {0, 1}, tables.store);
  }
  const std::string again = tables.checkpoint();
  while (const auto due = tables.keyed.pop_due(end_of_time)) tables.keyed.erase(due->entry);
  return again;
}

}  // namespace

void run(std::string_view input) {
  unless_refused([&] { return restored(input); });
  const auto once = unless_refused([&] { return restored(with_sound_checksums(input)); });
  if (once) require_same("state and its restored copy", *once, restored(*once));
}

std::vector<std::string> seeds() {
  Tables tables;
  for (const std::string& name : {std::string{"short"}, std::string(50, 'k')}) {
    const Key key{name, hash_bytes(name)};
    const Entry entry = tables.keyed.find_or_add(key);
    entry[tables.count] = 1;
    entry[tables.blob].append(name);
    tables.keyed.set_timer(entry, std::ssize(name));
    BlobQueue{tables.routed.find_or_add({})[tables.queue]}.push_back(bytes_of(key.hash), name);
  }
  std::vector<std::string> files{tables.checkpoint()};
  std::ranges::transform(project_files("tests/sql/cases", ".checkpoint"), std::back_inserter(files),
                         test::read_file);
  return files;
}

}  // namespace weir::fuzz
