#pragma once

#include "operators/process.hpp"
#include "sql/planner/node.hpp"

namespace weir::plan {

/// A user's operator: see `ProcessSpec`, whose types it fills in.
class Process final : public Node {
public:
  Process(PlanPtr input, ProcessSpec spec, Schema output, Origin origin);

  Description describe() const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  bool reads_watermark() const override { return spec_.time.has_value(); }
  TimeNeed needs_of_time(TimeNeed) const override { return spec_.time ? TimeNeed::exact : TimeNeed::none; }
  Stream lower(Lowering& lowering) const override;

private:
  ProcessSpec spec_;
  Schema output_;
};

}  // namespace weir::plan
