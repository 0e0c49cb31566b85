#include "sql/planner/identities.hpp"

#include <algorithm>

#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/join.hpp"
#include "sql/planner/nodes/scan.hpp"
#include "sql/planner/nodes/union.hpp"
#include "sql/planner/nodes/write.hpp"
#include "sql/planner/rewrites.hpp"

namespace weir::plan {
namespace {

/// Unlike `hash_combine`, it tells its arguments apart.
void mix(Hash& hash, Hash more) { hash = hash_combine(hash_combine(hash, 0), more); }

bool holds_instants(const Type& type) {
  return type.is(TypeKind::timestamp_ltz) || std::ranges::any_of(type.fields(), holds_instants, &Field::type);
}

/// Whatever is computed from an instant may depend on the session's zone.
Hash hash_of(const Type& type, Hash zone) {
  Hash hash = hash_bytes(type.with_nullable(true).to_string());
  if (holds_instants(type)) mix(hash, zone);
  return hash;
}

/// The fields of a ROW that nothing reads may be stored as NULL.
Hash hash_of(const FieldUse& use) {
  Hash hash = use.used ? 1 : 0;
  for (const FieldUse& field : use.fields) mix(hash, hash_of(field));
  return hash;
}

/// Hashes expressions as if those that computed their columns stood in the columns' place.
class Inliner {
public:
  Inliner(std::span<const Hash> columns, Hash zone) : columns_{columns}, zone_{zone} {}

  Hash hash(const Expr& expr) {
    if (const auto* column = expr.as<Expr::ColumnRef>()) return columns_[column->index];
    if (const auto found = known_.find(&expr); found != known_.end()) return found->second;
    Hash result = hash_of(expr.type(), zone_);
    // These take instants as numbers.
    if (expr.is_call("UNIX_TIMESTAMP") || expr.is_call("FROM_UNIXTIME")) mix(result, zone_);
    if (expr.as<Expr::Literal>() != nullptr) mix(result, expr.hash());
    if (const auto* field = expr.as<Expr::FieldRef>()) mix(result, field->index);
    // The number of a pipeline's callable depends on how many came before it, which may change without harm.
    if (const auto* call = expr.as<Expr::Call>())
      mix(result, hash_bytes(call->name.substr(0, call->name.find('#'))));
    for (const ExprPtr& argument : expr.arguments()) mix(result, hash(*argument));
    return known_[&expr] = result;
  }

private:
  std::span<const Hash> columns_;
  Hash zone_;
  std::unordered_map<const Expr*, Hash> known_;
};

}  // namespace

Identities::Identities(const std::vector<PlanPtr>& order, const std::vector<PlanPtr>& roots,
                       const TimeZone& zone)
    : zone_{hash_bytes(zone.name())} {
  const auto uses = uses_of(order, roots);
  for (const PlanPtr& node : order) lineages_.emplace(node, trace(*node, uses.at(node)));
}

Identities::Lineage Identities::trace(const Node& node, const ColumnUse& used) const {
  if (const auto* scan = node.as<Scan>()) return trace_scan(*scan);
  if (const auto* calc = node.as<Calc>()) return trace_calc(*calc);
  if (node.as<Union>() != nullptr) return trace_union(node);
  if (node.as<Write>() == nullptr) return trace_step(node, used);

  Identity sink{hash_bytes(node.origin().words), of(node.input()).filters, node.input()->updates()};
  if (sink.takes_updates) mix(sink.definition, trace_step(node, used).rows.definition);
  return {sink};
}

Identities::Lineage Identities::trace_scan(const Scan& scan) const {
  Lineage lineage{{hash_bytes(scan.origin().words), hash_bytes(scan.table_identity())}};
  for (const bool trait : {scan.batch_mode(), scan.updates()}) mix(lineage.rows.definition, trait ? 1 : 0);
  std::vector<Hash> stored;
  for (const OutputColumn& column : scan.connector_columns()) {
    Hash& hash = stored.emplace_back(lineage.rows.definition);
    mix(hash, hash_bytes(column.name));
    mix(hash, hash_of(column.type, zone_));
  }
  Inliner inliner{stored, zone_};
  for (const ExprPtr& output : scan.outputs()) lineage.columns.push_back(inliner.hash(*output));
  return lineage;
}

Identities::Lineage Identities::trace_calc(const Calc& calc) const {
  const Lineage& input = lineages_.at(calc.input());
  Inliner inliner{input.columns, zone_};
  Lineage lineage{input.rows};
  for (const ExprPtr& condition : calc.conditions())
    mix(calc.updates() ? lineage.rows.definition : lineage.rows.filters, inliner.hash(*condition));
  for (const ExprPtr& output : calc.outputs()) lineage.columns.push_back(inliner.hash(*output));
  return lineage;
}

Identities::Lineage Identities::trace_union(const Node& node) const {
  Lineage lineage{.columns = std::vector<Hash>(node.width())};
  for (const PlanPtr& input : node.inputs()) {
    const Lineage& part = lineages_.at(input);
    mix(lineage.rows.definition, part.rows.definition);
    mix(lineage.rows.filters, part.rows.filters);
    for (int column = 0; column < node.width(); ++column) mix(lineage.columns[column], part.columns[column]);
  }
  return lineage;
}

Identities::Lineage Identities::trace_step(const Node& node, const ColumnUse& used) const {
  const auto* join = node.as<Join>();
  const Hash whole = node.describe().hash();
  Identity rows{join != nullptr ? join->describe_state().hash() : whole, whole};
  const std::vector<ColumnUse> reads = node.reads(used);
  for (size_t index = 0; index < reads.size(); ++index) {
    const Lineage& input = lineages_.at(node.input(index));
    mix(rows.definition, input.rows.definition);
    mix(rows.filters, input.rows.filters);
    for (int column = 0; column < reads[index].width(); ++column) {
      mix(rows.definition, input.columns[column]);
      mix(rows.definition, hash_of(reads[index].of(column)));
    }
  }
  Lineage lineage{rows, std::vector<Hash>(node.width(), rows.definition)};
  for (int column = 0; column < node.width(); ++column) mix(lineage.columns[column], column);
  return lineage;
}

}  // namespace weir::plan
