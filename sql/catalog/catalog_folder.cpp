#include "sql/catalog/catalog_folder.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <ranges>
#include <system_error>
#include <thread>

#include <unistd.h>

#include "core/errors.hpp"
#include "core/line_number.hpp"
#include "weir/session.hpp"

namespace weir::catalog {
namespace {

/// The coarsest step of a file's time. Until its last edit is this old, the next may get the same time.
constexpr Millis time_granularity = 2000;
constexpr std::chrono::milliseconds lock_pause{5};
constexpr std::chrono::seconds lock_patience{10};

Error write_failure(const std::string& path) {
  return environment_error("cannot write `{}`: {}", path, std::generic_category().message(errno));
}

std::map<std::string, Definition> definitions_in(const Catalog& catalog) {
  std::map<std::string, Definition> definitions;
  const auto add = [&](const Definition& definition) {
    definitions.emplace(file_of(definition), definition);
  };
  for (const std::string& name : catalog.catalogs()) {
    add(StoredCatalog{catalog.default_database(name)});
    for (const std::string& database : catalog.databases(name))
      add(StoredDatabase{{name, database}, *catalog.find(DatabasePath{name, database})});
  }
  for (const RelationPtr& relation : catalog.permanent_relations()) add(relation);
  for (const Catalog::Function& function : catalog.functions()) {
    if (function.lifetime == Lifetime::permanent) add(function);
  }
  return definitions;
}

/// Of two definitions for one file.
bool is_same(const Definition& left, const Definition& right) {
  const auto* relation = std::get_if<RelationPtr>(&left);
  return relation != nullptr ? *relation == std::get<RelationPtr>(right) : text_of(left) == text_of(right);
}

void require_database(const Catalog& catalog, const DatabasePath& path) {
  if (catalog.find(path) == nullptr) throw input_error("database `{}` does not exist", path.name);
}

void require_container(const Catalog& catalog, const Definition& definition) {
  if (const auto* database = std::get_if<StoredDatabase>(&definition)) {
    if (!catalog.has_catalog(database->path.catalog))
      throw input_error("catalog `{}` does not exist", database->path.catalog);
  } else if (const auto* relation = std::get_if<RelationPtr>(&definition)) {
    require_database(catalog, (*relation)->path.database);
  } else if (const auto* function = std::get_if<Catalog::Function>(&definition)) {
    require_database(catalog, function->path.database);
  }
}

/// Builds a catalog from files, which come in the order of their names.
class Assembler {
public:
  Assembler() { enter(catalog_.current()); }

  void add(const std::string& name, Script file) {
    const auto context = contexts_.find(folder_of(name));
    const Definition definition =
        read_definition(std::make_shared<const Script>(std::move(file)),
                        context != contexts_.end() ? context->second : catalog_.current());
    if (const std::string place = file_of(definition); place != name)
      throw input_error("what it creates belongs in {}", place);
    require_container(catalog_, definition);
    std::visit([this](const auto& object) { add(object); }, definition);
  }

  Catalog take() && { return std::move(catalog_); }

private:
  void add(const StoredCatalog& stored) {
    catalog_.add_catalog(stored.default_database);
    enter(stored.default_database);
  }
  void add(const StoredDatabase& stored) {
    catalog_.add(stored.path, stored.database);
    enter(stored.path);
  }
  void add(const RelationPtr& relation) { catalog_.add(*relation, Lifetime::permanent); }
  void add(const Catalog::Function& function) {
    if (catalog_.find_function(full_name(function.path), function.lifetime) != nullptr)
      throw input_error("function `{}` already exists", function.path.name);
    catalog_.add_function(function);
  }

  void enter(const DatabasePath& database) {
    const std::string folder = database_folder(database);
    contexts_.emplace(folder, database);
    contexts_.emplace(folder_of(folder), database);
  }

  Catalog catalog_;
  /// What completes the names in each folder's files.
  std::map<std::string, DatabasePath> contexts_;
};

std::string notice_of(const std::string& path, const Error& problem) {
  const Span& span = problem.span();
  const std::string line = span.known() ? fmt::format(":{}", line_of(span)) : "";
  return printable(fmt::format("{}{} is left out of the catalog: {}", path, line, problem.what()));
}

}  // namespace

CatalogFolder::CatalogFolder(std::string_view path) : folder_{locate(path)} {
  if (folder_.files->is_remote())
    throw input_error("the catalog must be a local folder, not {}", quoted_excerpt(path));
  if (const auto status = folder_.files->status(folder_.path); status && !status->is_folder)
    throw input_error("cannot keep the catalog in `{}`: it is a file, not a folder", folder_.path);
}

bool CatalogFolder::refresh(Catalog& catalog) {
  if (!scan()) return false;
  catalog.replace_permanent(assemble());
  return true;
}

void CatalogFolder::keep(Catalog& catalog, const std::function<void()>& statement) {
  refresh(catalog);
  Catalog before = catalog;
  statement();
  Changes changes = changes_between(before, catalog);
  if (changes.empty()) return;
  try {
    const std::unique_ptr<FileLock> held = lock();
    if (refresh(before)) {
      catalog = before;
      statement();
      changes = changes_between(before, catalog);
    }
    store(changes, catalog);
  } catch (...) {
    catalog = std::move(before);
    throw;
  }
}

CatalogFolder::Changes CatalogFolder::changes_between(const Catalog& before, const Catalog& after) {
  Changes changes;
  std::map<std::string, Definition> old = definitions_in(before);
  for (auto& [name, definition] : definitions_in(after)) {
    const auto previous = old.extract(name);
    if (!previous || !is_same(previous.mapped(), definition)) changes.emplace(name, std::move(definition));
  }
  for (const auto& [name, definition] : old) changes.emplace(name, std::nullopt);
  return changes;
}

bool CatalogFolder::scan() {
  std::vector<FileStatus> listed;
  if (folder_.files->status(folder_.path)) listed = visible_files(*folder_.files, folder_.path);
  std::map<std::string, File> found;
  bool changed = false;
  for (const FileStatus& status : listed) {
    if (!status.path.ends_with(".sql")) continue;
    const std::string name = status.path.substr(folder_.path.size() + 1);
    auto known = files_.extract(name);
    File& file = found[name];
    if (known) file = std::move(known.mapped());
    changed = read(status, file) || !known || changed;
  }
  changed = changed || !files_.empty();
  files_ = std::move(found);
  return changed;
}

bool CatalogFolder::read(const FileStatus& status, File& file) const {
  if (file.status && file.status->size == status.size && file.status->modified == status.modified)
    return false;
  std::string text;
  file.status.reset();
  file.read_failure.reset();
  try {
    const Millis now = system_clock()->now();
    const auto input = folder_.files->open(status.path);
    if (input->status().size > Session::max_script_size) throw input_error("it is too large");
    std::string bytes(input->status().size, '\0');
    input->read(0, bytes);
    text = std::move(bytes);
    if (now - input->status().modified > time_granularity) file.status = input->status();
  } catch (const Error& error) {
    file.read_failure = error;
  }
  file.text.swap(text);
  return file.text != text;
}

Catalog CatalogFolder::assemble() {
  Assembler assembler;
  for (auto& [name, file] : files_) {
    try {
      if (file.read_failure) throw Error{*file.read_failure};
      assembler.add(name, {path_of(name), file.text});
      file.problem.reset();
    } catch (const Error& error) {
      const std::string notice = notice_of(path_of(name), error);
      if (!file.problem || notice != notice_of(path_of(name), *file.problem)) notices_.push_back(notice);
      file.problem = error;
    }
  }
  return std::move(assembler).take();
}

std::unique_ptr<FileLock> CatalogFolder::lock() const {
  folder_.files->make_folder(folder_.path);
  for (std::chrono::milliseconds waited{0}; waited < lock_patience; waited += lock_pause) {
    if (auto held = folder_.files->try_lock(path_of(".lock"))) return held;
    std::this_thread::sleep_for(lock_pause);
  }
  throw environment_error("another process has held the catalog `{}` for {} s", folder_.path,
                          lock_patience.count());
}

void CatalogFolder::store(const Changes& changes, const Catalog& catalog) {
  for (const auto& [name, definition] : changes) {
    if (definition) require_container(catalog, *definition);
    const auto file = files_.find(name);
    if (file == files_.end() || !file->second.problem) continue;
    throw input_error("this would overwrite `{}`, which weir cannot use: {}", path_of(name),
                      file->second.problem->what())
        .hint("mend or remove that file");
  }
  // In this order, a crash loses nothing that is being renamed, and leaves nothing without its container.
  for (const auto& [name, definition] : changes) {
    if (definition) write(path_of(name), text_of(*definition));
  }
  for (const auto& [name, definition] : std::views::reverse(changes)) {
    if (definition || !files_.contains(name)) continue;
    folder_.files->remove(path_of(name));
    folder_.files->sync_folder(folder_of(path_of(name)));
  }
  // Only now, so that the next scan finds whatever a failure left.
  for (const auto& [name, definition] : changes) {
    files_.erase(name);
    if (definition) files_[name].text = text_of(*definition);
  }
}

void CatalogFolder::write(const std::string& path, std::string_view text) const {
  const FileSystem& files = *folder_.files;
  const std::string parent = folder_of(path);
  files.make_folder(parent);
  // Any option may be a secret, and `mkstemp` makes a file that only its owner can ever open.
  std::string draft = parent + "/.draft-XXXXXX";
  const int descriptor = ::mkstemp(draft.data());
  if (descriptor < 0) throw write_failure(path);
  ::close(descriptor);
  try {
    files.write(draft, text);
    if (std::rename(draft.c_str(), path.c_str()) != 0) throw write_failure(path);
  } catch (const Error&) {
    files.remove(draft);
    throw;
  }
  files.sync_folder(parent);
}

}  // namespace weir::catalog
