#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "weir/batch.hpp"
#include "weir/options.hpp"
#include "weir/task.hpp"

namespace weir {

/// The setting that says where dead letters go. A node looks for it in its `Recipe`.
inline constexpr const char* dead_letter_setting = "weir.dead-letter.path";

/// A row that a job left out.
struct DeadLetter {
  DropReason reason;
  RowOrigin origin;
  /// What is wrong with an unreadable record.
  std::string error;
};

/// Keeps the dead letters of one process's share of a job. Thread-safe.
class DeadLetterBox {
public:
  virtual ~DeadLetterBox() = default;

  /// `node` names the source or the operator that left the row out.
  virtual void add(std::string_view node, const DeadLetter& letter) = 0;
  /// Returns once the letters would survive a crash. Called at each barrier, and at the end.
  virtual void flush() = 0;
};

/// Writes JSON lines: into new files of the folder at `address`, or to the end of the one local file if its
/// name ends as a JSON file's does. `settings` are the session's. Touches no file until it has a letter.
std::shared_ptr<DeadLetterBox> open_dead_letter_box(std::string_view address, const Options& settings = {});

}  // namespace weir
