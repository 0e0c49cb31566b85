#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "clients/files/remote/s3_bucket.hpp"
#include "clients/files/remote/uploader.hpp"

/// A draft on S3 is a multipart upload, which shows only once it is completed. Its receipt is the upload's id
/// and the tags of its parts.
namespace weir {

std::unique_ptr<Upload> start_upload(std::shared_ptr<const S3Bucket> bucket, std::string path);

/// False if the upload is not open: it has been completed or aborted.
bool complete_upload(const S3Bucket& bucket, const std::string& path, std::string_view receipt);

/// It need not be open.
void abort_upload(const S3Bucket& bucket, const std::string& path, const std::string& id,
                  bool tries_again = true);

}  // namespace weir
