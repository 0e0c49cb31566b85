#include "sinks/keyed_sink.hpp"

#include "sinks/parallelism.hpp"

namespace weir {
namespace {

class RetryingStore final : public KeyedStore {
public:
  RetryingStore(const StoreFactory& connect, int max_retries, const TaskContext& context)
      : store_{[connect, context] { return connect(context); }, {max_retries, context.notify}} {}

  void use_lease(const std::function<void()>& await_lease) override { await_lease_ = await_lease; }

  void apply(const Batch& changes) override {
    store_.run([&](KeyedStore& store) {
      await_lease_();
      store.apply(changes);
    });
  }
  std::string read_prior(const Batch& changes) override {
    return store_.run([&](KeyedStore& store) { return store.read_prior(changes); });
  }
  void put_back(std::string_view prior) override {
    store_.run([&](KeyedStore& store) { store.put_back(prior); });
  }

private:
  Reconnecting<KeyedStore> store_;
  std::function<void()> await_lease_ = [] {};
};

}  // namespace

void KeyedSinkOptions::declare(OptionTable& table) {
  limits.declare(table);
  table.add("sink.buffer-flush.interval", interval).doc("Has no effect: each pause of the input flushes.");
  table.add("sink.max-retries", max_retries)
      .at_least(0)
      .doc("How often to connect and flush again when the server fails, after 0, 1... up to 5 seconds.");
  declare_sink_parallelism(table, parallelism);
}

TableSink keyed_sink(StoreFactory connect, const std::vector<int>& key, const KeyedSinkOptions& options,
                     Netting netting) {
  const auto write = [connect = std::move(connect), key, options, netting](const WriteRequest& request) {
    return Sink{[connect, key, options, netting, changes = request.changes](const TaskContext& context) {
      return std::make_unique<KeyedWriter>(
          std::make_unique<RetryingStore>(connect, options.max_retries, context), key, options.limits,
          changes, netting);
    }};
  };
  return {.accepts = key.empty() ? ChangeSet::inserts() : ChangeSet::upserts(),
          .parallelism = options.parallelism,
          .write = write,
          .implied_key = key};
}

}  // namespace weir
