#include "sql/session/builtin_connectors.hpp"

#include "core/errors.hpp"
#include "sinks/blackhole.hpp"
#include "sinks/filesystem/filesystem.hpp"
#include "sinks/hbase/hbase.hpp"
#include "sinks/iceberg/iceberg.hpp"
#include "sinks/jdbc.hpp"
#include "sinks/kafka/kafka.hpp"
#include "sinks/kudu.hpp"
#include "sinks/print/print.hpp"
#include "sinks/redis.hpp"
#include "sinks/search/search.hpp"
#include "sources/datagen/datagen.hpp"
#include "sources/filesystem/filesystem.hpp"
#include "sources/hbase/hbase.hpp"
#include "sources/jdbc/jdbc.hpp"
#include "sources/kafka/kafka.hpp"
#include "sources/kudu/kudu.hpp"
#include "sources/redis.hpp"

namespace weir {
namespace {

/// Stands for a connector whose client library the build did not find: see cmake/Connectors.cmake.
[[maybe_unused]] Connector left_out(const std::string& name, std::string_view packages) {
  const Error refusal = input_error("this weir was built without the '{}' connector", name)
                            .hint(fmt::format("install {}, and build weir again", packages));
  return {.name = name,
          .source = [refusal](const TableSpec&) -> TableSource { throw Error{refusal}; },
          .sink = [refusal](const TableSpec&) -> TableSink { throw Error{refusal}; }};
}

/// One whose tables share a JVM for as long as the session lasts.
Connector with_java(std::string name, jvm::Program program, auto source, auto sink) {
  const auto machine = std::make_shared<jvm::Machine>(program);
  return {std::move(name), std::bind_front(source, machine), std::bind_front(sink, machine)};
}

}  // namespace

std::vector<Connector> builtin_connectors() {
  return {
      {.name = "blackhole", .sink = blackhole_sink},
      {.name = "datagen", .source = datagen_source},
      {.name = "elasticsearch-7", .sink = elasticsearch_sink},
      {.name = "filesystem", .source = filesystem_source, .sink = filesystem_sink},
      {.name = "iceberg", .sink = iceberg_sink},
      with_java("kudu", jvm::Program::kudu, kudu_source, kudu_sink),
      {.name = "opensearch", .sink = opensearch_sink},
      {.name = "opensearch-2", .sink = opensearch_sink},
      {.name = "print", .sink = print_sink},
#ifdef WEIR_HBASE_NEEDS
      left_out("hbase-2.2", WEIR_HBASE_NEEDS),
      left_out("hbase-2.6", WEIR_HBASE_NEEDS),
#else
      {.name = "hbase-2.2", .source = hbase_source, .sink = hbase_sink},
      {.name = "hbase-2.6", .source = hbase_source, .sink = hbase_sink},
#endif
#ifdef WEIR_JDBC_NEEDS
      left_out("jdbc", WEIR_JDBC_NEEDS),
#else
      with_java("jdbc", jvm::Program::jdbc, jdbc_source, jdbc_sink),
#endif
#ifdef WEIR_KAFKA_NEEDS
      left_out("kafka", WEIR_KAFKA_NEEDS),
      left_out("upsert-kafka", WEIR_KAFKA_NEEDS),
#else
      {.name = "kafka", .source = kafka_source, .sink = kafka_sink},
      {.name = "upsert-kafka", .source = upsert_kafka_source, .sink = upsert_kafka_sink},
#endif
#ifdef WEIR_REDIS_NEEDS
      left_out("redis", WEIR_REDIS_NEEDS),
#else
      {.name = "redis", .source = redis_source, .sink = redis_sink},
#endif
  };
}

}  // namespace weir
