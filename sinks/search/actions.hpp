#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace weir::search {

/// What is to be done to documents, in order, as the lines of a bulk request.
class Actions {
public:
  enum class Verb : uint8_t { index, update, remove };

  /// From the `text` of others.
  static Actions parse(std::string_view text);

  /// `target` is from `DocumentNamer`. The pieces of `body` make one line of JSON, which a delete lacks.
  void add(Verb verb, std::string_view target, std::initializer_list<std::string_view> body = {});

  size_t size() const { return entries_.size(); }
  const std::string& text() const { return text_; }
  Verb verb(size_t action) const { return entries_[action].verb; }
  std::string_view target(size_t action) const;
  std::string_view lines(size_t action) const;

private:
  struct Entry {
    Verb verb;
    size_t begin;
    size_t end;
  };

  std::string text_;
  std::vector<Entry> entries_;
};

}  // namespace weir::search
