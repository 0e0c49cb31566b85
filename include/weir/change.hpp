#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace weir {

/// What a row of a changelog does to its table.
enum class ChangeKind : uint8_t { insert, update_before, update_after, remove };

constexpr bool is_retraction(ChangeKind kind) {
  return kind == ChangeKind::update_before || kind == ChangeKind::remove;
}

/// `+I`, `-U`, `+U` or `-D`.
constexpr std::string_view symbol_of(ChangeKind kind) {
  constexpr std::string_view symbols = "+I-U+U-D";
  return symbols.substr(2 * static_cast<size_t>(kind), 2);
}

/// The kinds of change that a stream may hold, or that a sink wants.
class ChangeSet {
public:
  constexpr ChangeSet(std::initializer_list<ChangeKind> kinds) {
    for (const ChangeKind kind : kinds) bits_ |= bit(kind);
  }

  static constexpr ChangeSet inserts() { return {ChangeKind::insert}; }
  /// Updates that replace the row with their key, and so need no `-U`.
  static constexpr ChangeSet upserts() {
    return {ChangeKind::insert, ChangeKind::update_after, ChangeKind::remove};
  }
  static constexpr ChangeSet all() { return upserts() | ChangeSet{ChangeKind::update_before}; }

  constexpr bool has(ChangeKind kind) const { return (bits_ & bit(kind)) != 0; }
  constexpr bool insert_only() const { return *this == inserts(); }
  constexpr ChangeSet without(ChangeKind kind) const {
    ChangeSet rest = *this;
    rest.bits_ &= ~bit(kind);
    return rest;
  }

  friend constexpr ChangeSet operator|(ChangeSet left, ChangeSet right) {
    left.bits_ |= right.bits_;
    return left;
  }
  friend constexpr bool operator==(ChangeSet, ChangeSet) = default;

private:
  static constexpr unsigned bit(ChangeKind kind) { return 1U << static_cast<unsigned>(kind); }

  unsigned bits_ = 0;
};

}  // namespace weir
