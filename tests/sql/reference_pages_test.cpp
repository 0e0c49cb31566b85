#include <catch2/catch.hpp>

#include "sinks/iceberg/iceberg.hpp"
#include "sinks/kafka/kafka.hpp"
#include "sinks/keyed_sink.hpp"
#include "sinks/print/print.hpp"
#include "sinks/search/search.hpp"
#include "sources/datagen/datagen.hpp"
#include "sources/feed/feed.hpp"
#include "sources/hbase/hbase.hpp"
#include "sources/jdbc/jdbc.hpp"
#include "sources/kafka/kafka.hpp"
#include "sources/kudu/kudu.hpp"
#include "sources/redis.hpp"
#include "sql/binder/connectors.hpp"
#include "tests/support/generated_docs.hpp"
#include "weir/lookup.hpp"

namespace weir::test {

TEST_CASE("the connectors' page lists the options that they declare", "[docs]") {
  check_generated_block("connectors.md", "kafka", kafka_options_reference());
  check_generated_block("connectors.md", "kafka-source", kafka_source_options_reference());
  check_generated_block("connectors.md", "kafka-sink", kafka_sink_options_reference());
  check_generated_block("connectors.md", "redis", redis_options_reference());
  check_generated_block("connectors.md", "hbase", hbase_options_reference());
  check_generated_block("connectors.md", "jdbc", jdbc_options_reference());
  check_generated_block("connectors.md", "jdbc-scan", jdbc_scan_options_reference());
  check_generated_block("connectors.md", "kudu", kudu_options_reference());
  check_generated_block("search.md", "search", search_options_reference());
  check_generated_block("connectors.md", "keyed-sinks", options_reference<KeyedSinkOptions>());
  check_generated_block("iceberg.md", "iceberg", iceberg_options_reference());
  check_generated_block("connectors.md", "lookups", options_reference<LookupOptions>());
  check_generated_block("connectors.md", "feed", feed_options_reference());
  check_generated_block("connectors.md", "datagen", datagen_options_reference());
  check_generated_block("connectors.md", "watermarks", binder::watermark_options_reference());
  check_generated_block("connectors.md", "print", print_options_reference());
}

}  // namespace weir::test
