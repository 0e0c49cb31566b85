#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "expressions/json/json_parser.hpp"
#include "sinks/search/actions.hpp"
#include "sinks/search/hosts.hpp"
#include "sinks/search/options.hpp"

namespace weir::search {

/// Has a cluster carry out actions, a request at a time. It sends again only what has not been acknowledged,
/// since a document without an id would otherwise be added twice.
class BulkClient {
public:
  /// Gets an action's number, and its document after it: null if there is none.
  using OnDocument = std::function<void(size_t action, const JsonValue* source)>;

  /// Throws at once if no host answers.
  BulkClient(Hosts hosts, const BulkOptions& options, std::function<void(std::string)> notify);

  void use_lease(const std::function<void()>& await_lease) { await_lease_ = await_lease; }

  /// These return once all actions are done, those of each document in order.
  void write(const Actions& actions);
  /// Each action is an update that asks for its `_source`, and need not find a document.
  void inspect(const Actions& actions, const OnDocument& on_document);
  /// For documents as the server had them, which must not go through the index's ingest pipeline again.
  void restore(const Actions& actions);

private:
  /// Why some actions are worth sending again.
  struct Setback {
    Error error;
    /// The server works, and asks for patience.
    bool is_busy = false;
  };

  /// Some of the actions, on their way.
  struct Request {
    std::string_view path;
    const Actions* actions;
    const OnDocument* on_document;
    std::vector<size_t> pending;
  };

  void perform(std::string_view path, const Actions& actions, const OnDocument& on_document = {});
  void complete(Request request);
  /// These leave in the request what is still to be done.
  std::optional<Setback> try_each_host(Request& request);
  std::optional<Setback> try_present_host(Request& request);
  std::optional<Setback> read_items(Request& request, const JsonValue& items) const;
  std::optional<Setback> read_item(const Request& request, size_t action, const JsonValue& item) const;
  void back_off(const Error& error, int retries);

  Hosts hosts_;
  BulkOptions options_;
  RetryPolicy retry_policy_;
  std::function<void()> await_lease_ = [] {};
  bool has_backed_off_ = false;
  std::string body_;
  JsonParser parser_;
};

}  // namespace weir::search
