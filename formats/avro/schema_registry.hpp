#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "clients/http/client.hpp"

namespace weir::avro {

struct RegistryAccess {
  /// Separated by commas.
  std::string urls;
  std::optional<std::string> user_info;
  std::optional<std::string> token;
};

/// A client of Confluent's Schema Registry. Its questions block, and any thread may ask them.
class SchemaRegistry {
public:
  explicit SchemaRegistry(const RegistryAccess& access);

  /// Nothing if the registry says that it has no such Avro schema. Any other refusal is an error.
  std::optional<std::string> schema_with_id(uint32_t id) const;
  /// The schema's id, be it new or known.
  uint32_t register_schema(const std::string& subject, const std::string& schema) const;

private:
  /// A POST, if there is a `body`. Goes round the servers until one is not in trouble.
  HttpAnswer ask(const std::string& path, std::string_view body) const;
  HttpAnswer ask_any(const std::string& path, std::string_view body) const;

  std::string urls_;
  HttpClient http_;
};

}  // namespace weir::avro
