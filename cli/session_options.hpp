#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cli/command.hpp"
#include "cli/load_option.hpp"
#include "cli/web_option.hpp"
#include "weir/session.hpp"

namespace weir::cli {

/// A session, with whatever its options started beside it.
struct OpenSession {
  std::unique_ptr<Session> session;
  // What refers to the session is declared after it, and so is destroyed first.
  std::unique_ptr<web::Server> web;
};

/// The options of every command that makes a session.
class SessionOptions {
public:
  enum class Purpose : uint8_t { planning, running };

  explicit SessionOptions(Purpose purpose) : purpose_{purpose} {}

  /// Adds the parameters, which store their values in this object.
  void declare(Usage& usage);
  /// Threads may start here, so signals must be blocked before. `listener` hears notices during the call.
  OpenSession open(SessionListener& listener) const;

private:
  /// Those that mean nothing to a command that only plans.
  void declare_for_running(Usage& usage);

  Purpose purpose_;
  std::vector<std::pair<std::string, std::string>> settings_;
  std::optional<std::string> catalog_folder_;
  bool fresh_ = false;
  LoadOption plugins_;
  WebOption web_;
};

}  // namespace weir::cli
