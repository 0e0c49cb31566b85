#include "formats/avro/schema.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "formats/json/syntax.hpp"

namespace weir::avro {
namespace {

using json::checked;
using Element = simdjson::dom::element;

constexpr std::array kind_names =
    std::to_array<std::string_view>({"null", "boolean", "int", "long", "float", "double", "bytes", "string",
                                     "fixed", "enum", "record", "array", "map", "union"});

// Named types let a short text stand for a huge tree, which whatever walks a schema would have to visit.
constexpr size_t most_nodes = 100'000;
constexpr size_t most_levels = 200;

std::string_view text_or(Element object, std::string_view key, std::string_view otherwise) {
  std::string_view text;
  return object[key].get(text) == simdjson::SUCCESS ? text : otherwise;
}

void apply_logical_type(Element object, Node& node) {
  const std::string_view logical = text_or(object, "logicalType", "");
  if (logical.ends_with("-micros")) node.ticks_per_milli = 1000;
  if (logical.ends_with("-nanos")) node.ticks_per_milli = 1'000'000;
  if (logical != "decimal") return;
  const uint64_t scale =
      object["scale"].error() == simdjson::SUCCESS ? checked(object["scale"].get_uint64()) : 0;
  node.scale = static_cast<int>(std::min<uint64_t>(scale, INT32_MAX));
}

class SchemaParser {
public:
  struct Parsed {
    NodePtr node;
    size_t nodes = 1;
    size_t levels = 1;
  };

  /// `space` is the enclosing namespace.
  Parsed parse(Element schema, std::string_view space) {
    if (schema.is_string()) return named(checked(schema.get_string()), space);
    Node node;
    Parsed whole;
    if (schema.is_array()) {
      node.kind = Kind::choice;
      for (const Element branch : checked(schema.get_array())) add(node, whole, {}, parse(branch, space));
      return finish(std::move(node), whole);
    }
    const Element type = checked(schema["type"]);
    const auto* kind = std::ranges::find(kind_names, text_or(schema, "type", ""));
    if (kind == kind_names.end()) return parse(type, space);
    node.kind = static_cast<Kind>(kind - kind_names.begin());
    apply_logical_type(schema, node);
    switch (node.kind) {
      case Kind::array: add(node, whole, {}, parse(checked(schema["items"]), space)); break;
      case Kind::map: add(node, whole, {}, parse(checked(schema["values"]), space)); break;
      case Kind::fixed:
      case Kind::enumeration:
      case Kind::record: return define(schema, std::move(node), space);
      default: break;
    }
    return finish(std::move(node), whole);
  }

private:
  static std::string full_name(std::string_view name, std::string_view space) {
    if (space.empty() || name.find('.') != std::string_view::npos) return std::string{name};
    return fmt::format("{}.{}", space, name);
  }

  static void add(Node& node, Parsed& whole, Member member, const Parsed& part) {
    member.node = part.node;
    node.members.push_back(std::move(member));
    whole.nodes += part.nodes;
    whole.levels = std::max(whole.levels, part.levels + 1);
    if (whole.nodes > most_nodes || whole.levels > most_levels) {
      throw input_error("the Avro schema is past the limit of {} types, nested {} deep", most_nodes,
                        most_levels);
    }
  }

  static Parsed finish(Node node, Parsed whole) {
    whole.node = std::make_shared<const Node>(std::move(node));
    return whole;
  }

  Parsed named(std::string_view name, std::string_view space) const {
    const auto kind = static_cast<Kind>(std::ranges::find(kind_names, name) - kind_names.begin());
    if (kind <= Kind::string) return finish({kind}, {});
    auto found = definitions_.find(full_name(name, space));
    if (found == definitions_.end()) found = definitions_.find(std::string{name});
    if (found != definitions_.end()) return found->second;
    throw input_error("the Avro type {} is unknown, or contains itself", quoted_excerpt(name));
  }

  Parsed define(Element schema, Node node, std::string_view space) {
    const std::string name =
        full_name(checked(schema["name"].get_string()), text_or(schema, "namespace", space));
    const size_t dot = name.rfind('.');
    const std::string own_space = name.substr(0, dot == std::string::npos ? 0 : dot);
    Parsed whole;
    if (node.kind == Kind::fixed) {
      node.fixed_size = checked(schema["size"].get_uint64());
    } else if (node.kind == Kind::enumeration) {
      for (const Element symbol : checked(schema["symbols"].get_array())) {
        node.symbols.emplace_back(checked(symbol.get_string()));
      }
    } else {
      for (const Element field : checked(schema["fields"].get_array())) {
        const bool has_default = field["default"].error() == simdjson::SUCCESS && !field["default"].is_null();
        add(node, whole,
            {.name = std::string{checked(field["name"].get_string())},
             .has_fallback = has_default || field["aliases"].error() == simdjson::SUCCESS},
            parse(checked(field["type"]), own_space));
      }
    }
    return definitions_[name] = finish(std::move(node), whole);
  }

  std::map<std::string, Parsed> definitions_;
};

}  // namespace

std::string_view name_of(Kind kind) { return kind_names[static_cast<size_t>(kind)]; }

NodePtr parse_schema(std::string_view json) {
  try {
    simdjson::dom::parser parser;
    return SchemaParser{}.parse(checked(parser.parse(simdjson::padded_string{json})), "").node;
  } catch (const simdjson::simdjson_error& error) {
    throw input_error("{} is not an Avro schema: {}", quoted_excerpt(json), error.what());
  }
}

}  // namespace weir::avro
