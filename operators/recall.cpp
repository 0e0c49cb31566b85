#include "operators/recall.hpp"

#include "operators/remembered_rows.hpp"
#include "state/blob_queue.hpp"

namespace weir {
namespace {

class Recall final : public Operator {
public:
  Recall(const TaskContext& context, std::vector<Type> types, std::vector<int> key)
      : rows_{context, std::move(types), std::move(key)} {}

  Output on_changes(Port /*port*/, Batch batch) override { co_yield rows_.rewrite(batch, apply); }

private:
  static void apply(const RememberedRows::Change& change, Blob& kept, PackedChanges& output) {
    BlobQueue sent{kept};
    if (!is_retraction(change.kind)) {
      sent.push_back(change.row);
      output.add(change.kind, change.row);
    } else if (!sent.empty()) {
      output.add(change.kind, sent.front());
      sent.pop_front();
    }
  }

  RememberedRows rows_;
};

}  // namespace

OperatorFactory make_recall(std::vector<Type> types, std::vector<int> key) {
  return [types = std::move(types), key = std::move(key)](const TaskContext& context) {
    return std::make_unique<Recall>(context, types, key);
  };
}

}  // namespace weir
