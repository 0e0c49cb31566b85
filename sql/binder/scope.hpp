#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "sql/parser/syntax/expression.hpp"
#include "sql/planner/node.hpp"

namespace weir::binder {

/// The columns that names can refer to, as expressions over the rows of one plan node.
class Scope {
public:
  struct Entry {
    /// What may stand before the name: an alias, or a table's catalog, database and name.
    std::vector<std::string> qualifier;
    std::string name;
    ExprPtr value;
    /// Set for the two columns that USING has merged into one.
    bool needs_qualifier = false;
  };

  /// What the first `parts` of a name refer to. Any others are fields.
  struct Match {
    ExprPtr value;
    size_t parts = 0;
  };

  Scope() = default;
  /// The first columns of `plan`, under `names`.
  Scope(const plan::Node& plan, std::span<const std::string> names,
        const std::vector<std::string>& qualifier = {});

  void add(Entry entry);
  const std::vector<Entry>& entries() const { return entries_; }

  /// Unset if there is no such column. Throws if there are several.
  std::optional<Match> find(const syntax::Name& name) const;
  /// What `*` or `qualifier.*` stands for.
  std::vector<Entry> expand(const syntax::Name& qualifier) const;
  /// The names of what `*` stands for.
  std::vector<std::string> names() const;
  /// The error for a name that `find` does not know.
  Error unknown(const syntax::Name& name) const;

private:
  std::optional<Match> find_column(const syntax::Name& name, size_t qualifier_parts) const;
  std::optional<Match> find_field(const syntax::Identifier& name) const;

  std::vector<Entry> entries_;
  std::unordered_map<std::string, std::vector<size_t>> by_name_;
};

/// A field of a ROW, by name. Throws if there is none.
ExprPtr bind_field(const ExprPtr& row, const syntax::Identifier& field, const Span& span);
/// The value of a name: what its first parts matched, then the fields that the others name.
ExprPtr value_of(const Scope::Match& match, const syntax::Name& name);

/// Makes names distinct as Flink does: `a`, `a0`, `a1`.
class UniqueNames {
public:
  std::string add(const std::string& name);

private:
  /// For each name that is taken, the next suffix to try.
  std::unordered_map<std::string, int> taken_;
};

/// A table expression: its rows, and the names for their columns.
struct Relation {
  plan::PlanPtr plan;
  Scope scope;
};

/// `relation AS alias (columns)`. With no `columns`, they keep their names.
Relation renamed(const Relation& relation, const syntax::Identifier& alias,
                 std::span<const syntax::Identifier> columns);

}  // namespace weir::binder
