#include "formats/avro/schema_registry.hpp"

#include <memory>
#include <sstream>

#include <curl/curl.h>

#include "core/ascii.hpp"
#include "core/json_text.hpp"
#include "formats/json/syntax.hpp"

namespace weir::avro {
namespace {

constexpr long patience_seconds = 10;
constexpr size_t largest_answer = size_t{16} << 20U;

struct Answer {
  long status = 0;
  std::string body;

  template <class T>
  std::optional<T> field(std::string_view name, simdjson::dom::parser& parser) const {
    T value{};
    if (parser.parse(body)[name].get(value) != simdjson::SUCCESS) return std::nullopt;
    return value;
  }
};

size_t receive(const char* bytes, size_t /*one*/, size_t size, void* answer) {
  std::string& body = static_cast<Answer*>(answer)->body;
  if (body.size() + size > largest_answer) return 0;
  body.append(bytes, size);
  return size;
}

/// Without the user and the password that it may hold.
std::string_view shown(std::string_view url) { return url.substr(url.rfind('@') + 1); }

/// A POST, if there is a `body`. Throws where another server, or a later try, might do better.
Answer request(const SchemaRegistry& registry, std::string_view server, const std::string& path,
               const std::string& body) {
  const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers{
      curl_slist_append(nullptr, "Content-Type: application/vnd.schemaregistry.v1+json"),
      curl_slist_free_all};
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl{curl_easy_init(), curl_easy_cleanup};
  const std::string url = std::string{server.substr(0, server.find_last_not_of('/') + 1)} + path;
  Answer answer;
  curl_easy_setopt(curl.get(), CURLOPT_URL, url.c_str());
  curl_easy_setopt(curl.get(), CURLOPT_PROTOCOLS_STR, "http,https");
  // Like Java's client, this one takes no proxy from the environment.
  curl_easy_setopt(curl.get(), CURLOPT_PROXY, "");
  curl_easy_setopt(curl.get(), CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl.get(), CURLOPT_TIMEOUT, patience_seconds);
  curl_easy_setopt(curl.get(), CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl.get(), CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(curl.get(), CURLOPT_WRITEDATA, &answer);
  if (!body.empty()) curl_easy_setopt(curl.get(), CURLOPT_POSTFIELDS, body.c_str());
  if (registry.user_info) curl_easy_setopt(curl.get(), CURLOPT_USERPWD, registry.user_info->c_str());
  if (registry.token) {
    curl_easy_setopt(curl.get(), CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(curl.get(), CURLOPT_XOAUTH2_BEARER, registry.token->c_str());
  }
  if (const CURLcode code = curl_easy_perform(curl.get()); code != CURLE_OK) {
    throw environment_error("cannot reach the schema registry at {}: {}", shown(server),
                            curl_easy_strerror(code));
  }
  curl_easy_getinfo(curl.get(), CURLINFO_RESPONSE_CODE, &answer.status);
  if (answer.status >= 500 || answer.status == 429) {
    throw environment_error("the schema registry at {} failed with status {}", shown(server), answer.status);
  }
  return answer;
}

Answer ask_any(const SchemaRegistry& registry, const std::string& path, const std::string& body) {
  std::istringstream servers{registry.urls};
  Error failure{"the schema registry's `url` is empty"};
  for (std::string server; std::getline(servers, server, ',');) {
    try {
      return request(registry, ascii::trim(server), path, body);
    } catch (const Error& error) {
      failure = error;
    }
  }
  throw Error{failure};
}

Error refusal(const Answer& answer, std::string_view action) {
  simdjson::dom::parser parser;
  const auto message = answer.field<std::string_view>("message", parser);
  return input_error("the schema registry does not {}: status {}, {}", action, answer.status,
                     message ? std::string{*message} : quoted_excerpt(answer.body));
}

}  // namespace

std::string SchemaRegistry::schema_with_id(uint32_t id) const {
  const Answer answer = ask_any(*this, fmt::format("/schemas/ids/{}", id), "");
  simdjson::dom::parser parser;
  const auto schema = answer.field<std::string_view>("schema", parser);
  if (!schema) throw refusal(answer, fmt::format("give the schema {}", id));
  return std::string{*schema};
}

uint32_t SchemaRegistry::register_schema(const std::string& subject, const std::string& schema) const {
  const std::unique_ptr<char, decltype(&curl_free)> escaped{curl_easy_escape(nullptr, subject.c_str(), 0),
                                                            curl_free};
  std::string body = R"({"schema":)";
  append_json_string(body, schema);
  const Answer answer = ask_any(*this, fmt::format("/subjects/{}/versions", escaped.get()), body + '}');
  simdjson::dom::parser parser;
  const auto id = answer.field<uint64_t>("id", parser);
  if (!id || *id > UINT32_MAX)
    throw refusal(answer, fmt::format("take the schema for the subject `{}`", subject));
  return static_cast<uint32_t>(*id);
}

}  // namespace weir::avro
