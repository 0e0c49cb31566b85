#pragma once

#include <map>
#include <string>

namespace weir::kafka {

using Properties = std::map<std::string, std::string>;

/// The properties of Kafka's Java client, as librdkafka spells them. Those that mean nothing outside Java
/// are dropped. librdkafka's own names work too; where it has two, the result has Java's.
Properties from_java(const Properties& java);

}  // namespace weir::kafka
