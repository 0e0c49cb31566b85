#pragma once

#include <deque>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <fmt/core.h>
#include <httplib.h>

namespace weir::test {

struct Answer {
  int status = 200;
  std::string body;
  /// Where it redirects to.
  std::string location;
};

/// Gives the answers in order, whatever it is asked.
class ScriptedServer {
public:
  explicit ScriptedServer(std::deque<Answer> answers) : answers_{std::move(answers)} {
    const auto answer = [this](const httplib::Request& request, httplib::Response& response) {
      respond(request, response);
    };
    server_.Get(".*", answer).Put(".*", answer).Post(".*", answer).Delete(".*", answer);
    server_.set_keep_alive_max_count(1);
    url_ = fmt::format("http://127.0.0.1:{}", server_.bind_to_any_port("127.0.0.1"));
    listener_ = std::jthread{[this] { server_.listen_after_bind(); }};
    while (!server_.is_running()) std::this_thread::yield();
  }
  ScriptedServer(const ScriptedServer&) = delete;
  ScriptedServer& operator=(const ScriptedServer&) = delete;
  ~ScriptedServer() { server_.stop(); }

  const std::string& url() const { return url_; }
  /// Each is the path without its query, a line break and the body.
  std::vector<std::string> requests() const {
    const std::scoped_lock lock{mutex_};
    return requests_;
  }
  bool has_given_all() const {
    const std::scoped_lock lock{mutex_};
    return answers_.empty();
  }

private:
  void respond(const httplib::Request& request, httplib::Response& response) {
    const std::scoped_lock lock{mutex_};
    requests_.push_back(request.path + '\n' + request.body);
    response.status = answers_.empty() ? 501 : answers_.front().status;
    if (answers_.empty()) return;
    response.body = answers_.front().body;
    if (!answers_.front().location.empty()) response.set_header("Location", answers_.front().location);
    answers_.pop_front();
  }

  mutable std::mutex mutex_;
  std::deque<Answer> answers_;
  std::vector<std::string> requests_;
  httplib::Server server_;
  std::string url_;
  std::jthread listener_;
};

}  // namespace weir::test
