#include "clients/files/remote/s3_upload.hpp"

#include <map>
#include <mutex>
#include <sstream>

#include <pugixml.hpp>

#include "core/errors.hpp"

namespace weir {
namespace {

class MultipartUpload final : public Upload {
public:
  MultipartUpload(std::shared_ptr<const S3Bucket> bucket, std::string path)
      : bucket_{std::move(bucket)}, path_{std::move(path)} {}

  bool is_concurrent() const override { return true; }

  void send(size_t index, std::string_view piece) override {
    const UrlQuery query{{"partNumber", std::to_string(index + 1)}, {"uploadId", id()}};
    const HttpAnswer answer =
        bucket_->demand({.action = "write", .method = "PUT", .path = path_, .query = query, .body = piece});
    const std::scoped_lock lock{mutex_};
    tags_[index] = answer.header("etag");
  }

  std::string finish(uint64_t /*size*/) override {
    std::string receipt = url_escaped(id_);
    for (const auto& [index, tag] : tags_) receipt += ' ' + url_escaped(tag);
    return receipt;
  }

  void abandon() override {
    if (!id_.empty()) abort_upload(*bucket_, path_, id_, false);
  }

private:
  /// Opens the upload on the first call.
  std::string id() {
    const std::scoped_lock lock{mutex_};
    if (!id_.empty()) return id_;
    const S3Request request{"write", "POST", path_, {{"uploads", ""}}};
    const HttpAnswer answer = bucket_->demand(request);
    pugi::xml_document document;
    document.load_buffer(answer.body.data(), answer.body.size());
    id_ = document.document_element().child_value("UploadId");
    if (id_.empty()) throw bucket_->refusal(request, answer);
    return id_;
  }

  std::shared_ptr<const S3Bucket> bucket_;
  std::string path_;
  std::mutex mutex_;
  std::string id_;
  std::map<size_t, std::string> tags_;
};

class HiddenObject final : public Upload {
public:
  HiddenObject(std::shared_ptr<const S3Bucket> bucket, std::string path)
      : bucket_{std::move(bucket)}, path_{std::move(path)}, parts_{bucket_, path_} {}

  bool is_concurrent() const override { return true; }

  void send(size_t index, std::string_view piece) override {
    if (index > 0 || piece.size() >= least_piece_size) return parts_.send(index, piece);
    bucket_->demand({.action = "write", .method = "PUT", .path = path_, .body = piece});
  }

  std::string finish(uint64_t size) override {
    if (size >= least_piece_size && !complete_upload(*bucket_, path_, parts_.finish(size)))
      throw environment_error("`{}` was discarded while it was being written", bucket_->address_of(path_));
    return {};
  }

  void abandon() override { parts_.abandon(); }

private:
  std::shared_ptr<const S3Bucket> bucket_;
  std::string path_;
  MultipartUpload parts_;
};

std::string list_of_parts(std::istream& tags) {
  pugi::xml_document document;
  pugi::xml_node list = document.append_child("CompleteMultipartUpload");
  int number = 0;
  for (std::string tag; tags >> tag;) {
    pugi::xml_node part = list.append_child("Part");
    part.append_child("PartNumber").text() = ++number;
    part.append_child("ETag").text() = url_unescaped(tag).c_str();
  }
  std::ostringstream text;
  document.save(text, "", pugi::format_raw);
  return text.str();
}

}  // namespace

std::unique_ptr<Upload> start_upload(std::shared_ptr<const S3Bucket> bucket, std::string path) {
  return std::make_unique<MultipartUpload>(std::move(bucket), std::move(path));
}

bool complete_upload(const S3Bucket& bucket, const std::string& path, std::string_view receipt) {
  std::istringstream words{std::string{receipt}};
  std::string id;
  words >> id;
  const std::string parts = list_of_parts(words);
  const S3Request request{.action = "publish",
                          .method = "POST",
                          .path = path,
                          .query = {{"uploadId", url_unescaped(id)}},
                          .body = parts};
  return bucket.succeeds_unless("NoSuchUpload", request);
}

void abort_upload(const S3Bucket& bucket, const std::string& path, const std::string& id, bool tries_again) {
  const S3Request request{.action = "discard the draft of",
                          .method = "DELETE",
                          .path = path,
                          .query = {{"uploadId", id}},
                          .is_repeatable = tries_again};
  bucket.succeeds_unless("NoSuchUpload", request);
}

std::unique_ptr<Upload> start_hidden_object(std::shared_ptr<const S3Bucket> bucket, const std::string& path) {
  return std::make_unique<HiddenObject>(std::move(bucket), draft_path_of(path));
}

bool move_hidden_object(const S3Bucket& bucket, const std::string& path) {
  const std::string hidden = draft_path_of(path);
  const std::string source =
      fmt::format("x-amz-copy-source: /{}/{}", bucket.name(), url_escaped_path(s3_key_of(hidden)));
  if (!bucket.succeeds_unless("NoSuchKey", {"publish", "PUT", path, {}, {source}})) return false;
  bucket.demand({"remove", "DELETE", hidden});
  return true;
}

}  // namespace weir
