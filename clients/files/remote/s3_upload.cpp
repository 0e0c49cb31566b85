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
  const HttpAnswer answer = bucket.ask(request);
  const std::string error = s3_error_code(answer);
  if (error == "NoSuchUpload") return false;
  if (!answer.is_success() || !error.empty()) throw bucket.refusal(request, answer);
  return true;
}

void abort_upload(const S3Bucket& bucket, const std::string& path, const std::string& id, bool tries_again) {
  const S3Request request{.action = "discard the draft of",
                          .method = "DELETE",
                          .path = path,
                          .query = {{"uploadId", id}},
                          .is_repeatable = tries_again};
  const HttpAnswer answer = bucket.ask(request);
  if (!answer.is_success() && s3_error_code(answer) != "NoSuchUpload") throw bucket.refusal(request, answer);
}

}  // namespace weir
