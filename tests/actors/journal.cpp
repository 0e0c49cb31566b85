#include "tests/actors/journal.hpp"

#include <algorithm>

namespace weir::test {

class Journal::Writer final : public SinkWriter {
public:
  Writer(Journal& journal, std::function<void()> before_write)
      : journal_{journal}, before_write_{std::move(before_write)} {}

  void write(const Batch& batch) override {
    before_write_();
    rows_ += batch.size();
    {
      const std::scoped_lock lock{journal_.mutex_};
      std::ranges::copy(numbers_in(batch), std::back_inserter(journal_.numbers_));
    }
    journal_.note(describe(batch));
  }
  void on_pause() override { journal_.note("pause"); }
  void on_watermark(Millis time) override {
    journal_.note(time == end_of_time ? "end of time" : "watermark " + std::to_string(time));
  }
  std::string prepare() override { return std::to_string(rows_); }
  void commit(std::string_view prepared) override { journal_.note("commit " + std::string{prepared}); }

private:
  Journal& journal_;
  std::function<void()> before_write_;
  size_t rows_ = 0;
};

void Journal::note(std::string line) {
  const std::scoped_lock lock{mutex_};
  lines_.push_back(std::move(line));
  changed_.notify_all();
}

Sink Journal::sink(const std::function<void()>& before_write) {
  return {[this, before_write](const TaskContext&) { return std::make_unique<Writer>(*this, before_write); }};
}

bool Journal::sees(const std::string& prefix) const {
  std::unique_lock lock{mutex_};
  return changed_.wait_for(lock, std::chrono::seconds{30}, [&] { return count_locked(prefix) > 0; });
}

size_t Journal::count(const std::string& prefix) const {
  const std::scoped_lock lock{mutex_};
  return count_locked(prefix);
}

Numbers Journal::numbers() const {
  const std::scoped_lock lock{mutex_};
  return numbers_;
}

size_t Journal::count_locked(const std::string& prefix) const {
  return std::ranges::count_if(lines_, [&](const std::string& line) { return line.starts_with(prefix); });
}

}  // namespace weir::test
