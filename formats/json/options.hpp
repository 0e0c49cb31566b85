#pragma once

#include <string>

#include "weir/options.hpp"

namespace weir {

enum class NullKeys : uint8_t { fail, drop, literal };

/// The options of every format that is made of JSON.
struct JsonOptions {
  bool ignore_parse_errors = false;
  bool fail_on_missing_field = false;
  char time_separator = ' ';
  NullKeys null_keys = NullKeys::fail;
  std::string null_key_literal = "null";
  bool plain_decimals = false;
  bool omit_null_fields = false;

  /// All but `fail-on-missing-field`, which only the `json` format has.
  void declare_shared(OptionTable& table);
};

}  // namespace weir
