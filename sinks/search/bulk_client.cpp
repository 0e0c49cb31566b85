#include "sinks/search/bulk_client.hpp"

#include <chrono>
#include <set>
#include <thread>
#include <utility>

#include "core/errors.hpp"
#include "core/number_text.hpp"

namespace weir::search {
namespace {

constexpr int not_found = 404;
constexpr int conflict = 409;
constexpr int too_large = 413;
constexpr int too_many_requests = 429;
constexpr size_t largest_answer = size_t{1} << 30U;
constexpr std::string_view only_outcomes = "filter_path=error,items.*.status,items.*.error";

const JsonValue* member(const JsonValue* object, std::string_view name) {
  return object == nullptr ? nullptr : object->member(name);
}

std::string_view text_of(const JsonValue* value) { return value == nullptr ? "" : value->text; }

/// `mapper_parsing_exception: failed to parse field [n]: For input string: "x"`.
std::string reasons(const JsonValue& error) {
  constexpr size_t longest = 1000;
  std::string text{error.is_scalar() ? error.text : text_of(error.member("type"))};
  for (const JsonValue* cause = &error; cause != nullptr; cause = cause->member("caused_by")) {
    const JsonValue* reason = cause->member("reason");
    if (reason != nullptr && reason->is(JsonValue::Kind::string)) text.append(": ").append(reason->text);
  }
  return printable(text.substr(0, longest));
}

std::string document_named(std::string_view target) {
  JsonParser parser;
  const JsonValue* names = parser.parse(target);
  const JsonValue* id = member(names, "_id");
  return fmt::format("{} of the index {}",
                     id == nullptr ? "a document" : "the document " + quoted_excerpt(id->text),
                     quoted_excerpt(text_of(member(names, "_index"))));
}

/// A conflict is another writer's update of the same document, which passes like a full queue.
bool asks_for_patience(int status) { return status == too_many_requests || status == conflict; }

Error::Cause cause_of(int status) {
  const bool may_pass = asks_for_patience(status) || HttpAnswer{status}.is_temporary_failure();
  return may_pass ? Error::Cause::environment : Error::Cause::input;
}

Error refusal_of_request(const std::string& server, const HttpAnswer& answer, const JsonValue* parsed) {
  const JsonValue* reported = member(parsed, "error");
  const std::string why = reported != nullptr ? reasons(*reported) : quoted_excerpt(answer.body);
  Error error{fmt::format("{} answered a bulk request with status {}: {}", server, answer.status, why),
              cause_of(answer.status)};
  if (answer.status == too_large) return std::move(error).hint("lower 'sink.bulk-flush.max-size'");
  return error;
}

}  // namespace

BulkClient::BulkClient(Hosts hosts, const BulkOptions& options, std::function<void(std::string)> notify)
    : hosts_{std::move(hosts)}, options_{options}, retry_policy_{options.max_retries, std::move(notify)} {
  hosts_.find_one_up();
}

void BulkClient::write(const Actions& actions) { perform(fmt::format("/_bulk?{}", only_outcomes), actions); }

// A filter would also rewrite the numbers of the documents.
void BulkClient::inspect(const Actions& actions, const OnDocument& on_document) {
  perform("/_bulk", actions, on_document);
}

void BulkClient::restore(const Actions& actions) {
  perform(fmt::format("/_bulk?pipeline=_none&{}", only_outcomes), actions);
}

void BulkClient::perform(std::string_view path, const Actions& actions, const OnDocument& on_document) {
  const size_t most_actions = options_.max_actions > 0 ? options_.max_actions : SIZE_MAX;
  const size_t most_bytes = options_.max_size.bytes > 0 ? options_.max_size.bytes : SIZE_MAX;
  for (size_t next = 0; next < actions.size();) {
    std::vector<size_t> part;
    for (size_t bytes = 0; next < actions.size() && part.size() < most_actions; part.push_back(next++)) {
      bytes += actions.lines(next).size();
      if (bytes > most_bytes && !part.empty()) break;
    }
    complete({path, &actions, &on_document, std::move(part)});
  }
}

void BulkClient::complete(Request request) {
  int backoffs = 0;
  int retries = 0;
  size_t left = request.pending.size();
  while (const std::optional<Setback> setback = try_each_host(request)) {
    // A server that takes some of them each time is slow, and not stuck.
    if (std::exchange(left, request.pending.size()) > request.pending.size()) backoffs = 0;
    if (setback->is_busy) {
      back_off(setback->error, backoffs++);
    } else if (!retry_policy_.await_retry(setback->error, retries++)) {
      throw Error{setback->error};
    }
  }
}

void BulkClient::back_off(const Error& error, int retries) {
  const std::optional<Millis> pause = options_.backoff.pause_after(retries);
  if (!pause)
    throw Error{error}.hint("the options under 'sink.bulk-flush.backoff.' say how long to keep trying");
  if (!std::exchange(has_backed_off_, true))
    retry_policy_.notify(fmt::format("{}; backing off, now and whenever it is busy", error.what()));
  std::this_thread::sleep_for(std::chrono::milliseconds{*pause});
}

std::optional<BulkClient::Setback> BulkClient::try_each_host(Request& request) {
  for (size_t tried = 1;; ++tried) {
    await_lease_();
    std::optional<Setback> setback = try_present_host(request);
    if (!setback || setback->is_busy) return setback;
    hosts_.move_on();
    if (tried == hosts_.size()) return setback;
  }
}

std::optional<BulkClient::Setback> BulkClient::try_present_host(Request& request) {
  body_.clear();
  for (const size_t action : request.pending) body_ += request.actions->lines(action);
  try {
    const HttpAnswer answer = hosts_.send({.method = "POST",
                                           .url = std::string{request.path},
                                           .headers = {"Content-Type: application/x-ndjson", "Expect:"},
                                           .body = body_,
                                           .largest_answer = largest_answer});
    const JsonValue* parsed = parser_.parse(answer.body);
    const JsonValue* items = member(parsed, "items");
    if (answer.is_success() && items != nullptr && items->size() == request.pending.size())
      return read_items(request, *items);
    Error refusal = refusal_of_request(hosts_.name(), answer, parsed);
    if (asks_for_patience(answer.status)) return Setback{std::move(refusal), true};
    throw Error{refusal};
  } catch (const Error& error) {
    if (error.cause() != Error::Cause::environment) throw;
    return Setback{error};
  }
}

// What follows a failed action of the same document is sent again too, even if it was done. Repeating those
// in order leaves what doing them once would have.
std::optional<BulkClient::Setback> BulkClient::read_items(Request& request, const JsonValue& items) const {
  std::optional<Setback> first;
  std::vector<size_t> again;
  std::set<std::string_view> held_up;
  auto item = items.begin();
  for (const size_t action : request.pending) {
    std::optional<Setback> setback = read_item(request, action, *item);
    ++item;
    const std::string_view target = request.actions->target(action);
    if (setback || held_up.contains(target)) again.push_back(action);
    if (setback && request.actions->verb(action) != Actions::Verb::index) held_up.insert(target);
    if (!first) first = std::move(setback);
  }
  request.pending = std::move(again);
  return first;
}

std::optional<BulkClient::Setback> BulkClient::read_item(const Request& request, size_t action,
                                                         const JsonValue& item) const {
  // Its one member is named after the verb.
  const JsonValue* result = item.descendants > 0 ? &*item.begin() : nullptr;
  const auto status = static_cast<int>(parse_integer(text_of(member(result, "status"))).value_or(0));
  const OnDocument& on_document = *request.on_document;
  const bool may_be_absent = on_document || request.actions->verb(action) == Actions::Verb::remove;
  if (HttpAnswer{status}.is_success() || (status == not_found && may_be_absent)) {
    if (!on_document) return std::nullopt;
    const JsonValue* source = member(member(result, "get"), "_source");
    if (source == nullptr && status != not_found)
      throw input_error("{} does not show {}", hosts_.name(),
                        document_named(request.actions->target(action)));
    on_document(action, source);
    return std::nullopt;
  }
  const JsonValue* reported = member(result, "error");
  Error error{fmt::format("{} refused {} with status {}: {}", hosts_.name(),
                          document_named(request.actions->target(action)), status,
                          reported != nullptr ? reasons(*reported) : "it gave no reason"),
              cause_of(status)};
  if (error.cause() != Error::Cause::environment) throw Error{error};
  return Setback{std::move(error), asks_for_patience(status)};
}

}  // namespace weir::search
