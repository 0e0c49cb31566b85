#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "weir/options.hpp"

/// Java libraries of the user's, which run in a process beside weir.
namespace weir::jvm {

/// Where ADD JAR keeps its list, so that it reaches nodes as any setting does.
constexpr std::string_view added_jars_setting = "weir.jars";
constexpr std::string_view pipeline_jars_setting = "pipeline.jars";

/// The jars that a session has named. A script may name some that only Flink needs, so none need exist.
class Jars {
public:
  void declare(OptionTable& table);
  /// Picks them out of all of a session's settings, and fills in `${env:NAME}`.
  static Jars from(const Options& settings);

  /// Those of ADD JAR, as they were written.
  static std::vector<std::string> added(const Options& settings);

  bool empty() const { return added_.empty() && of_pipeline_.empty(); }
  /// The absolute paths of those that exist. A folder stands for the jars in it.
  std::vector<std::string> files() const;
  /// A hint for when they lack `what`.
  std::string advice(std::string_view what) const;

private:
  std::vector<std::string> addresses() const;

  std::vector<std::string> added_;
  std::vector<std::string> of_pipeline_;
};

}  // namespace weir::jvm
