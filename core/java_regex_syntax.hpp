#pragma once

#include <string>
#include <string_view>

namespace weir {

/// A regular expression of Java's, spelt so that PCRE2 gives it the same meaning. What is malformed stays
/// malformed. Throws for the few constructs that PCRE2 lacks.
std::string java_regex_to_pcre2(std::string_view pattern);

}  // namespace weir
