#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "weir/error.hpp"
#include "weir/metrics.hpp"

namespace weir {

struct JobReport {
  struct Dropped {
    std::string node;
    DropReason reason;
    uint64_t rows;
  };

  /// Whether it was stopped or cancelled before its input ended.
  bool stopped = false;
  std::vector<Dropped> dropped;
};

/// What can be done to a job, from any thread, also once it has ended. Only `wait` blocks.
class JobControl {
public:
  JobControl() = default;
  JobControl(const JobControl&) = delete;
  JobControl& operator=(const JobControl&) = delete;
  JobControl(JobControl&&) = delete;
  JobControl& operator=(JobControl&&) = delete;
  virtual ~JobControl() = default;

  /// Stops reading and sends a last barrier, which commits what was emitted, without advancing time.
  virtual void stop() = 0;
  /// Like `stop`, but first the windows and timers that wait for event time fire.
  virtual void drain() = 0;
  /// Ends the job as a crash would: rows on their way are dropped, and nothing more is committed.
  virtual void cancel() = 0;
  /// Sends a barrier as soon as the last one is done, without waiting for the interval.
  virtual void checkpoint() = 0;
  /// Blocks until the job has ended. Throws the error that failed it, or if `waits_for_this_thread`.
  virtual JobReport wait() = 0;
  /// Whether `wait` would return at once.
  virtual bool has_ended() const = 0;
  /// Whether the caller is code that the job runs, so that it cannot end until the caller has returned.
  virtual bool waits_for_this_thread() const = 0;
  /// Counted from the latest restart.
  virtual JobMetrics metrics() const = 0;
};

/// Owns a running job: destroying it stops the job and waits for it. `JobControl` describes the calls.
class [[nodiscard]] Job {
public:
  explicit Job(std::shared_ptr<JobControl> control) : control_{std::move(control)} {}
  Job(Job&&) noexcept = default;
  Job& operator=(Job&& other) noexcept;
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job();

  void stop() const { control()->stop(); }
  void drain() const { control()->drain(); }
  void cancel() const { control()->cancel(); }
  void checkpoint() const { control()->checkpoint(); }
  JobReport wait() const { return control()->wait(); }
  bool has_ended() const { return control()->has_ended(); }
  JobMetrics metrics() const { return control()->metrics(); }

  /// For those who may outlive this owner. Throws if it has been moved from.
  const std::shared_ptr<JobControl>& control() const;

private:
  std::shared_ptr<JobControl> control_;
};

/// A job that is stopped is `canceled` too, as in Flink.
enum class JobStatus : uint8_t { running, restarting, finished, canceled, failed };

/// As SHOW JOBS spells it: `RUNNING`.
std::string_view name_of(JobStatus status);

/// One of a session's jobs, as it was when they were listed.
struct JobInfo {
  /// 32 hexadecimal digits.
  std::string id;
  std::string name;
  JobStatus status = JobStatus::running;
  Millis start_time = 0;
  /// Whether its input ends.
  bool bounded = true;
  /// Set if it has failed.
  std::optional<Error> error;
  std::shared_ptr<JobControl> control;
};

}  // namespace weir
