#include <cstdint>
#include <string>
#include <vector>

#include "core/errors.hpp"
#include "expressions/casts/cast.hpp"
#include "expressions/functions/families.hpp"
#include "expressions/json/json_documents.hpp"
#include "expressions/json/json_selector.hpp"
#include "expressions/json/json_writer.hpp"
#include "expressions/prepared.hpp"

namespace weir {
namespace {

using Text = std::string_view;
/// Of a `json_document`.
using Handle = std::string_view;
using Kind = JsonValue::Kind;

ExprPtr resolve_is_json(CallSite& call) {
  const std::string shape = call.keyword(1);
  const bool takes_scalar = shape == "VALUE" || shape == "SCALAR";
  const bool takes_array = shape == "VALUE" || shape == "ARRAY";
  const bool takes_object = shape == "VALUE" || shape == "OBJECT";
  const auto test = [=, documents = JsonDocuments{}](std::optional<Handle> json) mutable {
    const JsonValue* value = json ? documents.root_of(*json) : nullptr;
    if (value == nullptr) return false;
    return value->is_scalar() ? takes_scalar : value->is(Kind::array) ? takes_array : takes_object;
  };
  return call.prepared_by(json_document).lift(Type::boolean(), test, {0});
}

/// A value, or why there is none.
struct Lookup {
  const JsonValue* value = nullptr;
  Text problem;
  /// Whether ON EMPTY applies to a problem, as it does in lax mode, rather than ON ERROR.
  bool is_empty = false;

  Lookup refused(Text reason) const { return {nullptr, reason, is_empty}; }
};

class Finder {
public:
  /// JSON's null counts as no value.
  Lookup find(Handle json, Text path_text) {
    const std::optional<JsonPath>& path = path_.get(path_text, JsonPath::parse);
    if (!path) return {.problem = "the path is malformed"};
    Lookup lookup{.is_empty = path->is_lax};
    const JsonValue* root = documents_.root_of(json);
    if (root == nullptr) return lookup.refused("the text is not JSON");
    lookup.value = selector_.select(*path, *root);
    return lookup.value == nullptr || lookup.value->is(Kind::null) ? lookup.refused("there is no value")
                                                                   : lookup;
  }

private:
  Prepared<std::optional<JsonPath>> path_;
  JsonDocuments documents_;
  JsonSelector selector_;
};

Error failure(const Lookup& lookup, Handle json, Text path) {
  return input_error("cannot read {} from {}: {}", quoted_excerpt(path),
                     quoted_excerpt(JsonDocuments::text_of(json)), lookup.problem);
}

/// The keywords before ON EMPTY and ON ERROR.
struct Fallbacks {
  std::string on_empty;
  std::string on_error;

  bool may_fail() const { return on_empty == "ERROR" || on_error == "ERROR"; }

  Text choose(const Lookup& lookup, Handle json, Text path) const {
    const Text fallback = lookup.is_empty ? on_empty : on_error;
    if (fallback == "ERROR") throw failure(lookup, json, path);
    return fallback;
  }
};

ExprPtr resolve_exists(CallSite& call) {
  const Fallbacks fallbacks{"FALSE", call.keyword(2)};
  const auto exists = [fallbacks, finder = Finder{}](Handle json, Text path) mutable -> std::optional<bool> {
    const Lookup lookup = finder.find(json, path);
    if (lookup.value != nullptr) return true;
    const Text answer = fallbacks.choose(lookup, json, path);
    return answer == "UNKNOWN" ? std::nullopt : std::optional{answer == "TRUE"};
  };
  return call.prepared_by(json_document).fallible(fallbacks.may_fail()).lift(Type::boolean(), exists, {0, 1});
}

/// A string without its quotes, and anything else as JSON. Valid until the writer is used again.
Text plain_text(const JsonValue& value, JsonWriter& writer) {
  if (value.is(Kind::string)) return value.text;
  writer.clear();
  writer.append(value);
  return writer.text();
}

struct ScalarAt {
  Fallbacks fallbacks;
  Finder finder;
  JsonWriter writer;

  std::optional<Text> operator()(Handle json, Text path, std::optional<Text> if_empty,
                                 std::optional<Text> if_error) {
    Lookup lookup = finder.find(json, path);
    if (lookup.value != nullptr) {
      if (lookup.value->is_scalar()) return plain_text(*lookup.value, writer);
      lookup = lookup.refused("the value is not a scalar");
    }
    if (fallbacks.choose(lookup, json, path) == "NULL") return std::nullopt;
    return lookup.is_empty ? if_empty : if_error;
  }
};

ExprPtr resolve_value(CallSite& call) {
  const Type returned = call.type(2).is_text() ? Type::string() : call.type(2);
  for (const size_t fallback : {4, 6}) {
    call.cast(fallback, returned);
    call.cast(fallback, Type::string());
  }
  const Fallbacks fallbacks{call.keyword(3), call.keyword(5)};
  const ExprPtr text = call.prepared_by(json_document)
                           .fallible(fallbacks.may_fail())
                           .lift(Type::string(), ScalarAt{fallbacks}, {0, 1, 4, 6});
  return cast(text, returned, call.context(), call.span());
}

enum class Wrapper : uint8_t { never, unless_array, always };

class StructureAt {
public:
  StructureAt(Fallbacks fallbacks, Wrapper wrapper, bool gives_array)
      : fallbacks_{std::move(fallbacks)}, wrapper_{wrapper}, gives_array_{gives_array} {}

  void operator()(std::span<const Column> inputs, const Selection& rows, ColumnBuilder& out) {
    for (const RowIndex row : rows) {
      const JsonValue* value = find(inputs[0].at<StringRef>(row).view(), inputs[1].at<StringRef>(row).view());
      if (value == nullptr || (gives_array_ && !value->is(Kind::array))) {
        out.set_null(row);
      } else if (gives_array_) {
        set_elements(out, row, *value);
      } else {
        out.set_text(row, plain_text(*value, writer_));
      }
    }
  }

private:
  static constexpr JsonValue empty_array{.kind = Kind::array};
  static constexpr JsonValue empty_object{.kind = Kind::object};

  const JsonValue* find(Handle json, Text path) {
    Lookup lookup = finder_.find(json, path);
    if (lookup.value != nullptr) {
      const JsonValue* value = wrapped(lookup.value);
      if (gives_array_ ? value->is(Kind::array) : !value->is_scalar()) return value;
      lookup = lookup.refused(gives_array_ ? "the value is not an array" : "the value is a scalar");
    }
    const Text fallback = fallbacks_.choose(lookup, json, path);
    return fallback == "NULL" ? nullptr : fallback == "EMPTY ARRAY" ? &empty_array : &empty_object;
  }

  const JsonValue* wrapped(const JsonValue* value) {
    if (wrapper_ == Wrapper::never || (wrapper_ == Wrapper::unless_array && value->is(Kind::array)))
      return value;
    wrapping_.assign(1, {.kind = Kind::array, .descendants = value->descendants + 1});
    wrapping_.insert(wrapping_.end(), value->subtree().begin(), value->subtree().end());
    return wrapping_.data();
  }

  void set_elements(ColumnBuilder& out, RowIndex row, const JsonValue& array) {
    RowIndex next = out.set_list(row, array.size()).first;
    for (const JsonValue& element : array) {
      if (element.is(Kind::null)) {
        out.child(0).set_null(next++);
      } else {
        out.child(0).set_text(next++, plain_text(element, writer_));
      }
    }
  }

  Fallbacks fallbacks_;
  Wrapper wrapper_;
  bool gives_array_;
  Finder finder_;
  JsonWriter writer_;
  std::vector<JsonValue> wrapping_;
};

ExprPtr resolve_query(CallSite& call) {
  const Type& returned = call.type(2);
  const bool gives_array = returned.is(TypeKind::array);
  if (!(gives_array ? returned.element() : returned).is_text())
    throw call.error(2, "it returns STRING or ARRAY<STRING>");
  const std::string clause = call.keyword(3);
  const Wrapper wrapper = clause == "WITHOUT"       ? Wrapper::never
                          : clause == "CONDITIONAL" ? Wrapper::unless_array
                                                    : Wrapper::always;
  const Fallbacks fallbacks{call.keyword(4), call.keyword(5)};
  return call.prepared_by(json_document)
      .fallible(fallbacks.may_fail())
      .compute(gives_array ? Type::array(Type::string()) : Type::string(),
               {.loop = StructureAt{fallbacks, wrapper, gives_array}, .gives_null = true}, {0, 1});
}

}  // namespace

void add_json_query_functions(FunctionRegistry& registry) {
  using param::any, param::text;
  registry.begin_family("Reading JSON");

  registry
      .add({"IS JSON", "s IS [NOT] JSON [VALUE | OBJECT | ARRAY | SCALAR]",
            "Whether `s` is JSON of that shape."})
      .overload({text, text}, resolve_is_json);
  registry
      .add({"JSON_EXISTS", "JSON_EXISTS(json, path [TRUE | FALSE | UNKNOWN | ERROR ON ERROR])",
            "Whether there is a value at a path such as 'lax $.items[0].sku'."})
      .overload({text, text, text}, resolve_exists);
  registry
      .add({"JSON_VALUE",
            "JSON_VALUE(json, path [RETURNING type] [NULL | ERROR | DEFAULT x ON EMPTY | ERROR]...)",
            "The scalar at a path."})
      .overload({text, text, any, text, any, text, any}, resolve_value);
  registry
      .add({"JSON_QUERY",
            "JSON_QUERY(json, path [RETURNING ARRAY<STRING>] [WITH [CONDITIONAL] ARRAY WRAPPER] [NULL | "
            "ERROR | EMPTY ARRAY | EMPTY OBJECT ON EMPTY | ERROR]...)",
            "The array or object at a path."})
      .overload({text, text, any, text, text, text}, resolve_query);
}

}  // namespace weir
