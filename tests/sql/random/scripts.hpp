#pragma once

#include <optional>
#include <string>

#include "tests/sql/random/domains.hpp"

namespace weir::test {

/// Random tables and a query of them.
struct RandomScript {
  struct Form {
    /// The text of a case without its answer.
    std::string as_case() const;

    /// Sections of a case.
    std::string files;
    std::string definitions;
    /// Without its `;`.
    std::string select;
  };

  RandomScript(Choices& choices, Dialect dialect);

  /// At least one is there. Both leave the same table: batch mode reads what each changelog leaves.
  std::optional<Form> streaming;
  std::optional<Form> batch;
};

}  // namespace weir::test
