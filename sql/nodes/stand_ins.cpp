#include "sql/nodes/stand_ins.hpp"

#include "core/errors.hpp"

namespace weir::session {
namespace {

std::string full_name(const TableSpec& table) { return table.database + '.' + table.name; }

TableSource recorded_source(const Connector& connector, const std::shared_ptr<StandIns>& record,
                            const TableSpec& table) {
  TableSource offer = connector.source(table);
  if (!offer.scan) return offer;
  offer.scan = [offer, record, kind = connector.name, name = full_name(table)](const ScanRequest& request) {
    Source source = offer.scan(request);
    if (source.local) {
      record->sources.emplace(name, StandIns::Read{kind, offer.changes, offer.metadata, offer.takes_tests,
                                                   source.bounded, source.ordered});
    }
    return source;
  };
  return offer;
}

TableSink recorded_sink(const Connector& connector, const std::shared_ptr<StandIns>& record,
                        const TableSpec& table) {
  TableSink offer = connector.sink(table);
  offer.write = [offer, record, kind = connector.name, name = full_name(table)](const WriteRequest& request) {
    Sink sink = offer.write(request);
    if (sink.local) {
      record->sinks.emplace(
          name, StandIns::Written{kind, offer.accepts, offer.ignores_update_before, offer.can_overwrite,
                                  offer.metadata, offer.parallelism, offer.implied_key});
    }
    return sink;
  };
  return offer;
}

template <class Made>
std::unique_ptr<Made> made_elsewhere(const TaskContext& /*context*/) {
  throw input_error("this table lives in the client's process");
}

TableSource stand_in(const StandIns::Read& table) {
  const auto scan = [table](const ScanRequest&) {
    return Source{.make_enumerator = made_elsewhere<SplitEnumerator>,
                  .make_reader = made_elsewhere<SourceReader>,
                  .bounded = table.bounded,
                  .ordered = table.ordered,
                  .local = true};
  };
  return {
      .changes = table.changes, .metadata = table.metadata, .scan = scan, .takes_tests = table.takes_tests};
}

TableSink stand_in(const StandIns::Written& table) {
  return {
      .accepts = table.accepts,
      .ignores_update_before = table.ignores_update_before,
      .can_overwrite = table.can_overwrite,
      .metadata = table.metadata,
      .parallelism = table.parallelism,
      .write =
          [](const WriteRequest&) { return Sink{.make_writer = made_elsewhere<SinkWriter>, .local = true}; },
      .implied_key = table.implied_key};
}

template <class Tables, class Offer>
void install_side(const Tables& tables, std::function<Offer(const TableSpec&)> Connector::* side,
                  Connectors& connectors) {
  for (const auto& [name, table] : tables) {
    Connector& connector = connectors[table.connector];
    connector.name = table.connector;
    connector.*side = [name, offer = stand_in(table), own = connector.*side](const TableSpec& asked) {
      if (full_name(asked) == name) return offer;
      if (!own) throw input_error("this node lacks its connector");
      return own(asked);
    };
  }
}

}  // namespace

std::shared_ptr<const StandIns> record_local_tables(Connectors& connectors) {
  const auto record = std::make_shared<StandIns>();
  for (auto& [name, connector] : connectors) {
    const Connector plain = connector;
    if (plain.source) connector.source = std::bind_front(recorded_source, plain, record);
    if (plain.sink) connector.sink = std::bind_front(recorded_sink, plain, record);
  }
  return record;
}

void install(const StandIns& stand_ins, Connectors& connectors) {
  install_side(stand_ins.sources, &Connector::source, connectors);
  install_side(stand_ins.sinks, &Connector::sink, connectors);
}

}  // namespace weir::session
