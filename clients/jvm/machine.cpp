#include "clients/jvm/machine.hpp"

#include <string_view>

#include "clients/jvm/process.hpp"

namespace weir::jvm {
namespace {

using namespace std::string_view_literals;

std::vector<std::string_view> files_of(Program program) {
  if (program == Program::kudu) {
    return {
#include "kudu_sources.inc"
    };
  }
  return {
#include "jdbc_sources.inc"
  };
}

/// Java runs a single file from source. Each of ours has its imports before its first empty line.
std::string source_of(Program program) {
  std::string imports;
  std::string classes;
  for (const std::string_view file : files_of(program)) {
    const size_t end = file.find("\n\n");
    imports += file.substr(0, end);
    classes += file.substr(end);
  }
  return imports + classes;
}

}  // namespace

std::shared_ptr<Process> Machine::running(const std::vector<std::string>& class_path) {
  const std::scoped_lock lock{mutex_};
  if (!process_ || process_->await_end(0) || class_path != class_path_) {
    process_ = std::make_shared<Process>(source_of(program_), class_path);
    class_path_ = class_path;
  }
  return process_;
}

}  // namespace weir::jvm
