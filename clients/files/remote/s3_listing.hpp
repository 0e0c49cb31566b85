#pragma once

#include <string>
#include <vector>

#include "clients/files/file_system.hpp"
#include "clients/files/remote/s3_bucket.hpp"

/// S3 has only keys. A folder is the start that some of them share, or an empty object whose key ends in a
/// slash.
namespace weir {

/// The files and folders in `folder`, or all the files below it.
std::vector<FileStatus> list_objects(const S3Bucket& bucket, const std::string& folder, Depth depth);

bool has_objects_in(const S3Bucket& bucket, const std::string& folder);

struct OpenUpload {
  std::string path;
  std::string id;
};

/// The multipart uploads that are neither completed nor aborted.
std::vector<OpenUpload> list_uploads(const S3Bucket& bucket, const std::string& folder, Depth depth);

}  // namespace weir
