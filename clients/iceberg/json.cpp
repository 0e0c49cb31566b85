#include "clients/iceberg/json.hpp"

#include <utility>

#include <boost/json/src.hpp>

#include "core/errors.hpp"

namespace weir::iceberg {
namespace {

template <class T>
T& required(T* value, std::string_view key, std::string_view expected) {
  if (value == nullptr) throw input_error("`{}` is not {}", key, expected);
  return *value;
}

}  // namespace

Json parse_json(std::string_view text) {
  boost::json::parse_options options;
  options.max_depth = 1000;
  boost::json::error_code error;
  Json parsed = boost::json::parse(text, error, {}, options);
  if (error) throw input_error("it is not JSON: {}", error.message());
  return parsed;
}

const Json* find_member(const Json& object, std::string_view key) {
  const Json* found = object.is_object() ? object.get_object().if_contains(key) : nullptr;
  return found == nullptr || found->is_null() ? nullptr : found;
}

const Json& member(const Json& object, std::string_view key) {
  return required(find_member(object, key), key, "there");
}

std::string text_at(const Json& object, std::string_view key) {
  return std::string{std::string_view{required(member(object, key).if_string(), key, "a string")}};
}

int64_t long_at(const Json& object, std::string_view key) {
  return required(member(object, key).if_int64(), key, "a whole number");
}

int int_at(const Json& object, std::string_view key) {
  const int64_t value = long_at(object, key);
  if (!std::in_range<int>(value)) throw input_error("`{}` is out of range", key);
  return static_cast<int>(value);
}

bool flag_at(const Json& object, std::string_view key) {
  return required(member(object, key).if_bool(), key, "true or false");
}

std::span<const Json> items_at(const Json& object, std::string_view key) {
  const Json* found = find_member(object, key);
  if (found == nullptr) return {};
  return required(found->if_array(), key, "a list");
}

std::map<std::string, std::string> texts_at(const Json& object, std::string_view key) {
  std::map<std::string, std::string> texts;
  const Json* found = find_member(object, key);
  if (found == nullptr) return texts;
  for (const auto& entry : required(found->if_object(), key, "an object")) {
    if (entry.value().is_string()) texts.emplace(entry.key(), text_at(*found, entry.key()));
  }
  return texts;
}

JsonArray& array_in(Json& object, std::string_view key) {
  Json& found = object.as_object()[key];
  return found.is_null() ? found.emplace_array() : required(found.if_array(), key, "a list");
}

JsonObject& object_in(Json& object, std::string_view key) {
  Json& found = object.as_object()[key];
  return found.is_null() ? found.emplace_object() : required(found.if_object(), key, "an object");
}

JsonObject json_of(const std::map<std::string, std::string>& texts) {
  JsonObject object;
  for (const auto& [key, text] : texts) object[key] = text;
  return object;
}

}  // namespace weir::iceberg
