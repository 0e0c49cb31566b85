#include <clocale>
#include <cstring>

#include <arrow/c/bridge.h>
#include <arrow/record_batch.h>
#include <malloc.h>

#include "modules/arrow/files.hpp"

namespace weir::columnar {
namespace {

/// The caller's thread was started by another C library, so this one has yet to give it the tables behind
/// `isalpha` and the like.
void enter() { uselocale(LC_GLOBAL_LOCALE); }

template <class Work>
auto guarded(Failure* failure, Work work) -> decltype(work()) {
  enter();
  try {
    return work();
  } catch (const std::exception& error) {
    std::strncpy(failure->message.data(), error.what(), failure->message.size() - 1);
    return {};
  }
}

template <class Handle>
void close(Handle* handle) {
  enter();
  delete handle;
}

File* open_file(FileKind kind, ByteSource source, FileLayout* layout, Failure* failure) {
  return guarded(failure, [&] {
    std::unique_ptr<File> file = kind == FileKind::parquet ? open_parquet(source) : open_orc(source);
    *layout = {file->schema.get(), file->groups.data(), file->groups.size()};
    return file.release();
  });
}

Cursor* open_group(const File* file, ByteSource source, const GroupRequest* request, Failure* failure) {
  return guarded(failure, [&] { return file->open_group(source, *request).release(); });
}

bool read_batch(Cursor* cursor, ArrayBatch* out, Failure* failure) {
  return guarded(failure, [&] {
    ArrowArray* array = cursor->latest.vacate();
    const std::shared_ptr<arrow::RecordBatch> batch = cursor->next();
    if (batch == nullptr) throw std::runtime_error{"it has fewer rows than its footer says"};
    check(batch->Validate());
    check(
        arrow::ExportRecordBatch(*batch, array, cursor->schema.empty() ? cursor->schema.vacate() : nullptr));
    *out = {cursor->schema.get(), array};
    return true;
  });
}

Writer* open_writer(const WriteOptions* options, ArrowSchema* schema, ByteSink sink, Failure* failure) {
  return guarded(failure,
                 [&] { return make_writer(*options, checked(arrow::ImportSchema(schema)), sink).release(); });
}

bool write_batch(Writer* writer, ArrowArray* array, Failure* failure) {
  return guarded(failure, [&] {
    writer->write(*checked(arrow::ImportRecordBatch(array, writer->schema())));
    return true;
  });
}

bool finish_writer(Writer* writer, Failure* failure) {
  return guarded(failure, [&] {
    writer->finish();
    return true;
  });
}

constexpr ModuleApi api{open_file,   close<File>, open_group,    read_batch,   close<Cursor>,
                        open_writer, write_batch, finish_writer, close<Writer>};

}  // namespace
}  // namespace weir::columnar

extern "C" [[gnu::visibility("default")]] const weir::columnar::ModuleApi* weir_arrow_module_2() {
  // Each batch takes and frees the same megabytes, and fresh pages cost more than decoding does. This
  // allocator serves the module alone. NOLINTBEGIN(concurrency-mt-unsafe): no other thread is in it yet.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  // NOLINTEND(concurrency-mt-unsafe)
  return &weir::columnar::api;
}
