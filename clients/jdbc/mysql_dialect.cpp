#include <fmt/core.h>

#include "clients/jdbc/mysql_connection.hpp"
#include "clients/value_text.hpp"
#include "core/sql_text.hpp"
#include "core/wording.hpp"

namespace weir::jdbc {
namespace {

class MysqlDialect final : public Dialect {
public:
  std::string_view name() const override { return "MySQL"; }
  int default_port() const override { return 3306; }
  void check_parameters(const Options& parameters) const override {
    read_options<MysqlParameters>(parameters);
  }
  std::unique_ptr<Connection> connect(const Server& server) const override {
    return connect_to_mysql(server);
  }

  std::string quote_column(std::string_view name) const override { return enclose(name, '`'); }
  std::string quote_table(std::string_view name) const override { return quote_column(name); }
  std::string placeholder(size_t) const override { return "?"; }

  // The key is set too: a collation may take two spellings for one key, and the later one counts.
  std::string upsert_clause(std::span<const std::string> key,
                            std::span<const std::string> others) const override {
    const auto assignment = [](const std::string& column) {
      return fmt::format("{0} = VALUES({0})", column);
    };
    return fmt::format("ON DUPLICATE KEY UPDATE {}{}{}", joined(key, ", ", assignment),
                       others.empty() ? "" : ", ", joined(others, ", ", assignment));
  }

  bool supports(const Type& type) const override {
    return is_plain(type) && !type.is(TypeKind::timestamp_ltz);
  }
};

}  // namespace

const Dialect& mysql_dialect() {
  static const MysqlDialect dialect;
  return dialect;
}

}  // namespace weir::jdbc
