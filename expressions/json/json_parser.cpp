#include "expressions/json/json_parser.hpp"

#include <algorithm>
#include <vector>

#include <simdjson.h>

#include "core/ascii.hpp"
#include "core/short_bytes.hpp"
#include "weir/buffer.hpp"

namespace weir {

namespace ondemand = simdjson::ondemand;

static_assert(Buffer::padding >= simdjson::SIMDJSON_PADDING);

class JsonParser::Reader {
public:
  const JsonValue* parse(std::string_view text, char* room) {
    // In brackets, a scalar is read like any other value.
    room[0] = '[';
    copy_bytes(copy_bytes(room + 1, text), "] ");
    room_ = room;
    has_escapes_ = text.find('\\') != std::string_view::npos;
    const size_t size = text.size() + 2;
    values_.assign(1, {});
    ondemand::document document;
    ondemand::value brackets;
    if (failed(parser_.iterate(room, size, size + Buffer::padding).get(document)) ||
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

  /// A string takes the place of its escaped form, which is no shorter and is not read again.
  bool put_back(simdjson::simdjson_result<std::string_view> unescaped, const char* raw,
                std::string_view& out) const {
    if (failed(unescaped.error())) return false;
    out = {raw, copy_bytes(room_ + (raw - room_), unescaped.value_unsafe())};
    return true;
  }

  bool read_key(ondemand::field& field, std::string_view& out) const {
    const char* const raw = field.key().raw();
    if (has_escapes_) return put_back(field.unescaped_key(), raw, out);
    const char* end = raw;
    while (*end != '"') ++end;
    out = {raw, end};
    return true;
  }

  bool read_scalar(ondemand::value& value, ondemand::json_type type, JsonValue& out) const {
    out.text = ascii::trim(value.raw_json_token());
    if (type == ondemand::json_type::string) {
      out.kind = Kind::string;
      out.text = out.text.substr(1, out.text.size() - 2);
      if (has_escapes_) return put_back(value.get_string(), out.text.data(), out.text);
      // A string that is skipped rather than read would be taken for a key if a colon followed it.
      return !failed(value.get_raw_json_string().error());
    }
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
      if (!read_key(field, values_.emplace_back().key) || !read(field.value(), depth)) return false;
    }
    return true;
  }

  ondemand::parser parser_;
  char* room_ = nullptr;
  bool has_escapes_ = false;
  std::vector<JsonValue> values_;
};

JsonParser::JsonParser() = default;
JsonParser::JsonParser(const JsonParser& /*other*/) {}
JsonParser::~JsonParser() = default;

const JsonValue* JsonParser::parse(std::string_view text) {
  own_room_.resize(std::max(own_room_.size(), room_for(text.size()) + Buffer::padding));
  return parse(text, own_room_.data());
}

const JsonValue* JsonParser::parse(std::string_view text, char* room) {
  if (reader_ == nullptr) reader_ = std::make_unique<Reader>();
  return reader_->parse(text, room);
}

}  // namespace weir
