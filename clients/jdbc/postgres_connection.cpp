#include "clients/jdbc/postgres_connection.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include <poll.h>

#include "clients/handle.hpp"
#include "clients/jdbc/libpq.hpp"
#include "clients/socket_options.hpp"
#include "core/ascii.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"

namespace weir::jdbc {
namespace {

using Result = Handle<PGresult, PQclear>;

// Results must be spelt alike on every server, and a scan that is repeated should give the same order.
constexpr const char* session_settings =
    "SET datestyle = ISO; SET timezone = UTC; SET extra_float_digits = 3; SET bytea_output = hex; "
    "SET synchronize_seqscans = off; SET max_parallel_workers_per_gather = 0";

/// States that tell of the server's condition, which may pass, and not of the request.
bool is_transient(std::string_view state) {
  constexpr std::array starts = {"08", "25006", "25P03", "26000", "40", "53", "55P03", "57", "58"};
  return std::ranges::any_of(starts, [&](const char* start) { return state.starts_with(start); });
}

/// A statement that was prepared before its table was altered. Its state is that of any unsupported feature.
bool is_outdated(const Result& failure) {
  const char* function = PQresultErrorField(failure.get(), PG_DIAG_SOURCE_FUNCTION);
  return function != nullptr && std::string_view{function} == "RevalidateCachedQuery";
}

/// What follows the severity in a message from the server.
constexpr std::string_view severity_end = ":  ";

/// Of a refused login, libpq tells the state only in its verbose message: `FATAL:  53300: too many...`.
std::optional<std::string_view> state_in(std::string_view message) {
  constexpr size_t size = 5;
  const size_t start = message.find(severity_end);
  if (start == std::string_view::npos) return std::nullopt;
  message.remove_prefix(start + severity_end.size());
  return message.find(':') == size ? std::optional{message.substr(0, size)} : std::nullopt;
}

/// libpq reports on each of the host's addresses in turn. A server's refusal says most, or else the last.
std::string_view decisive_attempt(std::string_view message) {
  const size_t start = message.rfind("\nconnection to server ", message.find(severity_end));
  return message.substr(start == std::string_view::npos ? 0 : start + 1);
}

std::string first_line(std::string_view text) {
  return std::string{ascii::trim(text.substr(0, text.find('\n')))};
}

/// The server infers the type of other parameters, which would refuse a number that its column cannot hold.
Oid type_of(const Cell& cell) {
  constexpr Oid bigint = 20;
  constexpr Oid numeric = 1700;
  if (cell.kind == Cell::Kind::integer) return bigint;
  return cell.kind == Cell::Kind::decimal ? numeric : InvalidOid;
}

class PostgresConnection final : public Connection {
public:
  explicit PostgresConnection(const Server& server) : name_{server.name()}, timeout_{server.answer_timeout} {
    const auto parameters = read_options<PostgresParameters>(server.parameters);
    if (const auto seconds = parameters.socket_timeout_seconds) timeout_ = {*seconds * millis_per_second};
    log_in(server, parameters);
    probe_when_idle(PQsocket(connection_.get()));
    PQsetnonblocking(connection_.get(), 1);
    require(PQsendQuery(connection_.get(), session_settings));
    finish_statement();
    if (parameters.schema.empty()) return;
    const Cell schema{Cell::Kind::text, parameters.schema};
    execute("SELECT set_config('search_path', $1, false)", {&schema, 1});
  }

  void execute(const std::string& sql, std::span<const Cell> parameters) override {
    send(sql, parameters);
    finish_statement();
  }

  void start(const std::string& sql, std::span<const Cell> parameters) override {
    send(sql, parameters);
    while (flush_leaves_some()) await_socket(POLLIN | POLLOUT);
  }

  void query(const std::string& sql, std::span<const Cell> parameters) override {
    send(sql, parameters);
    PQsetSingleRowMode(connection_.get());
  }

  bool read_row(Cells& out) override {
    while (const Result result = next_result()) {
      if (PQntuples(result.get()) == 0) continue;
      for (int i = 0; i < PQnfields(result.get()); ++i) {
        out.add({PQgetisnull(result.get(), 0, i) != 0 ? Cell::Kind::null : Cell::Kind::text,
                 {PQgetvalue(result.get(), 0, i), static_cast<size_t>(PQgetlength(result.get(), 0, i))}});
      }
      return true;
    }
    return false;
  }

private:
  void log_in(const Server& server, const PostgresParameters& parameters) {
    const std::vector<std::pair<const char*, std::string>> settings = {
        {"host", server.host},
        {"port", std::to_string(server.port)},
        {"dbname", server.database},
        {"user", server.username},
        {"password", server.password},
        {"client_encoding", "UTF8"},
        {"application_name", parameters.application},
        {"sslmode",
         parameters.tls_mode.empty() && parameters.verify_tls ? "verify-full" : parameters.tls_mode},
        {"sslrootcert", parameters.trusted_certificates}};
    std::vector<const char*> keys(settings.size() + 1);
    std::vector<const char*> values(settings.size() + 1);
    for (size_t i = 0; i < settings.size(); ++i) {
      keys[i] = settings[i].first;
      values[i] = settings[i].second.c_str();
    }
    connection_.reset(PQconnectStartParams(keys.data(), values.data(), 0));
    if (!connection_) throw std::bad_alloc{};
    if (PQstatus(connection_.get()) == CONNECTION_BAD) fail_to_log_in();
    PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
    PQsetErrorVerbosity(connection_.get(), PQERRORS_VERBOSE);
    for (auto step = PGRES_POLLING_WRITING; step != PGRES_POLLING_OK;
         step = PQconnectPoll(connection_.get())) {
      if (step == PGRES_POLLING_FAILED) fail_to_log_in();
      await(step == PGRES_POLLING_READING ? POLLIN : POLLOUT, server.connect_timeout);
    }
  }

  [[noreturn]] void fail_to_log_in() const {
    const std::optional<std::string_view> state = state_in(PQerrorMessage(connection_.get()));
    const bool may_pass = state ? is_transient(*state) : PQconnectionNeedsPassword(connection_.get()) == 0;
    fail(may_pass ? Error::Cause::environment : Error::Cause::input);
  }

  void send(const std::string& sql, std::span<const Cell> parameters) {
    finish_statement();
    const std::string& name = prepare(sql, parameters);
    values_.clear();
    for (const Cell& cell : parameters) {
      refuse_zero_character(cell.text);
      values_.push_back(cell.kind == Cell::Kind::null ? nullptr : cell.text.data());
    }
    require(PQsendQueryPrepared(connection_.get(), name.c_str(), static_cast<int>(values_.size()),
                                values_.data(), nullptr, nullptr, 0));
  }

  /// The name of the prepared statement.
  const std::string& prepare(const std::string& sql, std::span<const Cell> parameters) {
    const auto [entry, is_new] = statements_.try_emplace(sql, fmt::format("weir{}", statements_.size()));
    if (is_new) {
      std::vector<Oid> types(parameters.size());
      std::ranges::transform(parameters, types.begin(), type_of);
      require(PQsendPrepare(connection_.get(), entry->second.c_str(), sql.c_str(),
                            static_cast<int>(types.size()), types.data()));
      finish_statement();
    }
    return entry->second;
  }

  void finish_statement() {
    while (next_result()) {
    }
  }

  /// Null after the last of a statement. libpq's own waits have no limit, so the waiting is done here.
  Result next_result() {
    while (PQisBusy(connection_.get()) != 0) {
      const bool is_sending = flush_leaves_some();
      // A flush also takes in what the server has sent.
      if (PQisBusy(connection_.get()) == 0) break;
      await_socket(is_sending ? POLLIN | POLLOUT : POLLIN);
    }
    Result result{PQgetResult(connection_.get())};
    if (result) check(result);
    return result;
  }

  bool flush_leaves_some() {
    const int unsent = PQflush(connection_.get());
    require(unsent >= 0 ? 1 : 0);
    return unsent > 0;
  }

  /// A `limit` of 0 is for ever.
  void await(short events, Duration limit) const {
    pollfd socket{.fd = PQsocket(connection_.get()), .events = events};
    if (poll(&socket, 1, limit.millis > 0 ? static_cast<int>(limit.millis) : -1) == 0)
      throw environment_error("no answer in {} s", limit.millis / millis_per_second).within(name_);
  }

  /// Also takes in what has come.
  void await_socket(short events) {
    await(events, timeout_);
    require(PQconsumeInput(connection_.get()));
  }

  void require(int success) const {
    if (success == 0) fail(Error::Cause::environment);
  }

  void check(const Result& result) const {
    if (PQresultStatus(result.get()) != PGRES_FATAL_ERROR) return;
    const char* state = PQresultErrorField(result.get(), PG_DIAG_SQLSTATE);
    if (state == nullptr) fail(Error::Cause::environment);
    const char* hint = PQresultErrorField(result.get(), PG_DIAG_MESSAGE_HINT);
    throw Error{PQresultErrorField(result.get(), PG_DIAG_MESSAGE_PRIMARY),
                is_transient(state) || is_outdated(result) ? Error::Cause::environment : Error::Cause::input}
        .within(name_)
        .hint(hint != nullptr ? hint : "");
  }

  [[noreturn]] void fail(Error::Cause cause) const {
    throw Error{first_line(decisive_attempt(PQerrorMessage(connection_.get()))), cause}.within(name_);
  }

  std::string name_;
  Duration timeout_;
  Handle<PGconn, PQfinish> connection_;
  std::unordered_map<std::string, std::string> statements_;
  std::vector<const char*> values_;
};

}  // namespace

void PostgresParameters::declare(OptionTable& table) {
  table.add("currentSchema", schema);
  table.add("ApplicationName", application);
  table.add("sslmode", tls_mode);
  table.add("ssl", verify_tls);
  table.add("sslrootcert", trusted_certificates);
  table.add("socketTimeout", socket_timeout_seconds).at_least(0).at_most(millis_per_day / millis_per_second);
  ignore_parameters(table, {"binaryTransfer", "characterEncoding", "connectTimeout", "defaultRowFetchSize",
                            "loginTimeout", "prepareThreshold", "reWriteBatchedInserts", "serverTimezone",
                            "stringtype", "tcpKeepAlive", "useUnicode"});
}

void refuse_zero_character(std::string_view text) {
  if (text.find('\0') != std::string_view::npos)
    throw input_error("PostgreSQL cannot hold the zero character in {}", quoted_excerpt(text));
}

std::unique_ptr<Connection> connect_to_postgres(const Server& server) {
  return std::make_unique<PostgresConnection>(server);
}

}  // namespace weir::jdbc
