#pragma once

#include <map>
#include <memory>
#include <string>

#include "weir/connector.hpp"

namespace weir::session {

/// What a node needs to plan with the tables whose tasks stay in the client's process. It may well lack their
/// connectors, and could not ask those what only the client knows. Both maps are by the table's full name.
struct StandIns {
  struct Read {
    std::string connector;
    ChangeSet changes;
    Schema metadata;
    bool takes_tests;
    bool bounded;
    bool ordered;
  };
  struct Written {
    std::string connector;
    ChangeSet accepts;
    bool ignores_update_before;
    bool can_overwrite;
    Schema metadata;
    std::optional<int> parallelism;
    std::vector<int> implied_key;
  };

  std::map<std::string, Read> sources;
  std::map<std::string, Written> sinks;
};

using Connectors = std::map<std::string, Connector>;

/// The result fills as tables of these connectors are planned.
std::shared_ptr<const StandIns> record_local_tables(Connectors& connectors);

/// Makes the connectors answer for those tables as the client's did.
void install(const StandIns& stand_ins, Connectors& connectors);

}  // namespace weir::session
