#include "sinks/hbase/hbase.hpp"

#include "clients/hbase/client.hpp"
#include "sinks/hbase/mutation_encoder.hpp"
#include "sinks/keyed_sink.hpp"

namespace weir {
namespace {

struct SinkOptions {
  hbase::TableOptions common;
  KeyedSinkOptions sink;
  bool ignores_nulls = false;
  Options for_lookups;

  void declare(OptionTable& table) {
    common.declare(table);
    sink.declare(table);
    table.add("sink.ignore-null-value", ignores_nulls);
    table.add_group("lookup.", for_lookups);
  }
};

class HBaseStore final : public KeyedStore {
public:
  HBaseStore(const hbase::Table& table, hbase::MutationEncoder encoder)
      : encoder_{std::move(encoder)}, families_{table.families()}, client_{table.locate()} {}

  void apply(const Batch& changes) override { mutate(encoder_.encode(changes)); }

  /// The mutations that put it back. With timestamps of the query's own there are none: a delete from now
  /// would hide the versions that are written again.
  std::string read_prior(const Batch& changes) override {
    if (encoder_.sets_timestamps()) return {};
    std::vector<std::string> keys;
    keys.reserve(changes.size());
    for (const RowIndex row : changes.rows()) keys.emplace_back(encoder_.key_of(changes, row));
    return encoder_.encode_restoration(
        changes, client_.get(std::vector<std::string_view>(keys.begin(), keys.end()), families_));
  }

  void put_back(std::string_view prior) override { mutate(prior); }

private:
  void mutate(std::string_view list) { client_.mutate(hbase::mutations_of(list)); }

  hbase::MutationEncoder encoder_;
  std::vector<hbase::Family> families_;
  hbase::Client client_;
};

}  // namespace

TableSink hbase_sink(const TableSpec& table) {
  const auto options = read_options<SinkOptions>(table.options);
  const auto remote = std::make_shared<const hbase::Table>(table, options.common);
  if (remote->qualifiers().empty()) throw Error{"it has no column family to write to"};

  // How changes are written depends on the metadata, which only the request tells.
  const auto sink_for = [remote, options](const Schema& metadata) {
    const hbase::MutationEncoder encoder{remote, metadata, options.ignores_nulls};
    return keyed_sink(
        [remote, encoder](const TaskContext&) { return std::make_unique<HBaseStore>(*remote, encoder); },
        {remote->key()}, options.sink, encoder.overwrites_rows() ? Netting::by_writer : Netting::by_store);
  };
  TableSink sink = sink_for({});
  sink.metadata = hbase::MutationEncoder::metadata();
  sink.write = [sink_for](const WriteRequest& request) { return sink_for(request.metadata).write(request); };
  return sink;
}

}  // namespace weir
