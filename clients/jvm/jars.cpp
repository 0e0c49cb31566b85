#include "clients/jvm/jars.hpp"

#include <algorithm>
#include <filesystem>

#include "core/errors.hpp"
#include "core/secrets.hpp"

namespace weir::jvm {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> files_at(std::string_view address) {
  for (const std::string_view scheme : {"file://", "file:"}) {
    if (address.starts_with(scheme)) address.remove_prefix(scheme.size());
  }
  std::error_code failure;
  const fs::path path = fs::absolute(address, failure);
  if (fs::is_regular_file(path, failure)) return {path};
  std::vector<std::string> files;
  for (const fs::directory_entry& entry : fs::directory_iterator{path, failure}) {
    if (entry.path().extension() == ".jar") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

}  // namespace

void Jars::declare(OptionTable& table) {
  table.add(std::string{pipeline_jars_setting}, of_pipeline_)
      .doc(
          "The [jars](java.md#jars) of JDBC drivers and of Kudu's client, or their folders, with `;` "
          "between.");
  table.add(std::string{added_jars_setting}, added_).doc("Further jars: those of ADD JAR.");
}

Jars Jars::from(const Options& settings) {
  Options own;
  for (const std::string_view key : {added_jars_setting, pipeline_jars_setting}) {
    if (const Option* option = settings.find(key))
      own.set({option->key, expand_environment(option->value), option->span});
  }
  return read_options<Jars>(own);
}

std::vector<std::string> Jars::added(const Options& settings) {
  const Option* option = settings.find(added_jars_setting);
  return read_options<Jars>(option != nullptr ? Options{*option} : Options{}).addresses();
}

std::vector<std::string> Jars::addresses() const {
  std::vector<std::string> all = added_;
  all.insert(all.end(), of_pipeline_.begin(), of_pipeline_.end());
  std::erase(all, "");
  return all;
}

std::vector<std::string> Jars::files() const {
  std::vector<std::string> all;
  for (const std::string& address : addresses())
    std::ranges::move(files_at(address), std::back_inserter(all));
  return all;
}

std::string Jars::advice(std::string_view what) const {
  for (const std::string& address : addresses()) {
    if (files_at(address).empty())
      return fmt::format("there is no jar at '{}' on this machine", shown_value("", address));
  }
  return fmt::format("name {} with ADD JAR or 'pipeline.jars'", what);
}

}  // namespace weir::jvm
