#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "expressions/json/json_value.hpp"
#include "weir/column.hpp"

namespace weir {

/// Writes JSON as Flink's functions do: without spaces, with the members of an object in the order of their
/// keys, and with only the last of those that share a key.
class JsonWriter {
public:
  enum class Numbers : uint8_t {
    /// `1.50`, `1E+3`.
    keep_scale,
    /// As a VARIANT has them: `1.5`, `1000.0`.
    by_value,
  };

  JsonWriter() = default;
  explicit JsonWriter(Numbers numbers) : numbers_{numbers} {}

  /// Whether `append` takes a column of this type: the keys of its maps must be text.
  static bool can_write(const Type& type);

  std::string_view text() const { return text_; }
  void clear();
  /// Whether a member was left out since `clear`.
  bool met_duplicate_key() const { return met_duplicate_key_; }

  void append(const JsonValue& value);
  void append(const Column& column, RowIndex row);
  void append_verbatim(std::string_view json);

  /// Between the two calls, `add_member` names each member. `append_member` gets its `position`.
  size_t begin_object() const { return members_.size(); }
  void add_member(std::string_view key, size_t position) { members_.push_back({key, position}); }
  template <class AppendMember>
  void end_object(size_t first, AppendMember append_member) {
    const size_t end = sort_members(first);
    text_ += '{';
    for (size_t i = first; i < end; ++i) {
      append_key(i, first);
      append_member(members_[i].position);
    }
    text_ += '}';
    members_.resize(first);
  }

private:
  struct Member {
    std::string_view key;
    size_t position = 0;
  };

  /// Returns the end of those that remain.
  size_t sort_members(size_t first);
  void append_key(size_t member, size_t first);
  void append_number(std::string_view number);
  void append_number_by_value(std::string_view number);
  void append_scalar(const Column& column, RowIndex row);
  void append_list(const Column& column, ListRef list);

  Numbers numbers_ = Numbers::keep_scale;
  std::string text_;
  std::string scratch_;
  /// Of all objects that are being written, the innermost last.
  std::vector<Member> members_;
  bool met_duplicate_key_ = false;
};

}  // namespace weir
