#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace weir::avro {

/// A client of Confluent's Schema Registry. Its questions block, and any thread may ask them.
struct SchemaRegistry {
  /// Separated by commas.
  std::string urls;
  std::optional<std::string> user_info;
  std::optional<std::string> token;

  std::string schema_with_id(uint32_t id) const;
  /// The schema's id, be it new or known.
  uint32_t register_schema(const std::string& subject, const std::string& schema) const;
};

}  // namespace weir::avro
