#include "sinks/kafka/options.hpp"

#include "core/errors.hpp"
#include "sinks/parallelism.hpp"

namespace weir::kafka {

void SinkOptions::declare_own(OptionTable& table) {
  table
      .add("sink.delivery-guarantee", guarantee,
           {{"at-least-once", Guarantee::at_least_once},
            {"exactly-once", Guarantee::exactly_once},
            {"none", Guarantee::at_least_once}})
      .alias("sink.semantic")
      .doc("`at-least-once` or `exactly-once`. `none` gives the former.");
  table.add("sink.transactional-id-prefix", transactional_id_prefix)
      .doc("For `exactly-once`: what the names of transactions and of their groups start with.");
  table.add("sink.transaction-naming-strategy", transaction_naming).doc("Has no effect.");
  table
      .add("sink.partitioner", fixed_partition, {{"default", false}, {"round-robin", false}, {"fixed", true}})
      .doc("`default` and `round-robin` go by the key. With `fixed`, each writer keeps to one partition.");
  table.add("sink.buffer-flush.max-rows", buffered_rows)
      .at_least(0)
      .doc("For `upsert-kafka`: flush once so many changes are waiting. 0: 10,000.");
  table.add("sink.buffer-flush.interval", buffer_interval)
      .doc("Has no effect: changes are flushed as soon as the input pauses.");
  declare_sink_parallelism(table, parallelism);
  table.add_group("scan.", for_sources).doc("Ignored when writing.");
}

SinkOptions SinkOptions::read(const TableSpec& table, Flavor flavor) {
  SinkOptions options;
  OptionTable declared;
  options.declare(declared);
  options.declare_own(declared);
  declared.read(table.options);
  options.complete(table, flavor);
  if (flavor == Flavor::upsert && options.fixed_partition) {
    throw input_error("an upsert-kafka table is partitioned by its key, which keeps a key's changes in order")
        .at(table.options.find("sink.partitioner")->span);
  }
  if (options.guarantee == Guarantee::exactly_once) {
    if (options.transactional_id_prefix.empty()) {
      throw input_error("`exactly-once` needs `sink.transactional-id-prefix`");
    }
    if (options.topics.empty()) throw input_error("`exactly-once` needs `topic`, not `topic-pattern`");
  }
  return options;
}

ClientConfig SinkOptions::producer_config(const TaskContext& context) const {
  ClientConfig config = client_config();
  config.on_trouble = context.notify;
  config.properties.erase("transactional.id");
  return config;
}

}  // namespace weir::kafka
