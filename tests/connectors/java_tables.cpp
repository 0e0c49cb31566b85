#include "tests/connectors/java_tables.hpp"

#include "sinks/jdbc.hpp"
#include "sinks/kudu.hpp"
#include "sources/jdbc/jdbc.hpp"
#include "sources/kudu/kudu.hpp"
#include "tests/support/server_control.hpp"

namespace weir::test {

JavaTables::JavaTables(jvm::Program program) {
  static const auto for_jdbc = std::make_shared<jvm::Machine>(jvm::Program::jdbc);
  static const auto for_kudu = std::make_shared<jvm::Machine>(jvm::Program::kudu);
  const bool is_kudu = program == jvm::Program::kudu;
  machine_ = is_kudu ? for_kudu : for_jdbc;
  connector_ = {is_kudu ? "kudu" : "jdbc", std::bind_front(is_kudu ? kudu_source : jdbc_source, machine_),
                std::bind_front(is_kudu ? kudu_sink : jdbc_sink, machine_)};
  jars_ = server_folder(is_kudu ? "kudu" : "derby") + "/jars";
}

SqlResult JavaTables::run(std::string script, SqlSettings settings) const {
  settings.emplace("pipeline.jars", jars_);
  return run_sql(std::move(script), settings, {},
                 [this](Session& session) { session.add_connector(connector_); });
}

std::string JavaTables::error(std::string script) const {
  try {
    run(std::move(script));
    return "";
  } catch (const Error& error) {
    return error.what() + ('\n' + error.hint());
  }
}

}  // namespace weir::test
