#include "sources/kafka/options.hpp"

#include <algorithm>

#include "core/ascii.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"

namespace weir::kafka {
namespace {

using Mode = Boundary::Mode;

/// Takes `name` and the number after it off the front of `text`, with the `separator` that follows.
int64_t take_number(std::string_view& text, std::string_view name, char separator, int64_t most) {
  const std::string_view item = ascii::trim(text.substr(0, text.find(separator)));
  text.remove_prefix(std::min(text.find(separator), text.size() - 1) + 1);
  const auto number = item.starts_with(name) ? parse_integer(item.substr(name.size())) : std::nullopt;
  if (!number || *number < 0 || *number > most) {
    throw input_error("expected offsets such as `partition:0,offset:42;partition:1,offset:300`");
  }
  return *number;
}

std::map<int32_t, int64_t> parse_offsets(std::string_view text) {
  std::map<int32_t, int64_t> offsets;
  while (!text.empty()) {
    const auto partition = static_cast<int32_t>(take_number(text, "partition:", ',', INT32_MAX));
    offsets[partition] = take_number(text, "offset:", ';', INT64_MAX);
  }
  return offsets;
}

void declare_arguments(OptionTable& table, const std::string& prefix, Boundary& boundary) {
  table.add(prefix + "timestamp-millis", boundary.timestamp).at_least(0).doc("For the mode `timestamp`.");
  table
      .add_custom(prefix + "specific-offsets", "",
                  [&](std::string_view text) { boundary.offsets = parse_offsets(text); })
      .doc("For the mode `specific-offsets`: `partition:0,offset:42;partition:1,offset:300`.");
}

void check_boundary(const SourceOptions& options, const Boundary& boundary, const std::string& prefix,
                    const Options& given) {
  const auto require = [&](bool condition, std::string_view need) {
    if (condition) return;
    const Option* mode = given.find(prefix + "mode");
    throw input_error("`{}mode` is `{}`, which needs {}", prefix, mode ? mode->value : "group-offsets", need)
        .at(mode ? mode->span : Span{})
        .hint(mode ? "" : "set 'scan.startup.mode' = 'earliest-offset' to read the topic from its start");
  };
  if (boundary.mode == Mode::group) require(!options.group.empty(), "`properties.group.id`");
  if (boundary.mode == Mode::timestamp) {
    require(boundary.timestamp.has_value(), "`" + prefix + "timestamp-millis`");
  }
  if (boundary.mode == Mode::specific) {
    require(!boundary.offsets.empty(), "`" + prefix + "specific-offsets`");
    require(options.topics.size() == 1, "exactly one `topic`");
  }
}

}  // namespace

void SourceOptions::declare_own(OptionTable& table) {
  table.add("properties.commit.offsets.on.checkpoint", commit_at_checkpoints)
      .doc("Commit each stored checkpoint's offsets for the group, if there is one.");
  table.add("properties.enable.auto.commit", auto_commit).doc("Commit the offsets of what has been fetched.");
  table.add("properties.auto.commit.interval.ms", auto_commit_interval)
      .at_least(0)
      .at_most(millis_per_day)
      .doc("How often.");
  table
      .add("scan.startup.mode", start.mode,
           {{"group-offsets", Mode::group},
            {"earliest-offset", Mode::earliest},
            {"latest-offset", Mode::latest},
            {"timestamp", Mode::timestamp},
            {"specific-offsets", Mode::specific}})
      .doc("`group-offsets`, `earliest-offset`, `latest-offset`, `timestamp` or `specific-offsets`.");
  declare_arguments(table, "scan.startup.", start);
  table
      .add("scan.bounded.mode", end.mode,
           {{"unbounded", Mode::none},
            {"latest-offset", Mode::latest},
            {"group-offsets", Mode::group},
            {"timestamp", Mode::timestamp},
            {"specific-offsets", Mode::specific}})
      .doc("`unbounded`, or the offsets to end before: any start-up mode but `earliest-offset`.");
  declare_arguments(table, "scan.bounded.", end);
  table.add("scan.topic-partition-discovery.interval", discovery_interval)
      .at_least(0)
      .doc("How often to look for new topics and partitions, which are read from their start. 0: never.");
  table.add("scan.parallelism", parallelism)
      .at_least(1)
      .doc("Has no effect: records are decoded on all cores.");
  table.add_group("sink.", for_sinks).doc("Ignored when reading.");
}

SourceOptions SourceOptions::read(const TableSpec& table, Flavor flavor) {
  const Options& given = table.options;
  SourceOptions options;
  OptionTable declared;
  options.declare(declared);
  options.declare_own(declared);
  declared.read(given);
  options.complete(table, flavor);
  if (flavor == Flavor::upsert) {
    if (const Option* mode = given.find("scan.startup.mode"); mode && options.start.mode != Mode::earliest) {
      throw input_error("an upsert-kafka table is always read from its start, or it would lack rows")
          .at(mode->span);
    }
    options.start.mode = Mode::earliest;
  }
  if (options.auto_commit && options.group.empty()) {
    throw input_error("`properties.enable.auto.commit` needs `properties.group.id`");
  }
  check_boundary(options, options.start, "scan.startup.", given);
  check_boundary(options, options.end, "scan.bounded.", given);
  return options;
}

std::optional<Millis> SourceOptions::offset_reset() const {
  const Option* option = properties.find("auto.offset.reset");
  const std::string policy = option ? ascii::lower(option->value) : "";
  if (policy == "earliest") return Client::earliest;
  if (policy == "latest") return Client::latest;
  return std::nullopt;
}

ClientConfig SourceOptions::consumer_config() const {
  ClientConfig config = client_config();
  Properties& native = config.properties;
  if (group.empty()) native.erase("group.id");
  native["enable.auto.commit"] = "false";
  native["enable.partition.eof"] = "true";
  // As in Flink, a job that asks for old records does not skip to the end when some have been removed.
  if (start.mode != Mode::group && start.mode != Mode::latest && offset_reset() == Client::latest)
    native.erase("auto.offset.reset");
  native.insert({
      {"isolation.level", "read_committed"},
      // For an offset that the broker no longer has.
      {"auto.offset.reset", start.mode == Mode::group ? "error" : "earliest"},
      // Each partition has a queue of this size.
      {"queued.max.messages.kbytes", "8192"},
      // Records cost less to take apart while they are still in the processor's cache.
      {"queued.min.messages", "4096"},
      {"max.partition.fetch.bytes", "524288"},
      // A partition whose queue has room again waits this long for a fetch of the quiet ones to end.
      {"fetch.wait.max.ms", "100"},
  });
  return config;
}

}  // namespace weir::kafka
