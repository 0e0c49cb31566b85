#include "sinks/keyed_writer.hpp"

#include <catch2/catch.hpp>

#include "tests/support/changelog.hpp"

namespace weir::test {
namespace {

using Flushes = std::vector<std::string>;

class Recorder final : public KeyedStore {
public:
  explicit Recorder(Flushes& flushes) : flushes_{flushes} {}
  void apply(const Batch& changes) override { flushes_.push_back(text_of(changes)); }
  std::string read_prior(const Batch& changes) override { return "before " + text_of(changes); }
  void put_back(std::string_view prior) override { flushes_.emplace_back(prior); }

private:
  Flushes& flushes_;
};

Batch changes(std::string_view text) { return changelog({Type::string(), Type::bigint()}, text); }

}  // namespace

TEST_CASE("a flush holds the net change of each key") {
  Flushes flushes;
  KeyedWriter writer{std::make_unique<Recorder>(flushes), {0}, {}};
  writer.write(changes("+I oslo 1 | +I lima 1 | -U oslo 1 | +U oslo 2"));
  writer.write(changes("-D lima 1 | -D rome 5 | +I rome 6"));
  CHECK(flushes.empty());
  writer.on_pause();
  CHECK(flushes == Flushes{"+U oslo 2 | -D lima 1 | +I rome 6"});

  writer.on_pause();
  writer.write(changes("-U oslo 2 | +U bergen 2"));
  writer.prepare();
  CHECK(flushes.at(1) == "-U oslo 2 | +U bergen 2");
}

TEST_CASE("a key's prior row is logged before its first write after a barrier") {
  Flushes calls;
  KeyedWriter writer{std::make_unique<Recorder>(calls), {0}, {.rows = 1}};
  writer.use_checkpoints({"tag", [&](std::string_view record) { calls.emplace_back(record); }});
  writer.write(changes("+I oslo 1"));
  writer.write(changes("+U oslo 2 | +I lima 1"));
  writer.prepare();
  writer.write(changes("-D oslo 2"));
  CHECK(calls == Flushes{"before +I oslo 1", "+I oslo 1", "before +I lima 1", "+U oslo 2 | +I lima 1",
                         "before -D oslo 2", "-D oslo 2"});
}

TEST_CASE("a full buffer is flushed, but not between the halves of an update") {
  const FlushLimits limits = GENERATE(FlushLimits{.rows = 1}, FlushLimits{.size = {1}});
  Flushes flushes;
  KeyedWriter writer{std::make_unique<Recorder>(flushes), {0}, limits};
  writer.write(changes("-U oslo 1 | +U oslo 2"));
  CHECK(flushes == Flushes{"+U oslo 2"});
}

TEST_CASE("a limit of 0 does not flush each batch") {
  Flushes flushes;
  KeyedWriter writer{std::make_unique<Recorder>(flushes), {0}, {.rows = 0, .size = {0}}};
  writer.write(changes("+I oslo 1"));
  CHECK(flushes.empty());
}

}  // namespace weir::test
