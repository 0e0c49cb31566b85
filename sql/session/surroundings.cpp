#include "sql/session/surroundings.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ranges>

#include "clients/jvm/jars.hpp"
#include "core/ascii.hpp"
#include "core/wording.hpp"
#include "weir/dead_letter.hpp"

namespace weir::session {
namespace {

constexpr std::string_view reference_start = "${env:";
constexpr auto path_settings = std::to_array<std::string_view>(
    {"execution.checkpointing.dir", "state.checkpoints.dir", dead_letter_setting});
constexpr size_t absent = std::string_view::npos;

/// Calls `visit(start, size, name)` for each reference to a variable that is not escaped.
template <class Visit>
void for_each_reference(std::string_view text, Visit visit) {
  for (size_t start = 0, end = 0; (start = text.find(reference_start, end)) != absent;) {
    const size_t name = start + reference_start.size();
    end = text.find_first_of("}$", name);
    if (end == absent || text[end] != '}' || (start > 0 && text[start - 1] == '$')) continue;
    visit(start, end + 1 - start, std::string{text.substr(name, end - name)});
  }
}

/// So that `expand_environment` gives `value` back.
std::string escaped(std::string value) {
  for (size_t at = 0; (at = value.find(reference_start, at)) != absent; at += reference_start.size())
    value.insert(at, "$");
  return value;
}

std::string filled_in(std::string_view text, const Variables& variables) {
  std::string filled;
  size_t done = 0;
  for_each_reference(text, [&](size_t start, size_t size, const std::string& name) {
    const auto found = variables.find(name);
    if (found == variables.end()) return;
    filled.append(text.substr(done, start - done)).append(escaped(found->second));
    done = start + size;
  });
  return filled.append(text.substr(done));
}

std::string anchored(std::string address, const std::optional<std::string>& directory) {
  std::string_view path = address;
  for (const std::string_view scheme : {"file://", "file:"}) {
    if (path.starts_with(scheme)) path.remove_prefix(scheme.size());
  }
  const bool has_scheme = path.find(":/") < path.find('/');
  if (!directory || path.empty() || path.starts_with('/') || has_scheme) return address;
  return *directory + '/' + std::string{path};
}

}  // namespace

Variables variables_in(std::string_view text) {
  Variables variables;
  for_each_reference(text, [&](size_t /*start*/, size_t /*size*/, const std::string& name) {
    if (const char* value = std::getenv(name.c_str())) variables[name] = value;
  });
  return variables;
}

std::string Surroundings::option_value(std::string_view connector, const Option& option) const {
  const bool is_path = connector == "filesystem" && option.key == "path";
  std::string value = filled_in(option.value, variables);
  return is_path ? anchored(std::move(value), directory) : value;
}

Option Surroundings::setting(Option written) const {
  const auto pinned = pinned_settings.find(written.key);
  written.value = pinned != pinned_settings.end() ? pinned->second : filled_in(written.value, variables);
  if (std::ranges::count(path_settings, written.key) > 0)
    written.value = anchored(std::move(written.value), directory);
  if (written.key == jvm::added_jars_setting || written.key == jvm::pipeline_jars_setting) {
    std::vector<std::string> jars;
    for (const auto jar : std::views::split(written.value, ';'))
      jars.push_back(anchored(std::string{ascii::trim({jar.begin(), jar.end()})}, directory));
    written.value = joined(jars, ";");
  }
  return written;
}

}  // namespace weir::session
