#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

/// Iceberg's documents are edited in place, so that what other writers keep in them survives. The functions
/// that read throw an error which names the key.
namespace weir::iceberg {

using Json = boost::json::value;
using JsonObject = boost::json::object;
using JsonArray = boost::json::array;

Json parse_json(std::string_view text);

/// Null if the member is missing or `null`, or if `object` is none.
const Json* find_member(const Json& object, std::string_view key);
const Json& member(const Json& object, std::string_view key);

std::string text_at(const Json& object, std::string_view key);
int64_t long_at(const Json& object, std::string_view key);
int int_at(const Json& object, std::string_view key);
bool flag_at(const Json& object, std::string_view key);
/// These two are empty if the member is missing.
std::span<const Json> items_at(const Json& object, std::string_view key);
std::map<std::string, std::string> texts_at(const Json& object, std::string_view key);

/// These make the member if it is missing.
JsonArray& array_in(Json& object, std::string_view key);
JsonObject& object_in(Json& object, std::string_view key);

JsonObject json_of(const std::map<std::string, std::string>& texts);

}  // namespace weir::iceberg
