#include "core/regex.hpp"

#include <array>
#include <new>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "core/errors.hpp"
#include "core/java_regex_syntax.hpp"
#include "core/utf8.hpp"

namespace weir {
namespace {

constexpr uint32_t max_steps = 10'000'000;
constexpr size_t initial_stack_bytes = size_t{32} << 10;
constexpr size_t max_stack_bytes = size_t{16} << 20;

template <class T, void (*Free)(T*)>
class Owned {
public:
  explicit Owned(T* pointer) : pointer_{pointer} {
    if (pointer == nullptr) throw std::bad_alloc{};
  }
  T* get() const { return pointer_.get(); }

private:
  struct Release {
    void operator()(T* pointer) const { Free(pointer); }
  };
  std::unique_ptr<T, Release> pointer_;
};

PCRE2_SPTR units_of(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}

std::string message_of(int error) {
  std::array<PCRE2_UCHAR, 256> message{};
  pcre2_get_error_message(error, message.data(), message.size());
  return reinterpret_cast<const char*>(message.data());
}

/// Whether Java may well accept a pattern that PCRE2 refuses with `error`.
bool is_beyond_pcre2(int error) {
  switch (error) {
    case PCRE2_ERROR_LOOKBEHIND_NOT_FIXED_LENGTH:
    case PCRE2_ERROR_LOOKBEHIND_TOO_COMPLICATED:
    case PCRE2_ERROR_UNKNOWN_UNICODE_PROPERTY:
    case PCRE2_ERROR_UNSUPPORTED_ESCAPE_SEQUENCE:
    case PCRE2_ERROR_QUANTIFIER_TOO_BIG:
    case PCRE2_ERROR_PATTERN_TOO_LARGE:
    case PCRE2_ERROR_PARENTHESES_NEST_TOO_DEEP: return true;
    default: return false;
  }
}

std::string in_pattern(std::string_view pattern) {
  return "in the regular expression " + quoted_excerpt(pattern);
}

std::string translate(std::string_view pattern) {
  try {
    return java_regex_to_pcre2(pattern);
  } catch (Error& error) {
    throw std::move(error).within(in_pattern(pattern));
  }
}

}  // namespace

struct Regex::Program {
  explicit Program(pcre2_code* compiled)
      : code{compiled}, has_machine_code{pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE) == 0} {
    pcre2_set_match_limit(limits.get(), max_steps);
  }

  int match(std::string_view text, size_t from, uint32_t options) {
    // The direct way to the machine code checks nothing, and knows no other option.
    const auto run = has_machine_code && options == PCRE2_NO_UTF_CHECK ? pcre2_jit_match : pcre2_match;
    const int result = run(code.get(), units_of(text), text.size(), from, options, found.get(), limits.get());
    if (result != PCRE2_ERROR_JIT_STACKLIMIT || stack) return result;
    // A stack of its own costs system calls, and few patterns need one.
    stack.emplace(pcre2_jit_stack_create(initial_stack_bytes, max_stack_bytes, nullptr));
    pcre2_jit_stack_assign(limits.get(), nullptr, stack->get());
    return match(text, from, options);
  }

  Owned<pcre2_code, pcre2_code_free> code;
  bool has_machine_code;
  Owned<pcre2_match_data, pcre2_match_data_free> found{
      pcre2_match_data_create_from_pattern(code.get(), nullptr)};
  Owned<pcre2_match_context, pcre2_match_context_free> limits{pcre2_match_context_create(nullptr)};
  std::optional<Owned<pcre2_jit_stack, pcre2_jit_stack_free>> stack;
};

Regex::Regex(std::string_view pattern) : pattern_{pattern} {
  const std::string translated = "(*ANYCRLF)" + translate(pattern);
  int error = 0;
  size_t error_offset = 0;
  pcre2_code* code =
      pcre2_compile(units_of(translated), translated.size(), PCRE2_UTF, &error, &error_offset, nullptr);
  if (code == nullptr) {
    problem_ = message_of(error);
    if (is_beyond_pcre2(error)) require_valid();
    return;
  }
  program_ = std::make_unique<Program>(code);
  offsets_ = pcre2_get_ovector_pointer(program_->found.get());
  pcre2_pattern_info(code, PCRE2_INFO_CAPTURECOUNT, &group_count_);
}

Regex::Regex(Regex&&) noexcept = default;
Regex& Regex::operator=(Regex&&) noexcept = default;
Regex::~Regex() = default;

Regex& Regex::require_valid() {
  if (!is_valid()) throw Error{problem_}.within(in_pattern(pattern_));
  return *this;
}

bool Regex::matches(std::string_view text) { return find_from(text, 0, PCRE2_ANCHORED | PCRE2_ENDANCHORED); }

// PCRE2 checks a text byte by byte, which can take longer than the search. Its mode for unchecked text is no
// way out: in 10.42, `\S` and `\W` then fail to match beyond ASCII.
bool Regex::find(std::string_view text) {
  return find_from(text, 0, utf8::is_ascii(text) ? PCRE2_NO_UTF_CHECK : 0);
}

bool Regex::find_next(std::string_view text) {
  if (match_end() > match_begin()) return find_from(text, match_end(), PCRE2_NO_UTF_CHECK);
  const std::string_view rest = text.substr(match_end());
  return !rest.empty() &&
         find_from(text, match_end() + utf8::first_character(rest).bytes.size(), PCRE2_NO_UTF_CHECK);
}

std::optional<std::string_view> Regex::group(std::string_view text, size_t group) const {
  const size_t begin = offsets_[2 * group];
  if (begin == PCRE2_UNSET) return std::nullopt;
  return text.substr(begin, offsets_[(2 * group) + 1] - begin);
}

bool Regex::find_from(std::string_view text, size_t from, uint32_t options) {
  const int result = program_->match(text, from, options);
  if (result >= PCRE2_ERROR_NOMATCH) return result >= 0;
  if (result <= PCRE2_ERROR_UTF8_ERR1 && result >= PCRE2_ERROR_UTF8_ERR21) {
    throw input_error("{} is not UTF-8, which a regular expression needs", quoted_excerpt(text));
  }
  throw input_error("the regular expression {} backtracks too much on {}", quoted_excerpt(pattern_),
                    quoted_excerpt(text))
      .hint("avoid a repetition inside a repetition, or make it possessive, as in `(a++)+`");
}

}  // namespace weir
