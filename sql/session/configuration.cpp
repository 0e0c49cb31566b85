#include "sql/session/configuration.hpp"

#include <algorithm>

#include "clients/files/file_system.hpp"
#include "clients/files/settings.hpp"
#include "clients/jvm/jars.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/hash.hpp"
#include "sql/session/foreign_settings.hpp"
#include "sql/session/node_settings.hpp"
#include "weir/dead_letter.hpp"
#include "weir/session.hpp"

namespace weir::session {
namespace {

constexpr int max_batch_rows = 1 << 20;

/// How long state lasts, and how it outlives a failure.
struct StateSettings {
  Duration barrier_interval{JobOptions{}.barrier_interval};
  std::optional<std::string> checkpoint_folder;
  Duration least_life;
  Duration most_life;
  std::optional<ByteSize> memory_limit;
  std::optional<std::string> dead_letter_path;
  RestartStrategy restart_strategy;

  void declare(OptionTable& table) {
    table
        .add_custom("execution.checkpointing.dir", "",
                    [this](std::string_view address) {
                      locate(address);
                      checkpoint_folder = address;
                    })
        .alias("state.checkpoints.dir")
        .doc(
            "The folder for [checkpoints](checkpoints.md): a path, or an address such as "
            "`s3://bucket/folder`. Unset: none are stored.");
    table.add("execution.checkpointing.interval", barrier_interval)
        .at_least(1)
        .doc(
            "How often a checkpoint is stored and sinks commit. With no folder, they commit at least once a "
            "minute.");
    table.add("table.exec.state.ttl", least_life)
        .alias("state.retention.time.min")
        .doc("How long state lives at least, after it was last written. 0: for ever.");
    table.add("state.retention.time.max", most_life).doc("How long it lives at most. 0: a quarter longer.");
    table.add("weir.memory.limit", memory_limit)
        .at_least(1)
        .doc(
            "A job fails once the process holds more. Unset: 85% of what the machine, the cgroup or `ulimit "
            "-m` allows.");
    table
        .add_custom(dead_letter_setting, "",
                    [this](std::string_view address) {
                      locate(address);
                      dead_letter_path = address;
                    })
        .doc("Where to keep unreadable and late rows, as [dead letters](formats.md#dead-letters).");
    restart_strategy.declare(table);
  }

  std::optional<TimeToLive> time_to_live() const {
    const Millis least = least_life.millis;
    const Millis most = most_life.millis;
    if (most == 0) return least == 0 ? std::nullopt : std::optional{TimeToLive::at_least(least)};
    if (least > most) throw input_error("state cannot live at least {} ms and at most {} ms", least, most);
    return TimeToLive{least == 0 ? most - (most / 5) : least, most};
  }

  JobOptions job_options(RowIndex max_rows) const {
    const Millis longest_interval = checkpoint_folder ? 365 * millis_per_day : millis_per_minute;
    JobOptions options{.max_rows = max_rows,
                       .barrier_interval = std::min(barrier_interval.millis, longest_interval)};
    if (memory_limit) options.memory_limit = memory_limit->bytes;
    return options;
  }
};

struct DisplaySettings {
  ResultMode mode = ResultDisplay{}.mode;
  int max_rows = static_cast<int>(ResultDisplay{}.max_rows);

  void declare(OptionTable& table) {
    table
        .add("sql-client.execution.result-mode", mode,
             {{"table", ResultMode::table},
              {"changelog", ResultMode::changelog},
              {"tableau", ResultMode::tableau}})
        .doc("How the [shell](cli.md#results) shows a query's result.");
    table.add("sql-client.execution.max-table-result.rows", max_rows)
        .at_least(1)
        .doc("The most rows that the shell's pages keep.");
  }

  ResultDisplay resolved(bool batch_mode) const {
    return {mode, mode != ResultMode::table && !batch_mode, static_cast<size_t>(max_rows)};
  }
};

struct DeclaredSettings {
  DisplaySettings display;
  StateSettings state;
  NodeSettings nodes;
  std::optional<int> parallelism;
  FileSettings files;
  jvm::Jars jars;
  Settings settings;
  int batch_rows = static_cast<int>(settings.max_rows);
  std::optional<std::string> job_name;
  std::optional<TimeZone> zone;
  Duration watermark_interval{settings.auto_watermark_interval};
  Duration idle_timeout;
  std::optional<bool> mini_batch_enabled;
  std::optional<int64_t> mini_batch_size;
  std::optional<Duration> mini_batch_latency;
  bool optimizes = true;
  int plan_version = plan::PlanOptions::latest_version;

  void declare(OptionTable& table) {
    table.add("execution.runtime-mode", settings.batch_mode, {{"streaming", false}, {"batch", true}})
        .doc("`streaming` gives every change; `batch` gives only the final rows, and needs bounded input.");
    table.add("parallelism.default", parallelism)
        .at_least(1)
        .at_most(max_parallelism)
        .doc("The number of partitions of each operator. Unset: 1, or one for each of `weir.nodes`.");
    table
        .add_custom("table.local-time-zone", "default",
                    [this](std::string_view name) {
                      if (name != "default") zone = TimeZone::named(name);
                    })
        .doc(
            "The zone of TIMESTAMP_LTZ values, such as `Europe/Oslo` or `GMT+08:00`. `default` is the "
            "machine's.");
    table.add("pipeline.name", job_name).doc("What SHOW JOBS calls the jobs that start from now on.");
    table.add("pipeline.auto-watermark-interval", watermark_interval)
        .doc("How long a split must be caught up and silent before it sends its exact watermark.");
    table.add("table.exec.source.idle-timeout", idle_timeout)
        .doc("How long a silent split holds the watermark back. 0: for ever.");
    table.add("table.exec.source.cdc-events-duplicate", settings.cdc_events_duplicate)
        .doc("Whether change events may repeat, and are to be deduplicated by the primary key.");
    table
        .add("table.exec.sink.not-null-enforcer", settings.not_null_enforcer,
             {{"error", NotNullEnforcer::error}, {"drop", NotNullEnforcer::drop}})
        .doc(
            "What a NULL for a sink's NOT NULL column does: `error` fails the job, `drop` leaves the row "
            "out.");
    table.add("table.exec.mini-batch.enabled", mini_batch_enabled)
        .doc(
            "Whether operators hold changes back and emit their net effect. Unset: if a size or latency is "
            "set.");
    table.add("table.exec.mini-batch.size", mini_batch_size)
        .at_least(1)
        .doc("The most input rows in a mini-batch. Unset: 10,000.");
    table.add("table.exec.mini-batch.allow-latency", mini_batch_latency)
        .at_least(1)
        .doc("The longest that a mini-batch waits. Unset: 1 s.");
    table.add("weir.overflow", settings.overflow, {{"error", Overflow::error}, {"flink", Overflow::flink}})
        .doc(
            "What a number too large for its type does: `error` fails the job, `flink` wraps or gives NULL.");
    table.add("weir.batch.max-rows", batch_rows)
        .at_least(1)
        .at_most(max_batch_rows)
        .doc("The most rows in one message between actors.");
    table.add("weir.optimizer.enabled", optimizes)
        .doc(
            "Whether plans are rewritten to cost less. `false` helps to tell whether a rewrite is at fault.");
    table.add("weir.plan.version", plan_version)
        .at_least(1)
        .at_most(plan::PlanOptions::latest_version)
        .doc(
            "Plans jobs as an earlier weir did, to resume from [its checkpoints](checkpoints.md#upgrading).");
    state.declare(table);
    nodes.declare(table);
    display.declare(table);
    files.declare(table);
    jars.declare(table);
  }

  Settings resolved() const {
    Settings result = settings;
    result.max_rows = static_cast<RowIndex>(batch_rows);
    const std::optional<Cluster> cluster = nodes.cluster();
    result.parallelism = parallelism.value_or(cluster ? static_cast<int>(cluster->nodes.size()) : 1);
    result.zone = zone ? *zone : cluster ? portable_local_zone() : TimeZone::local();
    result.auto_watermark_interval = watermark_interval.millis;
    if (idle_timeout.millis > 0) result.source_idle_timeout = idle_timeout.millis;
    if (mini_batch_enabled.value_or(mini_batch_size || mini_batch_latency)) {
      result.mini_batch = {mini_batch_size.value_or(10'000),
                           mini_batch_latency.value_or(Duration{1000}).millis};
    }
    return result;
  }
};

/// The table, with the values that it points at.
struct Declarations {
  Declarations() { values.declare(table); }

  DeclaredSettings values;
  OptionTable table;
};

}  // namespace

Configuration::Configuration() { reset_all(); }

std::optional<std::string> Configuration::set(const Option& option) {
  const Declarations declared;
  std::optional<std::string> notice;
  if (!declared.table.declares(option.key)) notice = accept_foreign_setting(option, declared.table.keys());
  Options given = given_;
  given.set(option);
  assign(std::move(given));
  return notice;
}

std::optional<std::string> Configuration::set_initial(const Option& option) {
  std::optional<std::string> notice = set(option);
  initial_.set(option);
  return notice;
}

void Configuration::reset(const Option& option) {
  const Declarations declared;
  if (!declared.table.declares(option.key)) refuse_misspelt_setting(option, declared.table.keys());
  Options given = given_;
  given.erase(option.key);
  if (const Option* initial = initial_.find(option.key)) given.set(*initial);
  assign(std::move(given));
}

JobOptions Configuration::job_options() const {
  JobOptions options = job_options_;
  if (dead_letter_path_) options.dead_letters = open_dead_letter_box(*dead_letter_path_, given_);
  return options;
}

void Configuration::assign(Options given) {
  Declarations declared;
  Options honoured;
  for (const Option& option : given) {
    if (declared.table.declares(option.key)) honoured.set(option);
  }
  declared.table.read(honoured);
  const StateSettings& state = declared.values.state;
  plan_options_ = {state.time_to_live(), declared.values.optimizes, declared.values.plan_version};
  settings_ = declared.values.resolved();
  job_name_ = declared.values.job_name;
  result_display_ = declared.values.display.resolved(settings_.batch_mode);
  job_options_ = state.job_options(settings_.max_rows);
  checkpoint_folder_ = state.checkpoint_folder;
  dead_letter_path_ = state.dead_letter_path;
  restart_strategy_ = state.restart_strategy;
  cluster_ = declared.values.nodes.cluster();
  detaches_ = declared.values.nodes.detaches();
  given_ = std::move(given);
}

}  // namespace weir::session

std::string weir::settings_reference() { return options_reference<session::DeclaredSettings>(); }

std::vector<std::string> weir::setting_keys() { return session::Declarations{}.table.keys(); }
