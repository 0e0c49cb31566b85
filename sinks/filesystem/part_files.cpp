#include "sinks/filesystem/part_files.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "clients/files/overlapped.hpp"
#include "core/errors.hpp"

namespace weir {
namespace {

constexpr size_t most_unwritten_bytes = size_t{32} << 20U;
constexpr size_t most_held_bytes = size_t{256} << 20U;
/// Smaller pieces are gathered before they are written.
constexpr size_t write_size = size_t{64} << 10U;

int64_t microseconds_now() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

}  // namespace

// Names start with the time, so that the files of a later job or restart sort after these.
PartFiles::PartFiles(FileTableOptions options, std::string tag, const TaskContext& context,
                     std::string suffix)
    : options_{std::move(options)},
      clock_{context.clock},
      started_micros_{microseconds_now()},
      tag_{std::move(tag)},
      suffix_{std::move(suffix)},
      partition_{context.partition} {
  options_.location.files->make_folder(options_.location.path);
}

uint64_t PartFiles::room_in(const std::string& folder) const {
  const auto found = parts_.find(folder);
  return options_.roll_size.bytes - (found == parts_.end() || is_due(found->second) ? 0 : found->second.size);
}

void PartFiles::append(const std::string& folder, std::string_view records) {
  add(current_part(folder), records);
}

void PartFiles::append(const std::string& folder, const Batch& rows, const BulkWriterFactory& make_writer) {
  Part& part = current_part(folder);
  if (part.writer == nullptr) {
    part.writer = make_writer();
  } else {
    held_bytes_ -= part.writer->held_bytes();
  }
  std::string bytes;
  part.writer->write(rows, bytes);
  held_bytes_ += part.writer->held_bytes();
  add(part, bytes);
  if (held_bytes_ < most_held_bytes) return;
  // Those that hold the most go first, so that files stay as large as memory allows.
  const size_t share = held_bytes_ / parts_.size();
  for (auto entry = parts_.begin(); entry != parts_.end();) {
    const bool is_large = entry->second.writer->held_bytes() >= share;
    if (is_large) roll(entry->second);
    entry = is_large ? parts_.erase(entry) : std::next(entry);
  }
}

PartFiles::Part& PartFiles::current_part(const std::string& folder) {
  const auto [entry, is_new] = parts_.try_emplace(folder);
  Part& part = entry->second;
  if (is_new) {
    part = start(folder);
  } else if (is_due(part)) {
    roll(part);
    part = start(folder);
  }
  if (options_.roll_inactivity) part.last_written = clock_->now();
  return part;
}

void PartFiles::roll(Part& part) {
  end_file(part);
  flush(part);
  full_parts_.push_back(std::move(part));
}

void PartFiles::end_file(Part& part) {
  if (part.writer == nullptr) return;
  held_bytes_ -= part.writer->held_bytes();
  std::string bytes;
  std::exchange(part.writer, nullptr)->finish(bytes);
  add(part, bytes);
}

void PartFiles::add(Part& part, std::string_view bytes) {
  part.size += bytes.size();
  if (bytes.size() >= write_size) {
    flush(part);
    return write(part, bytes);
  }
  part.unwritten += bytes;
  unwritten_bytes_ += bytes.size();
  if (part.unwritten.size() >= write_size) flush(part);
  if (unwritten_bytes_ < most_unwritten_bytes) return;
  const std::vector<Part*> parts = all_parts();
  run_overlapped(parts.size(), [&](size_t i) { write(*parts[i], std::exchange(parts[i]->unwritten, {})); });
  unwritten_bytes_ = 0;
}

std::vector<SealedPart> PartFiles::finish_all() {
  for (auto& [folder, part] : parts_) end_file(part);
  const std::vector<Part*> parts = all_parts();
  std::vector<SealedPart> sealed(parts.size());
  run_overlapped(parts.size(), [&](size_t i) {
    Part part = std::move(*parts[i]);
    write(part, part.unwritten);
    sealed[i] = {std::move(part.path), part.draft->seal(), part.started, part.number};
  });
  full_parts_.clear();
  parts_.clear();
  unwritten_bytes_ = 0;
  return sealed;
}

PartFiles::Part PartFiles::start(const std::string& folder) {
  const Millis now = clock_->now();
  const uint64_t number = parts_started_++;
  return {.path = fmt::format("{}part-{}-{}-{}-{:010}{}", folder, started_micros_, tag_, partition_, number,
                              suffix_),
          .number = number,
          .started = now,
          .last_written = now};
}

bool PartFiles::is_due(const Part& part) const {
  const auto has_passed = [this](std::optional<Duration> limit, Millis since) {
    return limit && clock_->now() - since >= limit->millis;
  };
  // How far a writer will compress what it holds is not known, so that does not add to the size.
  const uint64_t size = std::max<uint64_t>(part.size, part.writer != nullptr ? part.writer->held_bytes() : 0);
  return std::cmp_greater_equal(size, options_.roll_size.bytes) ||
         has_passed(options_.roll_interval, part.started) ||
         has_passed(options_.roll_inactivity, part.last_written);
}

void PartFiles::write(Part& part, std::string_view bytes) const {
  if (!part.draft)
    part.draft = options_.location.files->start_draft(options_.location.path + '/' + part.path);
  if (!bytes.empty()) part.draft->append(bytes);
}

void PartFiles::flush(Part& part) {
  unwritten_bytes_ -= part.unwritten.size();
  write(part, std::exchange(part.unwritten, {}));
}

std::vector<PartFiles::Part*> PartFiles::all_parts() {
  std::vector<Part*> parts;
  parts.reserve(full_parts_.size() + parts_.size());
  for (Part& part : full_parts_) parts.push_back(&part);
  for (auto& [folder, part] : parts_) parts.push_back(&part);
  return parts;
}

}  // namespace weir
