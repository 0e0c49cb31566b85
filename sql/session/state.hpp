#pragma once

#include <map>
#include <memory>
#include <string>

#include "sql/binder/binder.hpp"
#include "sql/catalog/catalog.hpp"
#include "sql/session/configuration.hpp"
#include "sql/session/surroundings.hpp"

namespace weir {
class Feeds;
}

namespace weir::session {

/// All that one statement leaves for the next. A check works on a copy.
struct State {
  /// With the connectors and formats that come with weir.
  explicit State(std::shared_ptr<const Clock> processing_time);

  /// For a statement that starts now. It points into this state.
  binder::Environment environment() const;

  catalog::Catalog catalog;
  catalog::Functions functions;
  Configuration configuration;
  Surroundings surroundings;
  /// By name.
  std::map<std::string, Connector> connectors;
  std::shared_ptr<const FormatRegistry> formats;
  std::shared_ptr<const Clock> clock;
  /// How many callables the session's pipelines have been given.
  int64_t pipeline_steps = 0;
  std::shared_ptr<Feeds> feeds;
};

}  // namespace weir::session
