#include "checkpoints/checkpoint_file.hpp"

#include <algorithm>
#include <streambuf>

#include <boost/archive/binary_oarchive.hpp>
#include <boost/serialization/string.hpp>
#include <boost/serialization/vector.hpp>

#include "checkpoints/checked_archive.hpp"
#include "checkpoints/frames.hpp"
#include "core/errors.hpp"

// Boost finds `serialize` by its argument's namespace, which takes in inline ones.
namespace weir {
inline namespace {

template <class Archive>
void serialize(Archive& archive, StateBlock& block, unsigned /*version*/) {
  archive & block.table & block.signature & block.records;
}

}  // namespace
}  // namespace weir

namespace weir::checkpoints {
inline namespace {

template <class Archive>
void serialize(Archive& archive, SplitRecord& split, unsigned /*version*/) {
  archive & split.name & split.position & split.watermark & split.finished;
}

template <class Archive>
void serialize(Archive& archive, BlockPlace& place, unsigned /*version*/) {
  archive & place.partition & place.offset;
}

template <class Archive>
void serialize(Archive& archive, NodeRecord& node, unsigned /*version*/) {
  archive & node.kind & node.name & node.definition & node.filters & node.layout & node.parallelism;
  archive & node.watermark & node.splits & node.blocks & node.finished & node.tag & node.prepared;
}

template <class Archive>
void serialize(Archive& archive, Manifest& manifest, unsigned /*version*/) {
  archive & manifest.number & manifest.nodes;
}

// The first byte of each frame but the first.
constexpr char block_mark = 'B';
constexpr char manifest_mark = 'M';

std::string format_text(uint32_t format = checkpoint_format) {
  return fmt::format("weir checkpoint {}", format);
}

/// From the first frame, which it moves past. Nothing if that is damaged.
std::optional<uint32_t> read_format(InputFile& file, uint64_t& offset) {
  std::string text;
  if (!read_frame(file, offset, text)) return std::nullopt;
  for (uint32_t format = oldest_readable_format; format <= checkpoint_format; ++format) {
    if (text == format_text(format)) return format;
  }
  throw input_error("`{}` has the format {}, but this weir reads '{}'", file.status().path,
                    quoted_excerpt(text), format_text())
      .hint("run the version of weir that wrote it, or start over with --fresh");
}

// A string stream would copy each block once more, into fresh memory.
class Appending final : public std::streambuf {
public:
  explicit Appending(std::string& bytes) : bytes_{&bytes} {}

protected:
  std::streamsize xsputn(const char* bytes, std::streamsize size) override {
    bytes_->append(bytes, size);
    return size;
  }

private:
  std::string* bytes_;
};

class Reading final : public std::streambuf {
public:
  explicit Reading(std::span<char> bytes) { setg(bytes.data(), bytes.data(), bytes.data() + bytes.size()); }
};

/// False unless the payload is of that kind, and makes sense.
template <class Content>
bool parse(std::string& payload, char kind, Content& content) {
  if (!payload.starts_with(kind)) return false;
  Reading bytes{std::span{payload}.subspan(1)};
  try {
    CheckedArchive{bytes} >> content;
    return true;
  } catch (const boost::archive::archive_exception&) {
    return false;
  }
}

bool is_sound(const NodeRecord& node) {
  const auto is_of_a_partition = [&](const BlockPlace& place) {
    return place.partition >= 0 && place.partition < node.parallelism;
  };
  return node.kind <= NodeRecord::Kind::sink_of_updates && node.parallelism > 0 &&
         node.parallelism <= max_parallelism && std::ranges::all_of(node.blocks, is_of_a_partition);
}

}  // namespace

CheckpointWriter::CheckpointWriter(std::unique_ptr<Draft> file)
    : file_{std::move(file)}, size_{append_frame(*file_, format_text())} {}

template <class Content>
void CheckpointWriter::append(char kind, const Content& content) {
  payload_.assign(1, kind);
  Appending bytes{payload_};
  boost::archive::binary_oarchive{bytes, boost::archive::no_codecvt} << content;
  size_ += append_frame(*file_, payload_);
}

uint64_t CheckpointWriter::add(const StateBlock& block) {
  const uint64_t offset = size_;
  append(block_mark, block);
  return offset;
}

std::string CheckpointWriter::finish(const Manifest& manifest) {
  append(manifest_mark, manifest);
  return file_->seal();
}

std::shared_ptr<const Checkpoint> Checkpoint::open(std::unique_ptr<InputFile> file) {
  uint64_t offset = 0;
  if (!read_format(*file, offset)) return nullptr;
  std::string payload;
  while (offset < file->status().size) {
    if (!read_frame(*file, offset, payload)) return nullptr;
  }
  Manifest manifest;
  if (!parse(payload, manifest_mark, manifest) || !std::ranges::all_of(manifest.nodes, is_sound))
    return nullptr;
  return std::make_shared<const Checkpoint>(std::move(file), std::move(manifest));
}

void Checkpoint::restore(const NodeRecord& node, KeyGroups owned, StateStore& state) const {
  const auto damaged = [this] {
    return input_error("`{}` is damaged, or changed while it was read", path());
  };
  uint64_t start = 0;
  const std::optional<uint32_t> format = read_format(*file_, start);
  if (!format) throw damaged();
  std::string payload;
  StateBlock block{.format = *format};
  for (BlockPlace place : node.blocks) {
    if (!owned.overlaps({place.partition, node.parallelism})) continue;
    if (!read_frame(*file_, place.offset, payload) || !parse(payload, block_mark, block)) throw damaged();
    state.restore(block, owned);
  }
}

}  // namespace weir::checkpoints
