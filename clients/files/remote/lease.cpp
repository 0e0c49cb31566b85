#include "clients/files/remote/lease.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <ctime>
#include <fstream>
#include <mutex>
#include <sstream>
#include <thread>

#include <sys/stat.h>
#include <unistd.h>

#include "core/calendar.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"
#include "core/random_tag.hpp"

namespace weir {
namespace {

using std::chrono::milliseconds;

constexpr std::string_view released = "released";

/// Never set back, and goes on while the machine is suspended.
Millis time_since_boot() {
  timespec time{};
  ::clock_gettime(CLOCK_BOOTTIME, &time);
  return (time.tv_sec * millis_per_second) + (time.tv_nsec / nanos_per_milli);
}

/// The same for those processes that see each other's ids.
std::string process_space() {
  std::string boot;
  struct stat space{};
  if (!(std::ifstream{"/proc/sys/kernel/random/boot_id"} >> boot) || ::stat("/proc/self/ns/pid", &space) != 0)
    return random_tag();
  return fmt::format("{}/{}", boot, space.st_ino);
}

/// What a holder's file says. It differs at each renewal.
struct Claim {
  Millis term = 0;
  std::string space;
  pid_t process = 0;

  static std::string own_text(Millis term) {
    return fmt::format("{} {} {} {}", term, process_space(), ::getpid(), random_tag());
  }

  static std::optional<Claim> parse(const std::string& text) {
    Claim claim;
    std::string renewal;
    if (!(std::istringstream{text} >> claim.term >> claim.space >> claim.process >> renewal))
      return std::nullopt;
    return claim;
  }
};

bool is_given_up(const std::string& text) {
  if (text == released) return true;
  const std::optional<Claim> claim = Claim::parse(text);
  return claim && claim->space == process_space() && ::kill(claim->process, 0) != 0 && errno == ESRCH;
}

/// The files of a lease. The highest is never removed, so a holder that was replaced always finds out.
struct Holders {
  Location folder;

  std::string path_of(int64_t number) const { return fmt::format("{}/{}", folder.path, number); }

  std::vector<int64_t> numbers() const {
    std::vector<int64_t> found;
    for (const FileStatus& file : folder.files->list(folder.path)) {
      if (const std::optional<int64_t> number = parse_integer(file.name())) found.push_back(*number);
    }
    return found;
  }

  int64_t highest() const {
    const std::vector<int64_t> found = numbers();
    return found.empty() ? 0 : std::ranges::max(found);
  }

  /// Empty while the file is being replaced.
  std::string text_of(int64_t number) const {
    if (number == 0) return std::string{released};
    try {
      return read_whole(*folder.files->open(path_of(number)));
    } catch (const Error& error) {
      if (error.cause() == Error::Cause::environment) throw;
      return {};
    }
  }
};

class Lease final : public FileLock {
public:
  Lease(Holders holders, int64_t number, Millis term, Millis written)
      : holders_{std::move(holders)}, number_{number}, term_{term}, trusted_until_{written + (term / 2)} {}

  void confirm() const override {
    if (time_since_boot() >= trusted_until_) renew();
  }

private:
  // A rival makes its file and then reads this one; a renewal writes this one and then looks for a rival's.
  // So at least one of the two sees the other.
  void renew() const {
    const std::scoped_lock lock{renewing_};
    const Millis start = time_since_boot();
    holders_.folder.files->write(holders_.path_of(number_), Claim::own_text(term_));
    if (holders_.highest() != number_)
      throw input_error("another run has taken over the lock `{}`", holders_.folder.address());
    trusted_until_ = start + (term_ / 2);
  }

  void keep(const std::stop_token& stop) const {
    std::mutex mutex;
    std::unique_lock lock{mutex};
    std::condition_variable_any stopping;
    for (bool is_stopped = false; !is_stopped;) {
      is_stopped =
          stopping.wait_for(lock, stop, milliseconds{term_ / 4}, [&] { return stop.stop_requested(); });
      try {
        is_stopped ? release() : renew();
      } catch (const Error&) {
        // The lease runs out, and `confirm` meets the same error.
        continue;
      }
    }
  }

  void release() const { holders_.folder.files->write(holders_.path_of(number_), released); }

  Holders holders_;
  int64_t number_;
  Millis term_;
  mutable std::atomic<Millis> trusted_until_;
  mutable std::mutex renewing_;
  std::jthread keeper_{[this](const std::stop_token& stop) { keep(stop); }};
};

/// What the holder's file says once it has given up or has been silent for its term. Nothing if it renews.
std::optional<std::string> wait_out(const Holders& holders, int64_t number, Millis own_term) {
  const std::string first = holders.text_of(number);
  const Millis term = Claim::parse(first).value_or(Claim{own_term}).term;
  const Millis end = saturating_add(time_since_boot(), term);
  std::string text = first;
  for (; !is_given_up(text); text = holders.text_of(number)) {
    if (text != first) return std::nullopt;
    if (time_since_boot() >= end) break;
    std::this_thread::sleep_for(milliseconds{std::min(term / 10, millis_per_second)});
  }
  return text;
}

}  // namespace

std::unique_ptr<FileLock> take_lease(const Location& folder, Millis term) {
  const FileSystem& files = *folder.files;
  const Holders holders{folder};
  files.make_folder(folder.path);
  for (int64_t last = holders.highest();;) {
    const std::optional<std::string> last_words = wait_out(holders, last, term);
    if (!last_words) return nullptr;
    const int64_t number = ++last;
    const Millis start = time_since_boot();
    // Whoever was quicker is now the holder to wait for.
    if (!files.write_new(holders.path_of(number), Claim::own_text(term))) continue;

    const std::vector<int64_t> numbers = holders.numbers();
    if (std::ranges::any_of(numbers, [&](int64_t other) { return other > number; }) ||
        (!is_given_up(*last_words) && holders.text_of(number - 1) != *last_words)) {
      files.remove(holders.path_of(number));
      return nullptr;
    }
    for (const int64_t other : numbers) {
      if (other < number) files.remove(holders.path_of(other));
    }
    return std::make_unique<Lease>(holders, number, term, start);
  }
}

}  // namespace weir
