#include "sources/filesystem/file_reader.hpp"

#include <array>
#include <future>
#include <map>

#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "formats/decompression.hpp"
#include "sources/filesystem/split_readers.hpp"

namespace weir {
namespace {

/// A remote file fetches more than it is asked for, so a small one then needs no further request.
std::unique_ptr<InputFile> open_with_head(const FileSystem& files, const std::string& path) {
  std::unique_ptr<InputFile> file = files.open(path);
  std::array<char, 1> first_byte{};
  if (file->status().size > 0) file->read(0, first_byte);
  return file;
}

class FileReader final : public SourceReader {
public:
  explicit FileReader(FileReading reading)
      : reading_{std::make_shared<const FileReading>(std::move(reading))} {}

  void prepare(const Split& split) override {
    const FileSystem& files = reading_->scan->files();
    if (files.is_remote() && !opening_.contains(split.name))
      opening_.emplace(split.name,
                       std::async(std::launch::async, open_with_head, std::cref(files), split.name));
  }

  std::unique_ptr<SplitReader> open(const Split& split) override {
    const FileScan& scan = *reading_->scan;
    auto prepared = opening_.extract(split.name);
    std::unique_ptr<InputFile> input =
        prepared.empty() ? scan.files().open(split.name) : prepared.mapped().get();
    if (scan.has_row_groups()) return read_row_groups(*reading_, std::move(input), split);
    // Each dead letter names its line, which would otherwise be counted from the start of the file.
    if (is_compressed(split.name) || !scan.charset().empty() || scan.files().is_remote() ||
        reading_->context.keep_dropped)
      return read_as_stream(reading_, std::move(input), split);
    return read_in_stretches(reading_, std::move(input), split);
  }

private:
  std::shared_ptr<const FileReading> reading_;
  /// By path. Each waits for its thread when it is destroyed, which is before the file system is.
  std::map<std::string, std::future<std::unique_ptr<InputFile>>> opening_;
};

}  // namespace

std::unique_ptr<SourceReader> make_file_reader(std::shared_ptr<const FileScan> scan,
                                               const TaskContext& context) {
  return std::make_unique<FileReader>(FileReading{std::move(scan), context});
}

uint64_t offset_of(const Split& split) {
  return parse_integer(std::string_view{split.position}.substr(0, split.position.find(':'))).value_or(0);
}

uint64_t count_lines(std::string_view text) {
  uint64_t count = 0;
  for (size_t at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1)) ++count;
  return count;
}

std::string place_of_line(std::string_view file, uint64_t line) {
  return fmt::format("{}, line {}", file, line);
}

Error shortened_file(std::string_view file) {
  return input_error("`{}` is shorter than it was when it was last read", file);
}

std::shared_ptr<const FileDecoder> open_by_head(const Decoder& decoder, std::string_view address,
                                                const std::function<std::string_view(size_t)>& first_bytes) {
  constexpr size_t longest_header = size_t{4} << 20U;
  for (size_t size = Decoder::head_size;; size *= 4) {
    const std::string_view head = first_bytes(size);
    const bool is_last_try = head.size() < size || size >= longest_header;
    if (!is_last_try && head.find_first_of("\r\n") == std::string_view::npos) continue;
    try {
      auto file = decoder.open_file(head);
      // A header that fills the head may go on beyond it.
      if (is_last_try || file->preamble_size() < head.size()) return file;
    } catch (Error& error) {
      if (is_last_try) throw std::move(error).within(address);
    }
  }
}

Error overlong_record(std::string_view place) {
  return input_error("the record is longer than the limit of {} MB", largest_record >> 20U)
      .hint("is a quote or a bracket left open?")
      .within(place);
}

}  // namespace weir
