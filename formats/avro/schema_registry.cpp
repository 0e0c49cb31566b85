#include "formats/avro/schema_registry.hpp"

#include <sstream>

#include "clients/http/url.hpp"
#include "core/json_text.hpp"
#include "formats/json/syntax.hpp"

namespace weir::avro {
namespace {

template <class T>
std::optional<T> field_of(const HttpAnswer& answer, std::string_view name, simdjson::dom::parser& parser) {
  T value{};
  if (parser.parse(answer.body)[name].get(value) != simdjson::SUCCESS) return std::nullopt;
  return value;
}

Error refusal(const HttpAnswer& answer, std::string_view action) {
  simdjson::dom::parser parser;
  const auto message = field_of<std::string_view>(answer, "message", parser);
  return input_error("the schema registry does not {}: status {}, {}", action, answer.status,
                     message ? std::string{*message} : quoted_excerpt(answer.body));
}

}  // namespace

SchemaRegistry::SchemaRegistry(const RegistryAccess& access)
    : urls_{access.urls},
      http_{{.name = "the schema registry",
             .patience = 10'000,
             .retry_time = 2'000,
             .user_info = access.user_info,
             .bearer_token = access.token}} {}

std::optional<std::string> SchemaRegistry::schema_with_id(uint32_t id) const {
  constexpr int64_t schema_not_found = 40403;
  // The registry's ids are Java's `int`, and it would take a larger one for a wrong URL.
  if (id > INT32_MAX) return std::nullopt;
  const HttpAnswer answer = ask(fmt::format("/schemas/ids/{}", id), "");
  simdjson::dom::parser parser;
  if (field_of<int64_t>(answer, "error_code", parser) == schema_not_found) return std::nullopt;
  if (field_of<std::string_view>(answer, "schemaType", parser).value_or("AVRO") != "AVRO")
    return std::nullopt;
  const auto schema = field_of<std::string_view>(answer, "schema", parser);
  if (!schema) throw refusal(answer, fmt::format("give the schema {}", id));
  return std::string{*schema};
}

uint32_t SchemaRegistry::register_schema(const std::string& subject, const std::string& schema) const {
  std::string body = R"({"schema":)";
  append_json_string(body, schema);
  const HttpAnswer answer = ask(fmt::format("/subjects/{}/versions", url_escaped(subject)), body + '}');
  simdjson::dom::parser parser;
  const auto id = field_of<uint64_t>(answer, "id", parser);
  if (!id || *id > UINT32_MAX)
    throw refusal(answer, fmt::format("take the schema for the subject `{}`", subject));
  return static_cast<uint32_t>(*id);
}

HttpAnswer SchemaRegistry::ask(const std::string& path, std::string_view body) const {
  return http_.persist([&] { return ask_any(path, body); });
}

HttpAnswer SchemaRegistry::ask_any(const std::string& path, std::string_view body) const {
  std::istringstream servers{urls_};
  Error failure{"the schema registry's `url` is empty"};
  for (std::string server; std::getline(servers, server, ',');) {
    try {
      HttpAnswer answer = http_.send({.method = body.empty() ? "GET" : "POST",
                                      .url = base_url(server, "http") + path,
                                      .headers = {"Content-Type: application/vnd.schemaregistry.v1+json"},
                                      .body = body});
      if (!answer.is_temporary_failure()) return answer;
      failure = environment_error("the schema registry at {} failed with status {}", server_of(server),
                                  answer.status);
    } catch (const Error& error) {
      failure = error;
    }
  }
  throw Error{failure};
}

}  // namespace weir::avro
