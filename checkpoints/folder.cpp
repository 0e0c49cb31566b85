#include "checkpoints/folder.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <tuple>

#include "core/errors.hpp"
#include "core/number_text.hpp"

namespace weir {
namespace {

using Name = CheckpointFolder::Name;

constexpr auto kind_words = std::to_array<std::string_view>(
    {"partial", "checkpoint", "committed", "undo", "finished", "spill", "leased"});

std::string text_of(const Name& name) {
  return fmt::format("{}.{}{}{}.{}", name.job, name.number, name.writer.empty() ? "" : ".", name.writer,
                     kind_words.at(static_cast<size_t>(name.kind)));
}

std::optional<Name> parse_name(std::string_view text) {
  const auto* word = std::ranges::find(kind_words, text.substr(text.rfind('.') + 1));
  if (word == kind_words.end()) return std::nullopt;
  std::string_view rest = text.substr(0, text.size() - word->size());
  const auto next_part = [&rest] {
    const std::string_view part = rest.substr(0, rest.find('.'));
    rest.remove_prefix(std::min(part.size() + 1, rest.size()));
    return std::string{part};
  };
  Name name{.job = next_part(),
            .number = static_cast<uint64_t>(parse_integer(next_part()).value_or(0)),
            .kind = static_cast<CheckpointFolder::Kind>(word - kind_words.begin()),
            .writer = next_part()};
  return text_of(name) == text ? std::optional{std::move(name)} : std::nullopt;
}

}  // namespace

CheckpointFolder::CheckpointFolder(Location location) : location_{std::move(location)} {
  files().make_folder(location_.path);
  lock_ = files().try_lock(location_.path + "/weir.lock");
  if (!lock_) {
    throw input_error("another run is using the checkpoint folder `{}`", location_.address())
        .hint("stop it, or give each script a folder of its own");
  }
  // Before anything is read, so that an earlier owner that is not quite gone can publish nothing more.
  files().discard_drafts(location_.path, ".checkpoint");
  if (files().status(clearing_mark())) clear();
}

std::string CheckpointFolder::path_of(const Name& name) const { return location_.path + '/' + text_of(name); }

std::vector<Name> CheckpointFolder::list() const {
  std::vector<Name> names;
  for (const FileStatus& file : files().list(location_.path)) {
    if (std::optional<Name> name = parse_name(file.name())) names.push_back(std::move(*name));
  }
  return names;
}

std::vector<Name> CheckpointFolder::list(std::string_view job, Kind kind) const {
  std::vector<Name> names = list();
  std::erase_if(names, [&](const Name& name) { return name.job != job || name.kind != kind; });
  std::ranges::sort(names, std::greater{},
                    [](const Name& name) { return std::tie(name.number, name.writer); });
  return names;
}

void CheckpointFolder::write(const Name& name, std::string_view bytes) const {
  confirm_lock();
  files().write(path_of(name), bytes);
  sync();
}

std::unique_ptr<OutputFile> CheckpointFolder::create(const Name& name) const {
  std::unique_ptr<OutputFile> file = files().open_to_append(path_of(name));
  sync();
  return file;
}

void CheckpointFolder::clear() const {
  confirm_lock();
  files().write(clearing_mark(), "");
  sync();
  // A run that starts over must wait for the sinks of the last one too.
  for (const Name& name : list()) {
    if (name.kind != Kind::leased) files().remove(path_of(name));
  }
  sync();
  files().remove(clearing_mark());
  sync();
}

}  // namespace weir
