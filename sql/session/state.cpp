#include "sql/session/state.hpp"

#include "core/errors.hpp"
#include "core/wording.hpp"
#include "sources/feed/feed.hpp"
#include "sql/session/builtin_connectors.hpp"
#include "weir/format.hpp"

namespace weir::session {
namespace {

const Connector& find_connector(const std::map<std::string, Connector>& connectors, const Option& wanted) {
  if (const auto found = connectors.find(wanted.value); found != connectors.end()) return found->second;
  std::vector<std::string> names;
  names.reserve(connectors.size());
  for (const auto& [name, connector] : connectors) names.push_back(name);
  throw input_error("weir has no connector {}", quoted_excerpt(wanted.value))
      .at(wanted.span)
      .hint("its connectors are " + joined(names, ", "))
      .hint(did_you_mean(wanted.value, names));
}

}  // namespace

State::State(std::shared_ptr<const Clock> processing_time)
    : formats{std::make_shared<FormatRegistry>(FormatRegistry::built_in())},
      clock{std::move(processing_time)},
      feeds{std::make_shared<Feeds>()} {
  for (const Connector& connector : builtin_connectors()) connectors.emplace(connector.name, connector);
  const Connector feed = feed_connector(feeds);
  connectors.emplace(feed.name, feed);
}

binder::Environment State::environment() const {
  return {.catalog = &catalog,
          .functions = &functions,
          .expressions = {configuration.settings(), clock, surroundings.start_time.value_or(clock->now())},
          .find_connector = [this](const Option& wanted) -> const Connector& {
            return find_connector(connectors, wanted);
          },
          .formats = formats,
          .given_settings = configuration.given(),
          .option_value = std::bind_front(&Surroundings::option_value, &surroundings),
          .run_tag = surroundings.run_tag};
}

}  // namespace weir::session
