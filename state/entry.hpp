#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>

#include "core/bytes.hpp"
#include "state/blob.hpp"
#include "state/keys.hpp"

namespace weir {

namespace detail {
struct StateType;
}

/// Where in each entry a `T` lies.
template <class T>
struct Slot {
  uint32_t offset = 0;
};

/// One key's state: a handle, valid until the entry is erased. Hold none past `Operator::on_flush`.
class Entry {
public:
  /// No entry.
  Entry() = default;
  explicit operator bool() const { return header_ != nullptr; }
  friend bool operator==(Entry, Entry) = default;

  template <class T>
  T& operator[](Slot<T> slot) const {
    return *reinterpret_cast<T*>(reinterpret_cast<char*>(header_) + slot.offset);
  }

  Key key() const {
    const char* bytes = header_->key_size <= inline_key_size ? header_->key.data() : long_key();
    return {{bytes, header_->key_size}, header_->hash};
  }

  /// Tells it from the other entries of its table, as long as the handle is valid.
  uint32_t id() const { return header_->id; }

  /// When `KeyedState::pop_due` gives this entry, if ever.
  std::optional<Millis> timer() const {
    return header_->timer == no_timer ? std::nullopt : std::optional{header_->timer};
  }

private:
  friend class EntryLayout;
  friend class EntryPool;
  friend class KeyedState;

  static constexpr size_t inline_key_size = 38;
  static constexpr uint32_t erased_key_size = UINT32_MAX;
  static constexpr Millis no_timer = start_of_time;

  struct Header {
    Hash hash;
    Millis timer;
    uint32_t id;
    uint32_t key_size;
    /// A short key, or the address of a long one.
    std::array<char, inline_key_size> key;
    /// Sweeps for expired entries since this one was last written.
    uint8_t age;
    /// The last snapshot that needs nothing more of this entry, modulo 256.
    uint8_t snapshot;
  };

  explicit Entry(Header* header) : header_{header} {}
  char* long_key() const { return load<char*>(header_->key.data()); }

  Header* header_ = nullptr;
};

/// What each key of a `KeyedState` holds. Every slot starts as all zeros.
class EntryLayout {
public:
  /// `T` is `Blob`, or a plain value with no addresses in it.
  template <class T>
    requires std::is_trivially_copyable_v<T> || std::is_same_v<T, Blob>
  Slot<T> add() {
    size_ = (size_ + alignof(T) - 1) / alignof(T) * alignof(T);
    const Slot<T> slot{size_};
    size_ += sizeof(T);
    if constexpr (std::is_same_v<T, Blob>) blobs_.push_back(slot);
    return slot;
  }

  /// Null, or an object of a user's type, which the entry owns. Snapshots hold it serialized.
  Slot<void*> add_object(const detail::StateType& type) {
    return objects_.emplace_back(ObjectSlot{add<void*>(), &type}).slot;
  }

  /// A `BlobQueue` that all key groups share, as the only slot. Each item starts with the hash that routed
  /// it here, so that it is the items and not the entries that move between partitions.
  Slot<Blob> add_routed_queue() {
    routes_items_ = true;
    return add<Blob>();
  }

  /// `convert` brings each entry from a checkpoint of an earlier format into the layout of this one.
  void convert_before_format(uint32_t format, std::function<void(Entry)> convert) {
    migrations_.push_back({format, std::move(convert)});
  }

  /// Makes a time to live count from when an entry was added, not from when it was last written.
  void age_from_creation() { ages_from_creation_ = true; }

  /// For entries without a timer that others rely on, and that are freed along with those.
  static EntryLayout never_expiring() {
    EntryLayout layout;
    layout.expires_ = false;
    return layout;
  }

private:
  friend class EntryPool;
  friend class KeyedState;

  struct ObjectSlot {
    Slot<void*> slot;
    const detail::StateType* type;
  };

  struct Migration {
    uint32_t to_format;
    std::function<void(Entry)> convert;
  };

  uint32_t size_ = sizeof(Entry::Header);
  std::vector<Slot<Blob>> blobs_;
  std::vector<ObjectSlot> objects_;
  std::vector<Migration> migrations_;
  bool routes_items_ = false;
  bool ages_from_creation_ = false;
  bool expires_ = true;
};

}  // namespace weir
