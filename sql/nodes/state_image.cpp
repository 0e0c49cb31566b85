#include "sql/nodes/state_image.hpp"

#include "clients/files/file_system.hpp"

namespace weir::session {
namespace {

constexpr const char* zone_key = "table.local-time-zone";

SettingValues values_of(const Options& options, const TimeZone& zone) {
  SettingValues values;
  const std::string directory = locate(".").path;
  for (const Option& option : options)
    values[option.key] = Surroundings{directory, variables_in(option.value)}.setting(option).value;
  if (!values.contains(zone_key) || values[zone_key] == "default") values[zone_key] = zone.name();
  return values;
}

Variables variables_in_catalog(const CatalogImage& catalog) {
  Variables variables;
  for (const CatalogImage::Relation& relation : catalog.relations) {
    const auto* view = std::get_if<CatalogImage::View>(&relation.definition);
    variables.merge(variables_in(view != nullptr ? view->query.text
                                                 : std::get<CatalogImage::Table>(relation.definition)));
  }
  return variables;
}

}  // namespace

SettingValues portable_settings(const Configuration& configuration) {
  return values_of(configuration.given(), configuration.settings().zone);
}

StateImage StateImage::of(const State& state, std::string_view sql) {
  const Configuration& configuration = state.configuration;
  StateImage image{CatalogImage::of(state.catalog), state.functions.image(),
                   values_of(configuration.initial(), configuration.settings().zone),
                   portable_settings(configuration), state.surroundings};
  Surroundings& surroundings = image.surroundings;
  if (!surroundings.directory) surroundings.directory = locate(".").path;
  surroundings.variables.merge(variables_in_catalog(image.tables));
  surroundings.variables.merge(variables_in(sql));
  return image;
}

void StateImage::restore(State& state) const {
  tables.restore(state.catalog);
  state.functions.restore(functions);
  state.surroundings = surroundings;
  const auto options_of = [this](SettingValues values) {
    values.merge(SettingValues{surroundings.pinned_settings});
    Options options;
    for (const auto& [key, value] : values) options.set(surroundings.setting({key, value}));
    return options;
  };
  state.configuration = Configuration{options_of(initial_settings), options_of(settings)};
}

}  // namespace weir::session
