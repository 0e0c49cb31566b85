#include "sinks/filesystem/partition_commit.hpp"

#include <sstream>
#include <utility>

#include "core/ascii.hpp"
#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/time_text.hpp"

namespace weir {
namespace {

Schema as_strings(Schema columns) {
  for (Field& column : columns) column.type = Type::string();
  return columns;
}

/// The column with the longest name that `text` starts with.
std::optional<size_t> column_starting(std::string_view text, const Schema& columns) {
  std::optional<size_t> found;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (text.starts_with(columns[i].name) && (!found || columns[i].name.size() > columns[*found].name.size()))
      found = i;
  }
  return found;
}

}  // namespace

PartitionTimes::PartitionTimes(const PartitionCommitOptions& options, const Schema& partition_columns)
    : texts_{as_strings(partition_columns), ""},
      pattern_{options.time_pattern.value_or('$' + partition_columns.front().name)},
      zone_{options.watermark_zone} {
  if (options.has_custom_extractor) {
    throw input_error("a custom time extractor is a Java class, which weir cannot run")
        .hint("describe the time with 'partition.time-extractor.timestamp-pattern'");
  }
  if (options.time_format)
    parser_.emplace(DatePattern{*options.time_format, DatePattern::Dialect::java_time});
  for (size_t at = 0; (at = pattern_.find('$', at)) != std::string::npos;) {
    if (!column_starting(std::string_view{pattern_}.substr(++at), partition_columns))
      throw input_error("a `$` in the timestamp pattern {} names no partition column",
                        quoted_excerpt(pattern_));
  }
}

std::string PartitionTimes::text_of(const std::string& folder) const {
  const std::vector<Column> values = texts_.values_of(folder);
  std::string text;
  for (std::string_view rest = pattern_; !rest.empty();) {
    const auto column =
        rest.front() == '$' ? column_starting(rest.substr(1), texts_.columns()) : std::nullopt;
    if (!column) {
      text += rest.front();
    } else if (!values[*column].is_null(0)) {
      const StringRef value = values[*column].view<StringRef>()[0];
      text += value.view();
    }
    rest.remove_prefix(column ? 1 + texts_.columns()[*column].name.size() : 1);
  }
  return text;
}

Millis PartitionTimes::time_of(const std::string& folder) const {
  const std::string text = text_of(folder);
  if (parser_) {
    if (const std::optional<ParsedTime> time = parser_->parse(text))
      return zone_.to_instant(time->local.millis);
  } else if (const std::optional<Timestamp> time = parse_timestamp(text, 3)) {
    return zone_.to_instant(time->millis);
  }
  throw input_error("cannot read the time {} of the partition `{}`", quoted_excerpt(text), folder)
      .hint(
          "set 'partition.time-extractor.timestamp-pattern' or "
          "'partition.time-extractor.timestamp-formatter'");
}

WaitingPartitions::WaitingPartitions(const PartitionCommitOptions& options, const Schema& partition_columns)
    : options_{options} {
  if (options.by_partition_time && !partition_columns.empty()) times_.emplace(options, partition_columns);
}

void WaitingPartitions::add(const std::string& folder, Millis since) {
  if (due_.contains(folder)) return;
  // A table without partitions is complete only when its input has ended.
  if (folder.empty()) since = end_of_time;
  due_.emplace(folder, saturating_add(times_ ? times_->time_of(folder) : since, options_.delay.millis));
  is_changed_ = true;
}

void WaitingPartitions::settle(Millis now, Millis watermark, FileCommit& commit) {
  std::erase_if(due_, [&](const auto& entry) {
    const auto& [folder, due] = entry;
    const bool is_complete = watermark == end_of_time || (times_ ? watermark > due : now >= due);
    if (is_complete) commit.success_files.push_back(folder + options_.success_file);
    return is_complete;
  });
  if (!std::exchange(is_changed_, false) && commit.success_files.empty()) return;
  commit.waiting_folders.emplace();
  for (const auto& [folder, due] : due_) commit.waiting_folders->push_back(folder);
}

bool wants_success_files(const PartitionCommitOptions& options) {
  std::istringstream policies{options.policies};
  for (std::string policy; std::getline(policies, policy, ',');) {
    if (ascii::equal_ignoring_case(ascii::trim(policy), "success-file")) continue;
    throw input_error("the partition commit policy {} is not supported", quoted_excerpt(policy))
        .hint("weir has only `success-file`");
  }
  if (options.success_file.empty() || options.success_file.find_first_of("/\n") != std::string::npos)
    throw input_error("{} cannot be the name of a success file", quoted_excerpt(options.success_file));
  return !options.policies.empty();
}

}  // namespace weir
