#include "sources/datagen/field_rule.hpp"

#include "core/errors.hpp"
#include "sources/datagen/numbers.hpp"

namespace weir::datagen {
namespace {

constexpr int default_string_length = 100;
constexpr int default_collection_size = 3;

bool is_string(const Type& type) { return type.storage() == Storage::string; }
bool is_collection(const Type& type) { return type.storage() == Storage::list; }
bool varies_in_length(const Type& type) { return type.is(TypeKind::varchar) || type.is(TypeKind::varbinary); }

std::string part_name(const Type& type, size_t index) {
  switch (type.kind()) {
    case TypeKind::row: return type.fields()[index].name;
    case TypeKind::map: return index == 0 ? "key" : "value";
    default: return index == 0 ? "element" : "count";
  }
}

class RuleChecker {
public:
  RuleChecker(const FieldRule& rule, const Options& given) : rule_{rule}, type_{rule.type}, given_{given} {}

  void check() const {
    const bool random = rule_.kind == FieldRule::Kind::random;
    const std::string misplaced =
        fmt::format("does not apply to a {} {}", random ? "random" : "sequence of", type_.to_string());
    for (const char* name : {"start", "end"}) require(!random, name, misplaced);
    for (const char* name : {"min", "max"}) require(random && has_range(type_), name, misplaced);
    require(random && (is_string(type_) || is_collection(type_)), "length", misplaced);
    require(!rule_.variable_length || (random && varies_in_length(type_)), "var-len", misplaced);
    require(type_.is_timestamp(), "max-past", misplaced);
    require(rule_.null_rate >= 0 && rule_.null_rate <= 1, "null-rate", "must be between 0 and 1");
    require(rule_.null_rate == 0 || type_.nullable(), "null-rate", misplaced);
    if (random) {
      check_random();
    } else {
      check_sequence();
    }
  }

private:
  void check_random() const {
    if (is_string(type_)) {
      const bool fits =
          varies_in_length(type_) ? rule_.longest() <= type_.length() : rule_.longest() == type_.length();
      require(fits, "length", does_not_fit());
    }
    if (!has_range(type_)) return;
    require(!rule_.min || is_value_of(type_, *rule_.min), "min", does_not_fit());
    require(!rule_.max || is_value_of(type_, *rule_.max), "max", does_not_fit());
    require(!range_is_empty(rule_), "min", "is above the maximum");
    require(!range_is_empty(rule_), "max", "is below the minimum");
  }

  void check_sequence() const {
    require(type_.is_numeric() || is_string(type_), "kind", "cannot be a sequence of " + type_.to_string());
    require(rule_.start && rule_.end, "kind", fmt::format("needs `{0}start` and `{0}end`", rule_.prefix));
    require(*rule_.start <= *rule_.end, "start", "is above the end");
    if (!type_.is_numeric()) return;
    require(is_value_of(type_, std::to_string(*rule_.start)), "start", does_not_fit());
    require(is_value_of(type_, std::to_string(*rule_.end)), "end", does_not_fit());
  }

  std::string does_not_fit() const { return "does not fit " + type_.to_string(); }

  /// An option that was not given is never at fault.
  void require(bool condition, const char* name, std::string_view complaint) const {
    const Option* option = given_.find(rule_.prefix + name);
    if (!condition && option != nullptr) {
      throw input_error("option `{}` {}", option->key, complaint).at(option->span);
    }
  }

  const FieldRule& rule_;
  const Type& type_;
  const Options& given_;
};

}  // namespace

FieldRule FieldRule::of(const Field& field, const std::string& parent_prefix) {
  FieldRule rule{.prefix = parent_prefix + field.name + ".", .type = field.type};
  if (!field.type.is_nested()) return rule;
  for (const Field& part : field.type.fields()) {
    rule.parts.push_back(of({part_name(field.type, rule.parts.size()), part.type}, rule.prefix));
  }
  if (field.type.is(TypeKind::multiset)) {
    rule.parts.back().min = "1";
    rule.parts.back().max = "10";
  }
  return rule;
}

void FieldRule::declare(OptionTable& table) {
  table.add(prefix + "kind", kind, {{"random", Kind::random}, {"sequence", Kind::sequence}})
      .doc("`random`, or a `sequence` of numbers. The table ends with its shortest sequence.");
  table.add(prefix + "start", start).doc("The first number of a sequence.");
  table.add(prefix + "end", end).doc("The last number of a sequence.");
  table.add(prefix + "min", min).doc("The least random number or interval.");
  table.add(prefix + "max", max).doc("The greatest random number or interval.");
  table.add(prefix + "length", length)
      .at_least(0)
      .doc(
          "Of a string or a collection. Unset: the type's length, 100 for `STRING` and `BYTES`, 3 for a "
          "collection.");
  table.add(prefix + "var-len", variable_length).doc("Let strings be shorter than `length`.");
  table.add(prefix + "max-past", max_past).at_least(0).doc("How far a timestamp may lie before the present.");
  table.add(prefix + "null-rate", null_rate).doc("The share of values that are NULL.");
  for (FieldRule& part : parts) part.declare(table);
}

void FieldRule::check(const Options& given) const {
  RuleChecker{*this, given}.check();
  for (const FieldRule& part : parts) {
    if (part.kind == Kind::sequence) {
      throw input_error("only a whole column can be a sequence").at(given.find(part.prefix + "kind")->span);
    }
    part.check(given);
  }
}

int FieldRule::longest() const {
  if (is_collection(type)) return length.value_or(default_collection_size);
  return length.value_or(type.length() == Type::max_length ? default_string_length : type.length());
}

double FieldRule::bytes_per_value() const {
  double inner = is_string(type) && kind == Kind::random ? longest() : 0;
  for (const FieldRule& part : parts) inner += part.bytes_per_value();
  return sizeof(Int128) + (is_collection(type) ? longest() * inner : inner);
}

}  // namespace weir::datagen
