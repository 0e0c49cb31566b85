#include "sql/planner/delivery.hpp"

#include <numeric>

#include "core/errors.hpp"
#include "core/wording.hpp"
#include "sql/planner/nodes/write.hpp"

namespace weir::plan {

PlanPtr deliver(PlanPtr query, Sink sink, ResultNeeds needs) {
  if (needs.key_width > 0 && needs.key_width >= query->columns().size()) {
    throw input_error("the key takes {}, which leaves none of the query's for the value",
                      counted(needs.key_width, "column"));
  }
  Write::Target target{.key = std::vector<int>(needs.key_width),
                       .sink = {.accepts = ChangeSet::all(),
                                .ignores_update_before = needs.key_width > 0,
                                .parallelism = 1,
                                .write = [sink = std::move(sink)](const WriteRequest&) { return sink; },
                                .reads_watermark = needs.watermarks}};
  std::iota(target.key.begin(), target.key.end(), 0);
  return std::make_shared<Write>(std::move(query), std::make_shared<const Write::Target>(std::move(target)),
                                 Origin{"the result", {}});
}

}  // namespace weir::plan
