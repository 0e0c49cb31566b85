#include "sql/binder/scope.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/wording.hpp"
#include "sql/planner/expr_tools.hpp"

namespace weir::binder {
namespace {

/// A catalog, a database and a table.
constexpr size_t max_qualifier_parts = 3;

bool is_qualified_by(const Scope::Entry& entry, std::span<const syntax::Identifier> qualifier) {
  if (qualifier.empty()) return !entry.needs_qualifier;
  return qualifier.size() <= entry.qualifier.size() &&
         std::ranges::equal(std::span{entry.qualifier}.last(qualifier.size()), qualifier, {}, {},
                            &syntax::Identifier::text);
}

std::string spelling_of(const Scope::Entry& entry) {
  return entry.qualifier.empty() ? entry.name : entry.qualifier.back() + "." + entry.name;
}

Error ambiguous(const syntax::Identifier& name, const std::string& one, const std::string& other) {
  return input_error("column `{}` is ambiguous", name.text)
      .at(name.span)
      .hint(one == other ? "give the columns different names with AS"
                         : fmt::format("write `{}` or `{}`", one, other));
}

}  // namespace

Scope::Scope(const plan::Node& plan, std::span<const std::string> names,
             const std::vector<std::string>& qualifier) {
  for (size_t i = 0; i < names.size(); ++i) add({qualifier, names[i], plan.ref(static_cast<int>(i))});
}

void Scope::add(Entry entry) {
  by_name_[entry.name].push_back(entries_.size());
  entries_.push_back(std::move(entry));
}

std::optional<Scope::Match> Scope::find(const syntax::Name& name) const {
  for (size_t parts = std::min(max_qualifier_parts + 1, name.parts.size()); parts > 0; --parts) {
    if (auto match = find_column(name, parts - 1)) return match;
  }
  return find_field(name.parts.front());
}

std::optional<Scope::Match> Scope::find_column(const syntax::Name& name, size_t qualifier_parts) const {
  const syntax::Identifier& column = name.parts[qualifier_parts];
  const auto candidates = by_name_.find(column.text);
  if (candidates == by_name_.end()) return std::nullopt;
  const Entry* found = nullptr;
  for (const size_t index : candidates->second) {
    const Entry& entry = entries_[index];
    if (!is_qualified_by(entry, std::span{name.parts}.first(qualifier_parts))) continue;
    if (found != nullptr) throw ambiguous(column, spelling_of(*found), spelling_of(entry));
    found = &entry;
  }
  return found != nullptr ? std::optional{Match{found->value, qualifier_parts + 1}} : std::nullopt;
}

// Flink lets a field of a ROW column be named by itself.
std::optional<Scope::Match> Scope::find_field(const syntax::Identifier& name) const {
  const Entry* found = nullptr;
  for (const Entry& entry : entries_) {
    const Type& type = entry.value->type();
    if (!type.is(TypeKind::row) || std::ranges::count(type.fields(), name.text, &Field::name) == 0) continue;
    if (found != nullptr) throw ambiguous(name, found->name + "." + name.text, entry.name + "." + name.text);
    found = &entry;
  }
  return found != nullptr ? std::optional{Match{found->value, 0}} : std::nullopt;
}

std::vector<Scope::Entry> Scope::expand(const syntax::Name& qualifier) const {
  std::vector<Entry> columns;
  std::ranges::copy_if(entries_, std::back_inserter(columns),
                       [&](const Entry& entry) { return is_qualified_by(entry, qualifier.parts); });
  if (!columns.empty() || qualifier.parts.empty()) return columns;

  const auto match = find(qualifier);
  const ExprPtr row = match ? value_of(*match, qualifier) : nullptr;
  if (row == nullptr || !row->type().is(TypeKind::row)) {
    throw input_error("`{}` is neither a table of FROM nor a ROW", qualifier.to_string())
        .at(qualifier.span());
  }
  for (const Field& field : row->type().fields()) {
    columns.push_back({{}, field.name, field_ref(row, static_cast<int>(columns.size()), qualifier.span())});
  }
  return columns;
}

std::vector<std::string> Scope::names() const {
  std::vector<std::string> names;
  for (const Entry& entry : entries_) {
    if (!entry.needs_qualifier) names.push_back(entry.name);
  }
  return names;
}

Error Scope::unknown(const syntax::Name& name) const {
  const std::span parts{name.parts};
  std::vector<std::string> candidates;
  for (size_t count = std::min(max_qualifier_parts, parts.size() - 1); count > 0; --count) {
    for (const Entry& entry : entries_) {
      if (is_qualified_by(entry, parts.first(count))) candidates.push_back(entry.name);
    }
    if (candidates.empty()) continue;
    return input_error("`{}` has no column `{}`", parts[count - 1].text, parts[count].text)
        .at(parts[count].span)
        .hint(did_you_mean(parts[count].text, candidates));
  }
  const bool qualified = parts.size() > 1;
  for (const Entry& entry : entries_) {
    candidates.push_back(entry.name);
    if (qualified && !entry.qualifier.empty()) candidates.push_back(entry.qualifier.back());
  }
  return input_error("unknown {} `{}`", qualified ? "table or column" : "column", parts.front().text)
      .at(parts.front().span)
      .hint(did_you_mean(parts.front().text, candidates));
}

ExprPtr bind_field(const ExprPtr& row, const syntax::Identifier& field, const Span& span) {
  if (!row->type().is(TypeKind::row)) {
    throw input_error("{} is not a ROW, so it has no field `{}`", row->type().to_string(), field.text)
        .at(field.span);
  }
  const Schema& fields = row->type().fields();
  const auto found = std::ranges::find(fields, field.text, &Field::name);
  if (found != fields.end()) return field_ref(row, static_cast<int>(found - fields.begin()), span);
  throw input_error("unknown field `{}`", field.text)
      .at(field.span)
      .hint(did_you_mean(field.text, names_of(fields)));
}

ExprPtr value_of(const Scope::Match& match, const syntax::Name& name) {
  ExprPtr value = match.value;
  if (const auto column = plan::as_column(*value)) value = column_ref(*column, value->type(), name.span());
  for (const syntax::Identifier& field : std::span{name.parts}.subspan(match.parts)) {
    value = bind_field(value, field, name.span().through(field.span));
  }
  return value;
}

Relation renamed(const Relation& relation, const syntax::Identifier& alias,
                 std::span<const syntax::Identifier> columns) {
  std::vector<Scope::Entry> entries = relation.scope.expand({});
  if (!columns.empty() && columns.size() != entries.size()) {
    throw input_error("`{}` has {}, but this list names {}", alias.text, counted(entries.size(), "column"),
                      columns.size())
        .at(alias.span.through(columns.back().span));
  }
  Relation result{relation.plan, {}};
  for (size_t i = 0; i < entries.size(); ++i) {
    result.scope.add({{alias.text}, columns.empty() ? entries[i].name : columns[i].text, entries[i].value});
  }
  return result;
}

std::string UniqueNames::add(const std::string& name) {
  std::string unique = name;
  while (!taken_.try_emplace(unique, 0).second) unique = name + std::to_string(taken_[name]++);
  return unique;
}

}  // namespace weir::binder
