#include "sql/binder/insert.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/hash.hpp"
#include "core/random_tag.hpp"
#include "core/wording.hpp"
#include "expressions/casts/cast.hpp"
#include "expressions/casts/coercion.hpp"
#include "sql/binder/connectors.hpp"
#include "sql/binder/expressions.hpp"
#include "sql/planner/nodes/calc.hpp"
#include "sql/planner/nodes/write.hpp"

namespace weir::binder {
namespace {

using ColumnKind = syntax::Column::Kind;

/// The item of the select list that gives a column, if that is plain to see, and otherwise the whole query.
Span source_of_column(const syntax::Query& query, size_t column) {
  const auto* select = std::get_if<syntax::Select>(&query.body);
  const auto is_star = [](const syntax::SelectItem& item) {
    return item.value->as<syntax::Star>() != nullptr;
  };
  if (select == nullptr || std::ranges::any_of(select->items, is_star)) return query.span;
  return select->items[column].value->span;
}

/// Finds a value for each column of a table that is written.
class Assignments {
public:
  Assignments(const catalog::Relation& relation, const syntax::Insert& insert, const Context& context)
      : relation_{&relation}, insert_{&insert}, context_{context} {
    for (const syntax::Column& column : relation.table()->columns) {
      if (column.kind == ColumnKind::computed || column.is_virtual) continue;
      positions_.emplace(column.name.text, targets_.size());
      targets_.push_back({&column, nullptr});
    }
  }

  /// Gives the constants of the PARTITION clause, as text.
  std::vector<std::pair<std::string, std::string>> assign_partition() {
    std::vector<std::pair<std::string, std::string>> constants;
    for (const auto& [column, value] : insert_->partition) {
      if (std::ranges::count(relation_->table()->partition_keys, column.text, &syntax::Identifier::text) ==
          0) {
        throw input_error("table `{}` is not partitioned by `{}`", relation_->path.name, column.text)
            .at(column.span);
      }
      if (value == nullptr) continue;
      Target& target = unassigned(column);
      const ExprPtr constant = bind_constant(*value, context_, "PARTITION");
      target.value = cast(constant, target.column->type, context_.expressions());
      if (const auto* literal = value->as<syntax::Literal>())
        constants.emplace_back(column.text, literal->text);
    }
    return constants;
  }

  void assign_query(const Relation& query) {
    const std::vector<Scope::Entry>& given = query.scope.entries();
    const auto is_open = [](const Target& target) { return target.value == nullptr; };
    const size_t wanted =
        insert_->columns.empty() ? std::ranges::count_if(targets_, is_open) : insert_->columns.size();
    if (given.size() != wanted) {
      throw input_error("the query has {}, but table `{}` takes {} here", counted(given.size(), "column"),
                        relation_->path.name, wanted)
          .at(insert_->query->span);
    }
    auto next = targets_.begin();
    for (size_t i = 0; i < given.size(); ++i) {
      if (insert_->columns.empty()) next = std::find_if(next, targets_.end(), is_open);
      assign(insert_->columns.empty() ? *next : unassigned(insert_->columns[i]), given[i], i);
    }
    for (Target& target : targets_) {
      if (is_open(target)) assign_null(target);
    }
  }

  /// The physical columns, then the metadata, which is added to `request`.
  plan::PlanPtr project(const plan::PlanPtr& query, const TableSink& sink, WriteRequest& request) {
    // The columns of a table lie in one vector, so their addresses keep the order of declaration.
    std::ranges::sort(targets_, {}, [](const Target& target) {
      return std::pair{target.column->kind != ColumnKind::physical, target.column};
    });
    std::vector<ExprPtr> values;
    std::vector<std::string> names;
    for (auto [column, value] : targets_) {
      if (column->kind == ColumnKind::metadata) {
        const Field& field = request.metadata.emplace_back(find_metadata(*column, sink.metadata, "written"));
        value = cast(value, field.type, context_.expressions(), column->name.span);
      }
      values.push_back(std::move(value));
      names.push_back(column->name.text);
    }
    return plan::project(query, std::move(values), std::move(names));
  }

private:
  struct Target {
    const syntax::Column* column;
    ExprPtr value;
  };

  Target& unassigned(const syntax::Identifier& name) {
    const auto position = positions_.find(name.text);
    if (position == positions_.end()) {
      std::vector<std::string> names;
      names.reserve(targets_.size());
      for (const Target& target : targets_) names.push_back(target.column->name.text);
      throw input_error("table `{}` has no column `{}` that can be written", relation_->path.name, name.text)
          .at(name.span)
          .hint(did_you_mean(name.text, names));
    }
    Target& target = targets_[position->second];
    if (target.value != nullptr) throw input_error("column `{}` is assigned twice", name.text).at(name.span);
    return target;
  }

  void assign(Target& target, const Scope::Entry& given, size_t position) const {
    const syntax::Column& column = *target.column;
    const Type& type = given.value->type();
    if (!can_cast_implicitly(type, column.type)) {
      throw input_error("column `{}` of table `{}` is {}, but the query gives it `{}`, which is {}",
                        column.name.text, relation_->path.name, column.type.to_string(), given.name,
                        type.to_string())
          .at(source_of_column(*insert_->query, position))
          .hint(can_cast(type, column.type) ? "convert it with CAST" : "");
    }
    target.value = cast(column_ref(*plan::as_column(*given.value), type, column.name.span), column.type,
                        context_.expressions());
  }

  void assign_null(Target& target) const {
    const syntax::Column& column = *target.column;
    if (!column.type.nullable())
      throw input_error("column `{}` is NOT NULL, so it needs a value", column.name.text)
          .at(insert_->table.span());
    target.value = plan::null_literal(column.type);
  }

  const catalog::Relation* relation_;
  const syntax::Insert* insert_;
  Context context_;
  std::vector<Target> targets_;
  std::unordered_map<std::string, size_t> positions_;
};

std::string tag_of(const syntax::Insert& insert, const Environment& environment) {
  if (!environment.run_tag) return random_tag();
  return fmt::format("{:016x}", hash_combine(hash_bytes(*environment.run_tag), insert.table.span().begin));
}

}  // namespace

plan::PlanPtr bind_insert(const syntax::Insert& insert, const Context& context) {
  const Span target = insert.table.span();
  const catalog::RelationPtr relation = context.environment().catalog->resolve(insert.table);
  if (relation->table() == nullptr)
    throw input_error("`{}` is a view, which cannot be written", relation->path.name).at(target);
  const Relation query = bind_query(*insert.query, context);

  const ConnectedTable table{*relation, insert.hints, target, context};
  plan::Write::Target write{
      .columns = table.spec().columns, .key = table.spec().primary_key, .sink = table.sink()};
  if (write.key.empty()) write.key = write.sink.implied_key;
  if (insert.overwrite && !write.sink.can_overwrite) {
    throw input_error("INSERT OVERWRITE cannot replace the rows of table `{}`", relation->path.name)
        .at(target);
  }
  if (insert.overwrite && !context.settings().batch_mode) {
    throw input_error("INSERT OVERWRITE needs batch mode")
        .at(target)
        .hint("SET 'execution.runtime-mode' = 'batch'");
  }
  Assignments assignments{*relation, insert, context};
  write.request = {.overwrite = insert.overwrite,
                   .static_partition = assignments.assign_partition(),
                   .tag = tag_of(insert, context.environment())};
  assignments.assign_query(query);
  plan::PlanPtr rows = assignments.project(query.plan, write.sink, write.request);
  return std::make_shared<plan::Write>(
      std::move(rows), std::make_shared<const plan::Write::Target>(std::move(write)), table.origin());
}

}  // namespace weir::binder
