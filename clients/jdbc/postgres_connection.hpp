#pragma once

#include "clients/jdbc/dialect.hpp"

namespace weir::jdbc {

/// The parameters of a URL, by the names of PostgreSQL's Java driver.
struct PostgresParameters {
  std::string schema;
  std::string application = "weir";
  std::string tls_mode;
  bool verify_tls = false;
  std::string trusted_certificates;
  std::optional<int> socket_timeout_seconds;

  void declare(OptionTable& table);
};

/// Throws if `text` has one, since no parameter can.
void refuse_zero_character(std::string_view text);

std::unique_ptr<Connection> connect_to_postgres(const Server& server);

}  // namespace weir::jdbc
