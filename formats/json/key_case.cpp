#include "formats/json/key_case.hpp"

#include <map>

#include "core/name_index.hpp"
#include "formats/json/syntax.hpp"
#include "formats/text/charset.hpp"

namespace weir {
namespace {

using json::checked;

class KeySurvey {
public:
  void visit(json::Value value, const Type& type) {
    const json::Kind kind = checked(value.type());
    if (kind == json::Kind::object && type.is(TypeKind::row)) {
      for (auto member : checked(value.get_object())) {
        auto field = checked(std::move(member));
        visit_field(json::raw_key(field), field.value(), type.fields());
      }
    } else if (kind == json::Kind::array && path_.empty()) {
      for (auto record : checked(value.get_array())) {
        if (checked(record.type()) == json::Kind::object) visit(checked(record), type);
      }
    } else if (kind == json::Kind::array && type.is(TypeKind::array)) {
      path_.push_back(0);
      for (auto element : checked(value.get_array())) visit(checked(element), type.element());
      path_.pop_back();
    }
  }

  void start_record() { path_.clear(); }

  std::vector<KeyAlias> aliases() const {
    std::vector<KeyAlias> aliases;
    for (const auto& [path, key] : keys_) {
      if (!key.empty()) aliases.push_back({path, key});
    }
    return aliases;
  }

private:
  struct Names {
    explicit Names(const Schema& fields)
        : exact{fields, &Field::name},
          folded{fields, [](const Field& field) { return case_folded(field.name); }} {}

    NameIndex exact;
    NameIndex folded;
  };

  void visit_field(std::string_view key, json::Value value, const Schema& fields) {
    const Names& names = names_.try_emplace(&fields, fields).first->second;
    const std::optional<size_t> exact = names.exact.find(std::string{key});
    const std::optional<size_t> field = exact ? exact : names.folded.find(case_folded(key));
    if (!field) return;
    path_.push_back(*field);
    if (exact) {
      keys_[path_].clear();
    } else {
      keys_.emplace(path_, key);
    }
    visit(value, fields[*field].type);
    path_.pop_back();
  }

  std::map<const Schema*, Names> names_;
  std::vector<size_t> path_;
  /// Empty for a field that was met under its own name.
  std::map<std::vector<size_t>, std::string> keys_;
};

}  // namespace

std::vector<KeyAlias> find_key_aliases(const Schema& columns, std::span<const std::string_view> records) {
  const Type row = Type::row(columns);
  json::Parser parser;
  KeySurvey survey;
  for (const std::string_view record : records) {
    try {
      json::Document document;
      survey.start_record();
      if (json::start(parser, record, document) == json::Start::ok) {
        survey.visit(checked(document.get_value()), row);
      }
    } catch (const simdjson::simdjson_error&) {
      // Decoding reports it, with its line.
      continue;
    }
  }
  return survey.aliases();
}

}  // namespace weir
