#pragma once

#include <cstring>
#include <string_view>

#include "core/short_bytes.hpp"
#include "weir/format.hpp"

namespace weir {

/// Fills `EncodedRows`. Unlike a string, it lets its caller store whole words past the end of the text.
class RecordOutput {
public:
  explicit RecordOutput(EncodedRows& rows)
      : rows_{rows}, end_{rows.lines.data()}, limit_{rows.lines.data() + rows.lines.size()} {
    rows.ends.clear();
  }
  RecordOutput(const RecordOutput&) = delete;
  RecordOutput& operator=(const RecordOutput&) = delete;
  RecordOutput(RecordOutput&&) = delete;
  RecordOutput& operator=(RecordOutput&&) = delete;
  ~RecordOutput() { rows_.lines.resize(size()); }

  /// Where the next `count` bytes go, with `Buffer::padding` to spare. They count after `added_until`.
  char* room_for(size_t count) {
    if (static_cast<size_t>(limit_ - end_) < count + Buffer::padding) [[unlikely]]
      grow(count);
    return end_;
  }
  void added_until(char* end) { end_ = end; }

  void add(char byte) {
    char* to = room_for(1);
    *to = byte;
    end_ = to + 1;
  }
  void add(std::string_view text) { end_ = copy_bytes(room_for(text.size()), text); }
  /// There must be one.
  char& last_byte() { return end_[-1]; }

  void end_record() {
    add('\n');
    rows_.ends.push_back(size());
  }
  void add_null_record() { rows_.ends.push_back(size()); }

private:
  size_t size() const { return end_ - rows_.lines.data(); }

  [[gnu::noinline]] void grow(size_t count) {
    const size_t used = size();
    rows_.lines.resize(used + (used / 8) + count + (2 * Buffer::padding));
    end_ = rows_.lines.data() + used;
    limit_ = rows_.lines.data() + rows_.lines.size();
  }

  EncodedRows& rows_;
  char* end_;
  char* limit_;
};

}  // namespace weir
