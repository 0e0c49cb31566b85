#include "tests/search/cluster.hpp"

#include <algorithm>
#include <cstdlib>
#include <random>

#include <fmt/core.h>

#include "clients/http/client.hpp"
#include "core/errors.hpp"
#include "expressions/json/json_parser.hpp"
#include "expressions/json/json_writer.hpp"
#include "tests/support/server_control.hpp"

namespace weir::test {

std::string search_server() {
  return std::getenv("WEIR_TEST_ELASTICSEARCH") != nullptr ? "elasticsearch" : "opensearch";
}

std::string ask_search(const std::string& method, const std::string& path, const std::string& body) {
  const HttpClient http;
  return http
      .persist([&] {
        HttpAnswer answer =
            http.send({.method = method,
                       .url = fmt::format("http://{}/{}", server_address(search_server()), path),
                       .headers = {"Content-Type: application/json"},
                       .body = body});
        if (answer.is_temporary_failure()) throw environment_error("{}", answer.body);
        if (!answer.is_success()) throw Error{answer.body};
        return answer;
      })
      .body;
}

Indexes::Indexes() : prefix_{fmt::format("t{}-", std::random_device{}())} {}

Indexes::~Indexes() {
  try {
    ask_search("DELETE", prefix_ + '*');
  } catch (const Error& error) {
    std::puts(error.what());
  }
}

std::string Indexes::ddl(const std::string& columns, const std::string& index,
                         const std::string& options) const {
  return fmt::format(
      "CREATE TABLE t ({}) WITH ('connector' = '{}', 'hosts' = 'http://{}', 'index' = '{}{}'{});", columns,
      search_server() == "opensearch" ? "opensearch-2" : "elasticsearch-7", server_address(search_server()),
      prefix_, index, options);
}

Lines Indexes::documents() const {
  ask_search("POST", prefix_ + "*/_refresh");
  const std::string answer = ask_search("GET", prefix_ + "*/_search?size=10000");
  JsonParser parser;
  Lines lines;
  for (const JsonValue& hit : *parser.parse(answer)->member("hits")->member("hits")) {
    JsonWriter source;
    source.append(*hit.member("_source"));
    lines.push_back(fmt::format("{}/{} {}", hit.member("_index")->text.substr(prefix_.size()),
                                hit.member("_id")->text, source.text()));
  }
  std::ranges::sort(lines);
  return lines;
}

Lines Indexes::names() const {
  Lines lines = documents();
  for (std::string& line : lines) line.resize(line.find(" {"));
  return lines;
}

}  // namespace weir::test
