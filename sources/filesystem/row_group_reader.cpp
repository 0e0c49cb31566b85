#include <algorithm>

#include "core/errors.hpp"
#include "sources/filesystem/group_decoder.hpp"
#include "sources/filesystem/split_readers.hpp"

namespace weir {
namespace {

/// What the chunks of one file share.
struct GroupedFile {
  std::string address;
  FileScan::Constants constants;
  std::optional<GroupDecoder> decoder;

  /// Without the first `skipped` rows of the batch.
  Batch decode(GroupDecoder::Place place, RowIndex skipped) {
    try {
      const Batch batch = decoder->take(place);
      return FileScan::complete(batch.slice(skipped, batch.size() - skipped), constants);
    } catch (const Error& shared) {
      throw Error{shared}.within(fmt::format("{}, row group {}", address, place.group + 1));
    }
  }
};

class RowGroupReader final : public SplitReader {
public:
  RowGroupReader(const FileScan& scan, const std::shared_ptr<const InputFile>& input, const Split& split)
      : is_remote_{scan.files().is_remote()}, row_{offset_of(split)}, row_in_group_{row_} {
    file_->address = is_remote_ ? scan.files().address_of(split.name) : split.name;
    std::unique_ptr<BulkReader> reader;
    try {
      reader = scan.open_row_groups({input->status().size, std::bind_front(&InputFile::read, input)});
      file_->constants = scan.constants_of(input->status());
    } catch (Error& error) {
      throw std::move(error).within(file_->address);
    }
    groups_ = reader->groups();
    leave_finished_groups();
    if (has_ended() && row_in_group_ > 0) throw shortened_file(file_->address);
    file_->decoder.emplace(std::move(reader), has_ended() ? GroupDecoder::Place{} : place());
  }

  std::optional<Chunk> fetch() override {
    Chunk chunk;
    if (!has_ended()) chunk.decode = next_batch();
    // Threads that others share must not wait for a server.
    if (is_remote_ && chunk.decode) chunk.decode = [rows = chunk.decode()] { return rows; };
    chunk.position = std::to_string(row_);
    chunk.ends_split = has_ended();
    return chunk;
  }

private:
  bool has_ended() const { return group_ == groups_.size(); }
  GroupDecoder::Place place() const { return {group_, row_in_group_ / groups_[group_].batch_rows}; }

  std::function<Batch()> next_batch() {
    const auto [rows, batch_rows] = groups_[group_];
    const auto skipped = static_cast<RowIndex>(row_in_group_ % batch_rows);
    std::function<Batch()> decode = std::bind_front(&GroupedFile::decode, file_, place(), skipped);
    const uint64_t size = std::min<uint64_t>(batch_rows - skipped, rows - row_in_group_);
    row_ += size;
    row_in_group_ += size;
    leave_finished_groups();
    return decode;
  }

  void leave_finished_groups() {
    while (!has_ended() && row_in_group_ >= groups_[group_].rows) row_in_group_ -= groups_[group_++].rows;
  }

  std::shared_ptr<GroupedFile> file_ = std::make_shared<GroupedFile>();
  std::span<const RowGroup> groups_;
  bool is_remote_;
  uint64_t row_;
  size_t group_ = 0;
  uint64_t row_in_group_;
};

}  // namespace

std::unique_ptr<SplitReader> read_row_groups(const FileReading& reading, std::unique_ptr<InputFile> input,
                                             const Split& split) {
  return std::make_unique<RowGroupReader>(*reading.scan, std::move(input), split);
}

}  // namespace weir
