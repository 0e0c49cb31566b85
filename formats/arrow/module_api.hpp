#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

struct ArrowArray;
struct ArrowSchema;

/// What weir and its Arrow module know of each other. The module has a C and a C++ runtime of its own, so
/// only plain data crosses: no exception does, and each side frees what it allocated.
namespace weir::columnar {

/// The name of the module's one function, which gives its `ModuleApi`. It changes whenever this file does.
inline constexpr const char* module_entry = "weir_arrow_module_2";

enum class FileKind : uint8_t { parquet, orc };
enum class Codec : uint8_t { none, snappy, gzip, zstd, lz4, lz4_hadoop, brotli };

/// Stands for a timestamp that 64 bits cannot count in the unit asked for.
inline constexpr int64_t uncountable_time = std::numeric_limits<int64_t>::min();

/// Says why a function gave null or false.
struct Failure {
  std::array<char, 512> message{};
};

struct ByteSource {
  void* context;
  bool (*read)(void* context, int64_t offset, int64_t size, char* to);
  int64_t size;
};

struct ByteSink {
  void* context;
  bool (*append)(void* context, const char* bytes, int64_t size);
};

struct GroupSize {
  int64_t rows;
  int64_t bytes;
};

/// Points into its `File`.
struct FileLayout {
  const ArrowSchema* schema;
  const GroupSize* groups;
  size_t group_count;
};

struct GroupRequest {
  int group;
  int64_t batch_rows;
  /// Which of the schema's childless fields to read, counted depth first. They ascend, and there are some.
  const int* leaves;
  size_t leaf_count;
  /// The unit of timestamps that are stored as two numbers: nanoseconds, or else microseconds.
  bool in_nanoseconds;
};

/// Points into its `Cursor`, until the next batch.
struct ArrayBatch {
  const ArrowSchema* schema;
  const ArrowArray* array;
};

struct WriteOptions {
  FileKind kind;
  Codec codec;
  /// Of a row group or a stripe, and of a page or a compression chunk.
  int64_t group_bytes;
  int64_t page_bytes;

  bool int96_timestamps = true;
  /// Whether a decimal of up to 18 digits is stored as an integer.
  bool integer_decimals = false;
  bool dictionaries = true;
  int64_t dictionary_bytes = 0;

  int64_t index_stride = 0;
  double dictionary_threshold = 0;
};

/// Only the module knows these.
class File;
class Cursor;
class Writer;

/// A `File` is thread-safe. The others serve one thread at a time, and a `Cursor` must not outlive its file.
struct ModuleApi {
  /// Uses the source only until it returns.
  File* (*open_file)(FileKind, ByteSource, FileLayout*, Failure*);
  void (*close_file)(File*);

  Cursor* (*open_group)(const File*, ByteSource, const GroupRequest*, Failure*);
  bool (*read_batch)(Cursor*, ArrayBatch*, Failure*);
  void (*close_group)(Cursor*);

  Writer* (*open_writer)(const WriteOptions*, ArrowSchema*, ByteSink, Failure*);
  /// Uses the array only until it returns.
  bool (*write_batch)(Writer*, ArrowArray*, Failure*);
  bool (*finish_writer)(Writer*, Failure*);
  void (*close_writer)(Writer*);
};

}  // namespace weir::columnar
