#include "clients/redis/commands.hpp"

#include "core/bytes.hpp"
#include "core/number_text.hpp"
#include "core/take.hpp"

namespace weir::redis {
namespace {

constexpr std::string_view line_end = "\r\n";

size_t take_count(std::string_view& bytes) {
  bytes.remove_prefix(1);
  const auto count = static_cast<size_t>(parse_integer(take_digits(bytes)).value());
  bytes.remove_prefix(line_end.size());
  return count;
}

std::string_view take_word(std::string_view& bytes) {
  const size_t size = take_count(bytes);
  const std::string_view word = bytes.substr(0, size);
  bytes.remove_prefix(size + line_end.size());
  return word;
}

}  // namespace

void Commands::add(std::span<const std::string_view> words) {
  add_count('*', words.size());
  for (const std::string_view word : words) {
    add_count('$', word.size());
    bytes_.append(word).append(line_end);
  }
  ++size_;
}

void Commands::add(const Run& run) {
  bytes_ += run.bytes;
  size_ += run.size;
}

void Commands::add_transaction(const Run& run) {
  add({"MULTI"});
  add(run);
  add({"EXEC"});
}

void Commands::add_count(char kind, size_t count) {
  bytes_ += kind;
  bytes_.append(std::to_string(count)).append(line_end);
}

std::vector<Commands::Run> Commands::split() const {
  std::vector<Run> runs(size_);
  std::string_view rest = bytes_;
  for (Run& run : runs) {
    const char* start = rest.data();
    for (size_t word = 0, words = take_count(rest); word < words; ++word) {
      const std::string_view text = take_word(rest);
      if (word == 1) run.key = text;
    }
    run.bytes = {start, rest.data()};
    run.size = 1;
  }
  return runs;
}

std::string Commands::saved() const { return std::string{bytes_of(size_)} + bytes_; }

Commands Commands::from_saved(std::string_view saved) {
  Commands commands;
  commands.add(Run{.bytes = saved.substr(sizeof(uint64_t)), .size = load<uint64_t>(saved.data())});
  return commands;
}

}  // namespace weir::redis
