#include "sql/planner/nodes/unnest.hpp"

#include "sql/planner/lowering.hpp"

namespace weir::plan {
namespace {

Schema element_fields(const Type& collection) {
  if (collection.is(TypeKind::map)) return {{"KEY", collection.key()}, {"VALUE", collection.value()}};
  const Type& element = collection.element();
  if (!element.is(TypeKind::row)) return {{"EXPR$0", element}};
  Schema fields = element.fields();
  for (Field& field : fields)
    field.type = field.type.with_nullable(field.type.nullable() || element.nullable());
  return fields;
}

}  // namespace

Unnest::Unnest(PlanPtr input, UnnestSpec spec, Origin origin)
    : Node{{std::move(input)}, std::move(origin)}, spec_{std::move(spec)} {
  const Node& source = *Node::input();
  Schema added = element_fields(source.column(spec_.column).type);
  if (spec_.with_ordinality) added.push_back({"ORDINALITY", Type::integer().not_null()});
  Columns columns = source.columns();
  for (const Field& field : added)
    columns.push_back({field.name, field.type.with_nullable(field.type.nullable() || spec_.outer)});
  set_output({std::move(columns), source.changes(), {}});
}

Description Unnest::describe() const {
  Description description{spec_.outer ? "OuterUnnest" : "Unnest", columns()};
  description.add("of", std::span{&spec_.column, 1})
      .add("on", spec_.condition ? std::vector{spec_.condition} : std::vector<ExprPtr>{})
      .add("with", spec_.with_ordinality ? "ordinality" : "");
  if (!spec_.repeats_collection) description.add("without", "collection");
  return description;
}

std::vector<ColumnUse> Unnest::reads(const ColumnUse& used) const {
  ColumnUse read = used;
  read.add(spec_.column);
  if (spec_.condition) read.add(spec_.condition);
  return {read.slice(0, input()->width())};
}

Rewritten Unnest::rebuilt(std::span<const Rewritten> inputs, const ColumnUse& used) const {
  const auto& [source, map] = inputs.front();
  const ColumnMap moved = map.followed_by(ColumnMap::identity(width() - input()->width()), source->width());
  UnnestSpec spec = spec_;
  ColumnUse read = used;
  if (spec.condition) read.add(spec.condition);
  spec.repeats_collection = spec.repeats_collection && read.of(spec.column).used;
  spec.column = map(spec.column);
  if (spec.condition) spec.condition = moved(spec.condition);
  return {std::make_shared<Unnest>(source, std::move(spec), origin()), moved};
}

std::optional<int> Unnest::filter_source(int column) const {
  return column < input()->width() ? std::optional{column} : std::nullopt;
}

Stream Unnest::lower(Lowering& lowering) const {
  return lowering.add(OperatorNode{make_unnest(spec_)}, {Feed::forward(lowering.input())})
      .partitioned(lowering.input().partitioned_by);
}

}  // namespace weir::plan
