#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "clients/files/file_system.hpp"
#include "core/base64.hpp"
#include "core/errors.hpp"
#include "core/json_text.hpp"
#include "core/random_tag.hpp"
#include "core/utf8.hpp"
#include "weir/dead_letter.hpp"

namespace weir {
namespace {

/// With U+FFFD for each byte that is not UTF-8, which JSON cannot hold.
std::string as_text(std::string_view bytes) {
  if (utf8::is_ascii(bytes)) return std::string{bytes};
  std::string text;
  while (!bytes.empty()) {
    const utf8::Character character = utf8::first_character(bytes);
    utf8::append(text, character.code_point);
    bytes.remove_prefix(character.bytes.size());
  }
  return text;
}

std::string json_line(std::string_view node, const DeadLetter& letter) {
  std::string line;
  const auto add = [&line](std::string_view key, std::string_view value) {
    line.append(line.empty() ? "{\"" : ",\"").append(key).append("\":");
    append_json_string(line, as_text(value));
  };
  add("origin", letter.origin.place.empty() ? node : letter.origin.place);
  add("reason", letter.reason == DropReason::late ? "late" : "unreadable");
  if (!letter.error.empty()) add("error", letter.error);
  add("dropped_by", node);
  add("raw", letter.origin.text);
  if (as_text(letter.origin.text) != letter.origin.text) {
    std::string encoded;
    append_base64(encoded, letter.origin.text);
    add("raw_base64", encoded);
  }
  return line + "}\n";
}

std::string new_file_in(const std::string& folder) {
  return fmt::format("{}/dead-letters-{}-{}.json", folder, system_clock()->now(), random_tag());
}

/// Writes each letter at once, so that it can be watched. Whole lines that processes append do not mix.
class GrowingFile final : public DeadLetterBox {
public:
  explicit GrowingFile(Location location) : location_{std::move(location)} {}

  void add(std::string_view node, const DeadLetter& letter) override {
    const std::string line = json_line(node, letter);
    const std::scoped_lock lock{mutex_};
    if (file_ == nullptr) {
      location_.files->make_folder(folder_of(location_.path));
      file_ = location_.files->open_to_append(location_.path);
      location_.files->sync_folder(folder_of(location_.path));
    }
    file_->append(line);
    is_synced_ = false;
  }

  void flush() override {
    const std::scoped_lock lock{mutex_};
    if (!is_synced_) file_->sync();
    is_synced_ = true;
  }

private:
  Location location_;
  std::mutex mutex_;
  std::unique_ptr<OutputFile> file_;
  bool is_synced_ = true;
};

/// Remote files cannot grow, so each flush makes one.
class WholeFiles final : public DeadLetterBox {
public:
  explicit WholeFiles(Location folder) : folder_{std::move(folder)} {}

  void add(std::string_view node, const DeadLetter& letter) override {
    constexpr size_t most_bytes = size_t{8} << 20U;
    const std::string line = json_line(node, letter);
    const std::scoped_lock lock{mutex_};
    lines_ += line;
    if (lines_.size() >= most_bytes) write();
  }

  void flush() override {
    const std::scoped_lock lock{mutex_};
    if (!lines_.empty()) write();
  }

private:
  void write() {
    folder_.files->make_folder(folder_.path);
    folder_.files->write(new_file_in(folder_.path), lines_);
    lines_.clear();
  }

  Location folder_;
  std::mutex mutex_;
  std::string lines_;
};

}  // namespace

std::shared_ptr<DeadLetterBox> open_dead_letter_box(std::string_view address, const Options& settings) {
  Location location = locate(address, settings);
  if (location.files->is_remote()) return std::make_shared<WholeFiles>(std::move(location));
  constexpr std::array suffixes{".json", ".jsonl", ".ndjson"};
  if (std::ranges::none_of(suffixes, [&](const char* suffix) { return address.ends_with(suffix); }))
    location.path = new_file_in(location.path);
  return std::make_shared<GrowingFile>(std::move(location));
}

}  // namespace weir
