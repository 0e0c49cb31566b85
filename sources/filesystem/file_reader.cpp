#include "sources/filesystem/file_reader.hpp"

#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "formats/decompression.hpp"
#include "sources/filesystem/split_readers.hpp"

namespace weir {
namespace {

class FileReader final : public SourceReader {
public:
  explicit FileReader(FileReading reading)
      : reading_{std::make_shared<const FileReading>(std::move(reading))} {}

  std::unique_ptr<SplitReader> open(const Split& split) override {
    const FileScan& scan = *reading_->scan;
    if (scan.has_row_groups()) return read_row_groups(*reading_, split);
    // Each dead letter names its line, which would otherwise be counted from the start of the file.
    if (is_compressed(split.name) || !scan.charset().empty() || scan.files().is_remote() ||
        reading_->context.keep_dropped)
      return read_as_stream(reading_, split);
    return read_in_stretches(reading_, split);
  }

private:
  std::shared_ptr<const FileReading> reading_;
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

Error overlong_record(std::string_view place) {
  return input_error("the record is longer than the limit of {} MB", largest_record >> 20U)
      .hint("is a quote or a bracket left open?")
      .within(place);
}

}  // namespace weir
