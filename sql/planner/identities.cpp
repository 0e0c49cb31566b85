#include "sql/planner/identities.hpp"

#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/scan.hpp"
#include "sql/planner/nodes/write.hpp"

namespace weir::plan {
namespace {

/// Unlike `hash_combine`, it tells its arguments apart.
void mix(Hash& hash, Hash more) { hash = hash_combine(hash_combine(hash, 0), more); }

Hash hash_of(const Type& type) { return hash_bytes(type.with_nullable(true).to_string()); }

/// Hashes expressions as if those that computed their columns stood in the columns' place.
class Inliner {
public:
  explicit Inliner(std::span<const Hash> columns) : columns_{columns} {}

  Hash hash(const Expr& expr) {
    if (const auto* column = expr.as<Expr::ColumnRef>()) return columns_[column->index];
    if (const auto found = known_.find(&expr); found != known_.end()) return found->second;
    Hash result = hash_of(expr.type());
    if (expr.as<Expr::Literal>() != nullptr) mix(result, expr.hash());
    if (const auto* field = expr.as<Expr::FieldRef>()) mix(result, field->index);
    if (const auto* call = expr.as<Expr::Call>()) mix(result, hash_bytes(call->name));
    for (const ExprPtr& argument : expr.arguments()) mix(result, hash(*argument));
    return known_[&expr] = result;
  }

private:
  std::span<const Hash> columns_;
  std::unordered_map<const Expr*, Hash> known_;
};

}  // namespace

Identity Identities::add(const PlanPtr& node) { return (lineages_[node] = trace(*node)).rows; }

Identities::Lineage Identities::trace(const Node& node) const {
  if (const auto* calc = node.as<Calc>()) {
    const Lineage& input = lineages_.at(node.input());
    Inliner inliner{input.columns};
    Lineage lineage{input.rows};
    for (const ExprPtr& condition : calc->conditions())
      mix(node.updates() ? lineage.rows.definition : lineage.rows.filters, inliner.hash(*condition));
    for (const ExprPtr& output : calc->outputs()) lineage.columns.push_back(inliner.hash(*output));
    return lineage;
  }

  const auto* scan = node.as<Scan>();
  const bool is_sink = node.as<Write>() != nullptr;
  Identity rows{.definition = hash_bytes(scan != nullptr || is_sink ? node.origin().words : ""),
                .filters = scan != nullptr ? hash_bytes(scan->table_identity()) : 0,
                .takes_updates = is_sink && node.input()->updates()};
  mix(rows.definition, node.batch_mode() ? 1 : 0);
  const bool is_known_by_name = scan != nullptr || (is_sink && !rows.takes_updates);
  if (!is_known_by_name) mix(rows.definition, node.describe().hash());
  for (const PlanPtr& input : node.inputs()) {
    const Lineage& lineage = lineages_.at(input);
    mix(rows.filters, lineage.rows.filters);
    if (is_known_by_name) continue;
    mix(rows.definition, lineage.rows.definition);
    for (const Hash column : lineage.columns) mix(rows.definition, column);
  }

  Lineage lineage{rows, std::vector<Hash>(node.width(), rows.definition)};
  for (int index = 0; index < node.width(); ++index) {
    mix(lineage.columns[index], scan != nullptr ? hash_bytes(node.column(index).name) : index);
    mix(lineage.columns[index], hash_of(node.column(index).type));
  }
  return lineage;
}

}  // namespace weir::plan
