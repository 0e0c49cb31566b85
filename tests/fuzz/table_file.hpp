#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tests/formats/decoding.hpp"

namespace weir::fuzz {

/// The input of the targets for formats: a line with a format and its options, one with the columns, and
/// data.
///
///     csv field-delimiter=; ignore-parse-errors=true
///     ROW<id INT, name STRING>
///     1;one
struct TableFile {
  /// Nothing unless it names one of `formats`, which accepts the options and the columns.
  static std::optional<TableFile> parse(std::string_view input, std::span<const std::string_view> formats);
  /// The files that the SQL cases read in one of `formats`, as inputs.
  static std::vector<std::string> from_cases(std::span<const std::string_view> formats);

  /// A new decoder, which has learnt nothing.
  test::Decoding decoding() const { return {format, columns, options, request}; }
  /// The data as messages.
  std::vector<Message> lines() const;
  /// Throws unless a file gives the same rows and dead letters however it is cut into stretches.
  void require_same_wherever_cut() const;

  std::string format;
  Options options;
  Schema columns;
  /// If the size of the data is odd, only every other field is used.
  ScanRequest request;
  std::string_view data;
};

}  // namespace weir::fuzz
