#include "formats/arrow/binding.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <unordered_map>
#include <utility>

#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/wording.hpp"
#include "formats/text/charset.hpp"

namespace weir::columnar {
namespace {

struct Spelling {
  std::string_view format;
  ArrayType type;
  /// The SQL type that fits it, for messages.
  std::string_view name;
};

/// By what their formats start with.
constexpr auto spellings = std::to_array<Spelling>({
    {"n", {Layout::null}, "NULL"},
    {"b", {Layout::boolean}, "BOOLEAN"},
    {"c", {Layout::int8}, "TINYINT"},
    {"s", {Layout::int16}, "SMALLINT"},
    {"i", {Layout::int32}, "INT"},
    {"l", {Layout::int64}, "BIGINT"},
    {"C", {Layout::uint8}, "SMALLINT"},
    {"S", {Layout::uint16}, "INT"},
    {"I", {Layout::uint32}, "BIGINT"},
    {"L", {Layout::uint64}, "DECIMAL(20, 0)"},
    {"f", {Layout::float32}, "FLOAT"},
    {"g", {Layout::float64}, "DOUBLE"},
    {"d:", {Layout::decimal}, "DECIMAL"},
    {"u", {Layout::string}, "STRING"},
    {"z", {Layout::binary}, "BYTES"},
    {"w:", {Layout::fixed_binary}, "BYTES"},
    {"tdD", {Layout::date}, "DATE"},
    {"ttm", {Layout::time32, 3}, "TIME"},
    {"ttu", {Layout::time64, 6}, "TIME"},
    {"ttn", {Layout::time64, 9}, "TIME"},
    {"tsm", {Layout::timestamp, 3}, "TIMESTAMP"},
    {"tsu", {Layout::timestamp, 6}, "TIMESTAMP"},
    {"tsn", {Layout::timestamp, 9}, "TIMESTAMP"},
    {"+l", {Layout::list}, "ARRAY"},
    {"+m", {Layout::map}, "MAP"},
    {"+s", {Layout::row}, "ROW"},
});

Spelling spelling_of(const ArrowSchema& field) {
  constexpr Spelling unknown{"", {}, "a type that SQL lacks"};
  const std::string_view format = (field.dictionary != nullptr ? *field.dictionary : field).format;
  const auto* known =
      std::ranges::find_if(spellings, [&](const Spelling& s) { return format.starts_with(s.format); });
  if (known == spellings.end()) return unknown;
  Spelling spelling = *known;
  spelling.type.in_dictionary = field.dictionary != nullptr;
  if (spelling.format.ends_with(':')) {
    // `w:size` or `d:precision,scale`. A third number makes a decimal wider than 128 bits.
    const auto number = parse_integer(format.substr(format.find_last_of(":,") + 1));
    if (!number || std::ranges::count(format, ',') > 1) return unknown;
    spelling.type.parameter = static_cast<int>(*number);
  }
  return spelling;
}

bool can_read(Layout layout, const Type& type) {
  if (layout >= Layout::int8 && layout <= Layout::uint64)
    return type.is_numeric() ||
           (layout == Layout::int32 && (type.is(TypeKind::date) || type.is(TypeKind::time)));
  switch (layout) {
    case Layout::null: return true;
    case Layout::boolean: return type.is(TypeKind::boolean);
    case Layout::float32: return type.is_floating();
    case Layout::float64: return type.is(TypeKind::float64);
    case Layout::decimal: return type.is(TypeKind::decimal);
    case Layout::string:
    case Layout::binary:
    case Layout::fixed_binary: return type.is_text() || type.is_binary();
    case Layout::date: return type.is(TypeKind::date);
    case Layout::time32:
    case Layout::time64: return type.is(TypeKind::time);
    case Layout::timestamp: return type.is_timestamp();
    case Layout::list: return type.is(TypeKind::array);
    case Layout::map: return type.is(TypeKind::map) || type.is(TypeKind::multiset);
    case Layout::row: return type.is(TypeKind::row);
    default: return false;
  }
}

std::span<ArrowSchema* const> children_of(const ArrowSchema& field) {
  return {field.children, static_cast<size_t>(field.n_children)};
}

int count_leaves(const ArrowSchema& field) {
  int count = 0;
  for (const ArrowSchema* child : children_of(field)) count += count_leaves(*child);
  return std::max(count, 1);
}

/// For each field of `row`, the child that holds it: that of the same name, or else of that name in another
/// letter case, or else that which Hive named after its position.
std::vector<std::optional<size_t>> match_fields(const ArrowSchema& stored, const Type& row) {
  std::unordered_map<std::string, size_t> by_name;
  std::unordered_map<std::string, size_t> by_lower_name;
  for (size_t child = 0; child < children_of(stored).size(); ++child) {
    by_name.emplace(stored.children[child]->name, child);
    by_lower_name.emplace(case_folded(stored.children[child]->name), child);
  }
  std::vector<std::optional<size_t>> matches(row.fields().size());
  std::vector<bool> taken(stored.n_children);
  const auto match_by = [&](const auto& names, auto name_of) {
    for (size_t field = 0; field < matches.size(); ++field) {
      const auto found = matches[field] ? names.end() : names.find(name_of(field));
      if (found == names.end() || taken[found->second]) continue;
      matches[field] = found->second;
      taken[found->second] = true;
    }
  };
  match_by(by_name, [&](size_t field) { return row.fields()[field].name; });
  match_by(by_lower_name, [&](size_t field) { return case_folded(row.fields()[field].name); });
  match_by(by_name, [](size_t field) { return fmt::format("_col{}", field); });
  return matches;
}

class Binder {
public:
  FileBinding bind_file(const ArrowSchema& schema, const Type& row, const FieldUse& use) && {
    file_.root = {.stored = {Layout::row}, .parts = bind_fields(schema, 0, row, use, "")};
    std::ranges::sort(file_.leaves);
    return std::move(file_);
  }

private:
  /// `leaf` is the first of those at or below `field`.
  Binding bind_child(const ArrowSchema& parent, size_t child, int leaf, const Type& type, const FieldUse& use,
                     const std::string& path) {
    const ArrowSchema& field = *parent.children[child];
    const Spelling stored = spelling_of(field);
    if (!can_read(stored.type.layout, type)) {
      throw input_error("column `{}` is declared as {}, but the file holds {}", path,
                        type.with_nullable(true).to_string(), stored.name);
    }
    Binding binding{stored.type, path, static_cast<int64_t>(child)};
    const size_t leaves_before = file_.leaves.size();
    if (stored.type.layout == Layout::row) {
      binding.parts = bind_fields(field, leaf, type, use, path + '.');
    } else if (stored.type.layout == Layout::list) {
      binding.parts = bind_in_order(field, leaf, type, path);
    } else if (stored.type.layout == Layout::map) {
      binding.parts = bind_in_order(*field.children[0], leaf, type, path);
    }
    // A ROW with no field to read still needs some leaf, to tell where it is NULL.
    if (file_.leaves.size() == leaves_before) add_first_leaves(field, leaf);
    file_.needs_nanoseconds |= type.is_timestamp() && type.precision() > 6;
    return binding;
  }

  /// A map can only be read whole.
  void add_first_leaves(const ArrowSchema& field, int leaf) {
    if (field.n_children > 0 && spelling_of(field).type.layout != Layout::map)
      return add_first_leaves(*field.children[0], leaf);
    for (int count = count_leaves(field); count > 0; --count) file_.leaves.push_back(leaf++);
  }

  std::vector<std::optional<Binding>> bind_fields(const ArrowSchema& stored, int leaf, const Type& row,
                                                  const FieldUse& use, const std::string& prefix) {
    std::vector<int> first_leaves;
    for (const ArrowSchema* child : children_of(stored))
      first_leaves.push_back(std::exchange(leaf, leaf + count_leaves(*child)));
    const std::vector<std::optional<size_t>> matches = match_fields(stored, row);
    std::vector<std::optional<Binding>> parts(matches.size());
    for (size_t i = 0; i < parts.size(); ++i) {
      if (!matches[i] || !use.field(i).used) continue;
      const Field& field = row.fields()[i];
      parts[i] = bind_child(stored, *matches[i], first_leaves[*matches[i]], field.type, use.field(i),
                            prefix + field.name);
    }
    return parts;
  }

  std::vector<std::optional<Binding>> bind_in_order(const ArrowSchema& stored, int leaf, const Type& list,
                                                    const std::string& path) {
    std::vector<std::optional<Binding>> parts;
    for (size_t i = 0; i < list.fields().size(); ++i) {
      parts.emplace_back(bind_child(stored, i, leaf, list.fields()[i].type, {}, path));
      leaf += count_leaves(*stored.children[i]);
    }
    return parts;
  }

  FileBinding file_;
};

}  // namespace

FileBinding bind(const ArrowSchema& schema, const Type& row, const FieldUse& use) {
  return Binder{}.bind_file(schema, row, use);
}

void require_some_column(const ArrowSchema& schema, const Type& row) {
  const auto is_found = [](std::optional<size_t> match) { return match.has_value(); };
  if (std::ranges::any_of(match_fields(schema, row), is_found)) return;
  const std::string names = joined(children_of(schema), ", ", &ArrowSchema::name);
  throw input_error("the file has none of the table's columns").hint("its own are " + quoted_excerpt(names));
}

}  // namespace weir::columnar
