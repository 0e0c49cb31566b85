#include "tests/files/any_folder.hpp"

#include <fmt/core.h>

#include "clients/files/settings.hpp"
#include "core/random_tag.hpp"

namespace weir::test {

AnyFolder::AnyFolder() : settings_{{"weir.files.lease", "1 s"}} {
  std::string root = local_.path();
  if (const auto hdfs = environment_variable({"WEIR_TEST_HDFS"})) {
    root = "hdfs://master:9000";
    settings_.set({"fs.hdfs.http-address", *hdfs});
  } else if (const auto s3 = environment_variable({"WEIR_TEST_S3"})) {
    root = "s3://weir";
    settings_.set({"s3.endpoint", "http://" + *s3});
    settings_.set({"s3.access-key", "weir"});
    settings_.set({"s3.secret-key", "weir-secret"});
  }
  location_ = locate(fmt::format("{}/{} +%41é", root, random_tag()), settings_);
  files().make_folder(path());
}

std::vector<std::string> AnyFolder::run_arguments(const std::vector<std::string>& more) const {
  std::vector<std::string> arguments{"run", "-"};
  for (const Option& setting : settings_)
    arguments.push_back(fmt::format("-D{}={}", setting.key, setting.value));
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

void AnyFolder::put(std::string_view name, std::string_view content) const {
  const auto draft = files().start_draft(*this / name);
  draft->append(content);
  files().publish(*this / name, draft->seal());
}

std::string AnyFolder::text_in(std::string_view name) const {
  std::string text;
  if (!files().status(*this / name)) return text;
  for (const FileStatus& file : visible_files(files(), *this / name)) text += content_of(file.path);
  return text;
}

}  // namespace weir::test
