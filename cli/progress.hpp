#pragma once

#include <condition_variable>
#include <mutex>
#include <set>
#include <string>
#include <thread>

#include "cli/console.hpp"

namespace weir::cli {

/// While it lives, a bounded job that takes long shows how far it has come, and ends with a line of summary.
/// It passes what it hears on to another listener.
class Progress final : public SessionListener {
public:
  Progress(const Session& session, Console& console, SessionListener& listener);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() override;

  void on_result(const ResultHeader& header) override;
  void on_changes(const Batch& batch) override { listener_.on_changes(batch); }
  void on_result_end() override { listener_.on_result_end(); }
  void on_notice(const std::string& text) override { listener_.on_notice(text); }

private:
  void watch(const std::stop_token& finished);
  void update();

  const Session& session_;
  Console& console_;
  SessionListener& listener_;
  std::mutex mutex_;
  std::condition_variable_any pause_;
  /// The ids of the jobs about which nothing is left to say.
  std::set<std::string> ended_;
  std::jthread watcher_;
};

}  // namespace weir::cli
