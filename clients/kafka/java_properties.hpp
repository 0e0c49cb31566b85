#pragma once

#include <map>
#include <string>

namespace weir::kafka {

using Properties = std::map<std::string, std::string>;

/// The properties of Kafka's Java client, as librdkafka spells them. Those that mean nothing outside Java
/// are dropped. Any other passes unchanged, so librdkafka's own names work too.
Properties from_java(const Properties& java);

}  // namespace weir::kafka
