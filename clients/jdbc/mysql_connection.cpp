#include "clients/jdbc/mysql_connection.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <mutex>
#include <unordered_map>

#include <mariadb/errmsg.h>
#include <mariadb/mysql.h>
#include <mariadb/mysqld_error.h>

#include "clients/handle.hpp"
#include "clients/socket_options.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"

namespace weir::jdbc {
namespace {

using Tls = MysqlParameters::Tls;

// A value that does not fit must be an error, and a scan may be held up for long by what follows it.
constexpr const char* session_settings =
    "SET sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''), 'STRICT_ALL_TABLES'), autocommit = 1, "
    "net_write_timeout = 86400";

/// Errors that tell of the server's condition, which may pass, and not of the request.
bool is_transient(unsigned code) {
  // MySQL's own, which MariaDB's header lacks. The last is its farewell to an idle connection.
  constexpr unsigned offline_mode = 3032;
  constexpr unsigned rolled_back_by_group = 3101;
  constexpr unsigned idle_too_long = 4031;
  constexpr auto codes = std::to_array<unsigned>(
      {// Of the connection. A node of Galera that is not ready knows no command.
       ER_SERVER_SHUTDOWN, ER_CONNECTION_KILLED, ER_QUERY_INTERRUPTED, ER_UNKNOWN_COM_ERROR,
       ER_NET_READ_ERROR, ER_NET_READ_INTERRUPTED, ER_NET_ERROR_ON_WRITE, ER_NET_WRITE_INTERRUPTED,
       CR_ERR_NET_READ, CR_ERR_NET_WRITE, offline_mode, idle_too_long,
       // Of resources.
       ER_CON_COUNT_ERROR, ER_TOO_MANY_USER_CONNECTIONS, ER_USER_LIMIT_REACHED, ER_CANT_CREATE_THREAD,
       ER_MAX_PREPARED_STMT_COUNT_REACHED, ER_DISK_FULL, ER_RECORD_FILE_FULL,
       // Of what others do.
       ER_LOCK_WAIT_TIMEOUT, ER_LOCK_DEADLOCK, ER_CHECKREAD, ER_ERROR_DURING_COMMIT, rolled_back_by_group,
       ER_TABLE_DEF_CHANGED, ER_NEED_REPREPARE, ER_OPTION_PREVENTS_STATEMENT, ER_READ_ONLY_MODE});
  return (code >= CR_MIN_ERROR && code <= CR_MAX_ERROR) || std::ranges::count(codes, code) > 0;
}

/// The library's start has the whole process ignore SIGPIPE, which is not a library's decision.
MYSQL* new_handle() {
  static std::once_flag started;
  std::call_once(started, [] {
    struct sigaction disposition{};
    sigaction(SIGPIPE, nullptr, &disposition);
    mysql_library_init(0, nullptr, nullptr);
    sigaction(SIGPIPE, &disposition, nullptr);
  });
  return mysql_init(nullptr);
}

/// The older parameters count unless `sslMode` asks for something else than its default.
Tls tls_of(const MysqlParameters& parameters) {
  if (parameters.tls != Tls::preferred) return parameters.tls;
  if (!parameters.use_tls && !parameters.require_tls) return Tls::disabled;
  if (parameters.verify_tls) return Tls::verified;
  return parameters.require_tls ? Tls::required : Tls::preferred;
}

unsigned whole_seconds(Duration duration) {
  return static_cast<unsigned>(std::min<Millis>(duration.millis, INT32_MAX) + 999) / 1000;
}

enum_field_types type_of(Cell::Kind kind) {
  switch (kind) {
    case Cell::Kind::null: return MYSQL_TYPE_NULL;
    case Cell::Kind::text: return MYSQL_TYPE_STRING;
    case Cell::Kind::bytes: return MYSQL_TYPE_BLOB;
    default: return MYSQL_TYPE_NEWDECIMAL;
  }
}

Cell::Kind kind_of(const MYSQL_FIELD& field) {
  constexpr unsigned binary_charset = 63;
  if (IS_NUM(field.type)) return Cell::Kind::decimal;
  const bool is_string = field.type >= MYSQL_TYPE_TINY_BLOB || field.type == MYSQL_TYPE_VARCHAR;
  return is_string && field.charsetnr == binary_charset ? Cell::Kind::bytes : Cell::Kind::text;
}

bool has_date(const MYSQL_FIELD& field) {
  return field.type == MYSQL_TYPE_DATE || field.type == MYSQL_TYPE_DATETIME ||
         field.type == MYSQL_TYPE_TIMESTAMP;
}

/// Where the library puts one column of each row. It makes text of all but floating-point numbers, which
/// it would round.
class ResultColumn {
public:
  ResultColumn(const MYSQL_FIELD& field, bool zero_dates_are_null)
      : kind_{kind_of(field)},
        is_floating_{field.type == MYSQL_TYPE_FLOAT || field.type == MYSQL_TYPE_DOUBLE},
        is_bits_{field.type == MYSQL_TYPE_BIT},
        zero_is_null_{zero_dates_are_null && has_date(field)} {}

  MYSQL_BIND binding() {
    MYSQL_BIND binding{};
    binding.buffer_type = is_floating_ ? MYSQL_TYPE_DOUBLE : MYSQL_TYPE_STRING;
    binding.buffer = buffer_.data();
    binding.buffer_length = buffer_.size();
    binding.length = &length_;
    binding.is_null = &is_null_;
    return binding;
  }

  /// Makes room for the value if it was cut off, and says so.
  bool grow() {
    if (is_null_ != 0 || length_ <= buffer_.size()) return false;
    buffer_.resize(2 * length_);
    return true;
  }

  void add_to(Cells& out) const {
    const std::string_view bytes{buffer_.data(), length_};
    if (is_null_ != 0 || (zero_is_null_ && bytes.starts_with("0000-00-00")))
      return out.add({Cell::Kind::null, {}});
    if (is_floating_) {
      return out.add_written(Cell::Kind::text,
                             [&](std::string& text) { append_double(text, load<double>(buffer_.data())); });
    }
    if (!is_bits_) return out.add({kind_, bytes});
    uint64_t bits = 0;
    for (const char byte : bytes) bits = (bits << 8U) | static_cast<uint8_t>(byte);
    out.add({Cell::Kind::decimal, std::to_string(bits)});
  }

private:
  Cell::Kind kind_;
  bool is_floating_;
  bool is_bits_;
  bool zero_is_null_;
  std::vector<char> buffer_ = std::vector<char>(256);
  unsigned long length_ = 0;
  my_bool is_null_ = 0;
};

class MysqlConnection final : public Connection {
public:
  explicit MysqlConnection(const Server& server) : name_{server.name()} {
    if (!mysql_) throw std::bad_alloc{};
    const auto parameters = read_options<MysqlParameters>(server.parameters);
    zero_dates_are_null_ = parameters.zero_dates_are_null;
    configure(server, parameters);
    if (mysql_real_connect(mysql_.get(), server.host.c_str(), server.username.c_str(),
                           server.password.c_str(), server.database.c_str(), server.port, nullptr,
                           0) == nullptr) {
      fail(mysql_errno(mysql_.get()), mysql_error(mysql_.get()));
    }
    if (tls_of(parameters) >= Tls::required && mysql_get_ssl_cipher(mysql_.get()) == nullptr)
      throw input_error("{} offers no TLS, which the URL requires", name_);
    probe_when_idle(mysql_get_socket(mysql_.get()));
    largest_packet_ = ask_largest_packet();
  }

  // MySQL cannot prepare START TRANSACTION.
  void execute(const std::string& sql, std::span<const Cell> parameters) override {
    if (!parameters.empty()) return run_prepared(sql, parameters);
    if (mysql_real_query(mysql_.get(), sql.data(), sql.size()) != 0)
      fail(mysql_errno(mysql_.get()), mysql_error(mysql_.get()));
  }

  void query(const std::string& sql, std::span<const Cell> parameters) override {
    run_prepared(sql, parameters);
    columns_.clear();
    for (const MYSQL_FIELD& field :
         std::span{mariadb_stmt_fetch_fields(statement_), mysql_stmt_field_count(statement_)}) {
      columns_.emplace_back(field, zero_dates_are_null_);
    }
    bind_result();
  }

  bool read_row(Cells& out) override {
    const int status = mysql_stmt_fetch(statement_);
    if (status == MYSQL_NO_DATA) return false;
    if (status != MYSQL_DATA_TRUNCATED) check(status);
    bool has_grown = false;
    for (unsigned i = 0; i < columns_.size(); ++i) {
      if (columns_[i].grow()) {
        bindings_[i] = columns_[i].binding();
        check(mysql_stmt_fetch_column(statement_, &bindings_[i], i, 0));
        has_grown = true;
      }
      columns_[i].add_to(out);
    }
    // Not before now, since binding makes the library forget the row.
    if (has_grown) bind_result();
    return true;
  }

private:
  void configure(const Server& server, const MysqlParameters& parameters) {
    const auto set_text = [&](mysql_option option, const char* text) {
      mysql_options(mysql_.get(), option, text);
    };
    const auto set = [&](mysql_option option, auto value) { mysql_options(mysql_.get(), option, &value); };
    // Otherwise `localhost` would mean a Unix socket, whatever the port.
    set(MYSQL_OPT_PROTOCOL, MYSQL_PROTOCOL_TCP);
    set(MYSQL_OPT_LOCAL_INFILE, 0U);
    set(MYSQL_OPT_CONNECT_TIMEOUT, whole_seconds(server.connect_timeout));
    if (const Duration timeout = parameters.socket_timeout.value_or(server.answer_timeout);
        timeout.millis > 0) {
      set(MYSQL_OPT_READ_TIMEOUT, whole_seconds(timeout));
      set(MYSQL_OPT_WRITE_TIMEOUT, whole_seconds(timeout));
    }
    set_text(MYSQL_SET_CHARSET_NAME, "utf8mb4");
    set_text(MYSQL_INIT_COMMAND, session_settings);
    set(MYSQL_OPT_SSL_ENFORCE, static_cast<my_bool>(tls_of(parameters) != Tls::disabled));
    set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, static_cast<my_bool>(tls_of(parameters) == Tls::verified));
    if (!parameters.trusted_certificates.empty())
      set_text(MYSQL_OPT_SSL_CA, parameters.trusted_certificates.c_str());
  }

  size_t ask_largest_packet() {
    execute("SELECT @@max_allowed_packet", {});
    const Handle<MYSQL_RES, mysql_free_result> result{mysql_store_result(mysql_.get())};
    const char* const* row = result ? mysql_fetch_row(result.get()) : nullptr;
    if (row == nullptr || *row == nullptr) return SIZE_MAX;
    return static_cast<size_t>(parse_integer(*row).value_or(INT64_MAX));
  }

  /// The server would hang up, which looks like a failure that may pass.
  void check_size(std::span<const Cell> parameters) const {
    if (const size_t size = bytes_in(parameters); size >= largest_packet_) {
      throw input_error("{} bytes are too many for one statement", size)
          .within(name_)
          .hint(fmt::format("raise the server's `max_allowed_packet`, which is {}", largest_packet_));
    }
  }

  void run_prepared(const std::string& sql, std::span<const Cell> parameters) {
    check_size(parameters);
    prepare(sql);
    bindings_.assign(parameters.size(), MYSQL_BIND{});
    for (size_t i = 0; i < parameters.size(); ++i) {
      const char* text = parameters[i].text.data();
      bindings_[i].buffer_type = type_of(parameters[i].kind);
      // The library only reads a parameter, though its pointer is not to const.
      bindings_[i].buffer = load<void*>(static_cast<const void*>(&text));
      bindings_[i].buffer_length = parameters[i].text.size();
    }
    if (!parameters.empty()) check(mysql_stmt_bind_param(statement_, bindings_.data()));
    check(mysql_stmt_execute(statement_));
  }

  void prepare(const std::string& sql) {
    auto& statement = statements_[sql];
    const bool is_new = !statement;
    if (is_new) statement.reset(mysql_stmt_init(mysql_.get()));
    if (!statement) throw std::bad_alloc{};
    statement_ = statement.get();
    if (is_new) check(mysql_stmt_prepare(statement_, sql.data(), sql.size()));
  }

  void bind_result() {
    bindings_.clear();
    for (ResultColumn& column : columns_) bindings_.push_back(column.binding());
    check(mysql_stmt_bind_result(statement_, bindings_.data()));
  }

  void check(int status) const {
    if (status != 0) fail(mysql_stmt_errno(statement_), mysql_stmt_error(statement_));
  }

  [[noreturn]] void fail(unsigned code, const char* message) const {
    throw Error{message, is_transient(code) ? Error::Cause::environment : Error::Cause::input}.within(name_);
  }

  std::string name_;
  bool zero_dates_are_null_ = false;
  size_t largest_packet_ = SIZE_MAX;
  std::vector<ResultColumn> columns_;
  std::vector<MYSQL_BIND> bindings_;
  std::unordered_map<std::string, Handle<MYSQL_STMT, mysql_stmt_close>> statements_;
  MYSQL_STMT* statement_ = nullptr;
  /// Closed before the statements, which would otherwise first read the rest of an abandoned result.
  Handle<MYSQL, mysql_close> mysql_{new_handle()};
};

}  // namespace

std::unique_ptr<Connection> connect_to_mysql(const Server& server) {
  return std::make_unique<MysqlConnection>(server);
}

}  // namespace weir::jdbc
