#pragma once

#include <memory>
#include <vector>

#include "sql/planner/node.hpp"
#include "weir/connector.hpp"

namespace weir::plan {

/// Sends its input to a sink, in a form that the sink accepts. It has no output.
class Write final : public Node {
public:
  struct Target {
    /// The table's physical columns, with which the input starts.
    Schema columns;
    std::vector<int> key;
    TableSink sink;
    /// But for its changes.
    WriteRequest request;
    /// Not in plans of version 1.
    bool deletes_moved_rows = true;
  };

  Write(PlanPtr input, std::shared_ptr<const Target> target, Origin origin);

  const Target& target() const { return *target_; }

  Description describe() const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  bool needs_update_before(size_t input, bool wanted) const override;
  bool looks_up_retractions() const override { return materializes() || moves_rows(); }
  bool reads_watermark() const override { return target_->sink.reads_watermark; }
  Stream lower(Lowering& lowering) const override;

private:
  /// Whether several of the query's rows may have one key of the table, so that the latest must be tracked.
  bool materializes() const;
  /// Whether an update can give a row another key of the table, so that the old one must be deleted.
  bool moves_rows() const;
  bool sink_needs_update_before() const;
  void check_changes() const;
  Stream without_nulls(Lowering& lowering) const;

  std::shared_ptr<const Target> target_;
};

}  // namespace weir::plan
