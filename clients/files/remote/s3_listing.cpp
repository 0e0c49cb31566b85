#include "clients/files/remote/s3_listing.hpp"

#include <pugixml.hpp>

#include "core/errors.hpp"
#include "core/time_text.hpp"

namespace weir {
namespace {

std::string prefix_of(const std::string& folder) {
  const std::string key = s3_key_of(folder);
  return key.empty() || key.ends_with('/') ? key : key + '/';
}

/// One answer of a listing.
class Page {
public:
  Page(const S3Bucket& bucket, const std::string& folder, UrlQuery query, const char* root_name) {
    // XML cannot hold all the characters that a key can.
    query["encoding-type"] = "url";
    const HttpAnswer answer = bucket.demand(
        {.action = "list", .method = "GET", .path = folder, .query = std::move(query), .is_listing = true});
    if (document_.load_buffer(answer.body.data(), answer.body.size())) root_ = document_.child(root_name);
    if (root_.empty()) {
      throw input_error("the answer about `{}` is not that of S3: {}", bucket.address_of(folder),
                        quoted_excerpt(answer.body));
    }
  }

  pugi::xml_node root() const { return root_; }
  bool is_last() const { return !root_.child("IsTruncated").text().as_bool(); }
  /// Of a listing of objects.
  UrlQuery continuation() const {
    return {{"continuation-token", root_.child_value("NextContinuationToken")}};
  }

  std::string key_in(pugi::xml_node node, const char* name) const {
    const bool is_escaped = std::string_view{root_.child_value("EncodingType")} == "url";
    return is_escaped ? url_unescaped(node.child_value(name)) : node.child_value(name);
  }

private:
  pugi::xml_document document_;
  pugi::xml_node root_;
};

/// Throws rather than ask for one page for ever.
void turn_page(UrlQuery& query, const UrlQuery& markers, std::string_view address) {
  const UrlQuery before = query;
  for (const auto& [name, value] : markers) query[name] = value;
  if (query == before) throw environment_error("the listing of `{}` does not advance", address);
}

Millis time_of(std::string_view text) {
  return parse_timestamp(text.substr(0, text.find('Z')), 3).value_or(Timestamp{}).millis;
}

}  // namespace

std::vector<FileStatus> list_objects(const S3Bucket& bucket, const std::string& folder, Depth depth) {
  UrlQuery query{{"list-type", "2"}, {"prefix", prefix_of(folder)}};
  if (depth == Depth::shallow) query["delimiter"] = "/";
  for (std::vector<FileStatus> entries;;) {
    const Page page{bucket, folder, query, "ListBucketResult"};
    for (const pugi::xml_node object : page.root().children("Contents")) {
      const std::string key = page.key_in(object, "Key");
      if (key.ends_with('/')) continue;
      entries.push_back({.path = '/' + key,
                         .size = object.child("Size").text().as_ullong(),
                         .modified = time_of(object.child_value("LastModified"))});
    }
    for (const pugi::xml_node shared : page.root().children("CommonPrefixes"))
      entries.push_back({.path = folder_of('/' + page.key_in(shared, "Prefix")), .is_folder = true});
    if (page.is_last()) return entries;
    turn_page(query, page.continuation(), bucket.address_of(folder));
  }
}

// In a bucket with versions, a page can be empty for all the deleted objects that S3 has passed over.
bool has_objects_in(const S3Bucket& bucket, const std::string& folder) {
  for (UrlQuery query{{"list-type", "2"}, {"max-keys", "1"}, {"prefix", prefix_of(folder)}};;) {
    const Page page{bucket, folder, query, "ListBucketResult"};
    if (!page.root().child("Contents").empty()) return true;
    if (page.is_last()) return false;
    turn_page(query, page.continuation(), bucket.address_of(folder));
  }
}

// Of the whole bucket, for MinIO takes a prefix to be a whole key.
std::vector<OpenUpload> list_uploads(const S3Bucket& bucket, const std::string& folder, Depth depth) {
  const std::string prefix = prefix_of(folder);
  UrlQuery query{{"uploads", ""}};
  for (std::vector<OpenUpload> uploads;;) {
    const Page page{bucket, folder, query, "ListMultipartUploadsResult"};
    for (const pugi::xml_node upload : page.root().children("Upload")) {
      const std::string key = page.key_in(upload, "Key");
      if (key.starts_with(prefix) &&
          (depth == Depth::deep || key.find('/', prefix.size()) == std::string::npos))
        uploads.push_back({'/' + key, upload.child_value("UploadId")});
    }
    if (page.is_last()) return uploads;
    turn_page(query,
              {{"key-marker", page.key_in(page.root(), "NextKeyMarker")},
               {"upload-id-marker", page.root().child_value("NextUploadIdMarker")}},
              bucket.address_of(folder));
  }
}

}  // namespace weir
