#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "clients/files/remote/s3_bucket.hpp"
#include "clients/files/remote/uploader.hpp"

/// The two kinds of draft on S3. A multipart upload shows once it is completed; its receipt is its id and the
/// tags of its parts. But MinIO spoils an upload for good if the client dies while completing it. A hidden
/// object, whose receipt is empty, costs a copy and is safe from that.
namespace weir {

std::unique_ptr<Upload> start_upload(std::shared_ptr<const S3Bucket> bucket, std::string path);

/// False if the upload is not open: it has been completed or aborted.
bool complete_upload(const S3Bucket& bucket, const std::string& path, std::string_view receipt);

/// It need not be open.
void abort_upload(const S3Bucket& bucket, const std::string& path, const std::string& id,
                  bool tries_again = true);

std::unique_ptr<Upload> start_hidden_object(std::shared_ptr<const S3Bucket> bucket, const std::string& path);

/// To `path`. False if there is none.
bool move_hidden_object(const S3Bucket& bucket, const std::string& path);

}  // namespace weir
