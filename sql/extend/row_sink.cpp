#include "core/user_code.hpp"
#include "sql/extend/row_connectors.hpp"

namespace weir {
namespace {

class AdaptedWriter final : public SinkWriter {
public:
  AdaptedWriter(const detail::RowSink& sink, RowAdapter adapter, std::string words)
      : writer_{sink.make_writer()}, adapter_{std::move(adapter)}, words_{std::move(words)} {}

  void write(const Batch& batch) override {
    run_user_code(words_, [&] { writer_->write(adapter_(batch)); });
  }
  std::string prepare() override {
    return run_user_code(words_, [&] { return writer_->prepare(); });
  }

private:
  std::unique_ptr<SinkWriter> writer_;
  RowAdapter adapter_;
  std::string words_;
};

}  // namespace

TableSink extend::table_sink(const detail::RowSink& sink, const Schema& columns, std::string words) {
  const ChangeSet accepts = sink.takes_updates ? ChangeSet::all() : ChangeSet::inserts();
  auto make_writer = [adapter = RowAdapter::reading(columns, sink.shape), sink,
                      words = std::move(words)](const TaskContext&) {
    return std::make_unique<AdaptedWriter>(sink, adapter, words);
  };
  // One partition spares the user's code any locks.
  return {.accepts = accepts,
          .parallelism = 1,
          .write = [make_writer = std::move(make_writer)](const WriteRequest&) { return Sink{make_writer}; }};
}

Connector detail::connector_for_sink(std::string name, std::function<RowSink(const Options&)> configure) {
  const std::string words = fmt::format("connector '{}'", name);
  return {.name = std::move(name), .sink = [words, configure = std::move(configure)](const TableSpec& table) {
            return run_user_code(
                words, [&] { return extend::table_sink(configure(table.options), table.columns, words); });
          }};
}

}  // namespace weir
