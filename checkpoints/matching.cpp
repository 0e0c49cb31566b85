#include "checkpoints/matching.hpp"

#include <algorithm>
#include <list>

#include "core/errors.hpp"

namespace weir::checkpoints {
namespace {

using Kind = NodeRecord::Kind;

constexpr std::string_view misfit_words = "cannot resume from the checkpoint: ";

bool fits(const NodeRecord& node, const NodeRecord& stored) {
  return node.kind == stored.kind && node.definition == stored.definition && node.layout == stored.layout;
}

Error refusal(const std::string& reason) {
  return input_error("{}{}", misfit_words, reason)
      .hint("undo the change to the script, or start over with --fresh");
}

void check_new(const NodeRecord& node) {
  if (node.kind == Kind::state) throw refusal(fmt::format("no stored state fits {} as it is now", node.name));
  if (node.kind == Kind::sink_of_updates) {
    throw refusal(
        fmt::format("{} is new, or gets other updates than before, and would lack earlier rows", node.name));
  }
}

void check_dropped(const NodeRecord& stored) {
  if (stored.kind == Kind::sink && stored.prepared.empty()) return;
  throw refusal(fmt::format("it holds state for {}, which is no longer in the job", stored.name));
}

}  // namespace

bool is_misfit(const Error& error) { return std::string_view{error.what()}.starts_with(misfit_words); }

std::vector<const NodeRecord*> match_nodes(std::span<const NodeRecord> nodes,
                                           std::span<const NodeRecord> stored) {
  std::list<const NodeRecord*> unclaimed;
  for (const NodeRecord& record : stored) unclaimed.push_back(&record);

  // Nodes that differ only in their filters must not swap states, so the unchanged ones choose first.
  std::vector<const NodeRecord*> matches(nodes.size());
  for (const bool same_filters : {true, false}) {
    for (size_t i = 0; i < nodes.size(); ++i) {
      if (matches[i] != nullptr) continue;
      const auto found = std::ranges::find_if(unclaimed, [&](const NodeRecord* record) {
        return fits(nodes[i], *record) && (!same_filters || nodes[i].filters == record->filters);
      });
      if (found == unclaimed.end()) continue;
      matches[i] = *found;
      unclaimed.erase(found);
    }
  }

  for (size_t i = 0; i < nodes.size(); ++i) {
    if (matches[i] == nullptr) check_new(nodes[i]);
  }
  for (const NodeRecord* record : unclaimed) check_dropped(*record);
  return matches;
}

}  // namespace weir::checkpoints
