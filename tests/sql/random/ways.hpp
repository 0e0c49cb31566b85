#pragma once

#include <optional>

#include "tests/sql/random/scripts.hpp"
#include "tests/support/files.hpp"
#include "tests/support/sql.hpp"

namespace weir::test {

/// One way to run a script. Most of its choices apply in either mode.
struct Way {
  static Way random(Choices& choices);
  std::string describe() const;

  SqlSettings settings{{"weir.overflow", "flink"}};
  /// Where a stream is stopped, to be resumed from its checkpoint.
  std::optional<int> stop_at_eighths;
  std::string resumed_parallelism;
  /// If not 0, the rows go to a sink of upserts, and so many of the first columns are its key.
  size_t key_width = 0;
};

/// A script with its files in place.
class ReadyScript {
public:
  explicit ReadyScript(RandomScript::Form form);

  /// Its `key_width` is ignored.
  SqlResult run(const Way& way) const;
  /// Throws unless `way` leaves the table that `expected` does.
  void check(const Way& way, const SqlResult& expected) const;

private:
  void check_upserts(const Way& way, const SqlResult& expected) const;

  RandomScript::Form form_;
  /// In memory, or syncing would take most of the time.
  TemporaryFolder folder_{"/dev/shm"};
  std::string script_;
};

}  // namespace weir::test
