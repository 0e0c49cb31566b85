#include "cli/shell/history_file.hpp"

#include <cstdlib>

#include <histedit.h>
#include <sys/stat.h>

#include "clients/handle.hpp"
#include "core/secrets.hpp"

namespace weir::cli {
namespace {

/// The file is rewritten for each entry, so a pasted heap of data would slow every later statement.
constexpr size_t longest_entry = 16 << 10;

Handle<History, history_end> load(const std::string& path) {
  Handle<History, history_end> entries{history_init()};
  HistEvent event{};
  history(entries.get(), &event, H_SETSIZE, HistoryFile::capacity);
  history(entries.get(), &event, H_SETUNIQUE, 1);
  history(entries.get(), &event, H_LOAD, path.c_str());
  return entries;
}

}  // namespace

HistoryFile::HistoryFile() {
  if (const char* chosen = std::getenv("WEIR_HISTORY")) {
    path_ = chosen;
  } else if (const char* home = std::getenv("HOME")) {
    path_ = std::string{home} + "/.weir_history";
  }
}

std::vector<std::string> HistoryFile::read() const {
  const auto entries = load(path_);
  std::vector<std::string> texts;
  HistEvent event{};
  for (int step = H_LAST; history(entries.get(), &event, step) == 0; step = H_PREV)
    texts.emplace_back(event.str);
  return texts;
}

// Loading again keeps what other shells have added. libedit gives the file the mode 0600, even if it is a
// device such as /dev/null, so only regular files are written.
void HistoryFile::add(const std::string& entry) const {
  struct stat facts{};
  if (entry.size() > longest_entry || (stat(path_.c_str(), &facts) == 0 && !S_ISREG(facts.st_mode))) return;
  const auto entries = load(path_);
  HistEvent event{};
  history(entries.get(), &event, H_ENTER, mask_secrets(entry).c_str());
  history(entries.get(), &event, H_SAVE, path_.c_str());
}

}  // namespace weir::cli
