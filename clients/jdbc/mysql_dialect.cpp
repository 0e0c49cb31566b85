#include <fmt/core.h>

#include "clients/jdbc/mysql_connection.hpp"
#include "clients/value_text.hpp"
#include "core/sql_text.hpp"
#include "core/wording.hpp"

namespace weir::jdbc {
namespace {

class MysqlDialect final : public NativeDialect {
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
  std::string upsert(const InsertParts& parts) const override {
    const auto assignment = [](const std::string& column) {
      return fmt::format("{0} = VALUES({0})", column);
    };
    return parts.insert + " ON DUPLICATE KEY UPDATE " + joined(parts.columns, ", ", assignment);
  }

  bool supports(const Type& type) const override {
    return is_plain(type) && !type.is(TypeKind::timestamp_ltz);
  }
};

}  // namespace

void MysqlParameters::declare(OptionTable& table) {
  table.add("sslMode", tls,
            {{"DISABLED", Tls::disabled},
             {"PREFERRED", Tls::preferred},
             {"REQUIRED", Tls::required},
             {"VERIFY_CA", Tls::verified},
             {"VERIFY_IDENTITY", Tls::verified},
             {"disable", Tls::disabled},
             {"trust", Tls::required},
             {"verify-full", Tls::verified}});
  table.add("useSSL", use_tls);
  table.add("requireSSL", require_tls);
  table.add("verifyServerCertificate", verify_tls);
  table.add("zeroDateTimeBehavior", zero_dates_are_null,
            {{"EXCEPTION", false}, {"CONVERT_TO_NULL", true}, {"convertToNull", true}});
  table.add("serverSslCert", trusted_certificates);
  table.add("socketTimeout", socket_timeout);
  ignore_parameters(table, {"allowMultiQueries",
                            "allowPublicKeyRetrieval",
                            "autoReconnect",
                            "autoReconnectForPools",
                            "cachePrepStmts",
                            "cacheResultSetMetadata",
                            "cacheServerConfiguration",
                            "characterEncoding",
                            "characterSetResults",
                            "connectTimeout",
                            "connectionTimeZone",
                            "defaultFetchSize",
                            "elideSetAutoCommits",
                            "failOverReadOnly",
                            "maintainTimeStats",
                            "maxReconnects",
                            "nullCatalogMeansCurrent",
                            "prepStmtCacheSize",
                            "prepStmtCacheSqlLimit",
                            "rewriteBatchedStatements",
                            "serverTimezone",
                            "tcpKeepAlive",
                            "tinyInt1isBit",
                            "useAffectedRows",
                            "useCompression",
                            "useCursorFetch",
                            "useJDBCCompliantTimezoneShift",
                            "useLegacyDatetimeCode",
                            "useLocalSessionState",
                            "useOldAliasMetadataBehavior",
                            "useServerPrepStmts",
                            "useTimezone",
                            "useUnicode"});
}

const NativeDialect& mysql_dialect() {
  static const MysqlDialect dialect;
  return dialect;
}

}  // namespace weir::jdbc
