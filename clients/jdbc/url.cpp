#include "clients/jdbc/url.hpp"

#include <algorithm>

#include "core/errors.hpp"
#include "core/hex.hpp"
#include "core/number_text.hpp"

namespace weir::jdbc {
namespace {

/// Takes what precedes `separator` off `text`, and the separator too.
std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + separator.size(), text.size()));
  return head;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      decoded += text[i] == '+' ? ' ' : text[i];
      continue;
    }
    const auto byte = hex::parse(text.substr(i + 1), 2);
    if (!byte) throw Error{"expected two hexadecimal digits after `%`"};
    decoded += static_cast<char>(*byte);
    i += 2;
  }
  return decoded;
}

void read_address(std::string_view address, int default_port, Server& server) {
  if (address.find_first_of(",@(") != std::string_view::npos)
    throw Error{"expected one `host:port`"}.hint("the options 'username' and 'password' say who logs in");
  const bool is_bracketed = address.starts_with('[');
  if (is_bracketed) address.remove_prefix(1);
  server.host = take_until(address, is_bracketed ? "]" : ":");
  if (is_bracketed && address.starts_with(':')) address.remove_prefix(1);
  if (server.host.empty()) server.host = "localhost";
  const int64_t port = address.empty() ? default_port : parse_integer(address).value_or(0);
  if (port < 1 || port > UINT16_MAX) throw Error{"expected a port from 1 to 65535"};
  server.port = static_cast<int>(port);
}

void read_parameters(std::string_view query, Server& server) {
  while (!query.empty()) {
    std::string_view value = take_until(query, "&");
    const std::string name{take_until(value, "=")};
    if (name == "user") {
      server.username = percent_decoded(value);
    } else if (name == "password") {
      server.password = percent_decoded(value);
    } else if (!name.empty()) {
      server.parameters.set({name, percent_decoded(value)});
    }
  }
}

/// `url` is what follows `jdbc:name:`.
Server parse_native(const NativeDialect& dialect, std::string_view url) {
  if (!url.starts_with("//")) throw Error{"expected `//host:port/database` after the kind of database"};
  url.remove_prefix(2);
  Server server{.dialect = &dialect};
  std::string_view place = take_until(url, "?");
  read_address(take_until(place, "/"), dialect.default_port(), server);
  // The server would repeat it in its refusal, and it may hold a password.
  if (place.find('=') != std::string_view::npos)
    throw Error{"expected `?` between the database and the parameters"};
  server.database = percent_decoded(place);
  read_parameters(url, server);
  dialect.check_parameters(server.parameters);
  return server;
}

const Dialect& dialect_of_driver(std::string_view kind) {
  if (kind == "oracle") return oracle_dialect();
  if (kind == "derby") return derby_dialect();
  return kind == "sqlite" ? sqlite_dialect() : driver_dialect();
}

}  // namespace

Server parse_url(std::string_view url) {
  std::string_view rest = url;
  if (take_until(rest, ":") != "jdbc") throw Error{"expected a URL that starts with `jdbc:`"};
  const std::string_view kind = take_until(rest, ":");
  if (kind == "mysql" || kind == "mariadb") return parse_native(mysql_dialect(), rest);
  if (kind == "postgresql") return parse_native(postgres_dialect(), rest);
  return {.dialect = &dialect_of_driver(kind), .driver = {.url = std::string{url}}};
}

}  // namespace weir::jdbc
