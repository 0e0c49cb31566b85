#include "weir/column_builder.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "core/errors.hpp"
#include "core/short_bytes.hpp"

namespace weir {
namespace {

constexpr size_t width_of(Storage storage) {
  switch (storage) {
    case Storage::row: return 0;
    case Storage::boolean: return sizeof(bool);
    case Storage::decimal:
    case Storage::timestamp:
    case Storage::string: return sizeof(Int128);
    default: return sizeof(int64_t);
  }
}
static_assert(sizeof(Timestamp) == sizeof(Int128) && sizeof(StringRef) == sizeof(Int128));
static_assert(sizeof(ListRef) == sizeof(int64_t));

std::shared_ptr<Buffer> enlarged(const std::shared_ptr<Buffer>& buffer, size_t used, size_t size) {
  auto larger = std::make_shared<Buffer>(size);
  if (used > 0) std::memcpy(larger->data(), buffer->data(), used);
  return larger;
}

/// The patterns of a bulk copy. Each calls `move(to, from)` for its pairs of rows.
struct SameRows {
  const Selection& rows;

  void for_each(auto move) const {
    for (const RowIndex row : rows) move(row, row);
  }
};

struct GatheredRows {
  RowIndex first;
  std::span<const RowIndex> from_rows;

  void for_each(auto move) const {
    RowIndex to = first;
    for (const RowIndex from : from_rows) {
      if (from != no_row) move(to, from);
      ++to;
    }
  }
};

struct ShiftedRows {
  RowIndex first;
  ListRef from;

  void for_each(auto move) const {
    for (RowIndex i = 0; i < from.size; ++i) move(first + i, from.first + i);
  }
};

/// Copies bytes, since what lies under a NULL need not be a valid value.
template <size_t Width>
void copy_values(char* to_values, const Column& from, const auto& moves) {
  using Bytes = std::array<char, Width>;
  const ColumnView<Bytes> values = from.view<Bytes>();
  moves.for_each(
      [=](RowIndex to, RowIndex row) { std::memcpy(to_values + (to * Width), &values[row], Width); });
}

}  // namespace

ColumnBuilder::ColumnBuilder(Type type, RowIndex size) : type_{std::move(type)}, size_{size} {
  reserve(size);
  children_.reserve(type_.fields().size());
  for (const Field& field : type_.fields())
    children_.emplace_back(field.type, type_.is(TypeKind::row) ? size : 0);
}

void ColumnBuilder::reserve(RowIndex capacity) {
  const size_t width = width_of(type_.storage());
  const size_t used = std::min(size_, capacity_);
  values_ = enlarged(values_, used * width, capacity * width);
  if (nulls_ != nullptr) nulls_ = enlarged(nulls_, used, capacity);
  capacity_ = capacity;
}

void ColumnBuilder::resize(RowIndex size) {
  if (size > capacity_) reserve(std::max(size, std::min(capacity_, no_row / 2) * 2));
  if (nulls_ != nullptr && size > size_) std::memset(nulls_->data() + size_, 0, size - size_);
  size_ = size;
  if (type_.is(TypeKind::row)) {
    for (ColumnBuilder& field : children_) field.resize(size);
  }
}

std::string_view ColumnBuilder::own(std::string_view text) {
  if (text.size() > free_text_.size()) {
    // Blocks double, so that few are made and at most half of their space is wasted.
    constexpr size_t largest_block = 1 << 20;
    const size_t guess = std::min<size_t>(size_, 64) * text.size();
    const size_t wanted = std::min(std::max(guess, owned_text_bytes_), largest_block);
    auto block = std::make_shared<Buffer>(std::max(text.size(), wanted));
    free_text_ = {block->data(), block->size()};
    owned_text_bytes_ += block->size();
    text_.push_back(std::move(block));
  }
  const std::string_view owned{free_text_.data(), copy_bytes(free_text_.data(), text)};
  free_text_ = free_text_.subspan(text.size());
  return owned;
}

void ColumnBuilder::keep_alive(BufferPtr text) {
  if (text_.empty() || text_.back() != text) text_.push_back(std::move(text));
}

void ColumnBuilder::keep_alive(const Column& strings) {
  // Copying lists calls this for each of them, with the same column.
  const std::vector<BufferPtr>& wanted = strings.data_->text;
  const auto known = static_cast<std::ptrdiff_t>(std::min(wanted.size(), text_.size()));
  if (std::equal(wanted.begin(), wanted.end(), text_.end() - known, text_.end())) return;
  text_.insert(text_.end(), wanted.begin(), wanted.end());
}

char* ColumnBuilder::null_flags() {
  if (nulls_ == nullptr) {
    nulls_ = std::make_shared<Buffer>(capacity_);
    std::memset(nulls_->data(), 0, size_);
  }
  return nulls_->data();
}

void ColumnBuilder::set_null(RowIndex row) {
  null_flags()[row] = 1;
  if (type_.is(TypeKind::row)) {
    for (ColumnBuilder& field : children_) field.set_null(row);
  }
}

void ColumnBuilder::set_all_null() {
  std::memset(null_flags(), 1, size_);
  if (type_.is(TypeKind::row)) {
    for (ColumnBuilder& field : children_) field.set_all_null();
  }
}

ListRef ColumnBuilder::set_list(RowIndex row, RowIndex size) {
  const ListRef list{children_.front().size(), size};
  if (size >= no_row - list.first) throw input_error("the collections of one batch hold too many elements");
  for (ColumnBuilder& child : children_) child.resize(list.end());
  set<ListRef>(row, list);
  return list;
}

template <class Moves>
void ColumnBuilder::copy(const Column& from, const Moves& moves, Strings strings) {
  const NullsView nulls = from.nulls();
  if (from.may_have_nulls()) {
    moves.for_each(
        [nulls, flags = null_flags()](RowIndex to, RowIndex row) { flags[to] = nulls.is_null(row); });
  }
  const Storage storage = type_.storage();
  if (storage == Storage::row) {
    for (size_t i = 0; i < children_.size(); ++i) children_[i].copy(from.child(i), moves, strings);
  } else if (storage == Storage::list) {
    moves.for_each([&](RowIndex to, RowIndex row) {
      if (!nulls.is_null(row)) copy_list(to, from, from.at<ListRef>(row), strings);
    });
  } else if (storage == Storage::string && strings == Strings::copy) {
    moves.for_each([this, texts = from.view<StringRef>()](RowIndex to, RowIndex row) {
      if (!texts.is_null(row)) set_text(to, texts[row].view());
    });
  } else {
    keep_alive(from);
    switch (width_of(storage)) {
      case sizeof(bool): return copy_values<sizeof(bool)>(values_->data(), from, moves);
      case sizeof(int64_t): return copy_values<sizeof(int64_t)>(values_->data(), from, moves);
      default: return copy_values<sizeof(Int128)>(values_->data(), from, moves);
    }
  }
}

void ColumnBuilder::copy_list(RowIndex row, const Column& from, ListRef list, Strings strings) {
  const ShiftedRows elements{.first = set_list(row, list.size).first, .from = list};
  for (size_t i = 0; i < children_.size(); ++i) children_[i].copy(from.child(i), elements, strings);
}

void ColumnBuilder::copy_value(RowIndex row, const Column& from, RowIndex from_row) {
  if (from.is_null(from_row)) return set_null(row);
  copy(from, ShiftedRows{.first = row, .from = {from_row, 1}}, Strings::copy);
}

void ColumnBuilder::copy_rows(const Selection& rows, const Column& from) {
  copy(from, SameRows{rows}, Strings::share);
}

void ColumnBuilder::gather(RowIndex first, const Column& from, std::span<const RowIndex> from_rows,
                           Strings strings) {
  copy(from, GatheredRows{first, from_rows}, strings);
  for (RowIndex i = 0; i < from_rows.size(); ++i) {
    if (from_rows[i] == no_row) set_null(first + i);
  }
}

Column ColumnBuilder::finish() && {
  std::vector<Column> children;
  children.reserve(children_.size());
  for (ColumnBuilder& child : children_) children.push_back(std::move(child).finish());
  std::ranges::sort(text_);
  text_.erase(std::ranges::unique(text_).begin(), text_.end());
  const bool has_nulls = nulls_ != nullptr && std::memchr(nulls_->data(), 1, size_) != nullptr;
  return Column{{.type = std::move(type_),
                 .size = size_,
                 .values = std::move(values_),
                 .nulls = has_nulls ? std::move(nulls_) : nullptr,
                 .children = std::move(children),
                 .text = std::move(text_)}};
}

Column ColumnBuilder::finish_constant() && { return std::move(*this).finish().repeating_first_row(); }

Column constant_text(Type type, std::string_view text) {
  ColumnBuilder builder{std::move(type), 1};
  builder.set_text(0, text);
  return std::move(builder).finish_constant();
}

}  // namespace weir
