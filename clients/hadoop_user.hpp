#pragma once

#include <string>

namespace weir {

/// Whom Hadoop's own clients would claim to be: `HADOOP_USER_NAME`, or else the user who runs this.
std::string hadoop_user();

}  // namespace weir
