#pragma once

#include <map>
#include <string>

#include "sql/nodes/catalog_image.hpp"
#include "sql/session/state.hpp"

namespace weir::session {

using SettingValues = std::map<std::string, std::string>;

/// The settings that were given, as another process needs them: with this one's folder, variables and zone.
SettingValues portable_settings(const Configuration& configuration);

/// A session's state as plain data, but for what is code: its connectors, its formats and its functions'
/// bodies.
struct StateImage {
  /// `sql` is what will be planned with it. Only the variables that it or the state names are taken along.
  static StateImage of(const State& state, std::string_view sql);
  void restore(State& state) const;

  CatalogImage tables;
  catalog::Functions::Image functions;
  SettingValues initial_settings;
  SettingValues settings;
  Surroundings surroundings;
};

}  // namespace weir::session
