#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "expressions/json/json_value.hpp"

namespace weir {

/// Parses one JSON text after another, reusing its memory. Numbers keep their digits, however many they are.
class JsonParser {
public:
  /// As in Flink, a text that is nested deeper is not JSON.
  static constexpr int max_depth = 1000;

  JsonParser();
  /// A copy shares nothing.
  JsonParser(const JsonParser& other);
  JsonParser& operator=(const JsonParser&) = delete;
  ~JsonParser();

  /// Null if `text` is not JSON. Valid until the next call.
  const JsonValue* parse(std::string_view text);
  /// The same, but the keys and texts of the values lie in `room`, and last as long as it. It is part of a
  /// `Buffer`, and has `room_for(text.size())` bytes.
  const JsonValue* parse(std::string_view text, char* room);
  static constexpr size_t room_for(size_t text_bytes) { return text_bytes + 3; }

private:
  class Reader;
  std::unique_ptr<Reader> reader_;
  std::string own_room_;
};

}  // namespace weir
