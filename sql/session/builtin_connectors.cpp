#include "sql/session/builtin_connectors.hpp"

#include "sinks/blackhole.hpp"
#include "sinks/filesystem/filesystem.hpp"
#include "sinks/hbase/hbase.hpp"
#include "sinks/jdbc.hpp"
#include "sinks/kafka/kafka.hpp"
#include "sinks/print/print.hpp"
#include "sinks/redis.hpp"
#include "sources/datagen/datagen.hpp"
#include "sources/filesystem/filesystem.hpp"
#include "sources/hbase/hbase.hpp"
#include "sources/jdbc/jdbc.hpp"
#include "sources/kafka/kafka.hpp"
#include "sources/redis.hpp"

namespace weir {

std::vector<Connector> builtin_connectors() {
  return {
      {.name = "blackhole", .sink = blackhole_sink},
      {.name = "datagen", .source = datagen_source},
      {.name = "filesystem", .source = filesystem_source, .sink = filesystem_sink},
      {.name = "hbase-2.2", .source = hbase_source, .sink = hbase_sink},
      {.name = "hbase-2.6", .source = hbase_source, .sink = hbase_sink},
      {.name = "jdbc", .source = jdbc_source, .sink = jdbc_sink},
      {.name = "kafka", .source = kafka_source, .sink = kafka_sink},
      {.name = "print", .sink = print_sink},
      {.name = "redis", .source = redis_source, .sink = redis_sink},
      {.name = "upsert-kafka", .source = upsert_kafka_source, .sink = upsert_kafka_sink},
  };
}

}  // namespace weir
