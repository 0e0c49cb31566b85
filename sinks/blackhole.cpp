#include "sinks/blackhole.hpp"

namespace weir {
namespace {

class BlackholeWriter final : public SinkWriter {
public:
  void write(const Batch&) override {}
};

}  // namespace

TableSink blackhole_sink(const TableSpec& table) {
  OptionTable{}.read(table.options);
  return {.accepts = ChangeSet::all(), .ignores_update_before = true, .write = [](const WriteRequest&) {
            return Sink{.make_writer = [](const TaskContext&) { return std::make_unique<BlackholeWriter>(); },
                        .blocks = false};
          }};
}

}  // namespace weir
