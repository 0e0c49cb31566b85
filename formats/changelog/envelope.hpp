#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/json/options.hpp"
#include "weir/format.hpp"

namespace weir {

/// How a changelog format wraps a change in a JSON object.
struct Envelope {
  /// A record has up to two images of a row: the new one, or the only one, and the old one.
  enum class Image : uint8_t { current, old };

  struct Change {
    ChangeKind kind;
    Image image;
  };

  struct Operation {
    std::string_view name;
    /// What it does to each row. None for a record that is passed over.
    std::vector<Change> changes;
  };

  struct Metadata {
    std::string key;
    Type type;
    /// The field of the record that has it,
    std::string field;
    /// and the entry of that, if the field is an object and the metadata a part of it.
    std::string entry = {};
    /// Of a timestamp.
    Millis unit = 1;
  };

  std::string operation_field;
  std::vector<Operation> operations;
  std::string current_field;
  /// Empty if there is no old image.
  std::string old_field = {};
  /// Each image is an array of rows.
  bool has_many_rows = false;
  /// The old image has only the columns that changed.
  bool old_is_partial = false;
  std::string missing_operation_hint = {};
  std::string missing_old_hint = {};
  std::vector<Metadata> metadata = {};
};

struct EnvelopeOptions : JsonOptions {
  /// If not empty, the envelope is this field of the record, beside the metadata `schema`.
  std::string payload_field;

  struct Filter {
    std::string field;
    /// A record is read only if this matches the whole field.
    std::string pattern;
  };
  std::vector<Filter> filters;
};

DecodingFormat envelope_decoding(const Envelope& envelope, const Schema& columns,
                                 const EnvelopeOptions& options);

}  // namespace weir
