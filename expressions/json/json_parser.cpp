#include "expressions/json/json_parser.hpp"

#include <string>
#include <vector>

#include <simdjson.h>

#include "core/ascii.hpp"

namespace weir {

namespace ondemand = simdjson::ondemand;

class JsonParser::Reader {
public:
  const JsonValue* parse(std::string_view text) {
    // In brackets, a scalar is read like any other value.
    padded_.assign(1, '[').append(text).append(1, ']').append(simdjson::SIMDJSON_PADDING, ' ');
    values_.assign(1, {});
    ondemand::document document;
    ondemand::value brackets;
    if (failed(parser_.iterate(padded_.data(), text.size() + 2, padded_.size()).get(document)) ||
        failed(document.get_value().get(brackets)) || !read(brackets, 0)) {
      return nullptr;
    }
    const bool is_at_end = document.current_location().error() == simdjson::OUT_OF_BOUNDS;
    const bool is_one_value = values_.size() > 1 && values_[1].subtree().size() == values_.size() - 1;
    return is_at_end && is_one_value ? &values_[1] : nullptr;
  }

private:
  using Kind = JsonValue::Kind;

  static bool failed(simdjson::error_code error) { return error != simdjson::SUCCESS; }

  /// Into the last of `values_`.
  // Values are filled in place and passed by reference: a copy would wait for the small stores that made it.
  bool read(ondemand::value& value, int depth) {
    const size_t index = values_.size() - 1;
    auto type = ondemand::json_type::null;
    if (failed(value.type().get(type))) return false;
    const bool is_array = type == ondemand::json_type::array;
    if (!is_array && type != ondemand::json_type::object) return read_scalar(value, type, values_[index]);
    values_[index].kind = is_array ? Kind::array : Kind::object;
    if (depth > max_depth || !(is_array ? read_elements(value, depth + 1) : read_members(value, depth + 1)))
      return false;
    values_[index].descendants = static_cast<uint32_t>(values_.size() - index - 1);
    return true;
  }

  static bool read_scalar(ondemand::value& value, ondemand::json_type type, JsonValue& out) {
    if (type == ondemand::json_type::string) {
      out.kind = Kind::string;
      return !failed(value.get_string().get(out.text));
    }
    out.text = ascii::trim(value.raw_json_token());
    if (type == ondemand::json_type::number) {
      out.kind = Kind::number;
      return !failed(value.get_double().error());
    }
    out.kind = type == ondemand::json_type::boolean ? Kind::boolean : Kind::null;
    return out.text == "true" || out.text == "false" || out.text == "null";
  }

  bool read_elements(ondemand::value& array, int depth) {
    for (auto element : array.get_array()) {
      values_.emplace_back();
      if (failed(element.error()) || !read(element.value_unsafe(), depth)) return false;
    }
    return true;
  }

  bool read_members(ondemand::value& object, int depth) {
    for (auto member : object.get_object()) {
      if (failed(member.error())) return false;
      ondemand::field& field = member.value_unsafe();
      if (failed(field.unescaped_key().get(values_.emplace_back().key)) || !read(field.value(), depth))
        return false;
    }
    return true;
  }

  ondemand::parser parser_;
  std::string padded_;
  std::vector<JsonValue> values_;
};

JsonParser::JsonParser() = default;
JsonParser::JsonParser(const JsonParser& /*other*/) {}
JsonParser::~JsonParser() = default;

const JsonValue* JsonParser::parse(std::string_view text) {
  if (reader_ == nullptr) reader_ = std::make_unique<Reader>();
  return reader_->parse(text);
}

}  // namespace weir
