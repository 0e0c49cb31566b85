#pragma once

#include "clients/jdbc/dialect.hpp"

namespace weir::jdbc {

/// The parameters of a URL, by the names of MySQL's Java driver and of MariaDB's.
struct MysqlParameters {
  enum class Tls : uint8_t { disabled, preferred, required, verified };

  Tls tls = Tls::preferred;
  bool use_tls = true;
  bool require_tls = false;
  bool verify_tls = false;
  /// Whether `0000-00-00` is read as NULL, or is an error.
  bool zero_dates_are_null = false;
  std::string trusted_certificates;
  std::optional<Duration> socket_timeout;

  void declare(OptionTable& table);
};

std::unique_ptr<Connection> connect_to_mysql(const Server& server);

}  // namespace weir::jdbc
