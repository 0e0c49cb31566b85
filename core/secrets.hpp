#pragma once

#include <string>
#include <string_view>

#include "weir/error.hpp"

/// Keeps passwords out of scripts, and out of all that weir shows.
namespace weir {

/// `value` with each `${env:NAME}` replaced by that variable, and each `$${env:` by `${env:`. Throws if a
/// variable is not set.
std::string expand_environment(std::string_view value);

/// An option's value as it may be shown: `******` for a secret, also for the password within a URL.
std::string shown_value(std::string_view key, std::string_view value);

/// SQL, which need not be valid, with a `*` for each byte of the secrets among its options.
std::string mask_secrets(std::string_view sql);
/// Only the bytes from `begin` up to `end`, at a cost that does not grow with the rest.
std::string mask_secrets(std::string_view sql, size_t begin, size_t end);
bool holds_secret(const Span& span);

}  // namespace weir
