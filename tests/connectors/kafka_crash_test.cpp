#include <algorithm>
#include <csignal>
#include <random>
#include <thread>

#include <catch2/catch.hpp>
#include <fmt/core.h>

#include "clients/files/file_system.hpp"
#include "tests/cli/weir_process.hpp"
#include "tests/connectors/servers.hpp"

namespace weir::test {
namespace {

int64_t sum_of(const kafka::Offsets& offsets) {
  int64_t sum = 0;
  for (const auto& [partition, offset] : offsets) sum += offset;
  return sum;
}

/// A job that copies numbers from one topic to another.
class Copying {
public:
  explicit Copying(std::string interval = "20ms") : interval_{std::move(interval)} {}

  /// Each number is followed by `padding` bytes.
  void feed(int count, size_t padding = 0) {
    std::vector<KafkaRecord> records;
    for (; count > 0; --count, ++fed_)
      records.push_back({fmt::format("{},{}", fed_, std::string(padding, 'x')), fed_ % 4});
    input_.send(records);
  }

  void kill_after_output(const std::string& guarantee, int parallelism,
                         std::chrono::milliseconds delay) const {
    const int64_t before = output_size();
    const auto weir = start(guarantee, parallelism);
    REQUIRE(eventually([&] { return output_size() > before; }));
    std::this_thread::sleep_for(delay);
    weir->signal(SIGKILL);
    weir->wait();
  }

  /// Runs the job until its group has read all input, and checks that no number is lost.
  void finish(const std::string& guarantee) const {
    const auto weir = start(guarantee, 1);
    REQUIRE(eventually([&] { return group_has_read_all(); }));
    weir->signal(SIGTERM);
    const WeirProcess::Ending ending = weir->wait();
    INFO(ending.errors);
    CHECK(ending.status == 0);
    // Brokers mark a transaction's end a moment after they confirm it.
    REQUIRE(eventually([&] { return std::ranges::min(copies()) > 0; }));
  }

  /// How often a reader of committed records sees each number.
  std::vector<int> copies() const {
    std::vector<int> counts(fed_);
    for (const KafkaRecord& record : output_.records()) ++counts.at(std::stoi(record.value.value()));
    return counts;
  }

  size_t spilled_files() const {
    const Location folder = locate(folder_.path());
    return std::ranges::count_if(folder.files->list(folder.path),
                                 [](const FileStatus& file) { return file.path.ends_with(".spill"); });
  }

private:
  std::unique_ptr<WeirProcess> start(const std::string& guarantee, int parallelism) const {
    const std::string script = fmt::format(
        "CREATE TABLE i (n INT, padding STRING) WITH ({}, 'format' = 'csv', 'scan.bounded.mode' = "
        "'unbounded', "
        "'properties.group.id' = '{}');"
        "CREATE TABLE o (n INT, padding STRING) WITH ({}, 'format' = 'csv', 'key.format' = 'csv', "
        "'key.fields' = 'n', "
        "'sink.delivery-guarantee' = '{}', 'sink.transactional-id-prefix' = 'copy', "
        "'properties.transaction.timeout.ms' = '3000');"
        "INSERT INTO o SELECT * FROM i;",
        input_.options(), input_.name(), output_.options(), guarantee);
    return std::make_unique<WeirProcess>(
        std::vector<std::string>{"run", "-", "-Dexecution.checkpointing.interval=" + interval_,
                                 "-Dexecution.checkpointing.dir=" + folder_.path(),
                                 "-Dparallelism.default=" + std::to_string(parallelism)},
        script);
  }

  /// Grows with every record that is written, committed or not.
  int64_t output_size() const {
    return sum_of(observer_.offsets_at(observer_.partitions_of(output_.name()), kafka::Client::latest));
  }
  bool group_has_read_all() const {
    return sum_of(observer_.committed(observer_.partitions_of(input_.name()))) == fed_;
  }

  std::string interval_;
  KafkaTopic input_;
  KafkaTopic output_;
  kafka::Client observer_{RD_KAFKA_CONSUMER,
                          {{{"bootstrap.servers", KafkaTopic::broker()},
                            {"group.id", input_.name()},
                            {"isolation.level", "read_uncommitted"}},
                           30'000}};
  TemporaryFolder folder_;
  int fed_ = 0;
};

}  // namespace

TEST_CASE("a job that is killed as it writes to Kafka keeps its guarantee", "[kafka][crash]") {
  const std::string guarantee = GENERATE("at-least-once", "exactly-once");
  std::mt19937 random{Catch::rngSeed()};
  Copying job;
  for (int round = 0; round < 24; ++round) {
    job.feed(1000);
    // At once, a kill finds a transaction open. A little later it has been committed.
    job.kill_after_output(guarantee, 1 + (round % 2),
                          std::chrono::milliseconds{round % 3 == 2 ? random() % 40 : 0});
  }
  job.feed(10);
  job.finish(guarantee);
  if (guarantee == "exactly-once") CHECK(std::ranges::max(job.copies()) == 1);
}

TEST_CASE("records that were spilled are sent once, be it after a crash", "[kafka][crash]") {
  const std::string guarantee = GENERATE("exactly-once", "at-least-once");
  Copying job{"2s"};
  job.feed(4000, 10'000);
  job.kill_after_output("exactly-once", 1, {});
  CHECK(job.spilled_files() > 0);
  job.feed(10);
  job.finish(guarantee);
  CHECK(job.spilled_files() == 0);
  if (guarantee == "exactly-once") CHECK(std::ranges::max(job.copies()) == 1);
}

TEST_CASE("giving up exactly-once after a crash loses nothing", "[kafka][crash]") {
  Copying job;
  job.feed(20'000);
  job.kill_after_output("exactly-once", 1, {});
  job.feed(10);
  job.finish("at-least-once");
}

}  // namespace weir::test
