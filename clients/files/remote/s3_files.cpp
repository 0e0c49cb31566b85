#include "clients/files/remote/s3_files.hpp"

#include "clients/files/overlapped.hpp"
#include "clients/files/remote/lease.hpp"
#include "clients/files/remote/read_ahead.hpp"
#include "clients/files/remote/s3_listing.hpp"
#include "clients/files/remote/s3_upload.hpp"
#include "core/errors.hpp"
#include "core/number_text.hpp"

namespace weir {
namespace {

constexpr int not_found = 404;
constexpr int conflict = 409;
constexpr int precondition_failed = 412;
constexpr int range_not_satisfiable = 416;

S3Request range_request(const std::string& path, uint64_t offset, size_t size) {
  return {"read", "GET", path, {}, {fmt::format("Range: bytes={}-{}", offset, offset + size - 1)}};
}

/// Of the object as it was when it had the tag `version`.
std::string read_range(const std::shared_ptr<const S3Bucket>& bucket, const std::string& path,
                       const std::string& version, uint64_t offset, size_t size) {
  HttpAnswer answer = bucket->demand(range_request(path, offset, size));
  if (answer.header("etag") != version || answer.body.size() != size)
    throw input_error("`{}` changed while it was being read", bucket->address_of(path));
  return std::move(answer.body);
}

/// From an answer with the object, some of it or none of it.
FileStatus status_in(const HttpAnswer& answer, const std::string& path) {
  const std::string range = answer.header("content-range");
  const std::string size =
      range.empty() ? answer.header("content-length") : range.substr(range.find('/') + 1);
  return {.path = path,
          .size = static_cast<uint64_t>(parse_integer(size).value_or(std::ssize(answer.body))),
          .modified = answer.time_in("last-modified")};
}

bool has_hidden_folder(std::string_view relative_path) {
  for (size_t slash = 0; (slash = relative_path.find('/')) != std::string_view::npos;
       relative_path.remove_prefix(slash + 1)) {
    if (is_hidden_name(relative_path.substr(0, slash))) return true;
  }
  return false;
}

class S3Files final : public FileSystem, public std::enable_shared_from_this<S3Files> {
public:
  S3Files(std::shared_ptr<const S3Bucket> bucket, const FileSettings& settings)
      : bucket_{std::move(bucket)},
        lease_{settings.lease},
        commits_by_copy_{settings.s3_commits_by_copy.value_or(!bucket_->is_at_amazon())} {}

  bool is_remote() const override { return true; }
  std::string address_of(std::string_view path) const override { return bucket_->address_of(path); }

  std::optional<FileStatus> status(const std::string& path) const override {
    if (s3_key_of(path).empty()) return FileStatus{.path = path, .is_folder = true};
    const S3Request request{"look at", "HEAD", path};
    const HttpAnswer answer = bucket_->ask(request);
    if (answer.is_success()) return status_in(answer, path);
    // The answer to HEAD gives no reason, but a listing that fails as well does.
    if (has_objects_in(*bucket_, path)) return FileStatus{.path = path, .is_folder = true};
    if (answer.status != not_found) throw bucket_->refusal(request, answer);
    return std::nullopt;
  }

  std::vector<FileStatus> list(const std::string& folder) const override {
    return list_objects(*bucket_, folder, Depth::shallow);
  }

  std::vector<FileStatus> files_below(const std::string& folder) const override {
    std::vector<FileStatus> files = list_objects(*bucket_, folder, Depth::deep);
    const size_t start = s3_key_of(folder).size() + 1;
    std::erase_if(files, [&](const FileStatus& file) { return has_hidden_folder(file.path.substr(start)); });
    return files;
  }

  // A small file takes this one request.
  std::unique_ptr<InputFile> open(const std::string& path) const override {
    const S3Request request = range_request(path, 0, least_fetch_size);
    HttpAnswer answer = bucket_->ask(request);
    if (answer.status == range_not_satisfiable) return read_ahead({.path = path}, nullptr);
    if (!answer.is_success()) throw bucket_->refusal(request, answer);
    FileStatus file = status_in(answer, path);
    FetchRange fetch = std::bind_front(read_range, bucket_, path, answer.header("etag"));
    return read_ahead(std::move(file), std::move(fetch), std::move(answer.body));
  }

  void make_folder(const std::string& path) const override {
    const std::optional<FileStatus> existing = status(path);
    if (!existing) return write(path + '/', "");
    if (!existing->is_folder)
      throw input_error("cannot write into `{}`: it is a file, not a folder", address_of(path));
  }

  void write(const std::string& path, std::string_view bytes) const override {
    bucket_->demand({.action = "write", .method = "PUT", .path = path, .body = bytes});
  }

  bool write_new(const std::string& path, std::string_view bytes) const override {
    const S3Request request{"write", "PUT", path, {}, {"If-None-Match: *"}, bytes, false};
    const HttpAnswer answer = bucket_->ask(request);
    if (answer.status == precondition_failed || answer.status == conflict) return false;
    if (!answer.is_success()) throw bucket_->refusal(request, answer);
    return true;
  }

  void remove(const std::string& path) const override { bucket_->demand({"remove", "DELETE", path}); }

  std::unique_ptr<Draft> start_draft(const std::string& path) const override {
    return commits_by_copy_ ? uploader_.draft_for(start_hidden_object(bucket_, path))
                            : start_expendable_draft(path);
  }

  std::unique_ptr<Draft> start_expendable_draft(const std::string& path) const override {
    return uploader_.draft_for(start_upload(bucket_, path));
  }

  bool publish(const std::string& path, std::string_view receipt) const override {
    const bool was_draft =
        receipt.empty() ? move_hidden_object(*bucket_, path) : complete_upload(*bucket_, path, receipt);
    return was_draft || status(path).has_value();
  }

  void discard_drafts(const std::string& folder, std::string_view tag, Depth depth) const override {
    std::vector<OpenUpload> uploads = list_uploads(*bucket_, folder, depth);
    std::erase_if(uploads, [&](const OpenUpload& upload) {
      return upload.path.find(tag, upload.path.rfind('/')) == std::string::npos;
    });
    run_overlapped(uploads.size(), [&](size_t i) { abort_upload(*bucket_, uploads[i].path, uploads[i].id); });
    FileSystem::discard_drafts(folder, tag, depth);
  }

  std::unique_ptr<FileLock> try_lock(const std::string& path) const override {
    return take_lease({shared_from_this(), path}, lease_.millis);
  }

private:
  std::shared_ptr<const S3Bucket> bucket_;
  Duration lease_;
  bool commits_by_copy_;
  Uploader uploader_{least_piece_size};
};

}  // namespace

std::shared_ptr<const FileSystem> s3_files(std::string scheme, std::string bucket,
                                           const FileSettings& settings) {
  return std::make_shared<S3Files>(
      std::make_shared<const S3Bucket>(std::move(scheme), std::move(bucket), settings), settings);
}

}  // namespace weir
