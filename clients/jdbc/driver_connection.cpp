#include "clients/jdbc/driver_connection.hpp"

#include "clients/jvm/channel.hpp"
#include "clients/jvm/machine.hpp"

namespace weir::jdbc {
namespace {

using jvm::Request;

/// Some drivers would otherwise fetch ten rows at a time.
constexpr int default_fetch_size = 1000;

class DriverConnection final : public Connection {
public:
  // JdbcService.java loads the jars itself, so that one JVM goes on serving when more are added.
  explicit DriverConnection(const Server& server)
      : channel_{server.driver.machine->running({}), {server.name(), driver_advice(server.driver.jars)}} {
    const Driver& driver = server.driver;
    channel_.set_timeout(server.connect_timeout);
    channel_.call(Request{"connect"}
                      .text(driver.url)
                      .text(server.username)
                      .text(server.password)
                      .text(driver.class_name)
                      .integer(driver.fetch_size > 0 ? driver.fetch_size : default_fetch_size)
                      .boolean(driver.auto_commit)
                      .list(driver.jars.files()));
    channel_.set_timeout(server.answer_timeout);
  }

  void begin() override { channel_.start(Request{"begin"}); }
  void commit() override { channel_.call(Request{"commit"}); }

  void execute(const std::string& sql, std::span<const Cell> parameters) override {
    channel_.call(Request{"execute"}.text(sql).add(parameters));
  }

  void start(const std::string& sql, std::span<const Cell> parameters) override {
    channel_.start(Request{"execute"}.text(sql).add(parameters));
  }

  void query(const std::string& sql, std::span<const Cell> parameters) override {
    ask_for_rows(Request{"query"}.text(sql).add(parameters));
  }

  bool read_row(Cells& out) override {
    while (expects_rows()) take(channel_.finish());
    if (unread_.empty()) return false;
    for (const Cell& cell : unread_.first(width_)) out.add(cell);
    unread_ = unread_.subspan(width_);
    return true;
  }

  bool await_row(Millis patience) override {
    if (!expects_rows()) return true;
    std::optional<jvm::Answer> answer = channel_.try_finish(patience);
    if (answer) take(std::move(*answer));
    return answer.has_value();
  }

private:
  void ask_for_rows(const Request& request) {
    channel_.start(request);
    has_asked_ = true;
  }

  /// Asks for the next rows once the last have been read.
  bool expects_rows() {
    if (!has_asked_ && unread_.empty() && has_more_) ask_for_rows(Request{"fetch"});
    return has_asked_;
  }

  void take(jvm::Answer rows) {
    has_asked_ = false;
    rows_ = std::move(rows);
    has_more_ = rows_.take_boolean();
    width_ = rows_.take_integer();
    unread_ = rows_.cells();
  }

  jvm::Channel channel_;
  jvm::Answer rows_;
  std::span<const Cell> unread_;
  size_t width_ = 0;
  bool has_more_ = false;
  bool has_asked_ = false;
};

}  // namespace

std::unique_ptr<Connection> connect_by_driver(const Server& server) {
  return std::make_unique<DriverConnection>(server);
}

std::string driver_advice(const jvm::Jars& jars) { return jars.advice("the driver's jars"); }

}  // namespace weir::jdbc
