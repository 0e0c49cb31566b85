#include "checkpoints/spill.hpp"

#include "checkpoints/frames.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"

namespace weir::checkpoints {

std::string spill(const CheckpointFolder& folder, const std::string& job, uint64_t number,
                  const std::string& writer, std::string_view bytes) {
  folder.write({job, number, CheckpointFolder::Kind::spill, writer}, frame_header(bytes).append(bytes));
  return fmt::format("{}.{}", number, writer);
}

std::string read_spilled(const CheckpointFolder& folder, const std::string& job, std::string_view name) {
  const size_t dot = name.find('.');
  const CheckpointFolder::Name file{job,
                                    static_cast<uint64_t>(parse_integer(name.substr(0, dot)).value_or(0)),
                                    CheckpointFolder::Kind::spill, std::string{name.substr(dot + 1)}};
  const std::string path = folder.path_of(file);
  std::string bytes;
  uint64_t offset = 0;
  if (!folder.files().status(path) || !read_frame(*folder.files().open(path), offset, bytes)) {
    throw input_error("`{}` is damaged or missing, and holds output of the last checkpoint",
                      folder.address_of(file))
        .hint("put a sound copy of it back, or clear the output and start over with --fresh");
  }
  return bytes;
}

}  // namespace weir::checkpoints
