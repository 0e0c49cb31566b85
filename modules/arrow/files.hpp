#pragma once

#include <memory>
#include <stdexcept>
#include <vector>

#include <arrow/c/abi.h>
#include <arrow/io/type_fwd.h>
#include <arrow/memory_pool.h>
#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include "formats/arrow/module_api.hpp"

/// What the module's handles stand for. Inside the module, failures are exceptions.
namespace weir::columnar {

inline void check(const arrow::Status& status) {
  if (!status.ok()) throw std::runtime_error{status.message()};
}

template <class T>
T checked(arrow::Result<T> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

/// Owns an exported `ArrowSchema` or `ArrowArray`.
template <class Struct>
class Exported {
public:
  Exported() = default;
  Exported(const Exported&) = delete;
  Exported& operator=(const Exported&) = delete;
  Exported(Exported&&) = delete;
  Exported& operator=(Exported&&) = delete;
  ~Exported() { vacate(); }

  const Struct* get() const { return &struct_; }
  bool empty() const { return struct_.release == nullptr; }
  /// Gives the place for the next export.
  Struct* vacate() {
    if (!empty()) struct_.release(&struct_);
    return &struct_;
  }

private:
  Struct struct_{};
};

class Cursor {
public:
  virtual ~Cursor() = default;

  /// Null after the last.
  virtual std::shared_ptr<arrow::RecordBatch> next() = 0;

  Exported<ArrowSchema> schema;
  Exported<ArrowArray> latest;
};

/// What a file's footer says.
class File {
public:
  virtual ~File() = default;

  virtual std::unique_ptr<Cursor> open_group(ByteSource source, const GroupRequest& request) const = 0;

  Exported<ArrowSchema> schema;
  std::vector<GroupSize> groups;
};

class Writer {
public:
  virtual ~Writer() = default;

  virtual const std::shared_ptr<arrow::Schema>& schema() const = 0;
  virtual void write(const arrow::RecordBatch& batch) = 0;
  virtual void finish() = 0;
};

std::unique_ptr<File> open_parquet(ByteSource source);
std::unique_ptr<File> open_orc(ByteSource source);
std::unique_ptr<Writer> make_writer(const WriteOptions& options, std::shared_ptr<arrow::Schema> schema,
                                    ByteSink sink);

inline void read_bytes(const ByteSource& source, int64_t offset, int64_t size, void* to) {
  if (offset < 0 || size < 0 || size > source.size - offset) throw std::runtime_error{"it ends too soon"};
  if (!source.read(source.context, offset, size, static_cast<char*>(to)))
    throw std::runtime_error{"it cannot be read"};
}

/// A time in nanoseconds or microseconds, or `uncountable_time`.
inline int64_t count_time(int64_t seconds, int64_t nanos, bool in_nanoseconds) {
  constexpr __int128_t nanos_per_second = 1'000'000'000;
  __int128_t count = (seconds * nanos_per_second) + nanos;
  if (!in_nanoseconds)
    count = (seconds * (nanos_per_second / 1000)) + (nanos / 1000) - (nanos % 1000 < 0 ? 1 : 0);
  return count == static_cast<int64_t>(count) ? static_cast<int64_t>(count) : uncountable_time;
}

}  // namespace weir::columnar
