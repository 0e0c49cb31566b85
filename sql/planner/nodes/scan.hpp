#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sql/planner/node.hpp"
#include "weir/connector.hpp"
#include "weir/topology.hpp"

namespace weir::plan {

/// Reads a table, and makes its watermarks.
class Scan final : public Node {
public:
  /// The expressions are over the columns that the connector gives: the physical ones, then the metadata.
  struct Watermark {
    ExprPtr time;
    std::string time_name;
    ExprPtr watermark;
    /// But for its columns.
    EventTime timing;
  };

  struct Table {
    /// Tells this table, with the options of its hints, from every other.
    std::string identity;
    Schema physical;
    /// By key.
    Schema metadata;
    std::vector<int> primary_key;
    std::optional<Watermark> watermark;
    TableSource source;
  };

  /// Its columns are the connector's, and then the event time if that is computed.
  Scan(Table table, bool batch_mode, Origin origin);
  Scan(const Scan& whole, std::shared_ptr<const Table> table, const ColumnUse& used);

  const std::string& table_identity() const { return table_->identity; }
  const std::shared_ptr<const Table>& table() const { return table_; }
  Columns connector_columns() const;
  /// Its columns, over the connector's.
  const std::vector<ExprPtr>& outputs() const { return outputs_; }
  /// The column that is the event time.
  std::optional<int> time_column() const;
  /// The same columns, with no watermark.
  PlanPtr without_watermark() const;

  Description describe() const override;
  Rewritten rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const override;
  bool retracts_inexactly() const override;
  PlanPtr filtered(Conditions conditions, const FilterPusher& pusher) const override;
  Stream lower(Lowering& lowering) const override;

private:
  std::shared_ptr<const Table> table_;
  /// These are over the connector's columns.
  std::vector<ExprPtr> outputs_;
  ColumnUse read_;
  /// What the connector may test, though a filter follows.
  Conditions tests_;
  /// Likewise, on partition columns alone.
  Conditions partition_tests_;
};

}  // namespace weir::plan
